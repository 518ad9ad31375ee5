"""Many sheets with no Python object for each, which would cost more than cutting a small one does."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, overload

from ._model import Sheet


class Stack(NamedTuple):
    """Sheets of one size. `bits` has each one's bits in turn, as a `Sheet` keeps them."""

    rows: int
    cols: int
    bits: bytes

    @property
    def sheet_bytes(self) -> int:
        return self.rows * ((self.cols + 7) // 8)

    @property
    def sheets(self) -> int:
        return len(self.bits) // self.sheet_bytes

    def sheet(self, number: int) -> Sheet:
        length = self.sheet_bytes
        return Sheet._trusted(self.rows, self.cols, self.bits[number * length : (number + 1) * length])


class Cases(Sequence[Sheet]):
    """The sheets of a file, and the name of its format. A `Sheet` is made only when one is asked for."""

    def __init__(self, stacks: Iterable[Stack], format: str | None = None) -> None:
        self.stacks, self.format = list(stacks), format
        self._starts = [0, *accumulate(stack.sheets for stack in self.stacks)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Sheet]:
        return (stack.sheet(number) for stack in self.stacks for number in range(stack.sheets))

    @overload
    def __getitem__(self, index: int) -> Sheet: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sheet]: ...
    def __getitem__(self, index: int | slice) -> Sheet | list[Sheet]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        at = bisect_right(self._starts, number) - 1
        return self.stacks[at].sheet(number - self._starts[at])


def stacks_of(sheets: Sequence[Sheet]) -> list[Stack]:
    if isinstance(sheets, Cases):
        return sheets.stacks
    return [tuple.__new__(Stack, (sheet.rows, sheet.cols, sheet._bits)) for sheet in sheets]
