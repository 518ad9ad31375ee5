"""Answering a block of a file of many puzzles, as far as the light search can."""

from __future__ import annotations

from collections.abc import Sequence

from .._base._problem import Options
from .._base._run import OnProgress
from .._native import jigsaw_answers
from ._chunks import OPEN, SOLVED, Alike, Boards, Group, grouped
from ._figures import Count
from ._formats import format_answer
from ._formats._many import Entry, TidyEntries
from ._model import Puzzle
from ._search import Search
from ._solver import solution_of


class Searched:
    """What the light search made of some entries. `states`, `nodes` and `texts` have an element for each."""

    def __init__(self, entries: Sequence[Entry], options: Options, progress: OnProgress | None) -> None:
        self._entries = entries
        self._groups = [(places, alike.solved(options["strategy"], progress)) for places, alike in _groups(entries)]

    def whole_text(self) -> tuple[bytes, bytes] | None:
        """The states, and every answer after a blank line: for a tidy block of one size with no puzzle left open."""
        if isinstance(self._entries, TidyEntries) and len(self._groups) == 1:
            boards = self._groups[0][1]
            if OPEN not in boards.states:
                return boards.states, _tidy_text(self._entries, 0, boards)
        return None

    def texts(self) -> list[tuple[int, int, str] | None]:
        """Each entry's state, placements and answer. None where it is open or is an error."""
        found: list[tuple[int, int, str] | None] = [None] * len(self._entries)
        for number, (places, boards) in enumerate(self._groups):
            if isinstance(self._entries, TidyEntries):
                texts = [f"{text}\n" for text in _tidy_text(self._entries, number, boards).decode()[1:-1].split("\n\n")]
            else:
                texts = [format_answer(each and each.solution) for each in self._searches(places, boards)]
            for place, state, nodes, text in zip(places, boards.states, boards.placements(), texts, strict=True):
                found[place] = None if state == OPEN else (state, nodes, text)
        return found

    def searches(self) -> list[Search | None]:
        """None where an entry is open or is an error."""
        found: list[Search | None] = [None] * len(self._entries)
        for places, boards in self._groups:
            for place, search in zip(places, self._searches(places, boards), strict=True):
                found[place] = search
        return found

    def _searches(self, places: Sequence[int], boards: Boards) -> list[Search | None]:
        searches: list[Search | None] = []
        for place, (state, nodes, board) in zip(places, boards.each(), strict=True):
            solution = solution_of(puzzle_of(self._entries[place]), board) if state == SOLVED else None
            searches.append(None if state == OPEN else Search(solution, nodes, (), None, [("light", nodes, 1)]))
        return searches


def counted(entries: Sequence[Entry], limit: int | None, progress: OnProgress | None) -> list[Count | None]:
    """None where an entry is open or is an error."""
    found: list[Count | None] = [None] * len(entries)
    for places, alike in _groups(entries):
        states, flat = alike.counted(limit, progress)
        figures = memoryview(flat).cast("q").tolist()
        complete = [state == SOLVED for state in states]
        counts = Count._many(len(states), figures[0::3], figures[1::3], complete, figures[2::3])
        for place, state, count in zip(places, states, counts, strict=True):
            found[place] = None if state == OPEN else count
    return found


def puzzle_of(entry: Entry) -> Puzzle:
    if not isinstance(entry.puzzle, Puzzle):
        raise entry.puzzle
    return entry.puzzle


def _groups(entries: Sequence[Entry]) -> list[Group]:
    """For a tidy block, one for each run."""
    if not isinstance(entries, TidyEntries):
        return grouped([entry.puzzle for entry in entries])
    import numpy as np

    groups: list[Group] = []
    for like, places, pieces in entries.tidy.runs:
        alike = Alike.numbering(like, entries.tidy.words)
        table = np.array(list(map(alike.numbers().__getitem__, entries.tidy.words)), np.uint16)
        # Four labels are taken as one 64-bit number, since NumPy is slow to copy rows so short.
        labels = np.ascontiguousarray(pieces[:, :, 1:].view(np.uint64)).view(np.uint16)
        in_order = range(len(places)) if len(places) == len(entries) else places.tolist()
        groups.append((in_order, alike._replace(labels=table.take(labels).tobytes())))
    return groups


def _tidy_text(entries: TidyEntries, run: int, boards: Boards) -> bytes:
    like, _, pieces = entries.tidy.runs[run]
    words = [word.encode() for word in entries.tidy.words]
    return jigsaw_answers(boards.cells, like.rows * like.cols, pieces.tobytes(), len(like._serials), words)
