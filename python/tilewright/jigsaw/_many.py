"""Solving a stream of puzzles."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any

from .._base._arguments import instance, one_of, whole
from .._base._run import OnProgress
from .._base._values import Outcome
from .._runners._many import Solve, in_order
from .._runners._scheduler import Scheduler
from ._model import Puzzle, Solution
from ._solver import STRATEGIES, search
from ._warning import warn_of_other_readings

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve_many(
    items: Iterable[Puzzle],
    *,
    executor: Executor | None = None,
    strategy: str = "auto",
    seed: int = 0,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Generator[Outcome[Solution], None, None]:
    """An `Outcome` for each puzzle, in order. It reads only a bounded way ahead, so `items` may be endless.

    `time_limit` is for each puzzle. The puzzles share `threads`; on an `executor`, each has that many (default: one).
    `progress` is told how many have finished, as `nodes`. Closing the iterator stops the work.
    """
    options = {"strategy": one_of("strategy", strategy, STRATEGIES), "seed": whole("seed", seed)}

    def task_for(item: Puzzle) -> Solve:
        return Solve(_solve_quietly, item, options, 4 * len(instance("an item", item, Puzzle)._labels))

    return in_order(items, task_for, Scheduler(executor, time_limit, threads), progress, warn_of_other_readings)


def _solve_quietly(puzzle: Puzzle, **terms: Any) -> Solution | None:
    """A worker's warnings would not reach the caller."""
    return search(puzzle, **terms).result()
