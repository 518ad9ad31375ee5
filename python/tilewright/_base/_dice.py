"""Seeded chance that gives the same throws everywhere.

`random` promises a stable sequence only from `random()` itself. These come from SHAKE-128, which a standard fixes.
"""

import struct
from collections.abc import Iterator, Sequence
from hashlib import shake_128
from typing import TypeVar

_T = TypeVar("_T")


class Dice:
    """The throws that a seed decides. The seed is any words and whole numbers."""

    def __init__(self, *seed: str | int) -> None:
        self._key = " ".join(part if isinstance(part, str) else f"{part:x}" for part in seed).encode()
        self._blocks = 0
        self._spare: Iterator[int] = iter(())

    def bytes(self, count: int) -> bytes:
        self._blocks += 1
        return shake_128(b"%s/%d" % (self._key, self._blocks)).digest(count)

    def words(self, count: int) -> tuple[int, ...]:
        """Numbers of 32 bits."""
        return struct.unpack(f"<{count}I", self.bytes(4 * count))

    def below(self, bound: int) -> int:
        """From 0 to `bound` - 1, where `bound` is at most 2**32."""
        word = next(self._spare, None)
        if word is None:
            self._spare = iter(self.words(40))
            word = next(self._spare)
        return word * bound >> 32

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def choice(self, items: Sequence[_T]) -> _T:
        return items[self.below(len(items))]

    def choices(self, items: Sequence[_T], count: int) -> list[_T]:
        size = len(items)
        return [items[word % size] for word in self.words(count)]

    def shuffled(self, items: Sequence[_T]) -> list[_T]:
        return [items[at] for at in sorted(range(len(items)), key=self.words(len(items)).__getitem__)]
