"""Sheets and the squares cut from them."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from .._base._values import Value
from ._cells import MOST_CELLS as MOST_CELLS
from ._cells import check_size as check_size
from ._cells import packed_row as packed_row

PATTERNS = ("checker", "solid")
SheetLike: TypeAlias = object  # a Sheet, anything that `Sheet.from_array` takes, or a Pillow image


class Square(NamedTuple):
    """One cut: its top left cell and its side."""

    row: int
    col: int
    size: int


class Sheet(Value):
    """A grid of black (0) and white (1) cells. `Sheet(array)` is the same as `Sheet.from_array(array)`."""

    __slots__ = _fields = ("rows", "cols", "_bits")
    rows: int
    cols: int
    # Row by row, a bit a cell, the first cell in the top bit. A row fills whole bytes, and its spare bits are 0.
    _bits: bytes

    def __init__(self, array: object) -> None:
        from ._arrays import packed

        self._fill(*packed(array))

    @classmethod
    def from_array(cls, array: object) -> Sheet:
        """A copy of nested lists, or of any 2-D buffer of numbers, such as a NumPy array.

        A cell that is not zero is 1. NaN is an error.
        """
        return cls(array)

    def _row_values(self) -> list[int]:
        """Each row as one number of `cols` bits, the first cell in the top bit."""
        stride, spare = (self.cols + 7) // 8, -self.cols % 8
        return [int.from_bytes(self._bits[at : at + stride]) >> spare for at in range(0, len(self._bits), stride)]

    @classmethod
    def _from_row_values(cls, values: list[int], cols: int) -> Sheet:
        stride, spare = (cols + 7) // 8, -cols % 8
        return cls._trusted(len(values), cols, b"".join((value << spare).to_bytes(stride) for value in values))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The cells as booleans, for `numpy.asarray`."""
        import numpy

        if copy is False:
            raise ValueError("a Sheet keeps a bit a cell, so an array of it is always a copy")
        rows = numpy.frombuffer(self._bits, numpy.uint8).reshape(self.rows, -1)
        return numpy.asarray(numpy.unpackbits(rows, axis=1, count=self.cols).view(bool), dtype)

    def __repr__(self) -> str:
        return f"<Sheet of {self.rows} x {self.cols}>"

    def _repr_svg_(self) -> str:
        from ._drawing._plain import cells_svg
        from ._drawing._scene import Cells

        return cells_svg(Cells(self.rows, self.cols, self._bits))
