"""The puzzles that are sent: every size of the contest, and only those that a plain search finishes.

Work is counted in pieces looked at. A plain solver in Python does about a million a second.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from string import ascii_lowercase

from .. import jigsaw
from .._base._dice import Dice
from .._native import textbook_effort
from ..jigsaw._generator import Layout, has_room, lay_out
from ..jigsaw._labels import RIM
from ..jigsaw._validator import MOST_SIDE

Size = tuple[int, int]
Budgets = Sequence[tuple[int, int]]  # an order of the textbook search, and the work allowed in it

SIZES = sorted(((r, c) for r in range(1, MOST_SIDE + 1) for c in range(1, MOST_SIDE + 1)), key=lambda s: s[0] * s[1])
LIGHT: Budgets = [(order, 60_000) for order in range(6)]
# Few labels on 16 to 25 pieces: no such puzzle is light in every order, and some faults show nowhere else.
DEEP: Budgets = [(0, 150_000), (1, 300_000), (2, 600_000), (4, 600_000)]

_SMALL = [(2, 2), (2, 4), (4, 2), (2, 5), (5, 2), (2, 6), (6, 2), *[(2, 3), (3, 2), (3, 3), *[(3, 4), (4, 3)] * 2] * 2]
_MIDDLING = [(3, 4), (4, 3), (4, 4), (4, 4), (3, 5), (5, 3), (3, 6), (6, 3), (4, 5), (5, 4), (5, 5)]
_EXTREMES = [(1, 10), (10, 1), (4, 4), (5, 5), (2, 10), (10, 2), (6, 6), (8, 8), (9, 10), (10, 9), (10, 10)]
_DEEP = [((4, 5), 3), ((4, 4), 2), ((5, 4), 3), ((4, 5), 4), ((3, 6), 3), ((5, 3), 2), ((5, 5), 5), ((4, 4), 3)]
_CODES = bytes.maketrans((RIM + ascii_lowercase).encode(), bytes(range(27)))


def sweep(dice: Dice, shapes: Sequence[str]) -> Iterator[Layout]:
    """The extremes come within 50 runs and every size within 350, as a slow solver gets no further."""
    for size, labels, budgets in _plan(dice):
        if layout := make(dice, shapes, size, labels, budgets):
            yield layout


def _plan(dice: Dice) -> Iterator[tuple[Size, int, Budgets]]:
    for size in [(1, 1), *SIZES[1:12], *SIZES[1:8], *_SMALL]:
        yield size, some_labels(dice, size), LIGHT
    for size in _EXTREMES:
        yield size, len(ascii_lowercase), LIGHT
    deep = 0
    for lap in count():
        for step, anywhere in enumerate(dice.shuffled(SIZES)):
            small = dice.choices(_SMALL, 1 if lap == 0 else 8)
            for size in (*small, anywhere, dice.choice(_SMALL if step % 2 else _MIDDLING)):
                yield size, some_labels(dice, size), LIGHT
            if step % (10 if lap == 0 else 25) == 0:  # they take long to find
                yield *_DEEP[deep % len(_DEEP)], DEEP
                deep += 1


def some_labels(dice: Dice, size: Size) -> int:
    """Mostly as few as a plain search can bear, since those make it backtrack."""
    pieces = size[0] * size[1]
    if pieces <= 10 and not dice.below(8):
        return 1
    fewest = 2 if pieces <= 12 else min(22, pieces // 4 + (3 if min(size) == 2 else 0))
    return dice.between(fewest, fewest + 2 if dice.below(4) else len(ascii_lowercase))


def make(dice: Dice, shapes: Sequence[str], size: Size, labels: int, budgets: Budgets) -> Layout | None:
    """A puzzle of one of the shapes, with more labels where fewer keep proving too hard. None if there is none."""
    rows, cols = size
    if shapes == ["row"] and min(size) > 1:
        rows, cols = (1, cols) if cols >= rows else (rows, 1)
    fitting = [each for each in shapes if has_room(each, rows, cols) and (each != "row" or min(rows, cols) == 1)]
    if not fitting:
        return None
    shape = "planted" if budgets is DEEP and "planted" in fitting else dice.choice(fitting)
    if shape in ("lookalike", "mirror"):
        labels = len(ascii_lowercase)  # with few, another solution would hide a mistake
    for attempt in range(100 if budgets is DEEP else 30):
        used = labels + attempt // (60 if budgets is DEEP else 1)
        evenly = rows * cols > 50 or attempt % 2 == 1 or shape == "unique"
        layout = lay_out(dice, shape, rows, cols, _alphabet(dice, used), evenly=evenly)
        if solved_within(layout, budgets) == (shape != "impossible") and (shape != "unique" or is_unique(layout)):
            return layout._replace(serials=_serials(dice, rows * cols))
    return None


def solved_within(layout: Layout, budgets: Budgets) -> bool | None:
    """Whether the puzzle has a solution; None if the textbook search passes any of the budgets."""
    labels = "".join(layout.labels()).encode().translate(_CODES)
    effort = None
    for order, budget in budgets:
        if (effort := textbook_effort(layout.rows, layout.cols, labels, order, budget)) is None:
            break
    return None if effort is None else effort[0]


def is_unique(layout: Layout) -> bool:
    return jigsaw.count(layout.puzzle(), limit=2, threads=1).up_to_rotation == 1


def _alphabet(dice: Dice, labels: int) -> Sequence[str]:
    """The first letters, the last, or any."""
    way = dice.below(3)
    return (ascii_lowercase if way == 0 else ascii_lowercase[::-1] if way == 1 else dice.shuffled(ascii_lowercase))[
        :labels
    ]


def _serials(dice: Dice, pieces: int) -> Sequence[int]:
    """In order, shuffled, with gaps, or large. All fit a 32-bit integer."""
    way = dice.below(6)
    if way < 2:
        return range(1, pieces + 1)
    gap = (1, 1, 999 // pieces, 10**9 // pieces)[way - 2]
    return dice.shuffled([at * gap + 1 + extra for at, extra in enumerate(dice.choices(range(gap), pieces))])
