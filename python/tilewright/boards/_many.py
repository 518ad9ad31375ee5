"""Cutting a stream of sheets."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from .._base._choices import Pattern
from .._base._problem import Options
from .._base._run import OnProgress
from .._base._values import Outcome
from .._runners._many import failed, outcomes
from .._runners._scheduler import Scheduler
from .._runners._steps import Step
from .._runners._tasks import Result
from ._allowed import rules_for
from ._formats._given import as_sheet
from ._model import Sheet, SheetLike
from ._solver import solve_cases

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SMALL_BYTES = 2048  # 128 x 128 cells: a larger sheet takes longer to cut than to send


def solve_many(
    items: Iterable[SheetLike],
    *,
    executor: Executor | None = None,
    pattern: Pattern = "checker",
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Generator[Outcome[dict[int, int]], None, None]:
    """An `Outcome` for each of `items`, in order. It reads only a bounded way ahead, so they may be endless.

    `pattern`, `max_size` and `sizes` are those of `solve`, and `time_limit` is for each sheet. The sheets share
    `threads`; on an `executor`, each has that many (default: one). `progress` is told how many have finished, as
    `nodes`. Closing the iterator stops the work.

    >>> [outcome.value for outcome in boards.solve_many([[[1, 0], [0, 1]], [[1, 1]]])]
    [{2: 1}, {1: 2}]
    """
    listed = rules_for(pattern, 1, max_size, sizes).listed
    solver = _Solver({"pattern": pattern, "max_size": max_size, "sizes": listed})
    return outcomes(items, solver, Scheduler(executor, time_limit, threads), progress)


class _Cut(NamedTuple):
    sheets: list[Sheet]
    options: Options
    weight: int

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> list[dict[int, int]]:
        return solve_cases(self.sheets, time_limit=time_limit, threads=threads, progress=progress, **self.options)


class _Solver(NamedTuple):
    options: Options

    def checked(self, item: Any) -> Sheet:
        return as_sheet(item, "an item")

    def is_small(self, item: Sheet) -> bool:
        return len(item._bits) <= _SMALL_BYTES

    def together(self, items: list[Sheet]) -> Step:
        count = len(items)

        def then(result: Result) -> Iterable[Any]:
            if result.error is not None:  # the time limit is for each sheet, and a fault may be one sheet's
                return [failed(result)] if count == 1 else map(self.alone, items)
            alike = repeat(None, count), repeat(result.seconds / count, count), repeat(0, count)
            return Outcome._many(count, repeat("solved", count), result.value, *alike)

        return Step(_Cut(items, self.options, sum(len(sheet._bits) for sheet in items)), then)

    def alone(self, item: Sheet) -> Step:
        return self.together([item])
