"""A cut sheet as text: a box for each cut, with its size inside. It reads the same with and without colour."""

from itertools import groupby

from ..._io._pictures import Colour, painted
from ._scene import Cutting, level, reduction, sampled, shade

_MOST_ROWS = 64
_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the sum of the directions in which lines leave


def to_terminal(cutting: Cutting, columns: int, colour: bool) -> str:
    sheet = cutting.sheet
    step = reduction(sheet.rows, sheet.cols, _MOST_ROWS, max((columns - 1) // 2, 1))
    zoom = 2 if 4 * sheet.cols < columns and 2 * sheet.rows <= _MOST_ROWS else 1  # lines a point, and twice the columns
    cuts = cutting.cuts(step)
    cells = sampled(sheet, step)
    canvas = _Canvas(len(cells) * zoom, len(cells[0]) * zoom * 2)
    small_cuts = cutting.least == 1 or cutting.least < step  # which may fill what is not drawn
    for y, line in enumerate(canvas.text[:-1]):
        for x in range(len(line) - 1):
            uncut = not small_cuts or (cutting.solid and not cells[y // zoom][x // (2 * zoom)])
            line[x] = ("·" if uncut else "░", None)
    canvas.box(0, 0, len(canvas.text) - 1, len(canvas.text[0]) - 1)
    for row, col, size in cuts:
        top, left, bottom, right = (each * zoom // step for each in (row, col, row + size, col + size))
        canvas.box(top, 2 * left, bottom, 2 * right)
        fill = shade(level(size, step, cuts[0][2])) if colour else None
        canvas.fill(top, 2 * left, bottom, 2 * right, str(size), fill)
    advice = ["Scaled down to fit: -o FILE.png shows more"] if step > 1 else []
    return "".join(f"{line}\n" for line in (*canvas.lines(), cutting.caption(cuts, step), *advice))


class _Canvas:
    def __init__(self, bottom: int, right: int) -> None:
        self.text: list[list[tuple[str, Colour | None]]] = [[(" ", None)] * (right + 1) for _ in range(bottom + 1)]
        self._joints = [[0] * (right + 1) for _ in range(bottom + 1)]

    def box(self, top: int, left: int, bottom: int, right: int) -> None:
        for y in top, bottom:
            for x in range(left, right):
                self._joints[y][x] |= _RIGHT
                self._joints[y][x + 1] |= _LEFT
        for x in left, right:
            for y in range(top, bottom):
                self._joints[y][x] |= _DOWN
                self._joints[y + 1][x] |= _UP

    def fill(self, top: int, left: int, bottom: int, right: int, label: str, colour: Colour | None) -> None:
        room = right - left - 1
        for y in range(top + 1, bottom):
            text = label if y == (top + bottom) // 2 and len(label) <= room else ""
            self.text[y][left + 1 : right] = [(each, colour) for each in text.center(room)]

    def lines(self) -> list[str]:
        lines = []
        for text, joints in zip(self.text, self._joints, strict=True):
            places = [(_JOINTS[joint], None) if joint else each for each, joint in zip(text, joints, strict=True)]
            runs = ((colour, "".join(each for each, _ in run)) for colour, run in groupby(places, lambda at: at[1]))
            lines.append("".join(painted(run, colour) if colour else run for colour, run in runs))
        return lines
