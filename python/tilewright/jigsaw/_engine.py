"""A puzzle as the engine's flat integers, and the engine's boards as solutions."""

from collections.abc import Sequence

from .. import _native
from .._arguments import instance
from ._labels import RIM, partner, turned
from ._model import Placement, Puzzle, Solution


def label_names(puzzle: Puzzle) -> list[str]:
    """Each label at the place of its number: the rim's first, and where halves meet, partners side by side."""
    if puzzle.match == "same":
        return list(dict.fromkeys((RIM, *puzzle._labels)))
    halves = dict.fromkeys(label.removeprefix("-") for label in (RIM, *puzzle._labels))
    return [name for half in halves for name in (half, partner(half, puzzle.match))]


def to_engine(puzzle: Puzzle) -> _native.Jigsaw:
    names = label_names(instance("puzzle", puzzle, Puzzle))
    numbers = dict(zip(names, range(len(names)), strict=True))
    numbers[RIM] = 0
    hints = []
    if puzzle.hints:
        places = {serial: place for place, serial in enumerate(puzzle._serials)}
        hints = [(hint.row * puzzle.cols + hint.col, places[hint.serial], hint.turns) for hint in puzzle.hints]
    variants = puzzle.turn, puzzle.border, puzzle.match == "opposite"
    return _native.Jigsaw((puzzle.rows, puzzle.cols), [numbers[label] for label in puzzle._labels], hints, variants)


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
