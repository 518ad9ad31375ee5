"""What may be cut and what may be edited: the checks on arguments that the engines and their twin share."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from .._base._arguments import one_of, whole
from .._base._errors import InputError, quoted
from ._model import MOST_CELLS, PATTERNS, Rectangle, Square

Pair: TypeAlias = tuple[SupportsIndex, SupportsIndex]
Area: TypeAlias = SupportsIndex | Square | Rectangle  # what an edit takes first: a row, or the whole area

BEYOND_ANY_SIZE = 2**16 + 1  # no sheet has the cells for such a board
_MOST_MATRIX_CELLS = 2**30


class Rules(NamedTuple):
    """The pattern, and the sizes that may be cut: from `least` to `most`, and if there is a list, in that too."""

    solid: bool
    least: int = 1
    most: int = BEYOND_ANY_SIZE
    listed: list[int] | None = None  # in rising order

    def allows(self, size: int) -> bool:
        return self.least <= size <= self.most and (self.listed is None or size in self.listed)


def rules_for(
    pattern: str = "checker",
    min_size: SupportsIndex = 1,
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
) -> Rules:
    solid = one_of("pattern", pattern, PATTERNS) == "solid"
    most = BEYOND_ANY_SIZE if max_size is None else _checked_size("max_size", max_size)
    return Rules(solid, _checked_size("min_size", min_size), most, None if sizes is None else _listed(sizes))


def _listed(sizes: Any) -> list[int]:
    is_list = isinstance(sizes, Iterable) and not isinstance(sizes, str | bytes) and getattr(sizes, "ndim", 1) > 0
    if not (listed := is_list and sorted({_checked_size("each of sizes", size) for size in sizes})):
        raise InputError(f"sizes must be a list of one or more whole numbers, not {quoted(sizes)}")
    return listed


def _checked_size(name: str, size: Any) -> int:
    return min(whole(name, size, 1), BEYOND_ANY_SIZE)


def _pair(name: str, given: Any, meaning: str) -> Any:
    is_list = isinstance(given, tuple | list) or getattr(given, "ndim", None) == 1
    if not is_list or len(given) != 2:
        raise InputError(f"{name} must be {meaning}, not {quoted(given)}")
    return given


def checked_aspect(aspect: Any) -> tuple[int, int] | None:
    """The width and the height, in their lowest terms."""
    if aspect is None:
        return None
    sides = _pair("aspect", aspect, "(width, height), such as (16, 9)")
    width, height = (whole("each part of aspect", side, 1) for side in sides)
    common = math.gcd(width, height)
    if max(width, height) // common >= MOST_CELLS:
        raise InputError(f"each part of aspect must be below {MOST_CELLS:,} in its lowest terms, not {quoted(aspect)}")
    return width // common, height // common


def checked_shape(size: Any) -> tuple[tuple[int, int], bool]:
    """The rows and columns of a side or a pair, and whether it was a side."""
    is_square = not isinstance(size, tuple | list) and not getattr(size, "ndim", 0)
    rows, cols = (size, size) if is_square else _pair("size", size, "a side or (rows, cols)")
    if not (type(rows) is type(cols) is int and 0 < rows < MOST_CELLS and 0 < cols < MOST_CELLS):
        rows, cols = (min(whole("size", side, 1), MOST_CELLS) for side in (rows, cols))
    return (rows, cols), is_square


def checked_near(shape: tuple[int, int], near: Any) -> tuple[int, int]:
    row, col = _pair("near", near, "(row, col)")
    return checked_area(shape, row, col, 1, 1)[:2]


def check_matrix_size(rows: int, cols: int) -> None:
    if rows * cols > _MOST_MATRIX_CELLS:
        raise InputError(f"a score matrix has at most {_MOST_MATRIX_CELLS:,} cells (2^30), and {rows} x {cols} is more")


def checked_area(shape: tuple[int, int], row: Any, col: Any, rows: Any, cols: Any) -> tuple[int, int, int, int]:
    """A rectangle that lies wholly on a sheet of that shape. With no `col`, `row` is a `Square` or a `Rectangle`."""
    if col is None:
        if not isinstance(row, Square | Rectangle) or (rows, cols) != (1, 1):
            raise InputError(f"give a row and a column, or a Square or a Rectangle alone, not {quoted(row)}")
        row, col, rows, cols = *row[:3], row[-1]
    if not type(row) is type(col) is type(rows) is type(cols) is int or rows < 1 or cols < 1:
        row, col, rows, cols = whole("row", row), whole("col", col), whole("rows", rows, 1), whole("cols", cols, 1)
    if row < 0 or col < 0 or row + rows > shape[0] or col + cols > shape[1]:
        what = "the cell" if rows == cols == 1 else f"the rectangle of {quoted(rows)} x {quoted(cols)}"
        place = f"row {quoted(row)}, column {quoted(col)}"
        raise InputError(f"{what} at {place} does not lie on the sheet of {shape[0]} x {shape[1]}")
    return row, col, rows, cols


def checked_cell(shape: tuple[int, int], cell: Any) -> tuple[int, int]:
    if not isinstance(cell, tuple) or len(cell) != 2:
        raise InputError(f"a score is matrix[row, col], not matrix[{quoted(cell)}]")
    return checked_area(shape, cell[0], cell[1], 1, 1)[:2]


def checked_colour(value: Any) -> bool:
    """True for white. Booleans pass, NumPy's too."""
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(number, int) or number not in (0, 1):
        raise InputError(f"value must be 0 or 1, not {quoted(value)}")
    return bool(number)
