"""A cut sheet as SVG: a shape for each cut, or where that would be too many, a PNG inside it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ..._base._errors import counted
from ..._io._pictures import INK, LINE_HEIGHT, centred, css, ink_on, svg
from ._png import cuts_png, embedded, visible_cuts
from ._scene import BLACK_CELL, Cuts, Cutting, level, sampled, shade

_MOST_AS_SHAPES = 128 * 128  # cells
_LONGEST_SIDE = 256
_PIXELS = 768  # that the longer side aims at
_MARGIN = 12
_KEY_WIDTH = 170
_KEY_LINES = 12


def to_svg(cutting: Cutting) -> str:
    sheet = cutting.sheet
    longer = max(sheet.rows, sheet.cols)
    if sheet.rows * sheet.cols <= _MOST_AS_SHAPES and longer <= _LONGEST_SIDE:
        zoom, cuts, min_size = min(_PIXELS // longer, 32), cutting.cuts(1), 1
        width, height = sheet.cols * zoom, sheet.rows * zoom
        body = list(_shapes(cutting, cuts, zoom))
    else:
        cuts, min_size = visible_cuts(cutting)
        png, width, height = cuts_png(cutting, cuts, min_size)
        body = [embedded(png, width, height)]
    key = list(_key(cuts, min_size, width + 18))
    return svg(
        width + 2 * _MARGIN + _KEY_WIDTH * bool(key),
        max(height, LINE_HEIGHT * len(key)) + 2 * _MARGIN,
        f"A sheet of {sheet.rows} x {sheet.cols} cells, cut into squares",
        [f'<g transform="translate({_MARGIN} {_MARGIN})">', *body, *key, "</g>"],
        [cutting.caption(cuts, min_size)],
    )


def _shapes(cutting: Cutting, cuts: Cuts, zoom: int) -> Iterator[str]:
    black = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, cells in enumerate(sampled(cutting.sheet, 1))
        for run in re.finditer(b"\0+", cells.tobytes())
    )
    yield f'<g transform="scale({zoom})" stroke="{css(INK)}" stroke-width="{min(1.5 / zoom, 0.15):.3f}">'
    yield f'<rect width="{cutting.sheet.cols}" height="{cutting.sheet.rows}" fill="#464851"/>'
    numbers = []
    for size, same in groupby(cuts, lambda cut: cut[2]):
        colour, letters = shade(level(size, 1, cuts[0][2])), min(size * zoom * 0.45, 26)
        yield f'<g fill="{css(colour)}">'
        for row, col, _ in same:
            yield f'<rect x="{col}" y="{row}" width="{size}" height="{size}"/>'
            if size > 1 and letters >= 9:
                x, y = (col + size / 2) * zoom, (row + size / 2) * zoom
                numbers.append(centred(x, y, letters, str(size), ink_on(colour)))
        yield "</g>"
    yield f'<path d="{black}" fill="#000" fill-opacity="{BLACK_CELL}" stroke="none"/></g>'
    yield f'<g font-weight="bold">{"".join(numbers)}</g>'


def _key(cuts: Cuts, min_size: int, x: int) -> Iterator[str]:
    """A line for each size, the largest first, or for a spread of them where there are many."""
    counts = list(Counter(size for _, _, size in cuts).items())
    spread = (counts[at * (len(counts) - 1) // (_KEY_LINES - 1)] for at in range(_KEY_LINES))
    for at, (size, count) in enumerate(spread if len(counts) > _KEY_LINES else counts):
        y, colour = at * LINE_HEIGHT, shade(level(size, min_size, counts[0][0]))
        yield (
            f'<rect x="{x}" y="{y}" width="14" height="14" fill="{css(colour)}" stroke="{css(INK)}"/>'
            f'<text x="{x + 22}" y="{y + 12}" font-size="13">{count:,} of side {size:,}</text>'
        )
    if len(counts) > _KEY_LINES:
        more = counted(len(counts) - _KEY_LINES, "other size")
        yield f'<text x="{x}" y="{_KEY_LINES * LINE_HEIGHT + 12}" font-size="13">and {more}</text>'
