"""The `npy` format: NumPy reads the header, and the cells are taken a band at a time. Nothing is ever unpickled."""

import io
import math
from collections.abc import Iterator
from itertools import chain

import numpy
from numpy.lib import format as npy

from ..._base._errors import InputError
from ..._io._text import Notify
from .._arrays import stacks
from .._model import Stack, check_size
from .._packing import CELLS_A_BAND, Array, bad_cell, check_type, packed_rows
from ._colours import Colours
from ._options import Reading


def read_npy(start: bytes, chunks: Iterator[bytes], reading: Reading, notify: Notify) -> Iterator[Stack]:
    file, colours = _File(start, chunks), Colours(reading)
    length, rows, cols = (1, *file.shape)[-3:]
    if len(file.shape) == 3 and cols in (1, 3, 4) and rows > 16:
        notify(f"this is {length:,} sheets of {rows:,} x {cols}: if it is a picture with channels, save one channel")
    if file.is_fortran:  # every sheet has cells at the very end of the file
        yield from stacks(file.ones(length * rows * cols, colours).reshape((length, rows, cols), order="F"))
    else:
        step, height = max(CELLS_A_BAND // (rows * cols), 1), max(CELLS_A_BAND // cols, 1)
        for done in range(0, length, step):
            count, bits = min(step, length - done), io.BytesIO()
            for top in range(0, count * rows, height):
                bits.write(packed_rows(file.ones(min(height, count * rows - top) * cols, colours).reshape(-1, cols)))
            yield Stack(count, rows, cols, bits.getvalue())
    file.check_end()
    colours.report(notify)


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
    whole = file.cells(length * rows * cols).reshape(file.shape, order="F") if file.is_fortran else None
    for item in range(length):
        yield header.getvalue() + (file.cells(rows * cols) if whole is None else whole[item]).tobytes()
    file.check_end()


class _File:
    """`start` holds the whole header."""

    def __init__(self, start: bytes, chunks: Iterator[bytes]) -> None:
        self.shape, self.is_fortran, self.dtype = _header(stream := io.BytesIO(start))
        self._chunks, self._chunk, self._taken = chain([stream.read()], chunks), memoryview(b""), 0
        check_type(self.dtype)
        if self.dtype.itemsize > 8:
            raise InputError(
                f"the cells are of the type longdouble ({self.dtype.str}), whose bits depend on the machine that saved "
                "them: convert the array with array.astype(float), and save it again"
            )
        if len(self.shape) not in (2, 3) or min(self.shape) < 1:
            shape = str(self.shape)[:60]
            raise InputError(f"a sheet has 2 dimensions, and a stack 3, each 1 or more, but this array's are {shape}")
        check_size(*self.shape[-2:])

    def cells(self, count: int) -> Array:
        """The next cells, in the file's order. No memory is taken for those that only the header promises."""
        data, wanted = bytearray(), count * self.dtype.itemsize
        while len(data) < wanted:
            if not self._chunk:
                if (chunk := next(self._chunks, None)) is None:
                    raise self._wrong_length("is cut short", f"{self._taken * self.dtype.itemsize + len(data):,}")
                self._chunk = memoryview(chunk)
            part, self._chunk = self._chunk[: wanted - len(data)], self._chunk[wanted - len(data) :]
            data += part
        self._taken += count
        return numpy.frombuffer(data, self.dtype)

    def ones(self, count: int, colours: Colours) -> Array:
        """Which of the next cells are 1."""
        ones = bytearray()
        for done in range(0, count, CELLS_A_BAND):
            cells = self.cells(min(count - done, CELLS_A_BAND))
            if self.dtype.kind == "f" and numpy.isnan(cells).any():
                at = self._taken - len(cells) + int(numpy.isnan(cells).argmax())
                *item, row, col = map(int, numpy.unravel_index(at, self.shape, "F" if self.is_fortran else "C"))
                raise InputError("".join(f"item {at + 1} (array[{at}]): " for at in item) + bad_cell(row, col, "NaN"))
            ones += colours.of_array(cells).data
        return numpy.frombuffer(ones, bool)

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
    try:
        # Version 3 differs from 2 only in the encoding of a record's names, and records are refused.
        return (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(stream)
    except Exception as error:  # the header is Python source, which has many ways to fail
        raise InputError(f"the header of this .npy file is cut short or damaged ({str(error)[:100]})") from None
