"""What a picture of a sheet needs: the cuts that are large enough to see, a sample of the cells, and shades."""

import math
from collections.abc import Sequence

from ..._base._arguments import instance
from ..._base._errors import counted
from ..._io._pictures import Colour, mixed
from .._model import Sheet, Square

BLACK_CELL = 0.16  # how much darker than its cut's shade
_RAMP: tuple[Colour, ...] = ((255, 247, 200), (190, 228, 165), (85, 190, 185), (40, 130, 190), (52, 66, 158))
_TOP_BIT = bytes(byte >> 7 for byte in range(256))
_DIGIT = bytes.maketrans(b"01", b"\0\1")


class Cutting:
    """A sheet, and how to cut it."""

    def __init__(
        self, sheet: Sheet, *, pattern: str, time_limit: float | None, threads: int | None, engine: str = "rust"
    ) -> None:
        self.sheet = instance("the item to draw", sheet, Sheet)
        self.pattern, self._time_limit, self._threads, self._engine = pattern, time_limit, threads, engine

    def cuts(self, min_size: int) -> Sequence[Square]:
        from .. import reference
        from .._solver import squares

        if self._engine == "python":
            return reference.squares(self.sheet, pattern=self.pattern, min_size=min_size, time_limit=self._time_limit)
        return squares(
            self.sheet, pattern=self.pattern, min_size=min_size, time_limit=self._time_limit, threads=self._threads
        )

    def caption(self, cuts: Sequence[Square], min_size: int) -> str:
        which = f" of side {min_size:,} or more (smaller ones are not drawn)" if min_size > 1 else ""
        return f"{self.sheet.rows:,} x {self.sheet.cols:,} cells, {counted(len(cuts), 'cut')}{which}"


def reduction(sheet: Sheet, most_rows: int, most_cols: int) -> int:
    """How many cells a side become one point, so that the sheet fits. Beyond 8 it is whole bytes, for `sampled`."""
    step = max(-(-sheet.rows // most_rows), -(-sheet.cols // most_cols))
    return step if step <= 8 else step + -step % 8


def sampled(sheet: Sheet, step: int) -> list[bytes]:
    """Every `step`th cell of every `step`th row, as the bytes 0 and 1."""
    stride = (sheet.cols + 7) // 8
    starts = range(0, len(sheet._bits), stride * step)
    if step % 8 == 0:
        return [sheet._bits[at : at + stride : step // 8].translate(_TOP_BIT) for at in starts]
    rows = (f"{int.from_bytes(sheet._bits[at : at + stride]):0{8 * stride}b}" for at in starts)
    return [row[: sheet.cols : step].encode().translate(_DIGIT) for row in rows]


def level(size: int, least: int, largest: int) -> float:
    """Where a size lies from 0 to 1. Sizes spread over orders of magnitude, so the scale is logarithmic."""
    return math.log(size / least) / math.log(largest / least) if largest > least else 0.0


def shade(level: float) -> Colour:
    """From light to dark, so that the order shows without colour vision too."""
    place = level * (len(_RAMP) - 1)
    below = min(int(place), len(_RAMP) - 2)
    return mixed(_RAMP[below], _RAMP[below + 1], place - below)
