"""What a picture of a sheet needs: the cuts that are large enough to see, a sample of the cells, and shades."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ..._base._errors import counted
from ..._io._pictures import Colour, mixed

Cuts = Sequence[tuple[int, int, int]]  # the row, column and size of each, the largest first

BLACK_CELL = 0.16  # how much darker than its cut's shade
_RAMP: tuple[Colour, ...] = ((255, 247, 200), (190, 228, 165), (85, 190, 185), (40, 130, 190), (52, 66, 158))


class Cells(NamedTuple):
    """The fields of a `Sheet`."""

    rows: int
    cols: int
    bits: bytes


class Cutting(NamedTuple):
    """A sheet, and how it is cut."""

    sheet: Cells
    cuts: Callable[[int], Cuts]  # those of at least a size
    solid: bool
    least: int  # the smallest size that may be cut

    def caption(self, cuts: Cuts, min_size: int) -> str:
        which = f" of side {min_size:,} or more (smaller ones are not drawn)" if min_size > self.least else ""
        return f"{self.sheet.rows:,} x {self.sheet.cols:,} cells, {counted(len(cuts), 'cut')}{which}"


def reduction(rows: int, cols: int, most_rows: int, most_cols: int) -> int:
    """How many cells a side become one point, so that the sheet fits."""
    return max(-(-rows // most_rows), -(-cols // most_cols))


def sampled(sheet: Cells, step: int) -> NDArray[Any]:
    """Every `step`th cell of every `step`th row, as the bytes 0 and 1."""
    rows, cols = numpy.frombuffer(sheet.bits, numpy.uint8).reshape(sheet.rows, -1), numpy.arange(0, sheet.cols, step)
    return numpy.ascontiguousarray(rows[::step, cols // 8] >> 7 - cols % 8 & 1, numpy.uint8)


def level(size: int, least: int, largest: int) -> float:
    """Where a size lies from 0 to 1. Sizes spread over orders of magnitude, so the scale is logarithmic."""
    return math.log(size / least) / math.log(largest / least) if largest > least else 0.0


def shade(level: float) -> Colour:
    """From light to dark, so that the order shows without colour vision too."""
    place = level * (len(_RAMP) - 1)
    below = min(int(place), len(_RAMP) - 2)
    return mixed(_RAMP[below], _RAMP[below + 1], place - below)


def scale_note(step: int) -> str:
    return f" (one row and column in {step:,} is shown)" if step > 1 else ""
