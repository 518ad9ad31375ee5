"""A scene as text, three lines a piece. It reads the same with and without colour."""

from ..._io._pictures import Colour, painted, shown, width_of
from .._joints import Laid
from ._scene import Scene

_LONGEST_LABEL = 10
_ALARM: Colour = (215, 0, 0)


def to_terminal(scene: Scene, columns: int, colour: bool) -> str:
    """A board wider than `columns` is shown in bands, one below the other."""
    style = _Style(scene, colour)
    cells = {each[:2]: style.piece(each) for each in scene.placements}
    crosses = {joint[:3]: style.cross for joint in scene.mismatches()}
    empty = [" " * style.width] * 3
    left, right = "─" * (style.width // 2), "─" * ((style.width - 1) // 2)
    band = max(1, (columns - 1) // (style.width + 1))

    def rule(corners: str, row: int) -> str:
        """The line below a row."""
        parts = (left + crosses.get((row, col, "bottom"), "─") + right for col in cols)
        return corners[0] + corners[1].join(parts) + corners[2]

    lines = []
    for first in range(0, scene.cols, band):
        cols = range(first, min(first + band, scene.cols))
        if band < scene.cols:
            lines.append(f"columns {cols[0]} to {cols[-1]}")
        for row in range(scene.rows):
            lines.append(rule("├┼┤" if row else "┌┬┐", row - 1))
            for at in range(3):
                walls = (crosses.get((row, col, "right"), "│") if at == 1 else "│" for col in cols)
                parts = (cells.get((row, col), empty)[at] + wall for col, wall in zip(cols, walls, strict=True))
                lines.append("│" + "".join(parts))
        lines.append(rule("└┴┘", scene.rows - 1))
    return "".join(f"{line}\n" for line in (*lines, *scene.captions()))


class _Style:
    def __init__(self, scene: Scene, colour: bool) -> None:
        colours = {label: look.ground() for label, look in scene.looks().items()}
        texts = {label: shown(label, _LONGEST_LABEL) for label in colours}
        self._colour = colour
        self._faulty = {fault[:2] for fault in scene.faults}
        self._side = max([3, *map(width_of, texts.values())])
        self._middle = max([self._side, *(len(_serial(each)) for each in scene.placements)])
        self._beside = {label: self._chip(texts[label], self._side, colours[label]) for label in colours}
        self._across = {label: self._chip(texts[label], self._middle, colours[label]) for label in colours}
        self.width = 2 * self._side + self._middle + 2
        self.cross = self._chip("\u00d7", 1, _ALARM)

    def piece(self, piece: Laid) -> list[str]:
        top, right, bottom, left = piece[4]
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


def _serial(piece: Laid) -> str:
    return "#?" if piece[2] is None else f"#{shown(str(piece[2]), _LONGEST_LABEL)}"
