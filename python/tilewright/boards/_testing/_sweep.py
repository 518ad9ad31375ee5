"""The files that `stress` sends: every size and number of cases of the contest, within a plain solver's reach.

Work is counted in cells scored, by a solver that scores the whole sheet again for each distinct size. In Python that
does one or two million a second.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from ..._base._dice import Dice
from .._generator import next_sheet
from .._model import Sheet
from .._solver import solve_cases
from .._validator import MOST_CASES, MOST_SIDE
from ._traps import bands, distinct_sizes

Size = tuple[int, int]

_MOST_WORK = 4 * MOST_SIDE**2
_HEAVY_AFTER = 500  # runs, which only a compiled solver gets through in the default time
_MOST_HEAVY_WORK = 100 * MOST_SIDE**2
_TRAPS_AFTER = 30  # runs: just before the largest sheets, on which a slow solver may run out of time
_RICH = ("ties", "ties", "defects", "defects", "patchwork", "random")  # most faults of logic need one of these
_LENGTHS = (28, 32, 36, 60, 64, 68, 100, 124, 128, 132, 252, 256, 260, 500, 504, 508, 512)  # where arrays and words end


def sweep(dice: Dice, shapes: Sequence[str]) -> Iterator[list[Sheet]]:
    """Many small cases in a file test the most logic for a run. The largest sheets come within 40 runs."""
    for run, (sizes, liked) in enumerate(_plan(dice)):
        yield from _traps(dice, shapes, run)
        for attempt in range(6):
            among = [shape for shape in liked if shape in shapes] or shapes
            sheets = [next_sheet(dice, dice.choice(among), *size) for size in sizes]
            if _is_within(sheets, _MOST_WORK if run < _HEAVY_AFTER else _MOST_HEAVY_WORK):
                yield sheets
                break
            if attempt >= 2:
                sizes = [((rows + 1) // 2, cols) for rows, cols in sizes]


def _traps(dice: Dice, shapes: Sequence[str], run: int) -> Iterator[list[Sheet]]:
    """Early, cheap sheets that overflow a table of 32 sizes or of 65,536 ties. Later, the most of each."""
    if run in (_TRAPS_AFTER, _HEAVY_AFTER) and "patchwork" in shapes:
        yield [distinct_sizes(dice, 148 if run == _TRAPS_AFTER else MOST_SIDE)]
    if run == _TRAPS_AFTER and "stripes" in shapes:
        yield [bands(dice, 372, 372, 2, level=True)]
    if run == 2 * _TRAPS_AFTER and "stripes" in shapes:
        yield [bands(dice, MOST_SIDE, MOST_SIDE, 2, level=False)]


def mixed(shapes: Sequence[str]) -> list[str]:
    """The shapes to choose among for a small sheet, the telling ones more often."""
    return [*shapes, *(shape for shape in _RICH * 2 if shape in shapes)]


def _plan(dice: Dice) -> Iterator[tuple[list[Size], Sequence[str]]]:
    """Each file's sizes, and the shapes that suit it best."""

    def up_to(side: int, cases: int) -> list[Size]:
        return [(dice.between(side // 4, side), 4 * dice.between(1 + side // 16, side // 4)) for _ in range(cases)]

    def thin() -> Size:
        length = dice.choice(_LENGTHS) if dice.below(2) else 4 * dice.between(1, MOST_SIDE // 4)
        return (dice.between(1, 6), length) if dice.below(2) else (length - dice.below(2), 4 * dice.between(1, 2))

    largest = [(MOST_SIDE, MOST_SIDE)]
    for sizes in ([(1, 4)], [(2, 4)], [(4, 4)], [(3, 8)], [(4, 4)] * 2, [(8, 8), (1, 4), (5, 4)], up_to(8, 12)):
        yield sizes, ()
    for side, cases in ((8, 40), (8, MOST_CASES), (8, MOST_CASES), (12, 60), (12, 60), (16, 30), (20, 20), (32, 8)):
        yield up_to(side, cases), _RICH
    yield up_to(8, MOST_CASES), ()
    for size in ((1, 36), (4, 68), (70, 4), (1, MOST_SIDE), (MOST_SIDE, 4), (5, MOST_SIDE), (MOST_SIDE, 8)):
        yield [size], ("defects",)
    for size in ((32, 32), (40, 64), (64, 40), (72, 72), (100, 100), (132, 132)):
        yield [size], ("defects", "patchwork")
    yield [(48, 48), (48, 64), (64, 64), (8, 8)], ("ties",)
    yield [(100, 100), (72, 72), (8, 8)], ("defects",)
    yield [(260, 260), (4, 4)], ("perfect",)
    yield largest, ("perfect",)
    yield largest, ("blank",)
    rare = [
        (largest, ("stripes",)),
        ([(160, 160)], ("patchwork",)),
        ([(300, 400), (400, 300)], ("perfect",)),
        (largest, ("random",)),
        (largest * 3, ("perfect", "blank")),  # the longest file
        ([(64, 64)] * MOST_CASES, ("perfect", "stripes", "blank")),
    ]
    for lap in count():
        early = lap < 2 * len(rare)
        for _ in range(1 if early else 4):
            yield up_to(8, dice.between(1, 30 if early else 10)), ()
            yield up_to(12, 40 if early else 5), _RICH
            yield up_to(20, 12 if early else 3), _RICH
            yield [thin() for _ in range(3 if early else 1)], ()
            yield up_to(40, 4 if early else 1), _RICH
            yield up_to(dice.choice((4, 8, 16)), dice.between(1, 3)), ()
        yield up_to(dice.choice((64, 100)), 1), _RICH
        if early and lap % 2:
            yield rare[lap // 2]
        elif lap % 4 == 0:
            yield up_to(8, dice.between(1, MOST_CASES)), ()
        elif lap % 16 == 1:
            yield dice.choice([*rare, *[(up_to(MOST_SIDE, 1), ())] * 6])
        elif lap % 32 == 30:
            yield largest, ("patchwork", "defects")  # dozens of distinct sizes


def _is_within(sheets: list[Sheet], work: int) -> bool:
    if sum(sheet.rows * sheet.cols * min(sheet.rows, sheet.cols) for sheet in sheets) <= work:
        return True
    answers = zip(sheets, solve_cases(sheets, threads=1), strict=True)
    return sum(sheet.rows * sheet.cols * len(counts) for sheet, counts in answers) <= work
