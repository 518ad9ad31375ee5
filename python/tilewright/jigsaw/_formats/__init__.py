"""Reading puzzles, and writing puzzles and answers. The rarer formats are imported when a file needs them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..._base._arguments import instance
from ..._io._text import Content, Notify, Source, check_length, content, located, read_source, warn
from .._labels import CLOCKWISE
from .._model import Hint, Placement, Puzzle, Scored, Solution
from ._options import AS_WRITTEN, Reading
from ._options import FORMATS as FORMATS
from ._plain import piece_lines
from ._recognise import read_any

MOST_BYTES = 16 << 20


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
    pairs: Iterable[Iterable[str | int]] | None = None,
    halves: str | tuple[str, str] | None = None,
    rim: str | int | None = None,
) -> Puzzle:
    """The puzzle in a file's content. A guess, such as a size, or a skipped line is reported as a warning.

    `format` is recognised if not given. `size` is (rows, cols), for a file with no header. `edge_order` says which side
    each of a piece's labels is on. `hints` add to the file's; `turn`, `border`, `match`, `pairs` and `rim` override it.
    `halves` pairs the labels by their spelling: `"case"` for `A` and `a`, or two endings such as `("/T", "/B")`.
    """
    notices: list[str] = []
    reading = Reading(format, size, edge_order, hints, turn, border, match, pairs, halves, rim).checked()
    puzzle = _load(content(text_or_bytes), None, reading, notices.append)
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
    pairs: Iterable[Iterable[str | int]] | None = None,
    halves: str | tuple[str, str] | None = None,
    rim: str | int | None = None,
) -> Puzzle:
    """The puzzle at a path or in an open file. The keywords are those of `parse`."""
    notices: list[str] = []
    reading = Reading(format, size, edge_order, hints, turn, border, match, pairs, halves, rim).checked()
    puzzle = _load(*read_source(path_or_file, MOST_BYTES), reading, notices.append)
    warn(notices)
    return puzzle


def load_file(path_or_file: Source, *, notify: Notify, **reading: Any) -> Puzzle:
    data, path = read_source(path_or_file, MOST_BYTES)
    return load(data, path=path, notify=notify, **reading)


def load(data: bytes | str, *, path: str | None = None, notify: Notify, **reading: Any) -> Puzzle:
    """`parse`, for a caller that shows the notices itself."""
    return _load(data, path, Reading(**reading).checked() if reading else AS_WRITTEN, notify)


def _load(data: bytes | str, path: str | None, reading: Reading, notify: Notify) -> Puzzle:
    check_length(len(data), MOST_BYTES, path)
    return located(path, notify, lambda note: read_any(data, reading, note))


def format_input(puzzle: Puzzle, *, format: str = "contest") -> str:
    """The puzzle as a file's text. Raises `InputError` where the format would lose something; `json` never does."""
    from ._writing import written

    notices: list[str] = []
    text = written(instance("puzzle", puzzle, Puzzle), format, notices.append)
    warn(notices)
    return text


def format_answer(solution_or_none: Solution | Scored | None) -> str:
    """The contest's answer: the cells row by row, each piece as it lies, or the line `impossible`."""
    if solution_or_none is None:
        return "impossible\n"
    if isinstance(solution_or_none, Scored):
        return format_placements(solution_or_none.rows, solution_or_none.cols, solution_or_none.placements)
    solution = instance("the solution", solution_or_none, Solution)
    return piece_lines(solution._serials, solution._labels)


def format_placements(rows: int, cols: int, placements: Iterable[Placement]) -> str:
    """A partial board, as an answer with `-` for each empty cell."""
    cells = ["-\n"] * (rows * cols)
    for each in placements:
        cells[each.row * cols + each.col] = piece_lines((each.serial,), each.edges)
    return "".join(cells)


def format_link(puzzle: Puzzle, placements: Iterable[Placement], notify: Notify) -> str:
    """A full or partial board as a viewer's link, on a line."""
    from ._url import board_link

    return board_link(puzzle, placements, notify)
