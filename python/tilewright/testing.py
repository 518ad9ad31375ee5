"""Hypothesis strategies, for testing your own functions. They need the extra `testing`.

Both build their values from parts that shrink separately, so that a shrunk puzzle still has its solution and a shrunk
sheet keeps its chessboards.
"""

from __future__ import annotations

from typing import NamedTuple

try:
    from hypothesis import assume
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "tilewright.testing needs Hypothesis: pip install hypothesis, or install tilewright with the extra `testing`",
        name=error.name,
    ) from error

from ._base._arguments import instance, one_of, whole
from ._base._errors import InputError, TimeLimitExceeded
from .boards._model import Sheet
from .jigsaw._engines import search
from .jigsaw._generator import label_names
from .jigsaw._labels import MATCHES, RIM, Edges, partner, turned
from .jigsaw._model import Hint, Puzzle, checked_size

__all__ = ["puzzles", "sheets"]


def puzzles(
    *,
    min_rows: int = 1,
    max_rows: int = 3,
    min_cols: int = 1,
    max_cols: int = 3,
    max_labels: int = 4,
    solvable: bool | None = True,
    max_hints: int = 0,
    turn: bool | None = True,
    border: bool | None = True,
    match: str | None = "same",
) -> st.SearchStrategy[Puzzle]:
    """Puzzles that shrink towards few pieces and one label, listed as they lie in a solution.

    By default they are solvable contest inputs that a plain search in Python finishes at once. For `solvable` and the
    three variants, None means either. Hints agree with a solution wherever `solvable` is True.
    """
    heights, widths = _between("rows", min_rows, max_rows), _between("cols", min_cols, max_cols)
    checked_size(max_rows, max_cols)
    names = label_names(min(whole("max_labels", max_labels, 1), 4 * max_rows * max_cols + 26))
    max_hints = whole("max_hints", max_hints, 0)
    soundness, turning, bordering = _either("solvable", solvable), _either("turn", turn), _either("border", border)
    matching = st.sampled_from(MATCHES) if match is None else st.just(one_of("match", match, MATCHES))
    numbers = st.integers(0, 4 * max_rows * max_cols - 1)

    @st.composite
    def puzzle(draw: st.DrawFn) -> Puzzle:
        sound, turn, border, match = draw(soundness), draw(turning), draw(bordering), draw(matching)
        labels = st.sampled_from([*names, *(f"-{name}" for name in names if match == "opposite")])
        # What does not depend on the size is drawn before it, and so keeps its meaning while the size shrinks.
        hinted = draw(st.lists(st.tuples(numbers, st.booleans()), max_size=max_hints))
        damage = None if sound else draw(st.tuples(numbers, numbers, st.none() | labels))
        rows, cols = draw(heights), draw(widths)
        cells = _board(draw, rows, cols, labels, turn, border, match)
        order = sorted(range(len(cells)), key=lambda at: cells[at].rank)
        flat = [label for at in order for label in turned(cells[at].edges, -cells[at].turns)]
        hints = [
            Hint(*divmod(at, cols), order.index(at) + 1, cells[at].turns if exact else None)
            for at, exact in {number % len(cells): exact for number, exact in hinted}.items()
        ]
        if damage is not None:  # two labels change places, and one may become another label
            one, other = damage[0] % len(flat), damage[1] % len(flat)
            flat[other], flat[one] = flat[one], damage[2] or flat[other]
        pieces = [flat[at : at + 4] for at in range(0, len(flat), 4)]
        made = Puzzle(rows, cols, pieces, hints=hints, turn=turn, border=border, match=match)
        assume(solvable is not False or _is_impossible(made))
        return made

    return puzzle()


def sheets(
    *, min_rows: int = 1, max_rows: int = 12, min_cols: int = 1, max_cols: int = 12, any_width: bool = False
) -> st.SearchStrategy[Sheet]:
    """Sheets with overlapping chessboards on a blank or noisy ground. They shrink towards small and black.

    The width is a multiple of 4, as in the contest, unless `any_width`.
    """
    heights, widths = _between("rows", min_rows, max_rows), _between("cols", min_cols, max_cols)
    if not instance("any_width", any_width, bool):
        if (min_cols + 3) // 4 > max_cols // 4:
            raise InputError(f"no multiple of 4 is from {min_cols} to {max_cols}: widen that, or pass any_width=True")
        widths = st.integers((min_cols + 3) // 4, max_cols // 4).map(lambda digits: 4 * digits)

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


def _between(name: str, least: int, most: int) -> st.SearchStrategy[int]:
    least = whole(f"min_{name}", least, 1)
    return st.integers(least, whole(f"max_{name}", most, least))


def _either(name: str, value: bool | None) -> st.SearchStrategy[bool]:
    return st.sampled_from((True, False)) if value is None else st.just(instance(name, value, bool))


def _noise(cols: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=(cols + 7) // 8, max_size=(cols + 7) // 8)


class _Cell(NamedTuple):
    edges: Edges  # as they lie
    turns: int
    rank: int  # pieces are listed by rank, then by cell


def _board(
    draw: st.DrawFn, rows: int, cols: int, labels: st.SearchStrategy[str], turn: bool, border: bool, match: str
) -> list[_Cell]:
    """A solved board, row by row."""
    outer = st.just(RIM) if border else labels
    turns, ranks = st.integers(0, 3 * turn), st.integers(0, 127)
    cells: list[_Cell] = []
    for row in range(rows):
        for col in range(cols):
            top = partner(cells[-cols].edges[2], match) if row else draw(outer)
            left = partner(cells[-1].edges[1], match) if col else draw(outer)
            right, bottom = draw(labels if col < cols - 1 else outer), draw(labels if row < rows - 1 else outer)
            cells.append(_Cell((top, right, bottom, left), draw(turns), draw(ranks)))
    return cells


def _is_impossible(puzzle: Puzzle) -> bool:
    try:
        return search(puzzle, {"engine": "rust", "strategy": "auto", "seed": 0}, 10, 1, None).result() is None
    except TimeLimitExceeded:
        return False
