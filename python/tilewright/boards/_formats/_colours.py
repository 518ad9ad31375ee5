"""Which values are 1. Every reader notes here what it met, so that one rule says when to tell the user, or to stop."""

from __future__ import annotations

import math
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

from ..._base._errors import InputError, quoted
from ..._io._text import Notify
from .._packing import CELLS_A_BAND, Array
from ._options import Reading

FEW = 32  # values. An image with more is a photograph, and not a mask of classes
TRANSPARENT = "transparent"
TWO_VALUES = "the image has only two values, so the lighter is 1 and --threshold was not used"
FLAGS = "--ones, --zeros or --threshold"
_MOST_SHOWN = 8
_TILE = (1 << 28) - 1  # Tiled keeps a tile's flips and turn in the four bits above these


class Colours:
    """`found` has the values that became 0, and those that became 1: all of them, or more than `FEW`."""

    def __init__(self, reading: Reading) -> None:
        self.choice, self.threshold = reading.choice, reading.threshold
        self.is_by_default = not self.choice and self.threshold is None
        self.found: tuple[set[Any], set[Any]] = set(), set()
        self._flipped: set[int] = set()

    @cached_property
    def _named(self) -> set[float]:
        return self.choice.numbers() if self.choice else set()

    def note(self, value: object, is_one: bool) -> bool:
        if len(self.found[is_one]) <= FEW:
            self.found[is_one].add(value)
        return is_one

    def of_number(self, value: float) -> bool:
        if not self.choice:
            return self.note(value, value != 0 if self.threshold is None else value >= self.threshold)
        is_named = value in self._named
        if isinstance(value, int) and _TILE < value % 2**32 < 2**32 - 2**16 and -(2**31) <= value < 2**32:
            self._flipped |= {value} if not is_named and value & _TILE in self._named else set()
        return self.note(value, is_named == self.choice.colour)

    def of_array(self, cells: Array) -> Array:
        """`of_number`, for each cell."""
        if cells.dtype.kind == "b" and self.is_by_default:
            return cells
        cells = cells.view("u1") if cells.dtype.kind == "b" else cells
        ones: Array
        if self.choice:
            ones = among(cells, self._named) == bool(self.choice.colour)
        else:
            ones = cells != 0 if self.threshold is None else at_least(cells, self.threshold)
        if not (self.is_by_default and self.found[0]):  # by default only one value is 0
            gather(self.found[0], cells, ~ones)
        gather(self.found[1], cells, ones)
        return ones

    def report(self, notify: Notify, values: str = "values") -> None:
        """`values` is what this source's values are called, if they are not plain numbers, of which all but 0 are 1."""
        zeros, ones = (sorted(found, key=lambda value: (isinstance(value, str), value)) for found in self.found)
        count = len(zeros) + len(ones)
        flags = "--ones or --zeros" if values == "characters" else FLAGS
        if choice := self.choice:
            if not self.found[choice.colour]:
                notify(f"no cell has a value that {choice.flag} names, so every cell became {1 - choice.colour}")
            if self.threshold is not None:
                notify(f"{choice.flag} says which cells are 1, so --threshold was not used")
            for tile in sorted({value & _TILE for value in self._flipped}):
                flipped = listed(sorted(value for value in self._flipped if value & _TILE == tile))
                notify(f"the values {flipped} are {tile} with Tiled's flip bits set: {choice.flag} must name them too")
        elif self.threshold is not None:
            if not ones:
                notify(f"no cell reaches the threshold of {self.threshold:g}, so every cell is 0")
        elif count > 1 and not (zeros and ones):
            example = ", as in --ones opaque" if TRANSPARENT in zeros else ", as in --zeros 0" * (0 in zeros)
            raise InputError(
                f"the {values} {listed(zeros or ones)} would all become {int(not zeros)}: "
                f"say which are 1 with {flags}{example}"
            )
        elif values == "values":
            if count > 2 or (ones and ones[0] < 0):
                example = f"--zeros {ones[0]}" if ones[0] < 0 else f"--ones {ones[-1]}"
                notify(f"every value but 0 became 1 ({listed(ones)}): {flags} says which should, as in {example}")
        elif 2 < count <= FEW:
            example = "--zeros 0" if zeros[0] == 0 and len(zeros) > 1 else f"--ones {ones[-1]}"
            notify(
                f"the {values} {listed(ones)} became 1, and {listed(zeros)} became 0: "
                f"{flags} says which should, as in {example}"
            )


def gather(found: set[Any], cells: Array, where: Array | None, most: int = FEW) -> set[Any]:
    """Add the values of these cells, until there are over `most`. Striking each out is far quicker than sorting."""
    import numpy

    height = max(CELLS_A_BAND * len(cells) // cells.size, 1)
    for top in range(0, len(cells), height):
        if len(found) > most:
            break
        band = cells[top : top + height]
        left = numpy.ones(band.shape, bool) if where is None else where[top : top + height]
        for value in found:
            left = left & (band != value)
        while len(found) <= most and left.any():
            found.add(value := band.item(left.argmax()))
            left = left & (band != value)
    return found


def among(cells: Array, numbers: Collection[float]) -> Array:
    """Each number is taken as the array would store it. One that its type cannot hold is in no cell."""
    import numpy

    found = numpy.zeros(cells.shape, bool)
    for number in numbers:
        with suppress(OverflowError, FloatingPointError), numpy.errstate(over="raise"):
            if cells.dtype.kind == "f":
                found |= cells == cells.dtype.type(number)
            elif number == math.floor(number) and (held := numpy.iinfo(cells.dtype)).min <= number <= held.max:
                found |= cells == int(number)
    return found


def at_least(cells: Array, level: float) -> Array:
    import numpy

    with numpy.errstate(over="ignore"):
        return cells >= (level if cells.dtype.kind == "f" or abs(level) >= 2**63 else math.ceil(level))


def listed(values: Collection[object]) -> str:
    shown = [TRANSPARENT if value is TRANSPARENT else quoted(value, 20) for value in list(values)[:_MOST_SHOWN]]
    return "such as " * (len(values) > FEW) + ", ".join(shown + ["..."] * (len(values) > _MOST_SHOWN))
