"""A scene as text, three lines a piece. It reads the same with and without colour."""

from ..._io._pictures import Colour, painted, shown, width_of
from .._model import Placement
from ._scene import Scene

_LONGEST_LABEL = 10
_ALARM: Colour = (215, 0, 0)


def to_terminal(scene: Scene, columns: int, colour: bool) -> str:
    """A board wider than `columns` is shown in bands, one below the other."""
    style = _Style(scene, colour)
    cells = {each[:2]: style.piece(each) for each in scene.placements}
    empty = [" " * style.width] * 3
    band = max(1, (columns - 1) // (style.width + 1))
    lines = []
    for first in range(0, scene.cols, band):
        cols = range(first, min(first + band, scene.cols))
        if band < scene.cols:
            lines.append(f"columns {cols[0]} to {cols[-1]}")
        for row in range(scene.rows):
            lines.append(_rule("├┼┤" if row else "┌┬┐", len(cols), style.width))
            pieces = [cells.get((row, col), empty) for col in cols]
            lines += [f"│{'│'.join(parts)}│" for parts in zip(*pieces, strict=True)]
        lines.append(_rule("└┴┘", len(cols), style.width))
    return "".join(f"{line}\n" for line in (*lines, *scene.captions()))


def _rule(joints: str, count: int, width: int) -> str:
    return joints[0] + joints[1].join(["─" * width] * count) + joints[2]


class _Style:
    def __init__(self, scene: Scene, colour: bool) -> None:
        colours = scene.colours()
        texts = {label: shown(label, _LONGEST_LABEL) for label in colours}
        self._colour = colour
        self._faulty = {fault[:2] for fault in scene.faults}
        self._side = max([3, *map(width_of, texts.values())])
        self._middle = max([self._side, *(len(_serial(each)) for each in scene.placements)])
        self._beside = {label: self._chip(texts[label], self._side, colours[label]) for label in colours}
        self._across = {label: self._chip(texts[label], self._middle, colours[label]) for label in colours}
        self.width = 2 * self._side + self._middle + 2

    def piece(self, piece: Placement) -> list[str]:
        top, right, bottom, left = piece.edges
        corner = " " * (self._side + 1)
        mark = self._chip("!", self._side, _ALARM) + " " if piece[:2] in self._faulty else corner
        return [
            f"{mark}{self._across[top]}{corner}",
            f"{self._beside[left]} {_serial(piece):^{self._middle}} {self._beside[right]}",
            f"{corner}{self._across[bottom]}{corner}",
        ]

    def _chip(self, text: str, width: int, colour: Colour) -> str:
        spare = width - width_of(text)
        padded = " " * (spare // 2) + text + " " * (spare - spare // 2)
        return painted(padded, colour) if self._colour else padded


def _serial(piece: Placement) -> str:
    return f"#{shown(str(piece.serial), _LONGEST_LABEL)}"
