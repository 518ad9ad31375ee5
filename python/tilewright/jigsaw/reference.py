"""The textbook's depth-first search in plain Python: slow, short, and independent of the engine.

Fill the cells that take a piece, row by row. In each, try the unused pieces in input order, with their labels shifted
left by 0, 1, 2 and 3. When nothing fits, take the last piece back. Under `reuse`, no piece is ever used up.
"""

import time
from collections.abc import Iterator
from typing import SupportsIndex

from .._base._arguments import instance, whole
from .._base._errors import TimeLimitExceeded
from .._base._run import seconds
from ._figures import Count
from ._labels import Edges, turned
from ._model import Piece, Placement, Puzzle, Solution
from ._search import Search
from ._warning import warn_of_other_readings

__all__ = ["best_score", "count", "solutions", "solve"]

_STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)  # to the cell that each edge faces, clockwise from the top
_Picture = tuple[tuple[Edges | str, ...], ...]  # by row and column: the labels as they lie, or else `#` or `?`


def solve(puzzle: Puzzle, *, time_limit: float | None = None) -> Solution | None:
    """The canonical solution of `puzzle`, or None where there is none. `time_limit` is in seconds.

    >>> puzzle = jigsaw.generate(2, 3, labels=3)
    >>> jigsaw.reference.solve(puzzle) == jigsaw.solve(puzzle, strategy="canonical")
    True
    """
    solution = next(_searches(puzzle, time_limit)).result()
    if solution is None:
        warn_of_other_readings(puzzle)
    return solution


def solutions(puzzle: Puzzle, *, up_to_rotation: bool = False, time_limit: float | None = None) -> Iterator[Solution]:
    """Each picture of `puzzle` in the textbook's order, or with `up_to_rotation` the first of each class.

    `time_limit` is in seconds.

    >>> dominoes = jigsaw.Puzzle(2, 2, ["a000"], reuse=True)
    >>> [len(list(jigsaw.reference.solutions(dominoes, up_to_rotation=choice))) for choice in (False, True)]
    [2, 1]
    """
    found = _searches(puzzle, time_limit, instance("up_to_rotation", up_to_rotation, bool))
    return filter(None, map(Search.result, found))


def _searches(puzzle: Puzzle, time_limit: float | None, up_to_rotation: bool = False) -> Iterator[Search]:
    """Each solution, and then how the search ended."""
    search, told = _Textbook(puzzle, time_limit), 0
    classes: set[frozenset[_Picture]] = set()
    try:
        for board in search.full_boards():
            if up_to_rotation:
                if (rotations := _rotations(search.picture())) in classes:
                    continue
                classes.add(rotations)
            yield Search(Solution(puzzle.rows, puzzle.cols, board, outline=puzzle.outline), search.nodes - told)
            told = search.nodes
    except (TimeLimitExceeded, KeyboardInterrupt) as stopped:
        yield Search(None, search.nodes - told, search.fullest, stopped)
    else:
        yield Search(None, search.nodes - told)


def count(puzzle: Puzzle, *, limit: SupportsIndex | None = None, time_limit: float | None = None) -> Count:
    """Collect every picture of `puzzle`, and group those that a turn of the whole board makes alike.

    It stops early at `limit` classes, or after `time_limit` seconds.

    >>> jigsaw.reference.count(jigsaw.Puzzle(4, 4, ["a000"], reuse=True)).solutions
    36
    """
    found = _count(puzzle, None if limit is None else whole("limit", limit, 1), time_limit)
    if found.complete and not found.solutions:
        warn_of_other_readings(puzzle)
    return found


def _count(puzzle: Puzzle, limit: int | None, time_limit: float | None) -> Count:
    search = _Textbook(puzzle, time_limit)
    pictures: set[_Picture] = set()
    classes: set[frozenset[_Picture]] = set()
    try:
        for _ in search.full_boards():
            pictures.add(picture := search.picture())
            classes.add(_rotations(picture))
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


def best_score(puzzle: Puzzle, *, time_limit: float | None = None) -> int | None:
    """The most joints that match on a full board of `puzzle` that keeps the rim and the hints; None if there is none.

    `time_limit` is in seconds.

    >>> jigsaw.reference.best_score(jigsaw.Puzzle(1, 3, ["0a00", "0b0a", "000c"]))
    1
    """
    search, best = _Textbook(puzzle, time_limit), None
    joints = sum((row + down, col + across) in search.cell_at for row, col in search.cells for down, across in _STEPS)
    search.most_mismatches = joints = joints // 2
    for _ in search.full_boards():
        best, search.most_mismatches = joints - search.mismatches[-1], search.mismatches[-1] - 1
    return best


