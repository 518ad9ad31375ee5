"""A puzzle as the engine's flat integers, and the engine's boards as solutions."""

from collections.abc import Sequence
from operator import itemgetter

from .. import _native
from .._base._arguments import instance
from ._labels import turned
from ._model import Placement, Puzzle, Solution


def label_names(puzzle: Puzzle) -> list[str]:
    """Each label at the place of its number: the rim's, those that touch themselves, then partners side by side.

    The engine wants the first pair at an even number, and number 0 to touch itself. An empty name keeps such a place.
    """
    paired = puzzle._paired()
    names = list(dict.fromkeys(("" if puzzle.rim in paired else puzzle.rim, *puzzle._labels)))
    if not paired:
        return names
    alone = [name for name in names if name not in paired]
    halves = dict.fromkeys(half for name in names if name in paired for half in sorted((name, paired[name]))[::-1])
    return [*alone, *[""] * (len(alone) % 2), *halves]


def to_engine(puzzle: Puzzle, names: list[str] | None = None) -> _native.Jigsaw:
    """`names` is `label_names(puzzle)`, for a caller that has it."""
    names = names or label_names(instance("puzzle", puzzle, Puzzle))
    numbers = dict(zip(names, range(len(names)), strict=True))
    hints = []
    if puzzle.hints:
        places = {serial: place for place, serial in enumerate(puzzle._serials)}
        hints = [(hint.row * puzzle.cols + hint.col, places[hint.serial], hint.turns) for hint in puzzle.hints]
    first_paired = None
    if paired := puzzle._paired():
        first_paired = min((numbers[label] for label in paired if label in numbers), default=None)
    labels = itemgetter(*puzzle._labels)(numbers)
    return _native.Jigsaw(puzzle.rows, puzzle.cols, labels, hints, puzzle.turn, puzzle.border, first_paired)


def to_solution(puzzle: Puzzle, board: Sequence[int]) -> Solution:
    serials, labels = puzzle._serials, puzzle._labels
    lying: list[str] = []
    for code in board:
        # The piece's labels start at `code & ~3`, and `code & 3` turns bring the last so many to the front.
        first = code & ~3
        cut = first + 4 - (code & 3)
        lying += labels[cut : first + 4]
        lying += labels[first:cut]
    placed = tuple([serials[code >> 2] for code in board]), tuple([code & 3 for code in board])
    return Solution._trusted(puzzle.rows, puzzle.cols, *placed, tuple(lying))


def to_placements(puzzle: Puzzle, cells: Sequence[int], board: Sequence[int]) -> tuple[Placement, ...]:
    placed = ((cell, puzzle.pieces[code >> 2], code & 3) for cell, code in zip(cells, board, strict=True))
    return tuple(
        Placement(*divmod(cell, puzzle.cols), piece.serial, turns, turned(piece.edges, turns))
        for cell, piece, turns in placed
    )
