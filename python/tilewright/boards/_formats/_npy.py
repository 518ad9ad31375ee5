"""The `npy` format: NumPy reads the header, and the cells are taken a band at a time. Nothing is ever unpickled."""

import io
import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy
from numpy.lib import format as npy

from ..._base._clock import Deadline
from ..._base._errors import InputError
from ..._io._text import Notify
from .._arrays import stacks
from .._model import Stack, check_size
from .._packing import CELLS_A_BAND, Array, bad_cell, check_type, packed_rows
from ._colours import FLAGS, Colours
from ._options import Reading


def read_npy(
    start: bytes, chunks: Iterator[bytes], reading: Reading, notify: Notify, deadline: Deadline
) -> Iterator[Stack]:
    file, colours = _File(start, chunks), Colours(reading)
    length, rows, cols = (1, *file.shape)[-3:]
    if len(file.shape) == 3 and cols in (1, 3, 4) and rows > 16:
        notify(f"this is {length:,} sheets of {rows:,} x {cols}: if it is a picture with channels, save one channel")
    together = length if file.order == "F" else max(CELLS_A_BAND // (rows * cols), 1)
    for done in range(0, length, together):
        yield from _sheets(file, done, min(together, length - done), colours, deadline)
    file.check_end()
    if len(file.shape) == 3 and colours.is_by_default:  # each sheet has passed by itself
        colours.note(0, False)
    colours.report(notify)


def _sheets(file: "_File", first: int, count: int, colours: Colours, deadline: Deadline) -> Iterator[Stack]:
    """The next sheets. Each must have two colours if it has two values, as it must in `batch`, which reads it alone."""
    rows, cols = file.shape[-2:]
    is_held = file.order == "F" or cols > CELLS_A_BAND  # a band is not whole rows, so cells wait at a byte each
    is_judged = len(file.shape) == 3 and colours.is_by_default and file.dtype.kind != "b"
    unit, total, data = count if is_held else cols, count * rows * cols, io.BytesIO()
    step = unit * max(CELLS_A_BAND // unit, 1)
    is_full, is_varied = numpy.ones(count, bool), numpy.zeros(count, bool)
    for done in range(0, total, step):
        if first or done:
            deadline.check()
        ones = colours.of_array(cells := file.numbers(min(step, total - done)))
        data.write(ones.data if is_held else packed_rows(ones.reshape(-1, cols)))
        if is_judged and is_full.any():
            by_sheet = cells.reshape((count, -1), order=file.order)
            if not done:
                corners = by_sheet[:, :1]
            is_full &= by_sheet.all(axis=1)
            is_varied[is_full] |= (by_sheet[is_full] != corners[is_full]).any(axis=1)
    for item in numpy.flatnonzero(is_full & is_varied)[:1]:
        raise InputError(f"{_item(first + item)}its several values would all become 1: say which are 1 with {FLAGS}")
    if is_held:
        yield from stacks(numpy.frombuffer(data.getbuffer(), bool).reshape((count, rows, cols), order=file.order))
    else:
        yield Stack(count, rows, cols, data.getvalue())


def _item(index: int) -> str:
    return f"item {index + 1} (array[{index}]): "


def slices(start: bytes, chunks: Iterator[bytes]) -> Iterator[bytes] | None:
    """Each sheet of a 3-D array, as a file of its own. None for any other file, of which no more has been taken."""
    try:
        file = _File(start, chunks)
    except InputError:
        return None
    return _slices(file) if len(file.shape) == 3 else None


def _slices(file: "_File") -> Iterator[bytes]:
    length, rows, cols = file.shape
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": file.dtype.str, "fortran_order": False, "shape": (rows, cols)})
    whole = file.cells(length * rows * cols).reshape(file.shape, order="F") if file.order == "F" else None
    for item in range(length):
        yield header.getvalue() + (file.cells(rows * cols) if whole is None else whole[item]).tobytes()
    file.check_end()


class _File:
    """`start` holds the whole header."""

    def __init__(self, start: bytes, chunks: Iterator[bytes]) -> None:
        self.shape, is_fortran, self.dtype = _header(stream := io.BytesIO(start))
        self.order: Literal["C", "F"] = "F" if is_fortran else "C"
        self._chunks, self._chunk, self._taken = chunks, memoryview(start)[stream.tell() :], 0
        check_type(self.dtype)
        if len(self.shape) not in (2, 3) or min(self.shape) < 1:
            shape = str(self.shape)[:60]
            raise InputError(f"a sheet has 2 dimensions, and a stack 3, each 1 or more, but this array's are {shape}")
        check_size(*self.shape[-2:])

    def cells(self, count: int) -> Array:
        """The next cells, in the file's order. No memory is taken for those that only the header promises."""
        parts, lacking = [], count * self.dtype.itemsize
        while lacking:
            if not self._chunk:
                if (chunk := next(self._chunks, None)) is None:
                    raise self._wrong_length(
                        "is cut short", f"{(self._taken + count) * self.dtype.itemsize - lacking:,}"
                    )
                self._chunk = memoryview(chunk)
            parts.append(part := self._chunk[:lacking])
            self._chunk, lacking = self._chunk[lacking:], lacking - len(part)
        self._taken += count
        return numpy.frombuffer(b"".join(parts) if parts[1:] else parts[0], self.dtype)

    def numbers(self, count: int) -> Array:
        """`cells`, of which none may be NaN."""
        cells = self.cells(count)
        if self.dtype.kind == "f" and math.isnan(cells.max()):
            at = self._taken - count + int(numpy.isnan(cells).argmax())
            *item, row, col = map(int, numpy.unravel_index(at, self.shape, self.order))
            raise InputError("".join(map(_item, item)) + bad_cell(row, col, "NaN"))
        return cells

    def check_end(self) -> None:
        if self._chunk or any(self._chunks):
            raise self._wrong_length("has more after its array", "more")

    def _wrong_length(self, fault: str, found: str) -> InputError:
        size, wanted = " x ".join(map(str, self.shape)), math.prod(self.shape) * self.dtype.itemsize
        return InputError(f"the file {fault}: {size} cells take {wanted:,} bytes, and it holds {found}")


def _header(stream: io.BytesIO) -> tuple[tuple[int, ...], bool, "numpy.dtype[numpy.generic]"]:
    try:
        major, _ = npy.read_magic(stream)
    except ValueError:
        raise InputError("this is not a NumPy .npy file") from None
    if major not in (1, 2, 3):
        raise InputError("this .npy file is damaged, or of a version after 3")
    # NumPy itself knows this type only on machines that have it.
    if wide := re.search(rb"'descr': *'([<>]f1[26])'", stream.getvalue()[:128]):
        raise InputError(
            f"the cells are of the type longdouble ({wide[1].decode()}), whose bits depend on the machine that saved "
            "them: convert the array with array.astype(float), and save it again"
        )
    try:
        # Version 3 differs from 2 only in the encoding of a record's names, and records are refused.
        return (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(stream)
    except Exception as error:  # the header is Python source, which has many ways to fail
        raise InputError(f"the header of this .npy file is cut short or damaged ({str(error)[:100]})") from None
