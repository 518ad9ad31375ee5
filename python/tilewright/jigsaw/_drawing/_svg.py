"""A scene as SVG. Every label is written out and a fault has a sign, so nothing depends on colour alone."""

from collections import defaultdict
from collections.abc import Iterator

from ..._io._pictures import INK, PAPER, Colour, centred, css, escaped, ink_on, shown, svg, width_of
from .._model import Placement
from ._scene import Scene

_SIDE = 96
_MARGIN = 12
_LONGEST_LABEL = 20
_ALARM = "#e0001b"
_TRIANGLES = ("M0 0H96L48 48z", "M96 0V96L48 48z", "M96 96H0L48 48z", "M0 96V0L48 48z")
_LABEL_PLACES = ((48, 15), (81, 48), (48, 81), (15, 48))


def to_svg(scene: Scene) -> str:
    step = _SIDE + 10 * scene.loose
    width, height = (2 * _MARGIN + _SIDE + step * (count - 1) for count in (scene.cols, scene.rows))
    title = f"{'Pieces' if scene.loose else 'Board'} of a {scene.rows}x{scene.cols} jigsaw"
    return svg(width, height, title, _body(scene, step), scene.captions())


def _body(scene: Scene, step: int) -> Iterator[str]:
    def at(row: int, col: int) -> str:
        return f'<g transform="translate({_MARGIN + col * step} {_MARGIN + row * step})">'

    filled = {each[:2] for each in scene.placements}
    for cell in range(scene.rows * scene.cols):
        if divmod(cell, scene.cols) not in filled:
            yield f'{at(*divmod(cell, scene.cols))}<path d="M0 0H96V96H0z" fill="#f1f2f4" stroke="#c5c8ce"/></g>'
    colours, hinted = scene.colours(), {hint.serial for hint in scene.hints}
    for each in scene.placements:
        yield f"{at(each.row, each.col)}{''.join(_piece(each, colours, each.serial in hinted))}</g>"
    reasons = defaultdict(list)
    for row, col, reason in scene.faults:
        reasons[row, col].append(shown(reason, 200))
    for (row, col), listed in reasons.items():
        yield (
            f"{at(row, col)}<title>{escaped('; '.join(listed))}</title>"
            f'<path d="M3 3H93V93H3z" fill="none" stroke="#fff" stroke-width="6" pointer-events="all"/>'
            f'<path d="M2 2H94V94H2z" fill="none" stroke="{_ALARM}" stroke-width="4"/>'
            f'<circle cx="15" cy="15" r="10" fill="{_ALARM}" stroke="#fff" stroke-width="2"/>'
            f'<g font-weight="bold">{centred(15, 15, 15, "!", PAPER)}</g></g>'
        )


def _piece(piece: Placement, colours: dict[str, Colour], hinted: bool) -> Iterator[str]:
    for outline, label in zip(_TRIANGLES, piece.edges, strict=True):
        yield f'<path d="{outline}" fill="{css(colours[label])}"/>'
    yield '<path d="M0 0L96 96M96 0L0 96" stroke="#fff" stroke-opacity=".55"/>'
    yield f'<path d="M0 0H96V96H0z" fill="none" stroke="{css(INK)}" stroke-width="2"/>'
    for side, ((x, y), label) in enumerate(zip(_LABEL_PLACES, piece.edges, strict=True)):
        text = shown(label, _LONGEST_LABEL)
        written = centred(x, y, min(16, 100 / max(width_of(text), 1)), text, ink_on(colours[label]))
        upright = side % 2 == 0 or width_of(text) < 3
        yield written if upright else f'<g transform="rotate({90 * side} {x} {y})">{written}</g>'
    serial = shown(str(piece.serial), _LONGEST_LABEL)
    fill, ink = (INK, PAPER) if hinted else (PAPER, INK)
    yield f'<circle cx="48" cy="48" r="15" fill="{css(fill)}" stroke="{css(ink)}"/>'
    yield f'<g font-weight="bold">{centred(48, 48, min(14, 42 / len(serial)), serial, ink)}</g>'
