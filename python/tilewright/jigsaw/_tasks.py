"""One puzzle's search or count, as a task for the scheduler.

The light search has left it open, so it is worth another thread. The scheduler tries a task again if it ran out of a
first, short allowance. So both raise at the time limit, and what they had reached travels with the error.
"""

from typing import Any, NamedTuple

from .._base._errors import TimeLimitExceeded
from .._base._problem import Options
from .._base._run import OnProgress
from .._runners._scheduler import WORKERS_WEIGHT
from .._runners._tasks import Result
from . import _engines
from ._figures import Count
from ._model import Puzzle
from ._search import Search


class _OutOfTime(TimeLimitExceeded):
    reached: Any


def _raise_with(reached: Search | Count) -> None:
    stopped = _OutOfTime()
    stopped.reached = reached
    raise stopped


def reached(result: Result) -> Any:
    """The `Search` or the `Count`, in time or not. None after any other error."""
    return result.error.reached if isinstance(result.error, _OutOfTime) else result.value


class SearchOne(NamedTuple):
    puzzle: Puzzle
    options: Options  # `engine`, `strategy` and `seed`
    weight: int = WORKERS_WEIGHT

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Search:
        found = _engines.search(self.puzzle, self.options, time_limit, threads, progress)
        if isinstance(found.stopped, TimeLimitExceeded):
            _raise_with(found)
        found.result()
        return found


class CountOne(NamedTuple):
    puzzle: Puzzle
    options: Options  # `engine` and `limit`
    memory: int  # for all the counts that run at once. Each has its threads' share
    workers: int
    weight: int = WORKERS_WEIGHT

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Count:
        memory = max(1, self.memory * min(threads, self.workers) // self.workers)
        terms: Options = {"time_limit": time_limit, "threads": threads, "progress": progress, "memory": memory}
        count = _engines.count(self.puzzle, **terms, **self.options)
        if not count.complete and count.up_to_rotation != self.options["limit"]:
            _raise_with(count)
        return count
