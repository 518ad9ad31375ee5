"""Pictures as PNG, with a palette."""

import base64
import struct
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy
from numpy.typing import ArrayLike, NDArray

from ..._io._pictures import INK, PAPER, Colour, mixed
from ._scene import BLACK_CELL, Cells, Cuts, Cutting, level, reduction, sampled, shade

DARK: Colour = (58, 60, 68)  # a 0 that is not cut

_MOST_PIXELS = 1024  # a side
_LARGEST_CELL = 32
_SMALLEST_CUT = 3  # pixels: an outline and something inside it
_LEVELS = 120
# Places in the palette. Each has two colours: for a black cell, and then for a white one.
_UNCUT, _SMALL, _OUTLINE, _FIRST_SHADE = 0, 2, 4, 6


class Raster(NamedTuple):
    png: bytes
    width: int
    height: int


def scale(rows: int, cols: int) -> tuple[int, int]:
    """The cells a side that become one point, and the pixels a side that a point takes. One of them is 1."""
    zoom = min(max(_MOST_PIXELS // max(rows, cols), 1), _LARGEST_CELL)
    return reduction(rows, cols, _MOST_PIXELS, _MOST_PIXELS), zoom


def points_png(points: NDArray[Any], zoom: int, palette: Iterable[Colour]) -> bytes:
    """A picture with no outlines. Each of `points` is a colour's place in the palette."""
    height, width = (side * zoom for side in points.shape)
    lines = numpy.pad(_zoomed(points, zoom), ((0, 0), (1, 0)))  # a line's first 0 says that it is not filtered
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(map(bytes, palette)),
        b"IDAT" + zlib.compress(lines.astype(numpy.uint8).tobytes()),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def _zoomed(points: NDArray[Any], zoom: int) -> NDArray[Any]:
    return points.repeat(zoom, axis=0).repeat(zoom, axis=1)


def embedded(png: bytes, width: int, height: int) -> str:
    """As an element of SVG."""
    return f'<image width="{width}" height="{height}" href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'


def visible_cuts(cutting: Cutting) -> tuple[Cuts, int]:
    """The cuts that are large enough to see in a PNG, and the least size that is."""
    step, zoom = scale(cutting.sheet.rows, cutting.sheet.cols)
    min_size = -(-_SMALLEST_CUT * step // zoom)
    return cutting.cuts(min_size), min_size


def cuts_png(cutting: Cutting, cuts: Cuts, min_size: int) -> Raster:
    levels = [level(size, min_size, cuts[0][2]) for _, _, size in cuts]
    return boxes_png(cutting.sheet, numpy.asarray(cuts).reshape(-1, 3)[:, [0, 1, 2, 2]], levels, cutting.solid)


def boxes_png(sheet: Cells, boxes: ArrayLike, levels: ArrayLike, solid: bool) -> Raster:
    """Rectangles that do not overlap, each in the shade of its level. Those with room for an outline have one."""
    step, zoom = scale(sheet.rows, sheet.cols)
    # One more row and column of pixels close the last outlines.
    white = numpy.pad(_zoomed(sampled(sheet, step), zoom), (0, 1))
    row, col, rows, cols = numpy.asarray(boxes, numpy.int64).reshape(-1, 4).T
    top, left, bottom, right = (-(-each * zoom // step) for each in (row, col, row + rows, col + cols))
    # Each pixel gets its box's number, from 1: it is added at two corners, taken at two, and summed both ways.
    owners, numbers = numpy.zeros(white.shape, numpy.int64), numpy.arange(1, len(top) + 1)
    for y, x, sign in (top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1):
        numpy.add.at(owners, (y, x), sign * numbers)
    owners = owners.cumsum(axis=0).cumsum(axis=1)
    shades = _FIRST_SHADE + 2 * numpy.rint(_LEVELS * numpy.asarray(levels, float)).astype(int)
    pixels = numpy.append(_UNCUT if solid else _SMALL, shades)[owners]
    has_room = numpy.append(False, numpy.minimum(bottom - top, right - left) >= _SMALLEST_CUT)
    padded = numpy.pad(owners * has_room[owners], (1, 0))
    here = padded[1:, 1:]
    pixels[(here != padded[:-1, 1:]) | (here != padded[1:, :-1]) | (here != padded[:-1, :-1])] = _OUTLINE
    pixels[[0, -1], :] = pixels[:, [0, -1]] = _OUTLINE
    return Raster(points_png(pixels + white, 1, _palette(zoom >= 4)), white.shape[1], white.shape[0])


def _palette(show_cells: bool) -> list[Colour]:
    colours = [DARK, PAPER, (214, 216, 221), (240, 241, 244), INK, INK]
    for at in range(_LEVELS + 1):
        colour = shade(at / _LEVELS)
        colours += mixed(colour, (0, 0, 0), BLACK_CELL * show_cells), colour
    return colours
