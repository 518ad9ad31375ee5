"""`solve_many` for either problem: small items gathered into chunks, and outcomes in the order of the items."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sized
from time import monotonic
from typing import Any, NamedTuple, Protocol, TypeVar

from .._base._clock import TICK, Reporter
from .._base._errors import InputError, quoted
from .._base._run import OnProgress
from .._base._values import Outcome
from ._scheduler import MOST_TASKS, Scheduler
from ._steps import Step, in_order
from ._tasks import Result

_Item = TypeVar("_Item")


class Solver(Protocol[_Item]):
    """A problem's part in `solve_many`. Its steps give an `Outcome` for each item."""

    def checked(self, item: Any) -> _Item:
        """Raises `InputError` for an item of the wrong kind, which is that item's outcome."""

    def is_small(self, item: _Item) -> bool: ...

    def together(self, items: list[_Item]) -> Step: ...

    def alone(self, item: _Item) -> Step: ...


def outcomes(
    items: Iterable[Any], solver: Solver[Any], scheduler: Scheduler, progress: OnProgress | None
) -> Generator[Outcome[Any], None, None]:
    if isinstance(items, str | bytes) or not (isinstance(items, Iterable) or hasattr(items, "__getitem__")):
        raise InputError(f"items must be a sequence or an iterator of inputs, not {quoted(items)}")
    total, reporter = len(items) if isinstance(items, Sized) else None, Reporter(progress)
    steps = _steps(iter(items), solver)
    return in_order(steps, scheduler, lambda finished: reporter.report(finished / total if total else None, finished))


def _steps(items: Iterator[Any], solver: Solver[Any]) -> Iterator[Step]:
    """A chunk ends when it is full, or has waited a tick for items that are slow to come."""
    chunk: list[Any] = []
    checked, is_small, due = solver.checked, solver.is_small, 0.0

    def gathered() -> Iterator[Step]:
        nonlocal chunk, due
        if chunk:
            full, chunk = chunk, []
            yield solver.together(full)._replace(share=len(full))
        due = monotonic() + TICK

    try:
        for given in items:
            try:
                item = checked(given)
            except InputError as error:
                yield from gathered()
                yield Step(_Refuse(str(error)), lambda result: [failed(result)])
                continue
            if not is_small(item):
                yield from gathered()
                yield solver.alone(item)
                continue
            chunk.append(item)
            if len(chunk) == MOST_TASKS or monotonic() > due:
                yield from gathered()
    except Exception:  # the iterator's own, which must wait for the items before it
        yield from gathered()
        raise
    yield from gathered()


class _Refuse(NamedTuple):
    """Stands in for an item of the wrong kind, which might not even pickle."""

    message: str
    weight: int = 0

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> None:
        raise InputError(self.message)


def failed(result: Result, nodes: int = 0) -> Outcome[Any]:
    """The outcome of a result that has an error."""
    return Outcome(result.failure, None, result.error, result.seconds, nodes)
