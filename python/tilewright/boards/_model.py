"""Sheets and the squares cut from them."""

from __future__ import annotations

from typing import NamedTuple

from .._base._values import Value

MOST_CELLS = 2**32
PATTERNS = ("checker", "solid")


def packed_row(digits: str | bytes) -> bytes:
    """A row of the digits 0 and 1, as a `Sheet` keeps it."""
    return (int(digits, 2) << -len(digits) % 8).to_bytes((len(digits) + 7) // 8)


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

    def __repr__(self) -> str:
        return f"<Sheet of {self.rows} x {self.cols}>"

    def _repr_svg_(self) -> str:
        from ._drawing import draw

        return draw(self)
