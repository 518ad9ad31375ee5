"""What may be cut and what may be edited: the checks on arguments that the engines and their twin share."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from .._base._arguments import one_of, whole
from .._base._errors import InputError, quoted
from ._model import PATTERNS, Sheet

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
    pattern: str = "checker", min_size: int = 1, max_size: int | None = None, sizes: Iterable[int] | None = None
) -> Rules:
    solid = one_of("pattern", pattern, PATTERNS) == "solid"
    most = BEYOND_ANY_SIZE if max_size is None else checked_size("max_size", max_size)
    return Rules(solid, checked_size("min_size", min_size), most, None if sizes is None else _listed(sizes))


def _listed(sizes: Any) -> list[int]:
    is_list = isinstance(sizes, Iterable) and not isinstance(sizes, str | bytes) and getattr(sizes, "ndim", 1) > 0
    if not (listed := is_list and sorted({checked_size("each of sizes", size) for size in sizes})):
        raise InputError(f"sizes must be a list of one or more whole numbers, not {quoted(sizes)}")
    return listed


def checked_size(name: str, size: Any) -> int:
    return min(whole(name, size, 1), BEYOND_ANY_SIZE)


def fit_for_matrix(sheet: Sheet) -> Sheet:
    if sheet.rows * sheet.cols > _MOST_MATRIX_CELLS:
        size = f"{sheet.rows} x {sheet.cols}"
        raise InputError(f"a score matrix has at most {_MOST_MATRIX_CELLS:,} cells (2^30), and {size} is more")
    return sheet


def checked_rectangle(shape: tuple[int, int], row: Any, col: Any, rows: Any, cols: Any) -> tuple[int, int, int, int]:
    """One that lies wholly on a sheet of that shape."""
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
    return checked_rectangle(shape, cell[0], cell[1], 1, 1)[:2]


def checked_colour(value: Any) -> bool:
    """True for white. Booleans pass, NumPy's too."""
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(number, int) or number not in (0, 1):
        raise InputError(f"value must be 0 or 1, not {quoted(value)}")
    return bool(number)
