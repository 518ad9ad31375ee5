"""A board's joints by number, and which of them each shape of generated puzzle gives one label."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from .._base._dice import Dice
from ._labels import RIM, Edges
from ._outline import OUTSIDE, STEPS, TAKES, Outline, mark_at, places

OUTER = -1  # in place of a joint's number, for an edge that shows the rim

Around = list[list[int]]  # for each cell, the joints clockwise from the top
Alike = Iterator[tuple[int, int]]


class Joints(NamedTuple):
    """An edge that faces a `?`, or the outside where there is no border, is numbered too, after the true joints."""

    around: Around
    on_frame: list[bool]  # of each joint, whether it ends at the rim
    between_cells: int  # how many are true joints


@lru_cache(maxsize=128)
def joints_of(rows: int, cols: int, outline: Outline | None = None, border: bool = True) -> Joints:
    """The joints of the frame come first."""

    def mark(row: int, col: int) -> str:
        return mark_at(rows, cols, outline, row, col)

    cells = {place: cell for cell, place in enumerate(places(rows, cols, outline))}
    found = []
    for (row, col), cell in cells.items():
        for side, (down, across) in enumerate(STEPS):
            faced = mark(row + down, col + across)
            if (faced == TAKES and side in (1, 2)) or (faced != TAKES and not (border and faced == OUTSIDE)):
                ends = [
                    mark(row + d + way * across, col + a + way * down)
                    for d, a in ((0, 0), (down, across))
                    for way in (-1, 1)
                ]
                inner = faced == OUTSIDE or OUTSIDE not in ends
                found.append((faced != TAKES, inner, cell, side, cells.get((row + down, col + across))))
    found.sort(key=lambda joint: joint[:4])
    around = [[OUTER] * 4 for _ in cells]
    for joint, (_, _, cell, side, other) in enumerate(found):
        around[cell][side] = joint
        if other is not None:
            around[other][side ^ 2] = joint
    return Joints(around, [not joint[1] for joint in found], sum(not joint[0] for joint in found))


def unite(labels: list[str], pairs: Iterable[tuple[int, int]]) -> None:
    """Give both joints of each pair one label, keeping earlier pairs alike."""
    groups: dict[int, list[int]] = {}
    for one, other in pairs:
        if one != OUTER and groups.setdefault(one, [one]) is not groups.setdefault(other, [other]):
            for joint in groups[other]:
                groups[one].append(joint)
                groups[joint], labels[joint] = groups[one], labels[one]


class Cells(NamedTuple):
    """What the shapes choose from. Two joints can share a label only if they take theirs from the same alphabet."""

    around: Around
    alphabets: Sequence[int]  # by joint, with the rim's last: 0 for the rim, 1 for the usual one, 2 for the frame's
    cols: int
    turn: bool

    def pattern(self, joints: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.alphabets[joint] for joint in joints)

    def allows(self, shape: str) -> bool:
        if shape == "identical":
            ways = range(4 if self.turn else 1)
            patterns = Counter(min(self.pattern(cell[by:] + cell[:by]) for by in ways) for cell in self.around)
            return max(patterns.values()) > 1
        if shape == "lookalike":
            return any(map(self._is_inner, self.around))
        return shape != "symmetric" or any(map(self._can_be_symmetric, self.around))

    def alike(self, dice: Dice, shape: str) -> Alike:
        makers = {
            "identical": self._twins,
            "symmetric": self._symmetric,
            "lookalike": self._lookalikes,
            "mirror": self._mirror_images,
        }
        return makers[shape](dice) if shape in makers else iter(())

    def _is_inner(self, cell: list[int]) -> bool:
        return self.pattern(cell) == (1, 1, 1, 1)

    def _can_be_symmetric(self, cell: list[int]) -> bool:
        return self.pattern(cell[:2]) == self.pattern(cell[2:])

    def _twins(self, dice: Dice) -> Alike:
        for one, other in islice(self._possible_twins(dice), dice.between(1, 1 + len(self.around) // 8)):
            yield from zip(one, other, strict=True)

    def _possible_twins(self, dice: Dice) -> Iterator[tuple[list[int], list[int]]]:
        """Pairs of cells, the second turned so that their outer edges agree."""
        while True:
            one, other, turns = dice.choice(self.around), dice.choice(self.around), dice.below(4) * self.turn
            lying = other[turns:] + other[:turns]
            if one is not other and self.pattern(one) == self.pattern(lying):
                yield one, lying

    def _symmetric(self, dice: Dice) -> Alike:
        able = list(filter(self._can_be_symmetric, self.around))
        for top, right, bottom, left in dice.choices(able, dice.between(1, 1 + len(able) // 4)):
            yield from ((top, bottom), (right, left))
            if self.alphabets[top] == self.alphabets[right] != 0 and dice.below(2):
                yield top, right

    def _lookalikes(self, dice: Dice) -> Alike:
        """Inner pieces that repeat a label, in pairs that a half turn of the board exchanges.

        A solver that mishandles one piece escapes by finding the board upside down. So the two of a pair have one
        pattern, and are dealt alike: upside down, the other needs the very same handling.
        """
        around, pattern = self.around, dice.choice(("aaab", "aaab", "aaab", "aabb", "aabb", "aabc", "abac"))
        inner = dice.shuffled([at for at in range((len(around) + 1) // 2) if self._is_inner(around[at])])
        for at in inner[: max(2, len(inner) // 8)]:
            turns = dice.below(4)
            for cell, by in [(around[at], turns), (around[~at], turns ^ 2)][: 1 + (around[at] is not around[~at])]:
                yield from ((cell[pattern.index(letter) - by], cell[side - by]) for side, letter in enumerate(pattern))

    def _mirror_images(self, dice: Dice) -> Alike:
        """The corners, and a few other cells, are mirror images of those across the board's upright axis."""
        around, cols = self.around, self.cols
        for at in (0, len(around) - cols, *dice.choices(range(len(around)), len(around) // 12)):
            top, right, bottom, left = around[at + cols - 1 - 2 * (at % cols)]
            yield from zip(around[at], (top, left, bottom, right), strict=True)


def swap_two_labels(dice: Dice, cells: list[Edges]) -> None:
    """Half the time within one piece, which may make it its own mirror image."""
    labelled = [cell for cell, edges in enumerate(cells) if edges != (RIM,) * 4]
    first = dice.choice(labelled)
    second = dice.choice((first, dice.choice(labelled)))
    edges = {cell: list(cells[cell]) for cell in (first, second)}
    one, other = (dice.choice([side for side in range(4) if edges[cell][side] != RIM]) for cell in (first, second))
    edges[first][one], edges[second][other] = edges[second][other], edges[first][one]
    for cell, (top, right, bottom, left) in edges.items():
        cells[cell] = top, right, bottom, left
