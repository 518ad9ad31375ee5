"""Reading puzzles, and writing puzzles and answers. The rarer formats are imported when a file needs them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex

from ..._base._arguments import instance
from ..._base._choices import Match
from ..._io._text import Content, Notify, Source, check_length, content, located, read_source, warn
from .._labels import CLOCKWISE
from .._model import Hint, Placement, Puzzle, Scored, Solution
from ._options import AS_WRITTEN, Format, ReadFormat, Reading
from ._options import FORMATS as FORMATS
from ._options import READ_FORMATS as READ_FORMATS
from ._plain import answer_lines
from ._recognise import read_any

MOST_BYTES = 16 << 20


def parse(
    text_or_bytes: Content,
    *,
    format: ReadFormat | None = None,
    size: tuple[SupportsIndex, SupportsIndex] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: Match | None = None,
    pairs: Iterable[Iterable[str | SupportsIndex]] | None = None,
    halves: str | tuple[str, str] | None = None,
    rim: str | SupportsIndex | None = None,
    outline: Iterable[str] | None = None,
    spare: bool | None = None,
    reuse: bool | None = None,
    file_hints: bool = True,
) -> Puzzle:
    """The puzzle in `text_or_bytes`, a file's content. A guess, such as a size, or a skipped line gets a warning.

    `format` is recognised if not given. `size` is (rows, cols), for a file with no header. `edge_order` says which side
    each of a piece's labels is on. `hints` add to the file's, which `file_hints=False` drops. `turn`, `border`,
    `match`, `pairs`, `rim`, `outline`, `spare` and `reuse` are those of `Puzzle`, and override the file. An `outline`
    sets the size, and with `spare` or `reuse`, `size` overrides the file's. `halves` pairs the labels by their
    spelling: `"case"` for `A` and `a`, or two endings such as `("/T", "/B")`.

    >>> jigsaw.parse("2 1\\n0 a 0 0\\n0 0 0 a\\n", turn=False).pieces[1]
    Piece(serial=2, edges=('0', '0', '0', 'a'))
    """
    notices: list[str] = []
    variants = turn, border, match, pairs, halves, rim, outline, spare, reuse
    reading = Reading(format, size, edge_order, hints, *variants, file_hints).checked()
    puzzle = _load(content(text_or_bytes), None, reading, notices.append)
    warn(notices)
    return puzzle


def read(
    path_or_file: Source,
    *,
    format: ReadFormat | None = None,
    size: tuple[SupportsIndex, SupportsIndex] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: Match | None = None,
    pairs: Iterable[Iterable[str | SupportsIndex]] | None = None,
    halves: str | tuple[str, str] | None = None,
    rim: str | SupportsIndex | None = None,
    outline: Iterable[str] | None = None,
    spare: bool | None = None,
    reuse: bool | None = None,
    file_hints: bool = True,
) -> Puzzle:
    """The puzzle in `path_or_file`: at a path, or in an open file.

    The keywords are those of `parse`. `format`, `size` and `edge_order` say how the file is laid out. `hints` add to
    its own, which `file_hints=False` drops. `turn`, `border`, `match`, `pairs`, `halves`, `rim`, `outline`, `spare`
    and `reuse` override its variants.

    >>> import io
    >>> jigsaw.read(io.StringIO("a b a b"), size=(8, 8), border=False, reuse=True).rows
    8
    """
    notices: list[str] = []
    variants = turn, border, match, pairs, halves, rim, outline, spare, reuse
    reading = Reading(format, size, edge_order, hints, *variants, file_hints).checked()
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


def format_input(puzzle: Puzzle, *, format: Format = "contest") -> str:
    """The `puzzle` as a file's text. Raises `InputError` where the `format` would lose something; `json` never does.

    >>> print(jigsaw.format_input(jigsaw.Puzzle(1, 2, ["0a00", "000a"])), end="")
    1 2
    1 0 a 0 0
    2 0 0 0 a
    """
    from ._writing import written

    notices: list[str] = []
    text = written(instance("puzzle", puzzle, Puzzle), format, notices.append)
    warn(notices)
    return text


def format_answer(solution_or_none: Solution | Scored | None) -> str:
    """The contest's answer: the cells of `solution_or_none` row by row, or for None the line `impossible`.

    Each piece is written as it lies. A cell with no piece is `-`, and a label that holds a space is in double quotes.

    >>> print(jigsaw.format_answer(jigsaw.solve(jigsaw.Puzzle(1, 2, ["0a00", "000a"]))), end="")
    1 0 a 0 0
    2 0 0 0 a
    """
    if solution_or_none is None:
        return "impossible\n"
    if isinstance(solution_or_none, Scored):
        return format_placements(solution_or_none.rows, solution_or_none.cols, solution_or_none.placements)
    solution = instance("the solution", solution_or_none, Solution)
    if solution.outline:
        return format_placements(solution.rows, solution.cols, solution.placements)
    return answer_lines(solution._serials, solution._labels)


def format_placements(rows: int, cols: int, placements: Iterable[Placement]) -> str:
    """A partial board, as an answer with `-` for each empty cell."""
    cells = ["-\n"] * (rows * cols)
    for each in placements:
        cells[each.row * cols + each.col] = answer_lines((each.serial,), each.edges)
    return "".join(cells)


def format_link(puzzle: Puzzle, placements: Iterable[Placement], notify: Notify) -> str:
    """A full or partial board as a viewer's link, on a line."""
    from ._url import board_link

    return board_link(puzzle, placements, notify)
