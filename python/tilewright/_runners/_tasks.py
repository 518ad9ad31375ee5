"""Tasks, and what runs them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .._base._clock import TICK
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, kernel, seconds, thread_count
from .._base._values import Status

if TYPE_CHECKING:
    from concurrent.futures import Executor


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


Ended = tuple[Any, Result]  # a task's tag, which never leaves this process, and its result


class Abandoned(BaseException):
    """Raised by a progress callback to end a task whose result nobody wants."""


def attempt(task: Task, time_limit: float | None, threads: int, progress: OnProgress | None) -> Result:
    started = perf_counter()
    try:
        return Result(task(time_limit, threads, progress), None, perf_counter() - started)
    except Exception as error:
        return Result(None, error.with_traceback(None), perf_counter() - started)  # its frames hold the input


def attempt_within(
    allowance: float, task: Task, time_limit: float | None, threads: int, progress: OnProgress | None
) -> Result | None:
    """The result, or None where the task needs longer than the allowance and its own limit grants that."""
    if time_limit is not None and time_limit <= allowance:
        return attempt(task, time_limit, threads, progress)
    result = attempt(task, allowance, threads, progress)
    return None if isinstance(result.error, TimeLimitExceeded) else result


class Runner(ABC):
    """Runs one stream of tasks. Only the thread that iterates over `run` touches the stream."""

    look_ahead: int  # how many tasks past an unfinished one it takes to keep the runner busy

    def run(self, tasks: Iterable[tuple[Any, Task] | None]) -> Generator[Ended | None, None, None]:
        """Each task's tag and result, as they end, and None after each wait. Closing it abandons the rest.

        The stream gives None where it has no task until another has ended.
        """
        try:
            for entry in tasks:
                if entry is None:
                    yield from self._wait(starved=True)
                    continue
                if ended := self._add(*entry):
                    yield ended
                if self._unfinished():
                    yield from self._collect(0, starved=False)
                    while self._full():
                        yield from self._wait(starved=False)
            while self._unfinished():
                yield from self._wait(starved=True)
        finally:
            self._close()

    def _wait(self, *, starved: bool) -> Iterable[Ended | None]:
        return self._collect(TICK, starved=starved) or (None,)

    @abstractmethod
    def _add(self, tag: Any, task: Task) -> Ended | None:
        """Accept a task, and return its end if it was run on the spot."""

    def _unfinished(self) -> bool:
        return False

    def _full(self) -> bool:
        return False

    def _collect(self, patience: float, *, starved: bool) -> list[Ended]:
        """What has ended, after a wait of at most `patience` for the first. `starved`: no task is on its way."""
        return []

    def _close(self) -> None:
        return


class OneByOne(Runner):
    """For tasks in pure Python, which threads would not speed up and could not interrupt."""

    look_ahead = 1

    def __init__(self, time_limit: float | None) -> None:
        self._time_limit = time_limit

    def _add(self, tag: Any, task: Task) -> Ended:
        return tag, attempt(task, self._time_limit, 1, None)


def choose_runner(executor: Executor | None, time_limit: float | None, threads: int | None) -> Runner:
    """The runner for these arguments, checked. An executor's workers fill the cores, so its tasks get one thread."""
    if executor is not None:
        from ._executors import InChunks

        return InChunks(executor, seconds(time_limit), 1 if threads is None else thread_count(threads))
    from ._threads import OnThreads

    kernel()  # a wrong TILEWRIGHT_KERNEL is the run's error, and no input's
    return OnThreads(seconds(time_limit), thread_count(threads))
