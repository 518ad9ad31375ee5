"""The textbook search in plain Python: slow, short, and independent of the engine.

Fill the cells row by row. In each, try the unused pieces in input order, with their labels shifted left by 0, 1, 2
and 3. When nothing fits, take the last piece back.
"""

import time
from collections.abc import Iterator

from .._base._errors import TimeLimitExceeded
from .._base._run import seconds
from ._figures import Count
from ._labels import Edges, turned
from ._model import Piece, Placement, Puzzle, Solution
from ._search import Search
from ._warning import warn_of_other_readings

__all__ = ["count", "solve"]

_TOP, _RIGHT, _BOTTOM, _LEFT = range(4)
_Picture = tuple[tuple[Edges, ...], ...]


def solve(puzzle: Puzzle, *, time_limit: float | None = None) -> Solution | None:
    """The canonical solution, or None where there is none."""
    solution = next(_searches(puzzle, time_limit)).result()
    if solution is None:
        warn_of_other_readings(puzzle)
    return solution


def _searches(puzzle: Puzzle, time_limit: float | None) -> Iterator[Search]:
    """Each solution, and then how the search ended."""
    search, told = _Textbook(puzzle, time_limit), 0
    try:
        for board in search.full_boards():
            yield Search(Solution(puzzle.rows, puzzle.cols, board, outline=puzzle.outline), search.nodes - told)
            told = search.nodes
    except (TimeLimitExceeded, KeyboardInterrupt) as stopped:
        yield Search(None, search.nodes - told, search.fullest, stopped)
    else:
        yield Search(None, search.nodes - told)


def count(puzzle: Puzzle, *, limit: int | None = None, time_limit: float | None = None) -> Count:
    """Collect every picture, and group those that a turn of the whole board makes alike."""
    found = _count(puzzle, limit, time_limit)
    if found.complete and not found.solutions:
        warn_of_other_readings(puzzle)
    return found


def _count(puzzle: Puzzle, limit: int | None, time_limit: float | None) -> Count:
    search = _Textbook(puzzle, time_limit)
    pictures: set[_Picture] = set()
    classes: set[_Picture] = set()
    try:
        for board in search.full_boards():
            edges = [placement.edges for placement in board]
            picture = tuple(tuple(edges[at : at + puzzle.cols]) for at in range(0, len(edges), puzzle.cols))
            pictures.add(picture)
            classes.add(min(_rotations(picture)))
            if len(classes) == limit:
                break
        else:
            return Count(len(pictures), len(classes), True, search.nodes)
    except TimeLimitExceeded:
        pass
    except KeyboardInterrupt as stopped:
        vars(stopped)["count"] = Count(len(pictures), len(classes), False, search.nodes)  # for the command to print
        raise
    return Count(len(pictures), len(classes), False, search.nodes)


def _rotations(picture: _Picture) -> Iterator[_Picture]:
    for _ in range(4):
        picture = tuple(tuple(turned(edges, 1) for edges in column) for column in zip(*picture[::-1], strict=True))
        yield picture


class _Textbook:
    def __init__(self, puzzle: Puzzle, time_limit: float | None) -> None:
        self.puzzle = puzzle
        self.time_limit = seconds(time_limit)
        self.board: list[Placement] = []
        self.fullest: tuple[Placement, ...] = ()
        self.nodes = 0

    def full_boards(self) -> Iterator[list[Placement]]:
        started = time.monotonic()
        untried = [self.choices()]  # one iterator for each cell that is filled, and one for the next
        while untried:
            if self.time_limit is not None and time.monotonic() - started >= self.time_limit:
                raise TimeLimitExceeded(best=self.fullest)
            del self.board[len(untried) - 1 :]
            placement = next(untried[-1], None)
            if placement is None:
                untried.pop()
                continue
            self.board.append(placement)
            self.nodes += 1
            if len(self.board) > len(self.fullest):
                self.fullest = tuple(self.board)
            if len(self.board) == len(self.puzzle.pieces):
                yield self.board
            else:
                untried.append(self.choices())

    def choices(self) -> Iterator[Placement]:
        """What can lie in the next cell. A twin of something already tried there would only repeat its pictures."""
        row, col = divmod(len(self.board), self.puzzle.cols)
        used = {placement.serial for placement in self.board}
        tried = set()
        for piece in self.puzzle.pieces:
            if piece.serial in used:
                continue
            for turns in self.allowed_turns(piece, row, col):
                edges = turned(piece.edges, turns)
                if edges not in tried and self.fits(edges, row, col):
                    tried.add(edges)
                    yield Placement(row, col, piece.serial, turns, edges)

    def allowed_turns(self, piece: Piece, row: int, col: int) -> list[int]:
        """In the order of trying: shifting the labels left by one is three clockwise turns."""
        allowed = [0, 3, 2, 1] if self.puzzle.turn else [0]
        exact = False
        for hint in self.puzzle.hints:
            if (hint.serial == piece.serial) != ((hint.row, hint.col) == (row, col)):
                return []
            if hint.serial == piece.serial and hint.turns is not None:
                allowed, exact = [turns for turns in allowed if turns == hint.turns], True
        if exact:
            return allowed
        looks = [turned(piece.edges, turns) for turns in range(4)]
        return [looks.index(looks[turns]) for turns in allowed]  # the fewest turns that look the same

    def fits(self, edges: Edges, row: int, col: int) -> bool:
        puzzle, board = self.puzzle, self.board
        outer = {_TOP: row == 0, _RIGHT: col == puzzle.cols - 1, _BOTTOM: row == puzzle.rows - 1, _LEFT: col == 0}
        if puzzle.border and any(outer[side] and edges[side] != puzzle.rim for side in outer):
            return False
        if row > 0 and edges[_TOP] != puzzle._partner(board[-puzzle.cols].edges[_BOTTOM]):
            return False
        return col == 0 or edges[_LEFT] == puzzle._partner(board[-1].edges[_RIGHT])
