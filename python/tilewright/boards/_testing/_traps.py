"""Sheets that are built to trip one kind of mistake, which chance would seldom do."""

from collections.abc import Iterable

from ..._base._dice import Dice
from .._generator import from_phases
from .._model import Sheet, Square


def drawn(dice: Dice, rows: int, cols: int, squares: Iterable[Square]) -> Sheet:
    """Chessboards of one pattern on a ground of one colour. Where they overlap or abut, they run into each other."""
    covered = [0] * rows
    for top, left, side in squares:
        span = (1 << side) - 1 << cols - left - side
        covered[top : top + side] = [row | span for row in covered[top : top + side]]
    pattern = from_phases([0] * rows, cols, dice.below(2))._row_values()
    ground = dice.choice((0, (1 << cols) - 1))
    return Sheet._from_row_values(
        [row & mask | ground & ~mask for row, mask in zip(pattern, covered, strict=True)], cols
    )


def distinct_sizes(dice: Dice, side: int) -> Sheet:
    """One board of every size, up to the largest for which they fit on shelves, a cell apart."""
    for largest in range(int((3 * side * side) ** (1 / 3)) + 1, 1, -1):
        if squares := _shelved(largest, side):
            return drawn(dice, side, side, squares)
    raise ValueError("the sheet is too small")


def _shelved(largest: int, side: int) -> list[Square] | None:
    squares: list[Square] = []
    shelves: list[list[int]] = []  # the top of each, and the next free column
    bottom = 0
    for size in range(largest, 1, -1):
        shelf = next((each for each in shelves if each[1] + size <= side), None)
        if shelf is None:
            if bottom + size > side:
                return None
            shelves.append(shelf := [bottom, 0])
            bottom += size + 1
        squares.append(Square(shelf[0], shelf[1], size))
        shelf[1] += size + 1
    return squares


def bands(dice: Dice, rows: int, cols: int, width: int, *, level: bool) -> Sheet:
    """Bands of one width, in which a board of that size starts at nearly every step: the most ties there can be."""
    if level:
        return from_phases([((1 << cols) - 1) * (row // width % 2) for row in range(rows)], cols, dice.below(2))
    return from_phases([int("".join("01"[col // width % 2] for col in range(cols)), 2)] * rows, cols, dice.below(2))


def overlap(dice: Dice, side: int, other: int, down: int, right: int) -> Sheet:
    """A board, and one of the size `other` whose corner is so far from its own. The first cut spoils the second."""
    top, left = max(0, -down), max(0, -right)
    rows, cols = max(top + side, top + down + other), max(left + side, left + right + other)
    return drawn(dice, rows, cols + -cols % 4, [Square(top, left, side), Square(top + down, left + right, other)])
