"""Solving a stream of puzzles."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from .._base._arguments import instance, one_of, whole
from .._base._choices import Strategy
from .._base._problem import Options
from .._base._run import OnProgress
from .._base._values import Outcome
from .._native import jigsaw_laid
from .._runners._many import failed, outcomes
from .._runners._scheduler import Scheduler
from .._runners._steps import Step
from .._runners._tasks import Result
from ._chunks import IMPOSSIBLE, SOLVED, Alike, Boards, grouped
from ._model import Puzzle, Solution
from ._solver import STRATEGIES
from ._tasks import SearchOne, reached
from ._warning import warn_of_other_readings

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SMALL_PIECES = 256  # the most that the light search takes


def solve_many(
    items: Iterable[Puzzle],
    *,
    executor: Executor | None = None,
    strategy: Strategy = "auto",
    seed: SupportsIndex = 0,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Generator[Outcome[Solution], None, None]:
    """An `Outcome` for each of `items`, in order. It reads only a bounded way ahead, so they may be endless.

    `strategy` and `seed` are those of `solve`, and `time_limit` is for each puzzle. The puzzles share `threads`; on an
    `executor`, each has that many (default: one). `progress` is told how many have finished, as `nodes`. Closing the
    iterator stops the work.

    >>> [outcome.status for outcome in jigsaw.solve_many([jigsaw.generate(3, 3), "no puzzle"])]
    ['solved', 'error']
    """
    options = {"engine": "rust", "strategy": one_of("strategy", strategy, STRATEGIES), "seed": whole("seed", seed)}
    return outcomes(items, _Solver(options), Scheduler(executor, time_limit, threads), progress)


class _SearchTogether(NamedTuple):
    groups: list[Alike]
    strategy: str

    @property
    def weight(self) -> int:
        return sum(len(alike.labels) for alike in self.groups)

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> list[Boards]:
        return [alike.solved(self.strategy, progress) for alike in self.groups]


class _Solver(NamedTuple):
    options: Options

    def checked(self, item: Any) -> Puzzle:
        return instance("an item", item, Puzzle)

    def is_small(self, item: Puzzle) -> bool:
        return len(item._serials) <= _SMALL_PIECES

    def together(self, items: list[Puzzle]) -> Step:
        groups = grouped(items)

        def then(result: Result) -> Iterable[Any]:
            if result.error is not None:
                return map(self.alone, items)
            parts: dict[int, Any] = {}
            for (places, _), boards in zip(groups, result.value, strict=True):
                puzzles = [items[place] for place in places]
                parts.update(zip(places, self._parts(puzzles, boards, result.seconds / len(items)), strict=True))
            return map(parts.__getitem__, range(len(items)))

        return Step(_SearchTogether([alike for _, alike in groups], self.options["strategy"]), then)

    def _parts(self, puzzles: list[Puzzle], boards: Boards, seconds: float) -> list[Any]:
        """Values are made a column at a time, which is several times as quick. The unsolved are then put right."""
        like, count = puzzles[0], len(puzzles)
        states, nodes, cells = zip(*boards.each(), strict=True)
        laid = map(jigsaw_laid, cells, [each._serials for each in puzzles], [each._labels for each in puzzles])
        size = repeat(like.rows, count), repeat(like.cols, count)
        solutions = Solution._many(count, *size, *zip(*laid, strict=True), repeat(like.outline, count))
        columns = repeat("solved", count), solutions, repeat(None, count), repeat(seconds, count), nodes
        parts: list[Any] = Outcome._many(count, *columns)
        for place in (place for place, state in enumerate(states) if state != SOLVED):
            if states[place] == IMPOSSIBLE:
                warn_of_other_readings(puzzles[place])
                parts[place] = Outcome("impossible", None, None, seconds, nodes[place])
            else:
                parts[place] = self.alone(puzzles[place])
        return parts

    def alone(self, item: Puzzle) -> Step:
        return Step(SearchOne(item, self.options), partial(_outcome, item))


def _outcome(puzzle: Puzzle, result: Result) -> list[Outcome[Solution]]:
    if (found := reached(result)) is None:
        return [failed(result)]
    if found.status == "impossible":  # here, since a worker's warnings would not reach the caller
        warn_of_other_readings(puzzle)
    return [Outcome(found.status, found.solution, found.stopped, result.seconds, found.nodes)]
