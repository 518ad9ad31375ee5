"""Sequences of squares and of rectangles, kept as machine integers."""

import itertools
import operator
import struct
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, Self, SupportsIndex, TypeVar, overload

from .._base._pickling import public
from .._base._values import Value
from ._model import Rectangle, Square

_Item = TypeVar("_Item", Square, Rectangle)
_SHOWN = 6


class _Packed(Value, Sequence[_Item]):
    __slots__ = _fields = ("_code", "_data")
    _code: Literal["i", "q"]
    _data: bytes  # the fields of each item, little-endian
    _item: ClassVar[Any]

    def __init__(self, code: Literal["i", "q"], data: bytes) -> None:
        self._fill(code, data)

    @property
    def _layout(self) -> str:
        return f"<{len(self._item._fields)}{self._code}"

    def __len__(self) -> int:
        return len(self._data) // struct.calcsize(self._layout)

    def __iter__(self) -> Iterator[_Item]:
        return map(self._item._make, struct.iter_unpack(self._layout, self._data))

    @overload
    def __getitem__(self, index: SupportsIndex) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        width = struct.calcsize(self._layout)
        if isinstance(index, slice):
            rows = memoryview(self._data).cast("B", (len(self), width))[index] if self._data else b""
            return type(self)(self._code, bytes(rows))
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"{self._item.__name__.lower()} index out of range")
        return self._item._make(struct.unpack_from(self._layout, self._data, operator.index(index) * width))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Packed) and other._layout == self._layout:
            return self._data == other._data
        if isinstance(other, _Packed | list | tuple):
            return len(self) == len(other) and all(map(operator.eq, self, other))
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, itertools.islice(self, _SHOWN)))
        return f"<{type(self).__name__}, {len(self)} in all: [{shown}{', ...' if len(self) > _SHOWN else ''}]>"

    @property
    def __array_interface__(self) -> dict[str, Any]:
        shape, item = (len(self), len(self._item._fields)), struct.calcsize(f"<{self._code}")
        return {"version": 3, "shape": shape, "typestr": f"<i{item}", "data": self._data}


@public
class Squares(_Packed[Square]):
    """What `squares` returns: an immutable sequence of `Square`, equal to any list or tuple of the same squares.

    `numpy.asarray` gives a read-only (n, 3) view of its `data`, whose `code` is int32, or int64 from a vast sheet.

    >>> boards.squares([[0, 1], [1, 0]]) == [(0, 0, 2)]
    True
    """

    __slots__ = ()
    _item = Square


@public
class Rectangles(_Packed[Rectangle]):
    """What `rectangles` returns: an immutable sequence of `Rectangle`, equal to any list or tuple of the same ones.

    `numpy.asarray` gives a read-only (n, 4) view of its `data`, whose `code` is int32, or int64 from a vast sheet.

    >>> boards.rectangles([[0, 1, 1]]) == [(0, 1, 1, 2)]
    True
    """

    __slots__ = ()
    _item = Rectangle
