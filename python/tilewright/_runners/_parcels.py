"""A chunk on its way to a worker that may have another Tilewright, or none.

It travels as `pickle.loads` and a parcel of bytes whose unpickling calls `open_parcel`. A scheduler in between thus
needs no Tilewright, and a worker that lacks this version fails with an `ImportError`.
"""

import pickle
import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

from .._base._errors import TilewrightError
from .._base._run import kernel
from .._base._version import VERSION
from ._tasks import STOP, Chunk, Reply, run_chunk

_ASK_SECONDS = 1.0  # between two questions to the Dask scheduler

closed_runs: set[str] = set()  # of this process, while chunks of theirs may still be running on its threads


class _Parcel:
    def __init__(self, contents: bytes) -> None:
        self.contents = contents

    def __reduce__(self) -> tuple[Any, ...]:
        return open_parcel, (VERSION, self.contents)


def parcel(run_name: str, chunk: Chunk) -> bytes:
    return pickle.dumps(_Parcel(pickle.dumps((run_name, chunk), 5)), 5)


def open_parcel(version: str, contents: bytes) -> Reply:
    if version != VERSION:
        raise ImportError(f"it has version {VERSION}", name="tilewright")
    kernel()  # a broken installation is the worker's fault, and no task's

    run_name, chunk = pickle.loads(contents)
    cancelled = _dask_cancellation()
    return run_chunk(chunk, lambda: STOP if run_name in closed_runs or cancelled() else 0)


def _dask_cancellation() -> Callable[[], bool]:
    """Whether the client has cancelled the running task, or died. Dask lets such a task run on, so this asks."""
    try:
        dask = sys.modules["distributed"]
        worker = dask.get_worker()
        key, due = worker.get_current_task(), monotonic() + _ASK_SECONDS
    except (KeyError, ValueError):  # this is no Dask worker
        return lambda: False

    def is_cancelled() -> bool:
        nonlocal due
        if monotonic() < due:
            return False
        try:
            return key not in dask.get_client().processing([worker.address])[worker.address]
        except Exception:  # a scheduler that does not answer may only be busy
            return False
        finally:
            due = monotonic() + _ASK_SECONDS

    return is_cancelled


def installation_fault(worker: str, error: object) -> TilewrightError | None:
    """The error to raise, if this one comes of what is installed on the cluster."""
    if isinstance(error, RuntimeError) and "deserialization of the task graph" in str(error):
        return TilewrightError(
            "the Dask scheduler cannot read our tasks, which happens when its Dask or Python is of another version. "
            "Install the same versions of both on this machine, the scheduler and every worker"
        )
    if not isinstance(error, ImportError):
        return None
    cause = str(error)
    if isinstance(error, ModuleNotFoundError) and "'tilewright" in cause:
        cause = "it is not installed there" if "'tilewright'" in cause else "it has another version"
    return TilewrightError(f"{worker} cannot run tilewright {VERSION}: {cause}. Install that version on every worker")
