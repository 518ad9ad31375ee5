"""Squares and rectangles on their way out of an engine, some at a time."""

import io
import struct
from collections.abc import Sequence
from itertools import islice
from typing import Protocol

from .._base._clock import Deadline

_ROWS_AT_ONCE = 1 << 14


class Listing(Protocol):
    """Rows of numbers: a sheet's, counted from `first`, and then the fields of a square or a rectangle."""

    @property
    def total(self) -> int: ...

    def take(self, first: int | None, wide: bool) -> bytes:
        """The next rows as little-endian integers, of 64 bits if `wide` and else of 32. None leaves out the sheet's."""

    def take_lines(self, first: int) -> bytes:
        """The next rows as text. Both methods give nothing at the end."""


class PlainListing:
    """A `Listing` of pairs: a sheet's number from 0, and a square or a rectangle."""

    def __init__(self, found: Sequence[tuple[int, tuple[int, ...]]]) -> None:
        self.total, self._rest = len(found), iter(found)

    def _rows(self, first: int | None) -> list[tuple[int, ...]]:
        some = islice(self._rest, _ROWS_AT_ONCE)
        return [fields if first is None else (first + sheet, *fields) for sheet, fields in some]

    def take(self, first: int | None, wide: bool) -> bytes:
        return b"".join(struct.pack(f"<{len(row)}{'q' if wide else 'i'}", *row) for row in self._rows(first))

    def take_lines(self, first: int) -> bytes:
        return "".join(f"{' '.join(map(str, row))}\n" for row in self._rows(first)).encode()


def is_wide(*sides: int) -> bool:
    """Whether 32 bits are too few for positions and sizes along these."""
    return max(sides) >= 2**31


def packed(listing: Listing, fields: int, wide: bool, deadline: Deadline) -> bytes:
    """All the rows, without the sheet's number."""
    # One request, which the system refuses if it is hopeless. BytesIO fills and returns those bytes without a copy.
    data = io.BytesIO(bytes(listing.total * fields * (8 if wide else 4)))
    while chunk := listing.take(None, wide):
        data.write(chunk)
        deadline.check()
    return data.getvalue()
