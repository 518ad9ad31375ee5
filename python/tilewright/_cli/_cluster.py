"""`--scheduler`: an executor on a Dask cluster."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from .._base._errors import TilewrightError
from ._streams import say

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 5


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which you must trust")


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    """The cluster's executor, once its workers have shown that they have this version. Leaving cancels its tasks."""
    if address is None:
        yield None
        return
    client = _connect(address)
    try:
        _check_versions(client, address)
        _check_workers(client, address)
        yield client.get_executor(pure=False)
    finally:
        with suppress(OSError):  # the scheduler is gone, and has no tasks to cancel
            client.close(timeout=_CONNECT_SECONDS)


def _connect(address: str) -> Any:
    import logging
    import warnings

    if not address.strip():  # Dask would take it as no address, and start a cluster of its own
        raise TilewrightError("--scheduler needs an address, such as tcp://HOST:8786")
    try:
        import distributed
    except ImportError:
        raise TilewrightError("--scheduler needs Dask: pip install 'dask[distributed]' (the extra `cluster`)") from None
    # Dask logs a traceback for each failure that it also raises, even as the process ends. One message is enough.
    logging.disable()
    warnings.filterwarnings("ignore", "Mismatched versions")  # `_check_versions` says it in a line
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise TilewrightError(f"cannot reach the Dask scheduler at {address}: {error}") from error


def _check_versions(client: Any, address: str) -> None:
    """Dask often works across versions. Where it does not, it may fail in any way, so say beforehand what differs."""
    try:
        found = client.get_versions()
    except Exception as error:
        raise TilewrightError(f"the Dask scheduler at {address} does not answer: {error}") from error
    ours = found["client"]["packages"]
    others = {"the scheduler": found["scheduler"]} | {f"the worker at {at}": it for at, it in found["workers"].items()}
    for package, parts in ("distributed", 3), ("dask", 3), ("python", 2):
        for name, other in others.items():
            theirs = str(other["packages"].get(package))
            if theirs.split(".")[:parts] != ours[package].split(".")[:parts]:
                advice = "If the run fails or stalls, install the same versions everywhere"
                return say(f"{name} has {package} {theirs}, and this machine has {ours[package]}. {advice}")


def _check_workers(client: Any, address: str) -> None:
    """Each chunk checks its worker too, for those that join later; but here the worker at fault can be named."""
    import pickle

    from .._runners._parcels import installation_fault, parcel
    from .._runners._tasks import Chunk

    try:
        replies = client.run(pickle.loads, parcel("", Chunk([], None, 1, 0.0)), on_error="return")
    except Exception as error:
        raise TilewrightError(f"the Dask scheduler at {address} does not answer: {error}") from error
    for worker, reply in sorted(replies.items()):
        if fault := installation_fault(f"the worker at {worker}", reply):
            raise fault
    if not replies:
        say(f"the scheduler at {address} has no workers yet: waiting for one")
