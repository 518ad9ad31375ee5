"""Cutting a stream of sheets."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

from .._base._arguments import instance, one_of
from .._base._run import OnProgress
from .._base._values import Outcome
from .._runners._many import Solve, in_order
from .._runners._tasks import choose_runner
from ._model import PATTERNS, Sheet
from ._solver import solve

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve_many(
    items: Iterable[Sheet],
    *,
    executor: Executor | None = None,
    pattern: str = "checker",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Generator[Outcome[dict[int, int]], None, None]:
    """An `Outcome` for each sheet, in order. It reads only a bounded way ahead, so `items` may be endless.

    `time_limit` is for each sheet. The sheets share `threads`; on an `executor`, each has that many (default: one).
    `progress` is told how many have finished, as `nodes`. Closing the iterator stops the work.
    """
    options = {"pattern": one_of("pattern", pattern, PATTERNS)}

    def task_for(item: Sheet) -> Solve:
        return Solve(solve, item, options, len(instance("an item", item, Sheet)._bits))

    return in_order(items, task_for, choose_runner(executor, time_limit, threads), progress)
