"""A scene as SVG. Every label is written out and a fault has a sign, so nothing depends on colour alone."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ..._io._pictures import INK, PAPER, centred, css, escaped, ink_on, shown, svg, width_of
from .._joints import Joint, Laid
from .._outline import OPEN, TAKES
from ._palette import Look
from ._scene import Scene

_SIDE = 96
_MARGIN = 12
_GAP = 20  # between loose pieces: room for scissors
_LONGEST_LABEL = 20
_ALARM = "#e0001b"
_TRIANGLES = ("M0 0H96L48 48z", "M96 0V96L48 48z", "M96 96H0L48 48z", "M0 96V0L48 48z")
_LABEL_PLACES = ((48, 17), (79, 48), (48, 79), (17, 48))
# On the top edge, clear of the label, with their colours: discs, diamonds, squares and stripes, once two edges meet.
_BADGES = (
    ("M16 0a10 12 0 0 0 20 0zM60 0a10 12 0 0 0 20 0z", PAPER),
    ("M14 0l12 17 12-17zM58 0l12 17 12-17z", INK),
    ("M20 0v13h13v-13zM63 0v13h13v-13z", INK),
    ("M17 0v15h4v-15zM28 0v24h4v-24zM64 0v24h4v-24zM75 0v15h4v-15z", PAPER),
)
_HOLLOW = "M0 0L48 48L96 0H84L48 36L12 0z"
_EMPTY = {
    TAKES: '<path d="M0 0H96V96H0z" fill="#f1f2f4" stroke="#c5c8ce"/>',
    OPEN: '<path d="M6 6H90V90H6z" fill="none" stroke="#a9adb5" stroke-width="2" stroke-dasharray="6"/>',
}


def to_svg(scene: Scene) -> str:
    step = _SIDE + _GAP * scene.loose
    width, height = (2 * _MARGIN + _SIDE + step * (count - 1) for count in (scene.cols, scene.rows))
    title = "Pieces of a jigsaw" if scene.loose else f"Board of a {scene.rows}x{scene.cols} jigsaw"
    return svg(width, height, title, _body(scene, step), scene.captions())


def _body(scene: Scene, step: int) -> Iterator[str]:
    def at(row: int, col: int) -> str:
        return f'<g transform="translate({_MARGIN + col * step} {_MARGIN + row * step})">'

    filled = {each[:2] for each in scene.placements}
    for place in product(range(scene.rows), range(scene.cols)):
        if place not in filled and (empty := _EMPTY.get(scene.mark(*place))):
            yield f"{at(*place)}{empty}</g>"
    looks = scene.looks()
    for each in scene.placements:
        yield f"{at(*each[:2])}{''.join(_piece(each, looks, each[:2] in scene.hinted))}</g>"
    for joint in scene.mismatches():
        yield f"{at(joint.row, joint.col)}{_cross(joint)}</g>"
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


def _cross(joint: Joint) -> str:
    """A bar along the joint, with a cross in its middle."""
    place = "translate(96 48) rotate(90)" if joint.side == "right" else "translate(48 96)"
    return (
        f"<title>{escaped(shown(joint.label, 80))} touches {escaped(shown(joint.other, 80))}</title>"
        f'<g transform="{place}" stroke="#fff" stroke-width="2" fill="{_ALARM}">'
        '<rect x="-46" y="-5" width="92" height="10" rx="5"/><circle r="7"/><path d="M-3-3L3 3M3-3L-3 3"/></g>'
    )


def _piece(piece: Laid, looks: dict[str, Look], hinted: bool) -> Iterator[str]:
    _, _, serial, _, edges = piece
    for side, label in enumerate(edges):
        look, turn = looks[label], f'transform="rotate({90 * side} 48 48)"'
        yield f'<path d="{_TRIANGLES[side]}" fill="{css(look.ground())}"/>'
        if look.hollow:
            yield f'<path d="{_HOLLOW}" fill="{css(look.colour)}" {turn}/>'
        if look.badge:
            outline, colour = _BADGES[look.badge - 1]
            colour = look.colour if look.hollow and colour == PAPER else colour
            yield f'<path d="{outline}" fill="{css(colour)}" {turn}/>'
    yield '<path d="M0 0L96 96M96 0L0 96" stroke="#fff" stroke-opacity=".55"/>'
    yield f'<path d="M0 0H96V96H0z" fill="none" stroke="{css(INK)}" stroke-width="2"/>'
    for side, label in enumerate(edges):
        yield _label(side, shown(label, _LONGEST_LABEL), looks[label])
    text = "?" if serial is None else shown(str(serial), _LONGEST_LABEL)
    fill, ink = (INK, PAPER) if hinted else (PAPER, INK)
    half = min(max(13, 5 * len(text) + 2), 20)
    box = f'x="{48 - half}" y="37" width="{2 * half}" height="22" rx="11"'
    yield f'<rect {box} fill="{css(fill)}" stroke="{css(ink)}"/>'
    yield f'<g font-weight="bold">{centred(48, 48, min(14, 50 / len(text)), text, ink)}</g>'


def _label(side: int, text: str, look: Look) -> str:
    (x, y), width = _LABEL_PLACES[side], width_of(text)
    size = min(16 if width < 2 else 15, 90 / max(width, 1))
    written = centred(x, y, size, text, ink_on(look.ground()))
    if width < 3:
        return written
    if look.badge or look.hollow:  # a long label runs over those marks, so it gets a plain patch to stand on
        half, tall = min(24, round(0.3 * size * width) + 1), round(size / 2)
        patch = f'x="{x - half}" y="{y - tall}" width="{2 * half}" height="{2 * tall}" rx="3"'
        written = f'<rect {patch} fill="{css(look.ground())}"/>{written}'
    return f'<g transform="rotate({90 * side} {x} {y})">{written}</g>' if side % 2 else written
