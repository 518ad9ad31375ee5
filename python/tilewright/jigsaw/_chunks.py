"""Puzzles that go to the engine together.

The light search answers most small puzzles, and its answers do not depend on how labels are numbered. So a chunk's
labels are numbered once for all. A puzzle that is left open gets the very call that it would get by itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from struct import pack
from typing import Any, NamedTuple

from .._base._run import OnProgress, run_terms
from .._native import jigsaw_count_each, jigsaw_solve_each
from ._counting._plan import engine_limit
from ._flat import label_names, to_engine
from ._labels import RIM
from ._model import Puzzle

IMPOSSIBLE, SOLVED, OPEN, LIMITED = range(4)  # a puzzle's state. A count is SOLVED, OPEN or LIMITED
MOST_LABELS = 32_000  # different ones, in a chunk: with their partners they are numbered in 16 bits


class Boards(NamedTuple):
    """What the light search made of each puzzle of a chunk."""

    states: bytes
    nodes: bytes  # 64 bits each
    cells: bytes  # 16 bits each: the piece's place times four, plus its turns; -1 where the puzzle is not solved

    def placements(self) -> list[int]:
        return memoryview(self.nodes).cast("q").tolist()

    def each(self) -> Iterator[tuple[int, int, bytes]]:
        cells, width = self.cells, len(self.cells) // len(self.states)
        boards = [cells[at : at + width] for at in range(0, len(cells), width)]
        return zip(self.states, self.placements(), boards, strict=True)


class Alike(NamedTuple):
    """Puzzles that differ from `like` only in their pieces."""

    like: Puzzle
    names: list[str]  # each label, at the place of its number
    paired: dict[str, str]
    labels: bytes  # 16 bits each

    @classmethod
    def numbering(cls, like: Puzzle, labels: Iterable[str]) -> Alike:
        """With no puzzle yet, but with a number for each of these labels."""
        together = like._with_pieces(like._serials, tuple(labels))
        return cls(like, label_names(together), together._paired(), b"")

    def numbers(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def solved(self, strategy: str, progress: OnProgress | None) -> Boards:
        engine = to_engine(self.like, self.names, self.paired)
        return Boards(*jigsaw_solve_each(engine, self.labels, strategy == "canonical", run_terms(None, 1, progress)))

    def counted(self, limit: int | None, progress: OnProgress | None) -> tuple[bytes, bytes]:
        """Each puzzle's state; and its solutions, classes and placements, in 64 bits each."""
        engine = to_engine(self.like, self.names, self.paired)
        return jigsaw_count_each(engine, self.labels, engine_limit(limit), run_terms(None, 1, progress))


Group = tuple[Sequence[int], Alike]  # with the place of each puzzle among those that were grouped


def grouped(puzzles: Sequence[object]) -> list[Group]:
    """Whatever is no `Puzzle` is left out."""
    groups: dict[object, tuple[list[int], list[Puzzle]]] = {}
    for place, puzzle in enumerate(puzzles):
        if isinstance(puzzle, Puzzle):
            if (group := groups.get(key := _rules(puzzle))) is None:
                group = groups[key] = [], []
            group[0].append(place)
            group[1].append(puzzle)
    return [part for group in groups.values() for part in _flattened(*group)]


def _rules(puzzle: Puzzle) -> tuple[Any, ...]:
    """Equal for puzzles that differ only in their pieces."""
    board = puzzle.rows, puzzle.cols, puzzle.outline, len(puzzle._serials), puzzle.spare, puzzle.reuse
    hinted = puzzle.hints and (puzzle.hints, puzzle._serials)
    # Whether such a rim's label touches itself depends on whether the puzzle has its other half.
    own = puzzle.rim != RIM and (puzzle.rim, puzzle.match == "opposite" and puzzle._labels)
    return board, hinted, own, puzzle.turn, puzzle.border, puzzle.match, puzzle.pairs


def _flattened(places: list[int], puzzles: list[Puzzle]) -> Iterator[Group]:
    most = MOST_LABELS // len(puzzles[0]._labels)
    for at in range(0, len(puzzles), most):
        labels = list(chain.from_iterable([puzzle._labels for puzzle in puzzles[at : at + most]]))
        alike = Alike.numbering(puzzles[at], set(labels))
        flat = pack(f"{len(labels)}H", *itemgetter(*labels)(alike.numbers()))
        yield places[at : at + most], alike._replace(labels=flat)
