"""A score matrix as a heat map: light for a score of 1, deep blue for the highest, and black for 0."""

from collections.abc import Iterator

import numpy
from numpy.typing import ArrayLike

from ..._io._pictures import INK, LINE_HEIGHT, centred, css, ink_on, svg
from ._png import embedded, points_png, scale
from ._scene import level, scale_note, shade

_SHADES = 254
_PALETTE = [INK, *(shade(at / _SHADES) for at in range(_SHADES + 1))]
_NUMBERED_FROM = 20  # pixels a cell
_KEY_WIDTH = 110
_KEY_LINES = 8


class HeatMap:
    def __init__(self, scores: ArrayLike) -> None:
        self._rows, self._cols = (array := numpy.asarray(scores)).shape
        self._step, self._zoom = scale(self._rows, self._cols)
        self._shown = array[:: self._step, :: self._step].copy()  # another thread may be changing the scores
        self._highest = int(self._shown.max())
        # Each score's place in the palette.
        self._places = [0, *(1 + round(_SHADES * level(n, 1, self._highest)) for n in range(1, self._highest + 1))]

    def png(self) -> bytes:
        return points_png(numpy.take(self._places, self._shown), self._zoom, _PALETTE)

    def svg(self) -> str:
        width, height = len(self._shown[0]) * self._zoom, len(self._shown) * self._zoom
        key = list(self._key(width + 18))
        body = [embedded(self.png(), width, height), *(self._numbers() if self._zoom >= _NUMBERED_FROM else ()), *key]
        return svg(
            width + 24 + _KEY_WIDTH,
            max(height, LINE_HEIGHT * len(key)) + 24,
            f"The scores of a sheet of {self._rows} x {self._cols} cells",
            ['<g transform="translate(12 12)">', *body, "</g>"],
            [f"The scores of {self._rows:,} x {self._cols:,} cells{scale_note(self._step)}"],
        )

    def _numbers(self) -> Iterator[str]:
        zoom = self._zoom
        for i, row in enumerate(self._shown.tolist()):
            for j, score in enumerate(row):
                ink = ink_on(_PALETTE[self._places[score]])
                yield centred((j + 0.5) * zoom, (i + 0.5) * zoom, 0.45 * zoom, str(score), ink)

    def _key(self, x: int) -> Iterator[str]:
        spread = {round(self._highest ** (at / (_KEY_LINES - 1))) for at in range(_KEY_LINES)} if self._highest else ()
        for at, score in enumerate(sorted({0, *spread}, reverse=True)):
            y, colour = at * LINE_HEIGHT, _PALETTE[self._places[score]]
            yield (
                f'<rect x="{x}" y="{y}" width="14" height="14" fill="{css(colour)}" stroke="{css(INK)}"/>'
                f'<text x="{x + 22}" y="{y + 12}" font-size="13">{score:,}</text>'
            )
