"""A cut sheet as PNG, with a palette: a pixel is its shade's place in it, plus 1 where the cell is white."""

import base64
import struct
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from ..._io._pictures import INK, PAPER, Colour, mixed
from ._scene import BLACK_CELL, Cuts, Cutting, level, reduction, sampled, shade

_MOST_PIXELS = 1024  # a side
_LARGEST_CELL = 32
_SMALLEST_CUT = 3  # pixels: an outline and something inside it
_LEVELS = 120
_UNCUT, _SMALL, _OUTLINE, _FIRST_SHADE = 0, 2, 4, 6


class Raster(NamedTuple):
    png: bytes
    width: int
    height: int
    cuts: Cuts
    min_size: int


def scale(rows: int, cols: int) -> tuple[int, int]:
    """The cells a side that become one point, and the pixels a side that a point takes. One of them is 1."""
    zoom = min(max(_MOST_PIXELS // max(rows, cols), 1), _LARGEST_CELL)
    return reduction(rows, cols, _MOST_PIXELS, _MOST_PIXELS), zoom


def points_png(points: list[bytes], zoom: int, palette: Iterable[Colour]) -> bytes:
    """A picture with no outlines. Each byte of `points` is a colour's place in the palette."""
    rows = (row if zoom == 1 else b"".join(bytes([point]) * zoom for point in row) for row in points)
    lines = b"".join((b"\0" + row) * zoom for row in rows)
    return _encoded(len(points[0]) * zoom, len(points) * zoom, b"".join(map(bytes, palette)), lines)


def embedded(png: bytes, width: int, height: int) -> str:
    """As an element of SVG."""
    return f'<image width="{width}" height="{height}" href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'


def to_png(cutting: Cutting) -> Raster:
    sheet = cutting.sheet
    step, zoom = scale(sheet.rows, sheet.cols)
    min_size = -(-_SMALLEST_CUT * step // zoom)
    cuts = cutting.cuts(min_size)
    cells = sampled(sheet, step)
    # One more row and column of pixels close the last outlines.
    width, height = len(cells[0]) * zoom + 1, len(cells) * zoom + 1
    pixels = bytearray([_UNCUT if cutting.solid else _SMALL]) * (width * height)
    pixels[width - 1 :: width] = bytes([_OUTLINE]) * height
    pixels[:width] = pixels[-width:] = bytes([_OUTLINE]) * width
    pixels[::width] = bytes([_OUTLINE]) * height
    _paint(pixels, width, cuts, min_size, zoom, step)
    lines = []
    for y in range(height):
        if y % zoom == 0 and y < height - 1:
            wide = cells[y // zoom].replace(b"\0", b"\0" * zoom).replace(b"\1", b"\1" * zoom)
            white = int.from_bytes(wide + b"\0")
        lines.append((int.from_bytes(pixels[y * width : (y + 1) * width]) | white).to_bytes(width + 1))
    return Raster(_encoded(width, height, _palette(zoom >= 4), b"".join(lines)), width, height, cuts, min_size)


def _paint(pixels: bytearray, width: int, cuts: Cuts, min_size: int, zoom: int, step: int) -> None:
    edge = bytes([_OUTLINE])
    largest = cuts[0][2] if cuts else 0
    for row, col, size in cuts:
        top, left, bottom, right = (each * zoom // step for each in (row, col, row + size, col + size))
        fill = bytes([_FIRST_SHADE + 2 * round(_LEVELS * level(size, min_size, largest))])
        across, inside = edge * (right - left + 1), edge + fill * (right - left - 1) + edge
        for y in range(top, bottom + 1):
            pixels[y * width + left : y * width + right + 1] = inside if top < y < bottom else across


def _palette(show_cells: bool) -> bytes:
    colours = [(58, 60, 68), PAPER, (214, 216, 221), (240, 241, 244), INK, INK]
    for at in range(_LEVELS + 1):
        colour = shade(at / _LEVELS)
        colours += mixed(colour, (0, 0, 0), BLACK_CELL * show_cells), colour
    return b"".join(map(bytes, colours))


def _encoded(width: int, height: int, palette: bytes, lines: bytes) -> bytes:
    """Each of the `lines` begins with a 0, which says that it is not filtered."""
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(lines),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
