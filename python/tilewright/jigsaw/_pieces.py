"""Pieces, hints and placements, and the checks on those that a caller gives."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self, SupportsIndex

from .._base._arguments import one_of, whole
from .._base._errors import InputError, counted, quoted
from .._base._pickling import public
from ._labels import Edges, normal_label
from ._outline import TAKES, Outline, places

MOST_PIECES = 4096
IF_TOO_MANY = "--spare lets pieces be left over, and --reuse lets them repeat too"


class _Piece(NamedTuple):
    serial: int
    edges: Edges


@public
class Piece(_Piece):
    """A `serial` number, and four labels as `edges`, clockwise from the top. Labels are kept as text.

    >>> jigsaw.Piece(7, [0, "sky", "07", 0])
    Piece(serial=7, edges=('0', 'sky', '7', '0'))
    """

    __slots__ = ()

    def __new__(cls, serial: SupportsIndex, edges: Iterable[str | SupportsIndex]) -> Self:
        return cls._make((serial, tuple(normal_label(label, "same") for label in four_labels(edges, serial))))


class _Hint(NamedTuple):
    row: int
    col: int
    serial: int
    turns: int | None = None


@public
class Hint(_Hint):
    """The piece `serial` lies at `row` and `col`, counted from 0, turned clockwise by `turns` quarters if given.

    >>> puzzle = jigsaw.Puzzle(1, 2, ["0a00", "000a"], hints=[jigsaw.Hint(0, 0, 2)])
    >>> [each.serial for each in jigsaw.solve(puzzle).placements]
    [2, 1]
    """

    __slots__ = ()

    def __new__(
        cls, row: SupportsIndex, col: SupportsIndex, serial: SupportsIndex, turns: SupportsIndex | None = None
    ) -> Self:
        return cls._make((row, col, serial, turns))  # only so that type checkers accept NumPy's integers


@public
class Placement(NamedTuple):
    """The piece `serial` at `row` and `col`. `edges` are its labels as they lie, after `turns` clockwise quarters.

    >>> jigsaw.solve(jigsaw.Puzzle(1, 2, ["a000", "000a"])).placements[0]
    Placement(row=0, col=0, serial=1, turns=1, edges=('0', 'a', '0', '0'))
    """

    row: int
    col: int
    serial: int
    turns: int
    edges: Edges


def checked_size(rows: SupportsIndex, cols: SupportsIndex) -> tuple[int, int]:
    rows, cols = whole("rows", rows, 1), whole("cols", cols, 1)
    if rows * cols > MOST_PIECES:
        raise InputError(f"a puzzle has at most {MOST_PIECES:,} cells, and {quoted(rows)}x{quoted(cols)} is more")
    return rows, cols


def takes(rows: int, cols: int, outline: Outline | None) -> str:
    """How a message about the wrong number of pieces starts."""
    board = "the outline" if outline else f"a {rows}x{cols} board"
    return f"{board} takes {counted(len(places(rows, cols, outline)), 'piece')}"


def each_of(name: str, items: Any) -> Iterator[Any]:
    try:
        iterator: Iterator[Any] = iter(items)
    except TypeError:
        raise InputError(f"{name} must be a sequence, not {quoted(items)}") from None
    return iterator


def four_labels(edges: Any, serial: object) -> tuple[Any, ...]:
    labels = tuple(each_of(f"the labels of piece {quoted(serial)}", edges))
    if len(labels) != 4:
        raise InputError(f"piece {quoted(serial)} must have four labels, not {len(labels)}")
    return labels


def serial_and_edges(piece: Any, number: int) -> tuple[int, tuple[Any, ...]]:
    parts = tuple(each_of(f"piece {number}", piece))
    if len(parts) == 2 and not isinstance(parts[1], str | int):
        return whole("a serial", parts[0]), four_labels(parts[1], parts[0])
    return number, four_labels(parts, number)


def checked_hint(given: Any, rows: int, cols: int, outline: Outline | None, serials: dict[int, None]) -> Hint:
    parts = tuple(each_of("a hint", given))
    if len(parts) not in (3, 4):
        raise InputError(f"a hint is a row, a column, a serial and perhaps turns, not {quoted(given)}")
    row, col, serial, turns = Hint(*parts)
    row, col, serial = whole("a hint's row", row), whole("a hint's column", col), whole("a hint's serial", serial)
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(
            f"a hint names cell {quoted(row)},{quoted(col)}, but a {rows}x{cols} board ends at {rows - 1},{cols - 1}"
        )
    if outline and (mark := outline[row][col]) != TAKES:
        raise InputError(f"a hint names cell {row},{col}, which takes no piece: it is `{mark}` in the outline")
    if serial not in serials:
        raise InputError(f"a hint names piece {quoted(serial)}, but no piece has that serial")
    if turns is not None:
        turns = one_of("a hint's turns", whole("a hint's turns", turns), range(4))
    return Hint(row, col, serial, turns)
