"""Solving and counting a NumPy array of puzzles."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base._arguments import one_of, whole
from .._base._choices import Match, Strategy
from .._base._clock import Reporter
from .._base._memory import memory_budget
from .._base._pickling import public
from .._base._run import OnProgress
from .._runners._scheduler import Scheduler
from .._runners._steps import Step, as_they_end
from .._runners._tasks import Result, Task
from ._chunks import OPEN, SOLVED
from ._figures import Count
from ._label_array import LabelArray
from ._model import Puzzle
from ._search import Search
from ._solver import STRATEGIES
from ._tasks import CountOne, SearchOne, reached

_MOST_LABELS = 1 << 18  # in a chunk: some milliseconds of work, on data that fits the processor's cache
_FEWEST_PUZZLES = 64
_CHUNKS_A_WORKER = 8  # at least, so that a short array of slower puzzles is shared out too
_LARGEST = np.iinfo(np.int64).max


@public
class SolvedArray(NamedTuple):
    """What `solve_array` gives. `status` is 1 for solved, 0 for impossible and -1 for out of time.

    `pieces` and `turns` have the shape (n, rows, cols): each cell's piece, by its place in the input from 0, and its
    clockwise quarter turns. Both are -1 for a puzzle that is not solved. `nodes` is the placements made for each.

    >>> jigsaw.solve_array([[[[0, 0, 0, 0]]]]).status.tolist()
    [1]
    """

    status: NDArray[np.int8]
    pieces: NDArray[np.int16]
    turns: NDArray[np.int8]
    nodes: NDArray[np.int64]


@public
class CountedArray(NamedTuple):
    """What `count_array` gives: `solutions`, `up_to_rotation` and `complete` for each puzzle, as in a `Count`.

    A figure too large for 64 bits is given as the largest that fits, and `complete` is then false.

    >>> jigsaw.count_array([[[[0, 0, 0, 0]]]]).complete.tolist()
    [True]
    """

    solutions: NDArray[np.int64]
    up_to_rotation: NDArray[np.int64]
    complete: NDArray[np.bool_]


def solve_array(
    labels: ArrayLike,
    *,
    turn: bool = True,
    border: bool = True,
    match: Match = "same",
    strategy: Strategy = "auto",
    seed: SupportsIndex = 0,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> SolvedArray:
    """Solve n puzzles of one size. Each gets the answer that `solve` would give it.

    `labels` is whole numbers, of the shape (n, rows, cols, 4): each puzzle's pieces in input order, with 0 for the rim.
    They run up to 65,535; or under `match="opposite"`, where `-x` is the other half of `x`, from -32,767 to 32,767.
    `turn` and `border` are those of `Puzzle`, and `strategy` and `seed` those of `solve`. `time_limit` is for each
    puzzle, and the puzzles share `threads`. `progress` is told how many have finished, as `nodes`.

    >>> found = jigsaw.solve_array([[[[0, 7, 0, 0], [7, 0, 0, 0]]], [[[0, 7, 0, 0], [8, 0, 0, 0]]]])
    >>> found.status.tolist(), found.pieces.tolist(), found.turns.tolist()
    ([1, 0], [[[0, 1]], [[-1, -1]]], [[[0, 3]], [[-1, -1]]])
    """
    options = {"engine": "rust", "strategy": one_of("strategy", strategy, STRATEGIES), "seed": whole("seed", seed)}
    given = LabelArray(labels, turn, border, match)
    count, shape = len(given.array), given.array.shape[:3]
    found = SolvedArray(
        np.empty(count, np.int8), np.empty(shape, np.int16), np.empty(shape, np.int8), np.empty(count, np.int64)
    )

    def together(part: slice, watch: OnProgress | None) -> bytes:
        boards = given.alike(part).solved(strategy, watch)
        cells = np.frombuffer(boards.cells, np.int16).reshape(-1, *shape[1:])
        found.status[part] = np.frombuffer(boards.states, np.int8)
        found.nodes[part] = np.frombuffer(boards.nodes, np.int64)
        np.right_shift(cells, 2, out=found.pieces[part])
        found.turns[part] = cells & 3 | cells >> 15  # the shift keeps -1 as it is
        return boards.states

    def record(item: int, search: Search) -> None:
        found.status[item], found.nodes[item] = -1 if search.stopped else search.solution is not None, search.nodes
        if search.solution:
            found.pieces[item].flat, found.turns[item].flat = search.solution._serials, search.solution._turns

    scheduler = Scheduler(None, time_limit, threads)
    _run(given, together, partial(SearchOne, options=options), record, scheduler, progress)
    return found


def count_array(
    labels: ArrayLike,
    *,
    turn: bool = True,
    border: bool = True,
    match: Match = "same",
    limit: SupportsIndex | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> CountedArray:
    """Count the solutions of n puzzles of one size. Each gets the figures that `count` would give it.

    `limit` stops a puzzle's count at that many up to rotation, so 2 asks whether it is unique. `labels`, `turn`,
    `border`, `match`, `time_limit`, `threads` and `progress` are those of `solve_array`.

    >>> counted = jigsaw.count_array([[[[0, 7, 0, 0], [7, 0, 0, 0]]], [[[0, 7, 0, 0], [8, 0, 0, 0]]]])
    >>> counted.solutions.tolist(), counted.up_to_rotation.tolist()
    ([1, 0], [1, 0])
    """
    most = None if limit is None else whole("limit", limit, 1)
    given, scheduler = LabelArray(labels, turn, border, match), Scheduler(None, time_limit, threads)
    count = len(given.array)
    found = CountedArray(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.bool_))

    def together(part: slice, watch: OnProgress | None) -> bytes:
        states, figures = given.alike(part).counted(most, watch)
        found.solutions[part], found.up_to_rotation[part], _ = np.frombuffer(figures, np.int64).reshape(-1, 3).T
        found.complete[part] = np.frombuffer(states, np.uint8) == SOLVED
        return states

    def record(item: int, figures: Count) -> None:
        found.solutions[item] = min(figures.solutions, _LARGEST)
        found.up_to_rotation[item] = min(figures.up_to_rotation, _LARGEST)
        found.complete[item] = figures.complete and figures.solutions <= _LARGEST

    options, workers = {"engine": "rust", "limit": most}, scheduler.workers
    alone = partial(CountOne, options=options, memory=memory_budget(None, workers), workers=workers)
    _run(given, together, alone, record, scheduler, progress)
    return found


class _Together(NamedTuple):
    """Writes a chunk's results in place, and gives the puzzles' states."""

    work: Callable[[slice, OnProgress | None], bytes]
    part: slice
    weight: int

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> bytes:
        return self.work(self.part, progress)


def _run(
    given: LabelArray,
    together: Callable[[slice, OnProgress | None], bytes],
    alone: Callable[[Puzzle], Task],
    record: Callable[[int, Any], None],
    scheduler: Scheduler,
    progress: OnProgress | None,
) -> None:
    count, labels, finished = len(given.array), given.array[:1].size or 1, 0
    size = min(_MOST_LABELS // labels, max(_FEWEST_PUZZLES, count // (_CHUNKS_A_WORKER * scheduler.workers)))
    # A chunk checks its own labels, while they are in the cache. But no long search may come before an error.
    check_all = cache(given.check)

    def after_chunk(first: int, result: Result) -> Iterator[Step]:
        nonlocal finished
        if result.error is not None:
            check_all()
            raise result.error
        states = result.value
        finished += len(states) - states.count(OPEN)
        if OPEN in states:
            check_all()
            for item in (first + np.flatnonzero(np.frombuffer(states, np.uint8) == OPEN)).tolist():
                yield Step(alone(given.puzzle(item)), partial(after_one, item))

    def after_one(item: int, result: Result) -> tuple[()]:
        nonlocal finished
        if (found := reached(result)) is None:
            raise result.error or RuntimeError("a task gave no result")
        record(item, found)
        finished += 1
        return ()

    def steps() -> Iterator[Step]:
        for first in range(0, count, size):
            task = _Together(together, slice(first, first + size), 2 * labels * min(size, count - first))
            yield Step(task, partial(after_chunk, first))

    reporter = Reporter(progress)
    with closing(as_they_end(steps(), scheduler)) as run:
        for _ in run:
            reporter.report(finished / count, finished)
