"""Arrays and nested lists, packed a bit a cell. NumPy is imported only for an array."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, TypeAlias

from .._base._errors import InputError, quoted
from ._cells import check_size, packed_row

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"
CELLS_A_BAND = 1 << 18  # worked on at a time, so that the copies stay in the processor's cache and Ctrl-C is seen
_DIGITS = b"0" + b"1" * 255


def packed(given: Any) -> tuple[int, int, bytes]:
    """The rows, the columns and the bits of a `Sheet`."""
    if isinstance(given, list | tuple):
        return _from_rows(given)
    array = array_of(given)
    if array.ndim != 2:
        raise InputError(f"a sheet has 2 dimensions, but this array has {array.ndim}")
    rows, cols = array.shape
    check_size(rows, cols)
    array = unmasked(array)
    return _from_rows(array.tolist()) if array.dtype.kind == "O" else (rows, cols, bits_of(array))


def bits_of(array: Array, first: int | None = None) -> bytes:
    """The bits of a sheet, or of a 3-D array of sheets that begins with item `first`. A cell that is not zero is 1."""
    import numpy

    sheet_rows, cols = array.shape[-2:]
    array = array.reshape(-1, cols)
    bits, height = io.BytesIO(), max(CELLS_A_BAND // cols, 1)
    for top in range(0, len(array), height):
        for left in range(0, cols, CELLS_A_BAND):
            band = array[top : top + height, left : left + CELLS_A_BAND]
            band = band.copy("K") if band.dtype.kind == "f" else band  # so that no NaN is written between two looks
            if band.dtype.kind == "f" and (is_nan := numpy.isnan(band)).any():
                row, col = numpy.argwhere(is_nan)[0].tolist()
                item, row = divmod(top + row, sheet_rows)
                which = "" if first is None else f"item {first + item}: "
                raise InputError(which + bad_cell(row, left + col, "NaN"))
            bits.write(packed_rows(band if band.itemsize == 1 else band != 0))
    return bits.getvalue()


def packed_rows(cells: Array) -> bytes:
    """Rows of booleans or bytes. NumPy packs one long row far more quickly than many short ones."""
    import numpy

    rows, cols = cells.shape
    if cols % 8:
        padded = numpy.zeros((rows, cols + -cols % 8), cells.dtype)
        padded[:, :cols] = cells
        cells = padded
    return numpy.packbits(cells.ravel()).tobytes()


def check_type(dtype: Any) -> None:
    if dtype.kind not in "biuf":
        raise InputError(
            f"a sheet's cells are booleans, integers or floats, but these are {quoted(str(dtype))}: "
            "use a comparison instead, such as array != 0"
        )


def array_of(given: Any) -> Array:
    """`__array__` is called once, since it may compute the cells, and directly, since it may return a masked array."""
    import numpy

    if isinstance(given, numpy.ndarray):
        array = given
    elif hasattr(given, "__array__"):
        array = numpy.asanyarray(given.__array__())
    else:
        try:
            array = numpy.asarray(memoryview(given))
        except (TypeError, ValueError, BufferError):
            message = f"a sheet is made of nested lists or a 2-D array of numbers, not {quoted(given)}"
            raise InputError(message) from None
    if array.dtype.kind != "O":
        check_type(array.dtype)
    return array


def unmasked(array: Array) -> Array:
    import numpy

    mask = getattr(array, "mask", None)
    if mask is not None and mask.any():
        which = f"item {mask.any(axis=(1, 2)).argmax()}" if array.ndim == 3 else "this array"
        raise InputError(f"{which} has masked cells: say what they are, as with array.filled(0)")
    return numpy.asarray(array)


def _from_rows(rows: Sequence[Any]) -> tuple[int, int, bytes]:
    lines, cols = [], 0
    for number, row in enumerate(rows):
        cells = _cells(row, number)
        if number == 0:
            cols = len(cells)
            check_size(len(rows), cols)
        elif len(cells) != cols:
            raise InputError(f"row {number} has {len(cells)} cell{'s' * (len(cells) != 1)}, but row 0 has {cols}")
        lines.append(packed_row(cells.translate(_DIGITS)))
    check_size(len(rows), cols)
    return len(rows), cols, b"".join(lines)


def _cells(row: Any, number: int) -> bytes:
    """A byte a cell, which is 0 only where the cell is."""
    cells = row.tolist() if hasattr(row, "tolist") else row
    if isinstance(cells, str | Set | Mapping) or not hasattr(cells, "__len__"):
        raise InputError(f"row {number} must be a list of numbers, not {quoted(row)}")
    try:
        return bytes(iter(cells))
    except (TypeError, ValueError):
        pass
    for col, fault in enumerate(map(_fault, cells) if _may_be_faulty(cells) else ()):
        if fault:
            raise InputError(bad_cell(number, col, fault))
    return bytes(map(bool, cells))


def _may_be_faulty(cells: Any) -> bool:
    try:
        return any(map(math.isnan, cells))
    except (TypeError, ValueError, OverflowError):
        return True


def _fault(cell: Any) -> str | None:
    try:
        return "NaN" if math.isnan(cell) else None
    except OverflowError:
        return None
    except (TypeError, ValueError):
        return quoted(cell)


def bad_cell(row: int, col: int, what: str) -> str:
    return f"the cell at row {row}, column {col} is {what}, which is not a number"
