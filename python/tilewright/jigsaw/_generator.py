"""Seeded puzzles: label the joints of a whole board, then turn and shuffle its pieces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal, NamedTuple, SupportsIndex, get_args

from .._base._arguments import instance, one_of, whole
from .._base._choices import Match
from .._base._clock import Deadline
from .._base._dice import Dice
from .._base._errors import InputError
from ._labels import MATCHES, RIM, Edges, partner
from ._model import Puzzle, checked_size
from ._outline import Outline, checked_outline, outline_for, places
from ._shapes import OUTER, Cells, Joints, joints_of, swap_two_labels, unite
from ._validator import MOST_SIDE

Shape = Literal[
    "planted", "identical", "symmetric", "lookalike", "mirror", "row", "unique", "impossible", "zero-inside"
]
SHAPES: tuple[Shape, ...] = get_args(Shape)

_NEED_A_RECTANGLE = ("lookalike", "mirror", "row")
_ATTEMPTS = 1000
_PROOF_SECONDS = 30


class Variants(NamedTuple):
    turn: bool = True
    border: bool = True
    match: Match = "same"
    outline: Outline | None = None
    frame_alphabet: Sequence[str] = ()  # empty where the frame shares the other joints' labels


_CONTEST = Variants()


class Layout(NamedTuple):
    """A puzzle with the board that it came from."""

    rows: int
    cols: int
    cells: list[Edges]  # row by row, as they lie
    deal: list[tuple[int, int]]  # for each piece in input order, its cell and its turns
    serials: Sequence[int]
    shape: str = "planted"
    variants: Variants = _CONTEST

    def labels(self) -> tuple[str, ...]:
        """Four for each piece, in input order."""
        labels: list[str] = []
        for cell, turns in self.deal:
            labels += (2 * self.cells[cell])[4 - turns : 8 - turns]
        return tuple(labels)

    def puzzle(self) -> Puzzle:
        turn, border, match, outline, _ = self.variants
        pieces = tuple(self.serials), self.labels()
        return Puzzle._trusted(self.rows, self.cols, *pieces, (), turn, border, match, (), RIM, outline)


def generate(
    rows: SupportsIndex | None = None,
    cols: SupportsIndex | None = None,
    *,
    shape: Shape = "planted",
    labels: SupportsIndex | None = None,
    seed: SupportsIndex = 0,
    turn: bool = True,
    border: bool = True,
    match: Match = "same",
    outline: Iterable[str] | None = None,
    frame_labels: SupportsIndex | None = None,
) -> Puzzle:
    """A puzzle of `rows` x `cols` that depends only on `seed` and the other arguments.

    `shape` is `planted` (random labels), `identical` (some pieces are alike), `symmetric` (some look the same when
    turned), `lookalike` (inner pieces repeat a label, so that their turns look alike), `mirror` (some pieces are
    mirror images of others), `row` (one row of `cols` pieces), `unique` (one solution up to rotation), `impossible`
    (though every label pairs up) or `zero-inside`. All but `impossible` ones have a solution.

    `labels` is the most labels to use besides `0`: letters up to 26, numbers beyond. The default makes an easy planted
    puzzle. With `frame_labels`, the joints that end at the rim have that many further labels to themselves, as in
    Eternity II. `turn`, `border`, `match` and `outline` are as in `Puzzle`, and an outline sets the size.
    Raises `InputError` where the board or the labels do not allow the shape.

    >>> print(jigsaw.format_input(jigsaw.generate(1, 2, labels=1)), end="")
    1 2
    1 ...
    2 ...
    >>> len(jigsaw.generate(outline=[".#.", "..."], turn=False).pieces)
    5
    """
    if outline is not None:
        outline = checked_outline(outline)
        rows, cols = len(outline) if rows is None else rows, len(outline[0]) if cols is None else cols
    if rows is None or cols is None:
        raise InputError("give rows and cols, or an outline")
    rows, cols = checked_size(rows, cols)
    outline = outline_for(rows, cols, outline)
    if one_of("shape", shape, SHAPES) in _NEED_A_RECTANGLE and outline:
        raise InputError(f"the shape {shape} needs a full rectangle, so it takes no outline")
    rows = 1 if shape == "row" else rows
    turn, border = instance("turn", turn, bool), instance("border", border, bool)
    alphabet, frame = _alphabets(rows, cols, outline, border, labels, frame_labels)
    one_of("match", match, MATCHES)
    variants = Variants(turn, border, match, outline, frame)
    if not has_room(shape, rows, cols, variants):
        board = "this outline" if outline else f"a {rows}x{cols} board"
        raise InputError(f"{board} has no room for the shape {shape}: make it larger")
    words = () if variants == _CONTEST else (int(turn), int(border), match, *(outline or ()), len(frame))
    dice = Dice("jigsaw", shape, rows, cols, len(alphabet), whole("seed", seed), *words)
    puzzles = _candidates(dice, shape, rows, cols, alphabet, variants)
    return _first_proved(puzzles, shape) if shape in ("unique", "impossible") else next(puzzles)


def _alphabets(
    rows: int,
    cols: int,
    outline: Outline | None,
    border: bool,
    labels: SupportsIndex | None,
    frame_labels: SupportsIndex | None,
) -> tuple[Sequence[str], Sequence[str]]:
    """The labels of the other joints, and those of the frame."""
    if labels is None:
        labels = len(places(rows, cols, outline))
        if not border:  # with no rim to start from, a search needs rarer labels
            labels = labels if labels <= len(ascii_lowercase) else 2 * labels
        elif max(rows, cols) <= MOST_SIDE and not outline:
            labels = min(labels, len(ascii_lowercase))
    most = max(len(ascii_lowercase), 2 * rows * cols)
    framing = 0 if frame_labels is None else min(whole("frame_labels", frame_labels, 1), most)
    names = label_names(framing + min(whole("labels", labels, 1), most))
    return names[framing:], tuple(names[:framing])


def label_names(count: int) -> Sequence[str]:
    return ascii_lowercase[:count] if count <= len(ascii_lowercase) else [str(n + 1) for n in range(count)]


@lru_cache(maxsize=1024)
def has_room(shape: str, rows: int, cols: int, variants: Variants = _CONTEST) -> bool:
    joints = joints_of(rows, cols, variants.outline, variants.border)
    if shape == "mirror":  # in two columns, a piece touches its own mirror image, and no half can touch itself
        return rows >= 2 and cols >= (3 if variants.match == "opposite" else 2)
    if shape in ("zero-inside", "impossible"):
        return joints.between_cells >= (2 if shape == "impossible" else 1)
    return Cells(joints.around, [*_alphabet_of_each(joints, variants), 0], cols, variants.turn).allows(shape)


def _alphabet_of_each(joints: Joints, variants: Variants) -> list[int]:
    return [1 + on_frame for on_frame in joints.on_frame] if variants.frame_alphabet else [1] * len(joints.on_frame)


class _Contradiction(Exception):
    """The shape asked for a label that is its own other half."""


def _candidates(
    dice: Dice, shape: str, rows: int, cols: int, alphabet: Sequence[str], variants: Variants
) -> Iterator[Puzzle]:
    made = False
    for _ in range(_ATTEMPTS):
        try:
            yield lay_out(dice, shape, rows, cols, alphabet, evenly=shape == "unique", variants=variants).puzzle()
            made = True
        except _Contradiction:
            pass
    if not made:
        raise InputError(f"where halves meet, no puzzle of this size was found with the shape {shape}")


def lay_out(
    dice: Dice,
    shape: str,
    rows: int,
    cols: int,
    alphabet: Sequence[str],
    *,
    evenly: bool = False,
    alike: Iterable[tuple[int, int]] = (),
    variants: Variants = _CONTEST,
) -> Layout:
    """A board of that shape; a `unique` or `impossible` one is only a candidate, still to be proved.

    With `evenly`, the labels are dealt like cards, to the frame first, which leaves a search few wrong choices.
    Both joints of each pair in `alike` get one label.
    """
    joints = joints_of(rows, cols, variants.outline, variants.border)
    alphabets = _alphabet_of_each(joints, variants)
    labels = _dealt(dice, alphabet, len(alphabets), evenly)
    if variants.frame_alphabet:
        framing = iter(_dealt(dice, variants.frame_alphabet, len(alphabets), evenly))
        labels = [next(framing) if on_frame else label for label, on_frame in zip(labels, joints.on_frame, strict=True)]
    unite(labels, alike)
    if shape == "zero-inside":
        for _ in range(dice.between(1, 1 + joints.between_cells // 6)):
            labels[dice.below(joints.between_cells)] = RIM
    board = Cells(joints.around, [*alphabets, 0], cols, variants.turn)
    if variants.match == "opposite":
        board, labels = _in_halves(dice, shape, board, labels)
    else:
        unite(labels, board.alike(dice, shape))
    labels.append(RIM)  # at OUTER
    cells = [(labels[top], labels[right], labels[bottom], labels[left]) for top, right, bottom, left in board.around]
    if shape == "impossible":
        swap_two_labels(dice, cells)
    turns = dice.choices(range(4 if variants.turn else 1), len(cells))
    if shape == "lookalike" and variants.turn:
        for cell in range(len(cells) // 2):
            turns[~cell] = turns[cell] ^ 2
    deal = [(cell, turns[cell]) for cell in dice.shuffled(range(len(cells)))]
    return Layout(rows, cols, cells, deal, range(1, len(cells) + 1), shape, variants)


def _dealt(dice: Dice, alphabet: Sequence[str], count: int, evenly: bool) -> list[str]:
    if evenly:
        return [label for _ in range(0, count, len(alphabet)) for label in dice.shuffled(alphabet)][:count]
    return dice.choices(alphabet, count)


def _in_halves(dice: Dice, shape: str, board: Cells, labels: list[str]) -> tuple[Cells, list[str]]:
    """Each joint becomes two, side by side in number, with opposite halves of its label. Then the shape is made."""
    around = [
        [OUTER if joint == OUTER else 2 * joint + (side in (0, 3)) for side, joint in enumerate(cell)]
        for cell in board.around
    ]
    board = board._replace(around=around, alphabets=[alphabet for alphabet in board.alphabets for _ in range(2)])
    ways = zip(labels, dice.choices((1, -1), len(labels)), strict=True)
    halves = [half for label, way in ways for half in (label, partner(label, "opposite"))[::way]]
    pairs = [(one, other) for one, other in board.alike(dice, shape) if one != OUTER]
    unite(halves, ((one ^ flip, other ^ flip) for one, other in pairs for flip in (0, 1)))
    if any(one != partner(other, "opposite") for one, other in zip(halves[::2], halves[1::2], strict=True)):
        raise _Contradiction
    return board, halves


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
    advice = "use more labels" + (", or an outline in one part" if wanted and puzzle.outline else "")
    raise InputError(f"no puzzle of this size with so few labels could be proved {shape}: {advice}")
