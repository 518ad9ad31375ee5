"""What a picture of a sheet needs: the cuts that are large enough to see, a sample of the cells, and shades."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..._base._errors import counted
from ..._io._pictures import Colour, mixed

Cuts = Sequence[tuple[int, int, int]]  # the row, column and size of each, the largest first

BLACK_CELL = 0.16  # how much darker than its cut's shade
_RAMP: tuple[Colour, ...] = ((255, 247, 200), (190, 228, 165), (85, 190, 185), (40, 130, 190), (52, 66, 158))
_TOP_BIT = bytes(byte >> 7 for byte in range(256))
_DIGIT = bytes.maketrans(b"01", b"\0\1")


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
    """How many cells a side become one point, so that the sheet fits. Beyond 8 it is whole bytes, for `sampled`."""
    step = max(-(-rows // most_rows), -(-cols // most_cols))
    return step if step <= 8 else step + -step % 8


def sampled(sheet: Cells, step: int) -> list[bytes]:
    """Every `step`th cell of every `step`th row, as the bytes 0 and 1."""
    stride = (sheet.cols + 7) // 8
    starts = range(0, len(sheet.bits), stride * step)
    if step % 8 == 0:
        return [sheet.bits[at : at + stride : step // 8].translate(_TOP_BIT) for at in starts]
    rows = (f"{int.from_bytes(sheet.bits[at : at + stride]):0{8 * stride}b}" for at in starts)
    return [row[: sheet.cols : step].encode().translate(_DIGIT) for row in rows]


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
