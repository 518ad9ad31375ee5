"""Tasks, and how a worker runs a chunk of them."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple, Protocol

from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Progress, Status

CHUNK_SECONDS = 0.05  # what a chunk should take, to hide the cost of sending it; and the most for one of its tasks
STOP = -1  # in place of an offer of threads: the result is no longer wanted


class Task(Protocol):
    """Work that pickles, and that gives the same value whenever it is run again."""

    @property
    def weight(self) -> int:
        """About how many bytes it holds."""

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Any: ...


class Result(NamedTuple):
    value: Any
    error: Exception | None
    seconds: float

    @property
    def failure(self) -> Status:
        """The status of a result that has an error."""
        return "timeout" if isinstance(self.error, TimeLimitExceeded) else "error"


class Chunk(NamedTuple):
    """Tasks that travel together. The time limit and the threads are for each."""

    tasks: list[Task]
    time_limit: float | None
    threads: int
    slow_after: float  # seconds: a task that has run for so long may start again on more threads


class Reply(NamedTuple):
    """The results of a chunk's first tasks. If some lack one, the first of those was cut short."""

    results: list[tuple[Any, Exception | None, float]]  # plain tuples pickle several times as quickly
    seconds: float


class _Abandoned(BaseException):
    """Raised by a progress callback to end a task."""


def attempt(
    task: Task, allowance: float | None, time_limit: float | None, threads: int, progress: OnProgress | None
) -> tuple[Any, Exception | None, float] | None:
    """The fields of its `Result`, or None where it needs longer than the allowance and its time limit grants that."""
    hurried = allowance is not None and (time_limit is None or allowance < time_limit)
    started = perf_counter()
    try:
        return task(allowance if hurried else time_limit, threads, progress), None, perf_counter() - started
    except Exception as error:
        if hurried and isinstance(error, TimeLimitExceeded):
            return None
        return None, error.with_traceback(None), perf_counter() - started  # its frames hold the input
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # PyO3's, which can be neither imported nor pickled
            raise
        return None, RuntimeError(f"the engine panicked: {error}"), perf_counter() - started


def run_chunk(chunk: Chunk, offer: Callable[[], int]) -> Reply:
    """Run tasks until one proves too slow to share a chunk. `offer` gives the threads that each could have now."""
    tasks, time_limit, threads, slow_after = chunk
    started = perf_counter()

    def watch(_: Progress) -> None:
        offered, lost = offer(), perf_counter() - started
        worth_it = time_limit is None or offered * (time_limit - lost) > threads * time_limit
        if offered == STOP or (offered >= 2 * threads and lost > slow_after and worth_it):
            raise _Abandoned

    results = []
    allowance = CHUNK_SECONDS if len(tasks) > 1 else None
    try:
        for task in tasks if offer() != STOP else ():
            if not (result := attempt(task, allowance, time_limit, threads, watch)):
                break
            results.append(result)
            if perf_counter() - started > 5 * CHUNK_SECONDS:
                break
    except _Abandoned:
        pass
    return Reply(results, perf_counter() - started)
