"""A sheet as it is: its black and white cells, with nothing cut."""

from ..._io._pictures import INK, PAPER, css, svg
from ._png import embedded, points_png, scale
from ._scene import Cells, sampled, scale_note


def cells_svg(sheet: Cells) -> str:
    step, zoom = scale(sheet.rows, sheet.cols)
    points = sampled(sheet, step)
    width, height = len(points[0]) * zoom, len(points) * zoom
    frame = f'<rect x="-0.5" y="-0.5" width="{width + 1}" height="{height + 1}" fill="none" stroke="{css(INK)}"/>'
    body = ['<g transform="translate(12 12)">', embedded(points_png(points, zoom, (INK, PAPER)), width, height), frame]
    caption = f"{sheet.rows:,} x {sheet.cols:,} cells, white where 1{scale_note(step)}"
    return svg(width + 24, height + 24, f"A sheet of {sheet.rows} x {sheet.cols} cells", [*body, "</g>"], [caption])
