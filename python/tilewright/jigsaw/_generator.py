"""Seeded puzzles: label a whole board, then turn and shuffle its pieces.

A joint is the place where two cells touch. Each shape is a way to label the joints.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from .._base._arguments import one_of, whole
from .._base._clock import Deadline
from .._base._dice import Dice
from .._base._errors import InputError
from ._labels import RIM, Edges
from ._model import Puzzle, checked_size
from ._validator import MOST_SIDE

SHAPES = ("planted", "identical", "symmetric", "lookalike", "mirror", "row", "unique", "impossible", "zero-inside")

_OUTER = -1  # in place of a joint's number
_ATTEMPTS = 1000
_PROOF_SECONDS = 30


class Layout(NamedTuple):
    """A puzzle with the board that it came from."""

    rows: int
    cols: int
    cells: list[Edges]  # row by row, as they lie
    deal: list[tuple[int, int]]  # for each piece in input order, its cell and its turns
    serials: Sequence[int]
    shape: str = "planted"

    def labels(self) -> tuple[str, ...]:
        """Four for each piece, in input order."""
        labels: list[str] = []
        for cell, turns in self.deal:
            labels += (2 * self.cells[cell])[4 - turns : 8 - turns]
        return tuple(labels)

    def puzzle(self) -> Puzzle:
        return Puzzle._trusted(self.rows, self.cols, tuple(self.serials), self.labels(), (), True, True, "same")


def generate(rows: int, cols: int, *, shape: str = "planted", labels: int | None = None, seed: int = 0) -> Puzzle:
    """A puzzle that depends only on the arguments. All but `impossible` ones have a solution.

    `shape` is `planted` (random labels), `identical` (some pieces are alike), `symmetric` (some look the same when
    turned), `lookalike` (inner pieces repeat a label, so that their turns look alike), `mirror` (some pieces are
    mirror images of others), `row` (one row of `cols` pieces), `unique` (one solution up to rotation), `impossible`
    (though every label pairs up) or `zero-inside`.
    `labels` is the most labels to use besides `0`: letters up to 26, numbers beyond. The default makes an easy planted
    puzzle. Raises `InputError` where the size or the labels do not allow the shape.
    """
    rows, cols = checked_size(rows, cols)
    if one_of("shape", shape, SHAPES) == "row":
        rows = 1
    if labels is None:
        labels = min(rows * cols, len(ascii_lowercase)) if max(rows, cols) <= MOST_SIDE else rows * cols
    labels = min(whole("labels", labels, 1), max(len(ascii_lowercase), 2 * rows * cols))
    if not has_room(shape, rows, cols):
        raise InputError(f"a {rows}x{cols} board has no room for the shape {shape}: make it larger")
    alphabet = label_names(labels)
    dice = Dice("jigsaw", shape, rows, cols, labels, whole("seed", seed))
    puzzles = (lay_out(dice, shape, rows, cols, alphabet, evenly=shape == "unique").puzzle() for _ in range(_ATTEMPTS))
    return _first_proved(puzzles, shape) if shape in ("unique", "impossible") else next(puzzles)


def label_names(count: int) -> Sequence[str]:
    return ascii_lowercase[:count] if count <= len(ascii_lowercase) else [str(n + 1) for n in range(count)]


def has_room(shape: str, rows: int, cols: int) -> bool:
    if shape == "symmetric":  # only a piece with no outer edge, or with opposite ones, can be
        return 2 not in (rows, cols)
    if shape in ("lookalike", "mirror"):
        return min(rows, cols) >= (3 if shape == "lookalike" else 2)
    return rows * cols >= {"identical": 2, "zero-inside": 2, "impossible": 3}.get(shape, 1)


def lay_out(
    dice: Dice,
    shape: str,
    rows: int,
    cols: int,
    alphabet: Sequence[str],
    *,
    evenly: bool = False,
    alike: Iterable[tuple[int, int]] = (),
) -> Layout:
    """A board of that shape; a `unique` or `impossible` one is only a candidate, still to be proved.

    With `evenly`, the labels are dealt like cards, to the frame first, which leaves a search few wrong choices.
    Both joints of each pair in `alike` get one label.
    """
    around, count = joints_around(rows, cols)
    if evenly:
        joints = [label for _ in range(0, count, len(alphabet)) for label in dice.shuffled(alphabet)][:count]
    else:
        joints = dice.choices(alphabet, count)
    _unite(joints, alike)
    if shape == "identical":
        _unite(joints, _twin_joints(dice, around))
    elif shape == "symmetric":
        _unite(joints, _symmetric_joints(dice, around))
    elif shape == "lookalike":
        _unite(joints, _lookalike_joints(dice, around))
    elif shape == "mirror":
        _unite(joints, _mirror_joints(dice, around, cols))
    elif shape == "zero-inside":
        for _ in range(dice.between(1, 1 + count // 6)):
            joints[dice.below(count)] = RIM
    joints.append(RIM)  # at _OUTER
    cells = [(joints[top], joints[right], joints[bottom], joints[left]) for top, right, bottom, left in around]
    if shape == "impossible":
        _swap_two_labels(dice, cells)
    turns = dice.choices(range(4), len(cells))
    if shape == "lookalike":
        for cell in range(len(cells) // 2):
            turns[~cell] = turns[cell] ^ 2
    deal = [(cell, turns[cell]) for cell in dice.shuffled(range(len(cells)))]
    return Layout(rows, cols, cells, deal, range(1, len(cells) + 1), shape)


@lru_cache(maxsize=128)
def joints_around(rows: int, cols: int) -> tuple[list[list[int]], int]:
    """The joints around each cell, clockwise from the top, and their number. Those along the frame come first."""
    across = [(0 < row < rows - 1, row * cols + col, 1, 1) for row in range(rows) for col in range(cols - 1)]
    down = [(0 < col < cols - 1, row * cols + col, cols, 2) for row in range(rows - 1) for col in range(cols)]
    around = [[_OUTER] * 4 for _ in range(rows * cols)]
    for joint, (_, cell, step, side) in enumerate(sorted(across + down)):
        around[cell][side] = around[cell + step][(side + 2) % 4] = joint
    return around, len(across) + len(down)


def _unite(joints: list[str], pairs: Iterable[tuple[int, int]]) -> None:
    """Give both joints of each pair one label, keeping earlier pairs alike."""
    groups: dict[int, list[int]] = {}
    for one, other in pairs:
        if one != _OUTER and groups.setdefault(one, [one]) is not groups.setdefault(other, [other]):
            for joint in groups[other]:
                groups[one].append(joint)
                groups[joint], joints[joint] = groups[one], joints[one]


def _twin_joints(dice: Dice, around: list[list[int]]) -> Iterator[tuple[int, int]]:
    for one, other in islice(_possible_twins(dice, around), dice.between(1, 1 + len(around) // 8)):
        yield from zip(one, other, strict=True)


def _possible_twins(dice: Dice, around: list[list[int]]) -> Iterator[tuple[list[int], list[int]]]:
    """Pairs of cells, the second turned so that their outer edges agree."""
    while True:
        one, other, turns = dice.choice(around), dice.choice(around), dice.below(4)
        lying = other[turns:] + other[:turns]
        if one is not other and [joint == _OUTER for joint in one] == [joint == _OUTER for joint in lying]:
            yield one, lying


def _symmetric_joints(dice: Dice, around: list[list[int]]) -> Iterator[tuple[int, int]]:
    able = [cell for cell in around if all((cell[side] == _OUTER) == (cell[side + 2] == _OUTER) for side in (0, 1))]
    for top, right, bottom, left in dice.choices(able, dice.between(1, 1 + len(able) // 4)):
        yield from ((top, bottom), (right, left))
        if _OUTER not in (top, right) and dice.below(2):
            yield top, right


def _lookalike_joints(dice: Dice, around: list[list[int]]) -> Iterator[tuple[int, int]]:
    """Inner pieces that repeat a label, in pairs that a half turn of the board exchanges.

    A solver that mishandles one piece escapes by finding the board upside down. So the two of a pair have one pattern,
    and are dealt alike: upside down, the other needs the very same handling.
    """
    pattern = dice.choice(("aaab", "aaab", "aaab", "aabb", "aabb", "aabc", "abac"))
    inner = dice.shuffled([at for at in range((len(around) + 1) // 2) if _OUTER not in around[at]])
    for at in inner[: max(2, len(inner) // 8)]:
        turns = dice.below(4)
        for cell, by in [(around[at], turns), (around[~at], turns ^ 2)][: 1 + (around[at] is not around[~at])]:
            yield from ((cell[pattern.index(letter) - by], cell[side - by]) for side, letter in enumerate(pattern))


def _mirror_joints(dice: Dice, around: list[list[int]], cols: int) -> Iterator[tuple[int, int]]:
    """The corners, and a few other cells, are mirror images of those across the board's upright axis."""
    for at in (0, len(around) - cols, *dice.choices(range(len(around)), len(around) // 12)):
        top, right, bottom, left = around[at + cols - 1 - 2 * (at % cols)]
        yield from zip(around[at], (top, left, bottom, right), strict=True)


def _swap_two_labels(dice: Dice, cells: list[Edges]) -> None:
    """Half the time within one piece, which may make it its own mirror image."""
    first = dice.below(len(cells))
    second = dice.choice((first, dice.below(len(cells))))
    edges = {cell: list(cells[cell]) for cell in (first, second)}
    one, other = (dice.choice([side for side in range(4) if edges[cell][side] != RIM]) for cell in (first, second))
    edges[first][one], edges[second][other] = edges[second][other], edges[first][one]
    for cell, (top, right, bottom, left) in edges.items():
        cells[cell] = top, right, bottom, left


def _first_proved(puzzles: Iterator[Puzzle], shape: str) -> Puzzle:
    """The clock may end the attempts, but never passes over a puzzle: that would make the choice depend on it."""
    from ._counting._counter import count

    wanted = int(shape == "unique")
    deadline = Deadline(_PROOF_SECONDS)
    for puzzle in puzzles:
        found = count(puzzle, limit=wanted + 1, time_limit=deadline.left())
        if found.up_to_rotation > wanted:
            continue
        if found.complete:
            return puzzle
        break
    raise InputError(f"no puzzle of this size with so few labels could be proved {shape}: use more labels")
