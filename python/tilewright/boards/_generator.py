"""Seeded sheets.

Most shapes are drawn as phases, a cell's colour XOR a checker pattern, in which a chessboard is a square of equal bits.
Each row is one number, its first cell in the top bit.
"""

from collections.abc import Callable

from .._base._arguments import one_of, whole
from .._base._dice import Dice
from ._model import Sheet, check_size


def generate(rows: int, cols: int, *, shape: str = "random", seed: int = 0) -> Sheet:
    """A sheet that depends only on the arguments.

    `shape` is `random`, `perfect` (one chessboard pattern), `defects` (that, with a few cells flipped), `blank` (one
    colour), `stripes` (thin bands of chessboard), `patchwork` (rectangles of it) or `ties` (overlapping chessboards of
    one size, where the order of cutting matters).
    """
    return next_sheet(dice_for(rows, cols, shape, seed), shape, int(rows), int(cols))


def dice_for(rows: int, cols: int, shape: str, seed: int) -> Dice:
    """Check the arguments of `generate`, and seed the dice that make its sheet and any that follow."""
    rows, cols = whole("rows", rows, 1), whole("cols", cols, 1)
    check_size(rows, cols)
    return Dice("boards", one_of("shape", shape, SHAPES), rows, cols, whole("seed", seed))


def next_sheet(dice: Dice, shape: str, rows: int, cols: int) -> Sheet:
    first = dice.below(2)
    return from_phases(SHAPES[shape](dice, rows, cols), cols, first)


def from_phases(phases: list[int], cols: int, first: int) -> Sheet:
    """`first` chooses between the two checker patterns."""
    checker = _checker(cols, first)
    return Sheet._from_row_values([phase ^ checker[row & 1] for row, phase in enumerate(phases)], cols)


def _checker(cols: int, first: int) -> tuple[int, int]:
    """An even row and an odd row of a checker pattern."""
    full = (1 << cols) - 1
    row = (1 << cols + first) // 3
    return row, row ^ full


def _random(dice: Dice, rows: int, cols: int) -> list[int]:
    stride, spare = (cols + 7) // 8, -cols % 8
    noise = dice.bytes(rows * stride)
    return [int.from_bytes(noise[at : at + stride]) >> spare for at in range(0, len(noise), stride)]


def _perfect(dice: Dice, rows: int, cols: int) -> list[int]:
    return [0] * rows


def _defects(dice: Dice, rows: int, cols: int) -> list[int]:
    phases = [0] * rows
    most = dice.choice((min(4, (rows + cols) // 2), (rows + cols) // 2))  # with few, the boards are large
    for cell in dice.choices(range(rows * cols), dice.between(1, most)):
        phases[cell // cols] |= 1 << cell % cols
    return phases


def _blank(dice: Dice, rows: int, cols: int) -> list[int]:
    return (list(_checker(cols, 0)) * (rows // 2 + 1))[:rows]


def _stripes(dice: Dice, rows: int, cols: int) -> list[int]:
    level = dice.below(2)
    length = rows if level else cols
    bands = "".join("01"[at & 1] * width for at, width in enumerate(dice.choices((2, 3), length // 2 + 1)))[:length]
    full = (1 << cols) - 1
    return [full if band == "1" else 0 for band in bands] if level else [int(bands, 2)] * rows


def _patchwork(dice: Dice, rows: int, cols: int) -> list[int]:
    phases = [0] * rows
    for _ in range(dice.between(1, min(400, 1 + (rows + cols) // 4))):
        height, width = dice.between(1, (rows + 1) // 2), dice.between(1, (cols + 1) // 2)
        top, span = dice.below(rows - height + 1), (1 << width) - 1 << dice.below(cols - width + 1)
        phases[top : top + height] = [phase ^ span for phase in phases[top : top + height]]
    return phases


def _ties(dice: Dice, rows: int, cols: int) -> list[int]:
    """Chains of equal squares, each overlapping the last, so that cutting one spoils its neighbours."""
    phases = dice.choice((_blank, _random))(dice, rows, cols)
    largest = min(rows, cols, max(2, min(rows, cols) // dice.choice((2, 2, 4))))
    side = dice.between(min(max(2, largest // 2), largest), largest)
    for _ in range(1 + rows * cols // (6 * side * side)):
        top, left = dice.below(rows - side + 1), dice.below(cols - side + 1)
        for _ in range(dice.between(3, 4)):
            span = (1 << side) - 1 << left
            phases[top : top + side] = [phase | span for phase in phases[top : top + side]]
            top = dice.between(max(0, top - side + 1), min(rows - side, top + side - 1))
            left = dice.between(max(0, left - side + 1), min(cols - side, left + side - 1))
    return phases


SHAPES: dict[str, Callable[[Dice, int, int], list[int]]] = {
    "random": _random,
    "perfect": _perfect,
    "defects": _defects,
    "blank": _blank,
    "stripes": _stripes,
    "patchwork": _patchwork,
    "ties": _ties,
}
