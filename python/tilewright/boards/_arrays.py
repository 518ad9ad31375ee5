"""Nested lists and 2-D buffers, packed a bit a cell."""

import math
import struct
import sys
from collections.abc import Mapping, Sequence, Set
from typing import Any

from .._base._errors import InputError, quoted
from .._base._run import run_terms
from ._cells import check_size, packed_row

_WHOLE = frozenset("?bBhHiIlLqQnN")
_FLOAT = frozenset("efdg")
_DIGITS = b"0" + b"1" * 255


def packed(array: Any) -> tuple[int, int, bytes]:
    """The rows, the columns and the bits of a `Sheet`."""
    if isinstance(array, list | tuple):
        return _from_rows(array)
    if hasattr(type(array), "filled") and array.mask.any():
        raise InputError("this array has masked cells: say what they are, as with array.filled(0)")
    if hasattr(array, "__array__"):  # a data frame or a tensor, which is no buffer itself
        array = array.__array__()
    try:
        view = memoryview(array)
    except (TypeError, ValueError, BufferError):
        raise InputError(f"a sheet is made of nested lists or a 2-D array of numbers, not {quoted(array)}") from None
    if view.ndim != 2 or view.shape is None:
        raise InputError(f"a sheet has 2 dimensions, but this array has {view.ndim}")
    rows, cols = view.shape
    check_size(rows, cols)
    if view.format == "O" and hasattr(array, "tolist"):
        return _from_rows(array.tolist())
    return rows, cols, _from_buffer(view, cols)


def _from_buffer(view: memoryview, cols: int) -> bytes:
    code = view.format.lstrip("@^=<>!")
    order = view.format.removesuffix(code)
    if code not in _WHOLE | _FLOAT or view.itemsize not in (1, 2, 4, 8, 16):
        raise InputError(f"a sheet's cells are booleans, integers or floats, not of the format {quoted(view.format)}")
    try:
        from .._native import boards_pack
    except ImportError:  # the reference runs without the native module
        if code == "g":
            raise
        return _from_rows(list(struct.iter_unpack(f"{order}{cols}{code}", view.tobytes())))[2]
    # With its sign masked off, a float is zero if no bit is left, and NaN if it is above infinity.
    most = _infinity(code) if code in _FLOAT else (1 << 8 * view.itemsize) - 1
    big_endian = order in (">", "!") or (order != "<" and sys.byteorder == "big")
    found = boards_pack(view, big_endian, (1 << most.bit_length()) - 1, most, run_terms(threads=1))
    if found.nan:
        raise _bad_cell(*found.nan, "NaN")
    return found.bits


def _infinity(code: str) -> int:
    if code != "g":
        return int.from_bytes(struct.pack(f">{code}", math.inf))
    import ctypes

    plus, minus = (int.from_bytes(ctypes.c_longdouble(each), sys.byteorder) for each in (math.inf, -math.inf))
    sign = (plus ^ minus) & -(plus ^ minus)  # the lowest bit that differs: above it may be padding
    return plus & (sign - 1)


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
            raise _bad_cell(number, col, fault)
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


def _bad_cell(row: int, col: int, what: str) -> InputError:
    return InputError(f"the cell at row {row}, column {col} is {what}, which is not a number")
