"""The files of a test set. Each is there for a kind of mistake, and the kinds that are made most often come first."""

from collections.abc import Iterator

from ..._base._dice import Dice
from .._generator import SHAPES, next_sheet
from .._validator import MOST_CASES, MOST_SIDE
from ._shrinking import File
from ._traps import bands, distinct_sizes, overlap

_FULL = MOST_SIDE, MOST_SIDE


def tests(dice: Dice) -> Iterator[File]:
    def sheets(shape: str, *sizes: tuple[int, int]) -> File:
        return [next_sheet(dice, shape, *size) for size in sizes]

    def many(cases: int, least: int, most: int, *shapes: str) -> File:
        sizes = [(dice.between(least, most), 4 * dice.between((least + 3) // 4, most // 4)) for _ in range(cases)]
        return [next_sheet(dice, dice.choice(shapes), *size) for size in sizes]

    def touching(side: int, down: int, right: int) -> File:
        """Two boards that share only a corner cell, so the repair after a cut must reach as far as it ever does."""
        other = side - (down < 0)  # of two equal boards, the upper would be cut first
        return [overlap(dice, side, other, *(side - 1 if way > 0 else 1 - other for way in (down, right)))]

    def overlaps(cases: int, most: int) -> File:
        file = []
        for side in dice.choices(range(3, most + 1), cases):
            other = side - dice.choice((0, 0, 1, 1, dice.below(side - 1)))
            offsets = (1 - other, side - 1, 0, dice.between(1 - other, side - 1))
            file.append(overlap(dice, side, other, dice.choice(offsets), dice.choice(offsets)))
        return file

    while True:
        yield many(MOST_CASES, 4, 16, "ties", "ties", "defects", "patchwork")  # tie-breaks, and what a case leaves over
        yield [distinct_sizes(dice, MOST_SIDE), *sheets("perfect", _FULL), bands(dice, *_FULL, 2, level=True)]  # tables
        yield overlaps(MOST_CASES, 12)  # stale scores, on every side of a cut
        yield sheets("defects", (1, 4), (1, MOST_SIDE), (MOST_SIDE, 4), (2, MOST_SIDE), (2, 4), (MOST_SIDE - 1, 8))
        yield [*touching(256, -1, -1), *touching(256, 1, 1)]  # repairs of a fixed reach, from either corner
        yield sheets("random", _FULL)  # time, where the cuts are many and small
        yield sheets("blank", _FULL)  # the largest count
        yield [*touching(256, 1, -1), *touching(256, -1, 1)]  # the same, along the other diagonal
        yield sheets("defects", _FULL)  # many large boards, each spoiling others
        yield sheets("perfect", (4, 4), (8, 8), (4, 8), (12, 4), (6, 12), (5, 8), (64, 64))  # mostly no 1x1 is left
        # From here on, a mistake that the files above catch gets a test of its own, or a second chance.
        yield sheets("random", (1, 4))
        yield sheets("ties", (6, 8))
        yield sheets("perfect", _FULL)  # scores that overflow, and loops that stop one short
        yield [distinct_sizes(dice, 148)]  # more than 32 sizes
        yield [bands(dice, *_FULL, 2, level=False)]  # 65,536 cuts of one size, among twice as many ties
        yield many(MOST_CASES, 1, 8, *SHAPES)
        yield many(MOST_CASES, 16, 40, "ties", "defects", "patchwork")
        yield sheets("patchwork", _FULL)
        yield sheets("defects", *((side, side) for side in (128, 96, 64, 48, 32, 16, 8, 4)))  # a larger case's cells
        yield sheets("ties", _FULL)
        yield sheets("defects", *((rows, cols) for cols in (28, 32, 36, 60, 64, 68, 124, 128, 132) for rows in (9, 33)))
        yield overlaps(30, 70)
        yield many(MOST_CASES, 8, 32, "random")
        yield sheets("patchwork", (MOST_SIDE, 64), (64, MOST_SIDE), (MOST_SIDE - 1, 260))  # rows taken for columns
        yield [bands(dice, MOST_SIDE - 2, MOST_SIDE, 3, level=True)]
        yield sheets("defects", (15, 20))
        yield sheets("perfect", (MOST_SIDE - 1, MOST_SIDE), (317, MOST_SIDE), (MOST_SIDE, 196))  # ever smaller boards
        yield sheets("blank", (1, 4), (3, 4), (2, 8)) + sheets("stripes", (7, 8), (12, 12))
        yield many(MOST_CASES, 64, 80, "defects", "ties")  # tables cleared or scanned at full size for every case
        yield [sheet for shape in ("defects", "random", "patchwork") for sheet in sheets(shape, _FULL)]  # the longest
