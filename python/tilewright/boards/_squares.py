"""The cuts of a sheet, kept as machine integers."""

from __future__ import annotations

import itertools
import operator
import struct
from collections.abc import Iterator, Sequence
from typing import Any, Literal, SupportsIndex, overload

from .._base._values import Value
from ._model import Square

Code = Literal["i", "q"]
_SHOWN = 6


class Squares(Value, Sequence[Square]):
    """An immutable sequence of `Square`, equal to any list or tuple of the same squares.

    `numpy.asarray` gives a read-only (n, 3) view: int32, or int64 from a sheet with a side beyond 2**31.
    """

    __slots__ = _fields = ("_code", "_data")
    _code: Code
    _data: bytes  # row, column and size of each square, little-endian

    def __init__(self, code: Code, data: bytes) -> None:
        self._fill(code, data)

    @property
    def _layout(self) -> str:
        return f"<3{self._code}"

    def __len__(self) -> int:
        return len(self._data) // struct.calcsize(self._layout)

    def __iter__(self) -> Iterator[Square]:
        return map(Square._make, struct.iter_unpack(self._layout, self._data))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Square: ...
    @overload
    def __getitem__(self, index: slice) -> Squares: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Square | Squares:
        width = struct.calcsize(self._layout)
        if isinstance(index, slice):
            rows = memoryview(self._data).cast("B", (len(self), width))[index] if self._data else b""
            return Squares(self._code, bytes(rows))
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError("square index out of range")
        return Square._make(struct.unpack_from(self._layout, self._data, operator.index(index) * width))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Squares) and other._code == self._code:
            return self._data == other._data
        if isinstance(other, Squares | list | tuple):
            return len(self) == len(other) and all(map(operator.eq, self, other))
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        shown = map(repr, itertools.islice(self, _SHOWN))
        return f"<Squares, {len(self)} in all: [{', '.join(shown)}{', ...' if len(self) > _SHOWN else ''}]>"

    @property
    def __array_interface__(self) -> dict[str, Any]:
        item = struct.calcsize(f"<{self._code}")
        return {"version": 3, "shape": (len(self), 3), "typestr": f"<i{item}", "data": self._data}
