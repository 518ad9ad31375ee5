"""Cutting a stream of sheets."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

from .._base._run import OnProgress
from .._base._values import Outcome
from .._runners._many import Solve, in_order
from .._runners._scheduler import Scheduler
from ._allowed import rules_for
from ._formats._given import as_sheet
from ._model import SheetLike
from ._solver import solve

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve_many(
    items: Iterable[SheetLike],
    *,
    executor: Executor | None = None,
    pattern: str = "checker",
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Generator[Outcome[dict[int, int]], None, None]:
    """An `Outcome` for each sheet, in order. It reads only a bounded way ahead, so `items` may be endless.

    `time_limit` is for each sheet. The sheets share `threads`; on an `executor`, each has that many (default: one).
    `progress` is told how many have finished, as `nodes`. Closing the iterator stops the work.
    """
    listed = rules_for(pattern, 1, max_size, sizes).listed
    options = {"pattern": pattern, "max_size": max_size, "sizes": listed}

    def task_for(item: SheetLike) -> Solve:
        sheet = as_sheet(item, "an item")
        return Solve(solve, sheet, options, len(sheet._bits))

    return in_order(items, task_for, Scheduler(executor, time_limit, threads), progress)
