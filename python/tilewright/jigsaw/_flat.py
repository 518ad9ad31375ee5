"""A puzzle as the engine's flat integers."""

from collections import defaultdict
from itertools import count
from operator import itemgetter

from .._base._arguments import instance
from .._native import Jigsaw
from ._model import Puzzle


def label_names(puzzle: Puzzle) -> list[str]:
    """The labels, indexed by their numbers: the rim's, those that touch themselves, then partners side by side.

    The engine wants label 0 to touch itself, and each pair to start at an even number. Empty names are padding.
    """
    paired = puzzle._paired()
    names = list(dict.fromkeys(("" if puzzle.rim in paired else puzzle.rim, *puzzle._labels)))
    if not paired:
        return names
    alone = [name for name in names if name not in paired]
    halves = dict.fromkeys(half for name in names if name in paired for half in sorted((name, paired[name]))[::-1])
    return [*alone, *[""] * (len(alone) % 2), *halves]


def to_engine(puzzle: Puzzle, names: list[str] | None = None, paired: dict[str, str] | None = None) -> Jigsaw:
    """`names` and `paired` stand for the puzzle's own, for a caller that has them or numbers many puzzles alike."""
    if paired is None:
        paired = instance("puzzle", puzzle, Puzzle)._paired()
    if names or paired:
        numbers = dict(zip(names or label_names(puzzle), count(), strict=False))
    else:  # the same numbers, given as the labels are met, which saves a pass over them
        numbers = defaultdict(count(1).__next__, {puzzle.rim: 0})
    hints = []
    if puzzle.hints:
        places = {serial: place for place, serial in enumerate(puzzle._serials)}
        cells = {place: cell for cell, place in enumerate(puzzle._places)}
        hints = [(cells[hint.row, hint.col], places[hint.serial], hint.turns) for hint in puzzle.hints]
    first_paired = None
    if paired:
        first_paired = min((numbers[label] for label in paired if label in numbers), default=None)
    labels = itemgetter(*puzzle._labels)(numbers)
    outline = "".join(puzzle.outline) if puzzle.outline else None
    variants = puzzle.turn, puzzle.border, first_paired, outline, puzzle.spare, puzzle.reuse
    return Jigsaw(puzzle.rows, puzzle.cols, labels, hints, *variants)
