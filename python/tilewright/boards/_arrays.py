"""Many sheets of one size, from an array of the shape (n, rows, cols)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base._errors import InputError
from ._model import Stack, check_size
from ._packing import CELLS_A_BAND, Array, array_of, bits_of, packed, unmasked


def as_array(given: Any) -> Array:
    """Sheets of one size, as an array of numbers of the shape (n, rows, cols)."""
    if isinstance(given, list | tuple):
        return _from_items(given)
    array = array_of(given)
    if array.ndim != 3:
        raise InputError(f"a stack has the shape (n, rows, cols), but this array's is {array.shape}")
    check_size(*array.shape[1:])
    array = unmasked(array)
    return _from_items(array) if array.dtype.kind == "O" and len(array) else array


def stacks(given: Any) -> Iterator[Stack]:
    """The sheets of an (n, rows, cols) array, some at a time."""
    array = as_array(given)
    _, rows, cols = array.shape
    step = max(CELLS_A_BAND // (rows * cols), 1)
    for at in range(0, len(array), step):
        some = array[at : at + step]
        yield Stack(len(some), rows, cols, bits_of(some, at))


def _from_items(items: Any) -> Array:
    import numpy

    size = 1, 1
    parts: list[bytes] = []
    for number, item in enumerate(items):
        try:
            rows, cols, bits = packed(item)
        except InputError as error:
            raise InputError(f"item {number}: {error}") from None
        if parts and (rows, cols) != size:
            raise InputError(f"item {number} is {rows} x {cols}, but item 0 is {size[0]} x {size[1]}")
        size = rows, cols
        parts.append(bits)
    stacked = numpy.frombuffer(b"".join(parts), numpy.uint8).reshape(len(parts), size[0], (size[1] + 7) // 8)
    return numpy.unpackbits(stacked, axis=2, count=size[1])
