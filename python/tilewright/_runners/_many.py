"""`solve_many` for either problem: outcomes in the order of the items, with a bounded look-ahead."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing
from typing import Any, NamedTuple

from .._base._clock import Reporter
from .._base._errors import InputError, quoted
from .._base._run import OnProgress
from .._base._values import Outcome
from ._scheduler import Scheduler
from ._tasks import Result, Task


class Solve(NamedTuple):
    """The task of calling a problem's `solve`."""

    solve: Callable[..., Any]
    item: object
    options: dict[str, Any]
    weight: int

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Any:
        return self.solve(self.item, time_limit=time_limit, threads=threads, progress=progress, **self.options)


def in_order(
    items: Iterable[Any],
    task_for: Callable[[Any], Task],
    scheduler: Scheduler,
    progress: OnProgress | None,
    if_impossible: Callable[[Any], None] | None = None,
) -> Generator[Outcome[Any], None, None]:
    """`task_for` raises `InputError` for an item of the wrong kind, which is that item's outcome.

    `if_impossible` is called, on the caller's thread, with each item that proves so.
    """
    if isinstance(items, str | bytes) or not (isinstance(items, Iterable) or hasattr(items, "__getitem__")):
        raise InputError(f"items must be a sequence or an iterator of inputs, not {quoted(items)}")
    total = len(items) if isinstance(items, Sized) else None
    return _outcomes(iter(items), total, task_for, scheduler, progress, if_impossible)


def _outcomes(
    items: Iterator[Any],
    total: int | None,
    task_for: Callable[[Any], Task],
    scheduler: Scheduler,
    progress: OnProgress | None,
    if_impossible: Callable[[Any], None] | None,
) -> Generator[Outcome[Any], None, None]:
    early: dict[int, Outcome[Any]] = {}  # ended, but behind one that has not
    given = 0
    failure: Exception | None = None

    def tasks() -> Iterator[tuple[tuple[int, Any], Task] | None]:
        nonlocal failure
        try:
            for number, item in enumerate(items):
                try:
                    task = task_for(item)
                except InputError as error:
                    task = _Refuse(str(error))
                yield (number, item), task
                while number + 1 - given >= scheduler.look_ahead:
                    yield None
        except Exception as error:  # the items' own: it waits until those before it have their outcomes
            failure = error

    reporter = Reporter(progress)
    with closing(scheduler.run(tasks())) as run:
        for ended in run:
            if ended:
                (number, item), result = ended
                early[number] = _outcome(result)
                if if_impossible and early[number].status == "impossible":
                    if_impossible(item)
            finished = given + len(early)
            reporter.report(finished / total if total else None, finished)
            while given in early:
                given += 1
                yield early.pop(given - 1)
    if failure is not None:
        raise failure


class _Refuse(NamedTuple):
    """Stands in for an item of the wrong kind, which might not even pickle."""

    message: str
    weight: int = 0

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> None:
        raise InputError(self.message)


def _outcome(result: Result) -> Outcome[Any]:
    if result.error is not None:
        return Outcome(result.failure, None, result.error, result.seconds)
    return Outcome("impossible" if result.value is None else "solved", result.value, None, result.seconds)
