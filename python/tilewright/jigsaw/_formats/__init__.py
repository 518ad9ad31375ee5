"""Reading puzzles, and writing puzzles and answers.

This file holds only what a clean contest input needs. The rest is imported when it is asked for.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ..._base._arguments import instance
from ..._io._text import Content, Notify, Source, check_length, content, located, read_source, warn
from .._model import MOST_PIECES, Hint, Placement, Puzzle, Solution

FORMATS = ("json", "url", "binary-csv", "contest", "pieces")
MOST_BYTES = 16 << 20
CLOCKWISE = "NESW"

_COMMON_LABELS = frozenset([*"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", *map(str, range(32))])
_LONGEST_CLEAN = 64 * MOST_PIECES
_SWITCH = (type(None), bool)


def parse(
    text_or_bytes: Content,
    *,
    format: str | None = None,
    size: tuple[int, int] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: str | None = None,
) -> Puzzle:
    """The puzzle in a file's content. Whatever had to be assumed, such as a size, is reported as a warning.

    `format` is recognised if not given. `size` is (rows, cols), for a file with no header. `edge_order` says which side
    each of a piece's labels is on. `hints` add to the file's; `turn`, `border` and `match` override it.
    """
    notices: list[str] = []
    puzzle = load(
        content(text_or_bytes),
        notify=notices.append,
        format=format,
        size=size,
        edge_order=edge_order,
        hints=hints,
        turn=turn,
        border=border,
        match=match,
    )
    warn(notices)
    return puzzle


def read(
    path_or_file: Source,
    *,
    format: str | None = None,
    size: tuple[int, int] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: str | None = None,
) -> Puzzle:
    """The puzzle at a path or in an open file. The keywords are those of `parse`."""
    notices: list[str] = []
    puzzle = load_file(
        path_or_file,
        notify=notices.append,
        format=format,
        size=size,
        edge_order=edge_order,
        hints=hints,
        turn=turn,
        border=border,
        match=match,
    )
    warn(notices)
    return puzzle


def load_file(path_or_file: Source, *, notify: Notify, **reading: Any) -> Puzzle:
    data, path = read_source(path_or_file, MOST_BYTES)
    return load(data, path=path, notify=notify, **reading)


def load(
    data: bytes | str,
    *,
    path: str | None = None,
    notify: Notify,
    format: str | None = None,
    size: Sequence[int] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: str | None = None,
) -> Puzzle:
    plain = format in (None, "contest") and size is None and edge_order == CLOCKWISE and hints in ((), [])
    plain = plain and match in (None, "same") and type(turn) in _SWITCH and type(border) in _SWITCH
    if plain and (puzzle := _clean_contest(data, turn is not False, border is not False)):
        return puzzle
    from ._draft import Reading
    from ._recognise import read_any

    reading = Reading.checked(format, size, edge_order, hints, turn, border, match)
    check_length(len(data), MOST_BYTES, path)
    return located(path, notify, lambda note: read_any(data, reading, note))


def _clean_contest(data: bytes | str, turn: bool = True, border: bool = True) -> Puzzle | None:
    """The usual file, in one split: `R C` on a line, serials from 1, and labels that have only one spelling."""
    if len(data) > _LONGEST_CLEAN or not data.isascii():
        return None
    header, _, body = (data if isinstance(data, str) else data.decode()).partition("\n")
    sides, labels = header.split(), body.split()
    if len(sides) != 2 or len(header) > 20 or not (sides[0].isdigit() and sides[1].isdigit()):
        return None
    rows, cols = int(sides[0]), int(sides[1])
    if not 0 < rows * cols <= MOST_PIECES or len(labels) != 5 * rows * cols:
        return None
    serials, spelt = _in_order(rows * cols)
    if (given := labels[::5]) != spelt:
        if set(given) != set(spelt):
            return None
        serials = tuple(map(int, given))
    del labels[::5]
    if not are_plain(labels):
        return None
    return Puzzle._trusted(rows, cols, serials, tuple(labels), (), turn, border, "same")


@lru_cache(maxsize=128)
def _in_order(count: int) -> tuple[tuple[int, ...], list[str]]:
    serials = tuple(range(1, count + 1))
    return serials, list(map(str, serials))


def are_plain(labels: Sequence[str]) -> bool:
    """Whether each label is a few letters and digits, with no leading zero: such a label is read as it is written."""
    return _COMMON_LABELS.issuperset(labels) or all(
        label.isalnum() and label[0] != "0" and len(label) < 16 for label in set(labels) - _COMMON_LABELS
    )


def format_input(puzzle: Puzzle, *, format: str = "contest") -> str:
    """The puzzle as a file's text. Raises `InputError` where the format would lose something; `json` never does."""
    from ._writing import written

    return written(instance("puzzle", puzzle, Puzzle), format)


def format_answer(solution_or_none: Solution | None) -> str:
    """The contest's answer: the cells row by row, each piece as it lies, or the line `impossible`."""
    if solution_or_none is None:
        return "impossible\n"
    solution = instance("the solution", solution_or_none, Solution)
    return piece_lines(solution._serials, solution._labels)


def piece_lines(serials: Sequence[int], labels: Sequence[str]) -> str:
    pieces = zip(serials, *[iter(labels)] * 4, strict=True)
    return "".join([f"{serial} {top} {right} {bottom} {left}\n" for serial, top, right, bottom, left in pieces])


def format_placements(rows: int, cols: int, placements: Iterable[Placement]) -> str:
    """A partial board, as an answer with `-` for each empty cell."""
    cells = ["-\n"] * (rows * cols)
    for each in placements:
        cells[each.row * cols + each.col] = piece_lines((each.serial,), each.edges)
    return "".join(cells)


def format_url(rows: int, cols: int, placements: Iterable[Placement]) -> str:
    """A full or partial board as a viewer's link, on a line."""
    from ._url import board_link

    return board_link(rows, cols, placements)
