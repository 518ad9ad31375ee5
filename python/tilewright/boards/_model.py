"""Sheets, and the squares and rectangles cut from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, SupportsFloat, TypeAlias

from .._base._pickling import public
from .._base._values import Value
from ._cells import MOST_CELLS as MOST_CELLS
from ._cells import check_size as check_size
from ._cells import packed_row as packed_row

PATTERNS = ("checker", "solid")


class _Array(Protocol):
    def __array__(self) -> Any: ...


class _Image(Protocol):
    def getbands(self) -> tuple[str, ...]: ...


ArrayLike: TypeAlias = _Array | memoryview | Sequence[Sequence[SupportsFloat] | _Array]
SheetLike: TypeAlias = ArrayLike | _Image  # a `Sheet` is an `_Array`


@public
class Square(NamedTuple):
    """One cut: the `row` and `col` of its top left cell, counted from 0, and its side.

    >>> boards.squares([[0, 1], [1, 0]])[0]
    Square(row=0, col=0, size=2)
    """

    row: int
    col: int
    size: int


@public
class Rectangle(NamedTuple):
    """A block of cells: the `row` and `col` of its top left one, counted from 0, and how many `rows` and `cols` it has.

    >>> boards.Rectangle(row=0, col=1, rows=2, cols=3).cols
    3
    """

    row: int
    col: int
    rows: int
    cols: int


@public
class Sheet(Value):
    """A grid of black (0) and white (1) cells. `Sheet(array)` is the same as `Sheet.from_array(array)`.

    It is immutable, and takes a bit a cell. `numpy.asarray` gives its cells as booleans.

    >>> sheet = boards.Sheet([[0, 1, 0], [1, 0, 1]])
    >>> sheet.rows, sheet.cols
    (2, 3)
    """

    __slots__ = _fields = ("rows", "cols", "_bits")
    rows: int
    cols: int
    # Row by row, a bit a cell, the first cell in the top bit. A row fills whole bytes, and its spare bits are 0.
    _bits: bytes

    def __init__(self, array: ArrayLike) -> None:
        from ._packing import packed

        self._fill(*packed(array))

    @classmethod
    def from_array(cls, array: ArrayLike) -> "Sheet":
        """A copy of `array`: nested lists, a 2-D NumPy array, or anything with `__array__` or a buffer.

        A cell that is not zero is 1. NaN and masked cells are errors.

        >>> boards.Sheet.from_array([[0, 255], [0.5, False]]) == boards.Sheet([[0, 1], [1, 0]])
        True
        """
        return cls(array)

    def _row_values(self) -> list[int]:
        """Each row as one number of `cols` bits, the first cell in the top bit."""
        stride, spare = (self.cols + 7) // 8, -self.cols % 8
        return [int.from_bytes(self._bits[at : at + stride]) >> spare for at in range(0, len(self._bits), stride)]

    @classmethod
    def _from_row_values(cls, values: list[int], cols: int) -> "Sheet":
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


class Stack(NamedTuple):
    """Sheets of one size, with no object for each: their bits one after another."""

    length: int
    rows: int
    cols: int
    bits: bytes

    @classmethod
    def of(cls, sheet: Sheet) -> "Stack":
        return cls(1, sheet.rows, sheet.cols, sheet._bits)

    def sheets(self) -> list[Sheet]:
        _, rows, cols, bits = self
        if self.length == 1:
            return [Sheet._trusted(rows, cols, bits)]
        step = rows * ((cols + 7) // 8)
        return [Sheet._trusted(rows, cols, bits[at : at + step]) for at in range(0, len(bits), step)]

    def inverted(self) -> "Stack":
        bits = bytearray(self.bits).translate(bytes(range(255, -1, -1)))
        stride, used = (self.cols + 7) // 8, 0xFF << -self.cols % 8
        bits[stride - 1 :: stride] = bits[stride - 1 :: stride].translate(bytes(byte & used for byte in range(256)))
        return self._replace(bits=bytes(bits))

    def recoloured(self, zero: bool, one: bool) -> "Stack":
        """With these colours in place of 0 and 1."""
        stack = self._replace(bits=bytes(len(self.bits))) if zero == one else self
        return stack.inverted() if zero else stack
