"""The puzzles that `stress` sends: every size of the contest, and only those that a plain search finishes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from string import ascii_lowercase

from ..._base._dice import Dice
from .._generator import Layout, has_room, lay_out
from .._validator import MOST_SIDE
from ._effort import DEEP, LIGHT, Budgets, is_unique, solved_within
from ._traps import crowded, plain_middle

Size = tuple[int, int]

SIZES = sorted(((r, c) for r in range(1, MOST_SIDE + 1) for c in range(1, MOST_SIDE + 1)), key=lambda s: s[0] * s[1])

_SMALL = [(2, 2), (2, 4), (4, 2), (2, 5), (5, 2), (2, 6), (6, 2), *[(2, 3), (3, 2), (3, 3), *[(3, 4), (4, 3)] * 2] * 2]
_MIDDLING = [(3, 4), (4, 3), (4, 4), (4, 4), (3, 5), (5, 3), (3, 6), (6, 3), (4, 5), (5, 4), (5, 5)]
_EXTREMES = [(1, 10), (10, 1), (4, 4), (5, 5), (2, 10), (10, 2), (6, 6), (8, 8), (9, 10), (10, 9), (10, 10)]
_CROWDED_STEPS = (52, 53, 120, 121)  # just after the extremes, and again
_DEEP = [((4, 5), 3), ((4, 4), 2), ((5, 4), 3), ((4, 5), 4), ((3, 6), 3), ((5, 3), 2), ((5, 5), 5), ((4, 4), 3)]


def sweep(dice: Dice, shapes: Sequence[str]) -> Iterator[Layout]:
    """A slow solver gets few runs, so the extreme sizes come within the first 50, and every size within 350."""
    for step, (size, labels, budgets) in enumerate(_plan(dice)):
        if step in _CROWDED_STEPS and "planted" in shapes:
            puzzles = iter(partial(crowded, dice, backwards=step % 2 == 1), None)
            yield next(layout for layout in puzzles if solved_within(layout, DEEP))
        if step == _CROWDED_STEPS[0] and "identical" in shapes:
            yield plain_middle(dice)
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
        layout = lay_out(dice, shape, rows, cols, some_letters(dice, used), evenly=evenly)
        if solved_within(layout, budgets) == (shape != "impossible") and (shape != "unique" or is_unique(layout)):
            return layout._replace(serials=some_serials(dice, rows * cols, dice.below(6)))
    return None


def some_letters(dice: Dice, labels: int) -> Sequence[str]:
    """The first letters, the last, or any."""
    way = dice.below(3)
    return (ascii_lowercase if way == 0 else ascii_lowercase[::-1] if way == 1 else dice.shuffled(ascii_lowercase))[
        :labels
    ]


def some_serials(dice: Dice, pieces: int, way: int) -> Sequence[int]:
    """By `way`: in order (0 and 1), shuffled (2 and 3), with gaps (4) or large (5). All fit a 32-bit integer."""
    if way < 2:
        return range(1, pieces + 1)
    gap = (1, 1, 999 // pieces, 10**9 // pieces)[way - 2]
    return dice.shuffled([at * gap + 1 + extra for at, extra in enumerate(dice.choices(range(gap), pieces))])
