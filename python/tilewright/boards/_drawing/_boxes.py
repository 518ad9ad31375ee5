"""Rectangles on their mask, whose 0s are dark and whose 1s are white. Each is outlined, and shaded by its area."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ..._io._pictures import INK, PAPER, css, svg
from ._png import DARK, Raster, boxes_png, embedded, points_png, scale
from ._scene import Cells, sampled, scale_note, shade

_MOST_AS_SHAPES = 5000
_ALONE = 0.5  # the shade, where all have the same area
_LEAST_PIXELS = 4  # a side, for a lone rectangle


class Boxes(NamedTuple):
    sheet: Cells
    rectangles: Sequence[tuple[int, int, int, int]]
    caption: str

    def _levels(self) -> list[float]:
        sides = numpy.asarray(self.rectangles, float).reshape(-1, 4)[:, 2:]
        logs = numpy.log(sides.prod(axis=1))
        if not len(logs) or logs.min() == logs.max():
            return [_ALONE] * len(logs)
        return list((logs - logs.min()) / (logs.max() - logs.min()))

    def _shown(self) -> Sequence[tuple[int, int, int, int]]:
        """A lone rectangle is what the picture is for, so it is widened where scaling down would lose it."""
        step, _ = scale(self.sheet.rows, self.sheet.cols)
        if step == 1 or len(self.rectangles) != 1:
            return self.rectangles
        row, col, rows, cols = self.rectangles[0]
        row, rows = _widened(row, rows, _LEAST_PIXELS * step, self.sheet.rows)
        col, cols = _widened(col, cols, _LEAST_PIXELS * step, self.sheet.cols)
        return [(row, col, rows, cols)]

    def raster(self) -> Raster:
        return boxes_png(self.sheet, self._shown(), self._levels(), solid=True)

    def svg(self) -> str:
        step, zoom = scale(self.sheet.rows, self.sheet.cols)
        if len(self.rectangles) > _MOST_AS_SHAPES:
            png, width, height = self.raster()
            body = [embedded(png, width, height)]
        else:
            points = sampled(self.sheet, step)
            height, width = (side * zoom for side in points.shape)
            body = [embedded(points_png(points, zoom, (DARK, PAPER)), width, height)]
            body.append(f'<g transform="scale({zoom / step:.6g})" stroke="{css(INK)}">')
            for (row, col, rows, cols), level in zip(self._shown(), self._levels(), strict=True):
                outline = min(1.5 * step / zoom, 0.15 * min(rows, cols))  # thin enough to leave the shade visible
                place = f'x="{col}" y="{row}" width="{cols}" height="{rows}"'
                body.append(f'<rect {place} fill="{css(shade(level))}" stroke-width="{outline:.3g}"/>')
            body.append("</g>")
        size = f"{self.sheet.rows:,} x {self.sheet.cols:,} cells"
        body = ['<g transform="translate(12 12)">', *body, "</g>"]
        return svg(
            width + 24,
            height + 24,
            f"Rectangles on a mask of {size}",
            body,
            [f"{size}{scale_note(step)}", self.caption],
        )


def _widened(start: int, length: int, least: int, room: int) -> tuple[int, int]:
    """The start and length of a span about the same middle."""
    wider = min(max(length, least), room)
    return min(max(start - (wider - length) // 2, 0), room - wider), wider
