"""Hypothesis strategies, for testing your own functions. They need the extra `testing`.

Both build their values from parts that shrink separately, so that a shrunk puzzle still has its solution and a shrunk
sheet keeps its chessboards.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import Any, NamedTuple, SupportsIndex

try:
    from hypothesis import assume
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "tilewright.testing needs Hypothesis: pip install hypothesis, or install tilewright with the extra `testing`",
        name=error.name,
    ) from error

from ._base._arguments import instance, one_of, whole
from ._base._choices import Match
from ._base._errors import InputError, TimeLimitExceeded
from .boards._model import Sheet
from .jigsaw._engines import search
from .jigsaw._generator import label_names
from .jigsaw._labels import MATCHES, RIM, Edges, normal_label, partner, turned
from .jigsaw._model import MOST_PIECES, Hint, Puzzle, checked_size
from .jigsaw._outline import OPEN, OUTSIDE, STEPS, TAKES, Place, mark_at, places

__all__ = ["puzzles", "sheets"]

_RANKS = st.integers(0, 127)


def puzzles(
    *,
    min_rows: SupportsIndex = 1,
    max_rows: SupportsIndex = 3,
    min_cols: SupportsIndex = 1,
    max_cols: SupportsIndex = 3,
    max_labels: SupportsIndex = 4,
    solvable: bool | None = True,
    max_hints: SupportsIndex = 0,
    turn: bool | None = True,
    border: bool | None = True,
    match: Match | None = "same",
    pairs: bool | None = False,
    rim: str | None = RIM,
    outline: bool | None = False,
    spare: bool | None = False,
    reuse: bool | None = False,
) -> st.SearchStrategy[Puzzle]:
    """Puzzles that shrink towards few pieces and one label, listed as they lie in a solution.

    By default they are solvable contest inputs that a plain search in Python finishes at once. They have `min_rows` to
    `max_rows` rows, `min_cols` to `max_cols` columns, at most `max_labels` labels or pairs besides the rim's, and at
    most `max_hints` hints, which agree with a solution wherever `solvable` is True.

    `turn`, `border`, `match`, `rim`, `spare` and `reuse` are as in `Puzzle`. With `pairs`, some labels are in pairs.
    With `outline`, a board of two cells or more has some that take no piece. For all these, and `solvable`, None
    means any.

    >>> from hypothesis import find
    >>> from tilewright import testing
    >>> find(testing.puzzles(max_rows=1, outline=None), lambda puzzle: puzzle.outline).outline
    ('#.',)
    """
    heights, widths = _between("rows", min_rows, max_rows), _between("cols", min_cols, max_cols)
    most_cells = math.prod(checked_size(max_rows, max_cols))
    names = label_names(min(whole("max_labels", max_labels, 1), 4 * most_cells + 26))
    most_hints = whole("max_hints", max_hints, 0)
    soundness, shaping = _either("solvable", solvable), _either("outline", outline)
    variants = _variants(names, turn, border, match, pairs, rim, spare, reuse)
    numbers = st.integers(0, 4 * most_cells - 1)

    @st.composite
    def puzzle(draw: st.DrawFn) -> Puzzle:
        sound, shaped, (keywords, partners) = draw(soundness), draw(shaping), draw(variants)
        labels = st.sampled_from(list(partners))
        # What does not depend on the size is drawn before it, and so keeps its meaning while the size shrinks.
        hinted = draw(st.lists(st.tuples(numbers, st.booleans()), max_size=most_hints))
        damage = None if sound else draw(st.tuples(numbers, numbers, st.none() | labels))
        gaps = draw(st.lists(st.tuples(numbers, st.sampled_from(OUTSIDE + OPEN)), min_size=1)) if shaped else []
        extra: list[_Cell] = []
        if keywords["spare"] or keywords["reuse"]:
            edge = labels | st.just(keywords["rim"])
            extra = draw(st.lists(st.builds(_Cell, st.tuples(edge, edge, edge, edge), st.just(0), _RANKS), max_size=3))
        rows, cols = draw(heights), draw(widths)
        shape = _outline(rows, cols, gaps)
        board = _board(draw, shape, partners, keywords)
        where, cells = list(board), [*board.values(), *extra][:MOST_PIECES]
        serials, flat = _pieces(cells, keywords["reuse"])
        hints = [
            Hint(*where[at], serials[at], cells[at].turns if exact else None)
            for at, exact in {number % len(where): exact for number, exact in hinted}.items()
        ]
        if damage is not None:  # two labels change places, and one may become another label
            one, other = damage[0] % len(flat), damage[1] % len(flat)
            flat[other], flat[one] = flat[one], damage[2] or flat[other]
        pieces = [flat[at : at + 4] for at in range(0, len(flat), 4)]
        made = Puzzle(rows, cols, pieces, hints=hints, outline=shape, **keywords)
        assume(solvable is not False or _is_impossible(made))
        return made

    return puzzle()


def sheets(
    *,
    min_rows: SupportsIndex = 1,
    max_rows: SupportsIndex = 12,
    min_cols: SupportsIndex = 1,
    max_cols: SupportsIndex = 12,
    any_width: bool = False,
) -> st.SearchStrategy[Sheet]:
    """Sheets with overlapping chessboards on a blank or noisy ground. They shrink towards small and black.

    They have `min_rows` to `max_rows` rows, and `min_cols` to `max_cols` columns: a multiple of 4, as in the contest,
    unless `any_width`.

    >>> from hypothesis import find
    >>> from tilewright import testing
    >>> find(testing.sheets(), lambda sheet: sheet.rows > 1).cols
    4
    """
    heights, widths = _between("rows", min_rows, max_rows), _between("cols", min_cols, max_cols)
    if not instance("any_width", any_width, bool):
        fewest, most = (index(min_cols) + 3) // 4, index(max_cols) // 4
        if fewest > most:
            raise InputError(f"no multiple of 4 is from {min_cols} to {max_cols}: widen that, or pass any_width=True")
        widths = st.integers(fewest, most).map(lambda digits: 4 * digits)

    @st.composite
    def sheet(draw: st.DrawFn) -> Sheet:
        rows, cols = draw(heights), draw(widths)
        size, phase = draw(st.integers(2, max(2, min(rows, cols)))), draw(st.integers(0, 1))
        # Most boards share one size and one phase, so that they tie and overlap.
        sizes = st.one_of(st.just(size), st.integers(1, max(rows, cols)))
        boards = draw(st.lists(st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1), sizes), max_size=12))
        noisy = draw(st.booleans())
        values = [int.from_bytes(draw(_noise(cols))) % (1 << cols) if noisy else 0 for _ in range(rows)]
        for top, left, side in boards:
            span = ((1 << side) - 1 << cols) >> left + side
            for row in range(top, min(rows, top + side)):
                values[row] = values[row] & ~span | (1 << cols + (row + phase) % 2) // 3 & span
        return Sheet._from_row_values(values, cols)

    return sheet()


def _between(name: str, least: SupportsIndex, most: SupportsIndex) -> st.SearchStrategy[int]:
    first = whole(f"min_{name}", least, 1)
    return st.integers(first, whole(f"max_{name}", most, first))


def _either(name: str, value: bool | None) -> st.SearchStrategy[bool]:
    return st.sampled_from((True, False)) if value is None else st.just(instance(name, value, bool))


def _noise(cols: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=(cols + 7) // 8, max_size=(cols + 7) // 8)


class _Cell(NamedTuple):
    edges: Edges  # as they lie
    turns: int
    rank: int  # pieces are listed by rank, then by cell


def _variants(
    names: Sequence[str],
    turn: bool | None,
    border: bool | None,
    match: Match | None,
    pairs: bool | None,
    rim: str | None,
    spare: bool | None,
    reuse: bool | None,
) -> st.SearchStrategy[tuple[dict[str, Any], dict[str, str]]]:
    """Keywords for `Puzzle`, and the partner of each label that the joints may have."""
    pairing = _either("pairs", pairs)
    if match is not None and one_of("match", match, MATCHES) == "opposite" and pairs:
        raise InputError('pairs cannot be combined with match="opposite"')
    flags = {"turn": turn, "border": border, "spare": spare, "reuse": reuse}
    choices = st.fixed_dictionaries({name: _either(name, value) for name, value in flags.items()})
    matches = st.just(match or "same") if match or pairs else st.sampled_from(MATCHES)
    rims = st.sampled_from((RIM, "rim", names[0])) if rim is None else st.just(normal_label(rim, match or "opposite"))

    @st.composite
    def variants(draw: st.DrawFn) -> tuple[dict[str, Any], dict[str, str]]:
        flags, match, rim = draw(choices), draw(matches), draw(rims)
        own = [RIM if name == rim.removeprefix("-") else name for name in names]  # `0` is then a label like any other
        paired = []
        if match == "same" and draw(pairing):
            others = (f"{name}''" if f"{name}'" == rim else f"{name}'" for name in own)
            paired = list(zip(own[: draw(st.integers(1, len(own)))], others, strict=False))
        partners = {name: partner(name, match) for name in own} | dict(paired)
        partners |= {other: name for name, other in partners.items()}
        return {**flags, "match": match, "rim": rim, "pairs": paired}, partners

    return variants()


def _outline(rows: int, cols: int, gaps: list[tuple[int, str]]) -> list[str]:
    """Each gap is a number, which picks a cell, and its mark. One cell at least still takes a piece."""
    marks = dict(list({number % (rows * cols): mark for number, mark in gaps}.items())[: rows * cols - 1])
    return ["".join(marks.get(row * cols + col, TAKES) for col in range(cols)) for row in range(rows)]


def _board(
    draw: st.DrawFn, outline: list[str], partners: dict[str, str], keywords: dict[str, Any]
) -> dict[Place, _Cell]:
    """A solved board, row by row."""
    size, labels = (len(outline), len(outline[0]), tuple(outline)), st.sampled_from(list(partners))
    outer, turns = st.just(keywords["rim"]) if keywords["border"] else labels, st.integers(0, 3 * keywords["turn"])
    board: dict[Place, _Cell] = {}

    def edge(row: int, col: int, side: int) -> str:
        faced = row + STEPS[side][0], col + STEPS[side][1]
        if faced in board:
            return partners[board[faced].edges[side ^ 2]]
        return draw(outer if mark_at(*size, *faced) == OUTSIDE else labels)

    for place in places(*size):
        edges = edge(*place, 0), edge(*place, 1), edge(*place, 2), edge(*place, 3)
        board[place] = _Cell(edges, draw(turns), draw(_RANKS))
    return board


def _pieces(cells: list[_Cell], reuse: bool) -> tuple[dict[int, int], list[str]]:
    """Each cell's serial, and the pieces' labels in order of rank. Under `reuse`, equal pieces are listed once."""
    serials: dict[int, int] = {}
    flat: list[str] = []
    first: dict[Edges, int] = {}
    for at, cell in sorted(enumerate(cells), key=lambda each: each[1].rank):
        piece = turned(cell.edges, -cell.turns)
        if not (reuse and piece in first):
            flat += piece
            first[piece] = len(flat) // 4
        serials[at] = first[piece]
    return serials, flat


def _is_impossible(puzzle: Puzzle) -> bool:
    try:
        return search(puzzle, {"engine": "rust", "strategy": "auto", "seed": 0}, 10, 1, None).result() is None
    except TimeLimitExceeded:
        return False
