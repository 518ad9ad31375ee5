"""A scene as text, three lines a piece. It reads the same with and without colour."""

from collections.abc import Iterator

from ..._io._pictures import Colour, painted, shown, width_of
from .._joints import Laid
from .._outline import OPEN, OUTSIDE, TAKES
from ._scene import Scene

_LONGEST_LABEL = 10
_ALARM: Colour = (215, 0, 0)
_CORNERS = "   └ │┌├ ┘─┴┐┤┬┼"  # by their arms: 1 is up, 2 right, 4 down and 8 left


def to_terminal(scene: Scene, columns: int, colour: bool) -> str:
    """A board wider than `columns` is shown in bands, one below the other."""
    style = _Style(scene, colour)
    cells = {each[:2]: style.piece(each) for each in scene.placements}
    crosses = {joint[:3]: style.cross for joint in scene.mismatches()}
    blank = " " * style.width
    empty = {TAKES: [blank] * 3, OUTSIDE: [blank] * 3, OPEN: [blank, OPEN.center(style.width), blank]}
    left, right = "─" * (style.width // 2), "─" * ((style.width - 1) // 2)
    band = max(1, (columns - 1) // (style.width + 1))

    def boxed(row: int, col: int) -> bool:
        return col in cols and ((row, col) in cells or scene.mark(row, col) == TAKES)

    def wall_on_left(row: int, col: int) -> bool:
        return boxed(row, col - 1) or boxed(row, col)

    def wall_above(row: int, col: int) -> bool:
        return boxed(row - 1, col) or boxed(row, col)

    def corner(row: int, col: int) -> str:
        """At the top left of that cell."""
        arms = wall_on_left(row - 1, col), wall_above(row, col), wall_on_left(row, col), wall_above(row, col - 1)
        return _CORNERS[sum(arm << side for side, arm in enumerate(arms))]

    def rule(row: int) -> str:
        """The line above a row."""
        walls = (left + crosses.get((row - 1, col, "bottom"), "─") + right for col in cols)
        parts = (
            corner(row, col) + (wall if wall_above(row, col) else blank) for col, wall in zip(cols, walls, strict=True)
        )
        return "".join(parts) + corner(row, cols.stop)

    def inside(row: int, line: int) -> Iterator[str]:
        yield "│" if wall_on_left(row, cols.start) else " "
        for col in cols:
            yield cells.get((row, col), empty[scene.mark(row, col)])[line]
            wall = "│" if wall_on_left(row, col + 1) else " "
            yield crosses.get((row, col, "right"), wall) if line == 1 else wall

    lines = []
    for first in range(0, scene.cols, band):
        cols = range(first, min(first + band, scene.cols))
        if band < scene.cols:
            lines.append(f"columns {cols[0]} to {cols[-1]}")
        for row in range(scene.rows):
            lines += [rule(row), *("".join(inside(row, line)) for line in range(3))]
        lines.append(rule(scene.rows))
    return "".join(f"{line.rstrip(' ')}\n" for line in (*lines, *scene.captions()))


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
