"""Sheets with long curved or slanting edges, or many distinct sizes. Each is a mask: one integer a row."""

import math
from collections.abc import Callable

from tilewright.boards import Sheet
from workloads import Rows


def _run(start: int, stop: int, cols: int) -> int:
    start, stop = max(start, 0), min(stop, cols)
    return ((1 << stop - start) - 1) << cols - stop if start < stop else 0


def disc(rows: int, cols: int, scale: float = 1.0) -> Rows:
    heights = ((2 * row + 1) / rows - 1 for row in range(rows))
    halves = (round(cols / 2 * math.sqrt(max(0.0, scale**2 - height**2))) for height in heights)
    return [_run(cols // 2 - half, cols // 2 + half, cols) for half in halves]


def rings(rows: int, cols: int) -> Rows:
    mask = [0] * rows
    for ring in range(1, 9):
        mask = [one ^ other for one, other in zip(mask, disc(rows, cols, math.sqrt(ring / 8)), strict=True)]
    return mask


def triangle(rows: int, cols: int) -> Rows:
    return [_run(0, (row + 1) * cols // rows, cols) for row in range(rows)]


def diagonals(rows: int, cols: int) -> Rows:
    """Slanting bands, in which every square ties with its neighbours."""
    width = max(2, min(rows, cols) // 64)
    bands = int(("1" * width + "0" * width) * (cols // (2 * width) + 2), 2)
    return [bands >> row % (2 * width) & _run(0, cols, cols) for row in range(rows)]


def staircase(rows: int, cols: int) -> Rows:
    """Squares of sides 1, 2, 3... on shelves, a cell apart: as many distinct sizes as will fit."""
    mask, top, left = [0] * rows, 0, 0
    for side in range(1, cols + 1):
        if left + side > cols:
            top, left = top + side, 0
        if top + side > rows:
            break
        square = _run(left, left + side, cols)
        mask[top : top + side] = [row | square for row in mask[top : top + side]]
        left += side + 1
    return mask


def tiles(side: int) -> Callable[[int, int], Rows]:
    def mask(rows: int, cols: int) -> Rows:
        line = int((("1" * side + "0") * (cols // side + 1))[:cols], 2)
        return [0 if row % (side + 1) == side else line for row in range(rows)]

    return mask


SHAPES: dict[str, Callable[[int, int], Rows]] = {
    "disc": disc,
    "rings": rings,
    "triangle": triangle,
    "diagonals": diagonals,
    "staircase": staircase,
    "tiles-5": tiles(5),
    "tiles-33": tiles(33),
}


def sheet(mask: Rows, cols: int, pattern: str) -> Sheet:
    """The boards are the squares of 1s in `mask` and, with the checker pattern, those of 0s too."""
    if pattern == "checker":
        flips = [int((pair * cols)[:cols], 2) for pair in ("10", "01")]
        mask = [row ^ flips[number % 2] for number, row in enumerate(mask)]
    return Sheet._from_row_values(mask, cols)