def _rotations(picture: _Picture) -> frozenset[_Picture]:
    """A picture holds its outline, so a turn that does not map the outline onto itself gives no other solution."""
    found = []
    for _ in range(4):
        picture = tuple(
            tuple(cell if isinstance(cell, str) else turned(cell, 1) for cell in column)
            for column in zip(*picture[::-1], strict=True)
        )
        found.append(picture)
    return frozenset(found)


class _Textbook:
    def __init__(self, puzzle: Puzzle, time_limit: float | None) -> None:
        self.puzzle = instance("puzzle", puzzle, Puzzle)
        self.time_limit = seconds(time_limit)
        self.outline = puzzle.outline or ("." * puzzle.cols,) * puzzle.rows
        self.marks = {(row, col): mark for row, line in enumerate(self.outline) for col, mark in enumerate(line)}
        self.cells = [place for place, mark in self.marks.items() if mark == "."]
        self.cell_at = {place: cell for cell, place in enumerate(self.cells)}
        self.looks = {serial: [turned(edges, turns) for turns in range(4)] for serial, edges in puzzle.pieces}
        self.most_mismatches = 0
        self.board: list[Placement] = []
        self.mismatches = [0]  # of the empty board, and then after each placement
        self.fullest: tuple[Placement, ...] = ()
        self.nodes = 0

    def full_boards(self) -> Iterator[list[Placement]]:
        started = time.monotonic()
        untried = [self.choices()]  # one iterator for each cell that is filled, and one for the next
        while untried:
            if self.time_limit is not None and time.monotonic() - started >= self.time_limit:
                raise TimeLimitExceeded(best=self.fullest)
            del self.board[len(untried) - 1 :], self.mismatches[len(untried) :]
            choice = next(untried[-1], None)
            if choice is None:
                untried.pop()
                continue
            self.board.append(choice[0])
            self.mismatches.append(choice[1])
            self.nodes += 1
            if len(self.board) > len(self.fullest):
                self.fullest = tuple(self.board)
            if len(self.board) == len(self.cells):
                yield self.board
            else:
                untried.append(self.choices())

    def picture(self) -> _Picture:
        lying = (placement.edges for placement in self.board)
        return tuple(tuple(next(lying) if mark == "." else mark for mark in line) for line in self.outline)

    def choices(self) -> Iterator[tuple[Placement, int]]:
        """What can lie in the next cell, and the board's mismatches then.

        A twin of something already tried there would only repeat its pictures.
        """
        puzzle, (row, col) = self.puzzle, self.cells[len(self.board)]
        faced = [(row + down, col + across) for down, across in _STEPS]
        marks = [self.marks.get(place, "#") for place in faced] if puzzle.border else []
        wanted = [
            (side, puzzle._partner(self.board[self.cell_at[faced[side]]].edges[side ^ 2]))
            for side in (0, 3)  # the cells above and on the left are filled
            if faced[side] in self.cell_at
        ]
        used = set() if puzzle.reuse else {placement.serial for placement in self.board}
        tried = set()
        for piece in puzzle.pieces:
            if piece.serial in used:
                continue
            for turns in self.allowed_turns(piece, row, col):
                edges, mismatches = self.looks[piece.serial][turns], self.mismatches[-1]
                for side, label in wanted:
                    mismatches += edges[side] != label
                if mismatches <= self.most_mismatches and edges not in tried and self.keeps_the_rim(edges, marks):
                    tried.add(edges)
                    yield Placement(row, col, piece.serial, turns, edges), mismatches

    def allowed_turns(self, piece: Piece, row: int, col: int) -> list[int]:
        """In the order of trying: shifting the labels left by one is three clockwise turns."""
        allowed = [0, 3, 2, 1] if self.puzzle.turn else [0]
        exact = False
        for hint in self.puzzle.hints:
            if (hint.row, hint.col) != (row, col):
                if hint.serial == piece.serial and not self.puzzle.reuse:
                    return []
            elif hint.serial != piece.serial:
                return []
            elif hint.turns is not None:
                allowed, exact = [turns for turns in allowed if turns == hint.turns], True
        if exact:
            return allowed
        looks = self.looks[piece.serial]
        return [looks.index(looks[turns]) for turns in allowed]  # the fewest turns that look the same

    def keeps_the_rim(self, edges: Edges, marks: list[str]) -> bool:
        """`marks` has what each edge faces, or nothing where there is no border."""
        return all(mark == "." or (edges[side] == self.puzzle.rim) == (mark == "#") for side, mark in enumerate(marks))
