"""What an executor's worker runs.

A chunk travels as `pickle.loads` and a parcel of bytes whose unpickling calls `open_parcel`. A scheduler in between
thus needs no Tilewright, and a worker that lacks it fails with an ordinary error. Every version must keep the name of
this module, that function and its first argument: they are how two versions find out that they differ.
"""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .. import __version__
from .._base._errors import TilewrightError
from .._base._values import Progress
from ._tasks import Abandoned, Result, Task, attempt, attempt_within

if TYPE_CHECKING:
    from concurrent.futures import Future

_MOST_SECONDS = 0.5  # for a chunk of several tasks

_abandoned: dict[Future[Any], str] = {}  # chunks still running for runs that this process has closed


class _Parcel:
    def __init__(self, contents: bytes) -> None:
        self.contents = contents

    def __reduce__(self) -> tuple[Any, ...]:
        return open_parcel, (__version__, self.contents)


def parcel(run_name: str, tasks: list[Task], time_limit: float | None, threads: int) -> bytes:
    return pickle.dumps(_Parcel(pickle.dumps((run_name, tasks, time_limit, threads), 5)), 5)


def open_parcel(version: str, contents: bytes) -> list[Result]:
    """The results of the first tasks: all of them, or up to one that proved too slow for a shared chunk."""
    if version != __version__:
        raise ImportError(f"it has version {__version__}", name="tilewright")
    from .. import _native  # noqa: F401  # a broken installation is the worker's fault, and no task's

    run_name, tasks, time_limit, threads = pickle.loads(contents)
    cancelled = _dask_cancellation()

    def watch(_: Progress) -> None:
        if run_name in list(_abandoned.values()) or cancelled():
            raise Abandoned

    results: list[Result] = []
    deadline = perf_counter() + _MOST_SECONDS
    try:
        if len(tasks) == 1:
            return [attempt(tasks[0], time_limit, threads, watch)]
        for task in tasks:
            left = deadline - perf_counter()
            if left <= 0 or not (result := attempt_within(left, task, time_limit, threads, watch)):
                break
            results.append(result)
    except Abandoned:
        pass
    return results


def abandon(run_name: str, *, until: Future[Any]) -> None:
    """Stop a chunk that is already running, if that is on a thread of this process."""
    _abandoned[until] = run_name
    until.add_done_callback(_abandoned.pop)


def _dask_cancellation() -> Callable[[], bool]:
    """Whether the client has cancelled the running task, or died. Dask marks such a task, but lets it run on."""
    try:
        worker = sys.modules["distributed"].get_worker()
        task = worker.state.tasks[worker.get_current_task()]
    except (KeyError, ValueError, AttributeError):  # this is no Dask worker
        return lambda: False
    return lambda: bool(task.state == "cancelled")


def installation_fault(worker: str, error: object) -> TilewrightError | None:
    """The error to raise, if this is a worker's complaint about its copy of the package."""
    if not isinstance(error, ImportError):
        return None
    missing = isinstance(error, ModuleNotFoundError) and "'tilewright'" in str(error)
    cause = "it is not installed there" if missing else str(error)
    return TilewrightError(
        f"{worker} cannot run tilewright {__version__}: {cause}. Install that version on every worker"
    )
