"""Tasks that lead to others. A chunk of easy items leads to a task for each item that proved hard."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from ._scheduler import Scheduler
from ._tasks import Result, Task


class Step(NamedTuple):
    """`then` is called on the caller's thread with the task's result, and gives what follows from it."""

    task: Task
    then: Callable[[Result], Iterable[Any]]
    share: int = 1  # of the scheduler's look-ahead, until `in_order` has given all its values


def as_they_end(steps: Iterable[Step | None], scheduler: Scheduler) -> Generator[None, None, None]:
    """Run steps whose `then` gives only further steps. It yields as they end or wait. Closing it abandons the rest.

    `steps` gives None where it has nothing until a step has ended.
    """
    following: deque[Step] = deque()
    running = 0

    def tasks() -> Iterator[tuple[Any, Task] | None]:
        nonlocal running
        given = iter(steps)
        while True:
            try:
                step = following.popleft() if following else next(given)
            except StopIteration:
                if not running:
                    return
                step = None
            running += step is not None
            yield step and (step.then, step.task)

    with closing(scheduler.run(tasks())) as run:
        for ended in run:
            if ended:
                then, result = ended
                running -= 1
                following.extend(further := list(then(result)))
                if further:  # set those going first, since the caller may take its time
                    continue
            yield


class _Place:
    """Stands for a step's values until they are known."""

    parts: list[Any] | None = None


class _End(NamedTuple):
    share: int


def in_order(
    steps: Iterable[Step], scheduler: Scheduler, tick: Callable[[int], object] | None = None
) -> Generator[Any, None, None]:
    """The values that each `then` gives, in order, with those of a further step in that step's place.

    It takes only a bounded number of steps beyond an unfinished one. After each end or wait, `tick` is told how many
    values are known. An error from `steps` itself is raised after the values before it.
    """
    waiting: deque[Any] = deque()
    known = ahead = 0
    failure: Exception | None = None

    def placed(step: Step, among: list[Any] | deque[Any]) -> Step:
        among.append(place := _Place())

        def then(result: Result) -> list[Step]:
            nonlocal known
            place.parts, further = [], []
            for part in step.then(result):
                if type(part) is Step:
                    further.append(placed(part, place.parts))
                else:
                    place.parts.append(part)
            known += len(place.parts) - len(further)
            return further

        return Step(step.task, then)

    def admitted() -> Iterator[Step | None]:
        nonlocal ahead, failure
        try:
            for step in steps:
                first = placed(step, waiting)
                waiting.append(_End(step.share))
                ahead += step.share
                yield first
                while ahead >= scheduler.look_ahead:
                    yield None
        except Exception as error:
            failure = error

    with closing(as_they_end(admitted(), scheduler)) as run:
        for _ in run:
            if tick:
                tick(known)
            while waiting:
                part = waiting.popleft()
                if type(part) is _End:
                    ahead -= part.share
                elif type(part) is not _Place:
                    yield part
                elif part.parts is not None:
                    waiting.extendleft(reversed(part.parts))
                else:
                    waiting.appendleft(part)
                    break
    if failure is not None:
        raise failure
