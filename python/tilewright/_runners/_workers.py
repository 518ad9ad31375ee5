"""Where chunks run: on this machine's threads, in its processes, or on the caller's executor."""

import contextlib
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Collection, Iterator
from concurrent.futures import Executor, Future
from functools import cache
from typing import Any, Protocol

from .._base._errors import InputError, TilewrightError, quoted
from .._base._run import thread_count
from ._parcels import closed_runs, parcel
from ._tasks import STOP, Chunk, Reply, run_chunk

_LARGE_PARCEL = 1 << 20


class Workers(Protocol):
    def count(self) -> int:
        """How many chunks run at once."""

    def submit(self, chunk: Chunk) -> Future[Reply]: ...

    def offer(self, threads: int) -> None:
        """Tell the running tasks how many threads each could have, if it started again."""

    def close(self, unfinished: Collection[Future[Reply]]) -> None: ...


class Threads:
    """Daemons, unlike a `ThreadPoolExecutor`'s: an iterator that is never closed must not keep the process alive."""

    def __init__(self, cores: int) -> None:
        self._cores, self._offer = cores, 0
        self._free_cores = threading.Semaphore(cores)
        self._threads: list[threading.Thread] = []

    def count(self) -> int:
        return self._cores

    def submit(self, chunk: Chunk) -> Future[Reply]:
        _keep_freed_memory()
        future: Future[Reply] = Future()

        def work() -> None:
            try:
                with self._free_cores:
                    future.set_result(run_chunk(chunk, lambda: self._offer))
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=work, name="tilewright", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system grants no more threads
            work()
        self._threads = [each for each in (*self._threads, thread) if each.is_alive()]
        return future

    def offer(self, threads: int) -> None:
        self._offer = threads

    def close(self, unfinished: Collection[Future[Reply]]) -> None:
        self.offer(STOP)
        # The garbage collector can close an iterator from any thread, and after the daemons have been halted.
        if not sys.is_finalizing() and threading.current_thread() not in self._threads:
            for thread in self._threads:
                thread.join()


@cache
def _keep_freed_memory() -> None:
    """Each chunk takes a few megabytes and frees them. Faulting those in anew costs as much as the chunk's own work.

    glibc gives the system back whatever is free beyond twice the largest block yet freed. So this frees a large one.
    """
    with contextlib.suppress(MemoryError):
        bytes(1 << 23)


class Processes:
    """For easy tasks, which are nearly all Python, so that threads would only take turns at the interpreter."""

    _shared_offer: Any  # in a child

    def __init__(self, cores: int) -> None:
        """Raises `OSError` or `NotImplementedError` where the system allows no processes."""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # A fork starts far sooner, but another thread might hold a lock that the child needs.
        may_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if may_fork else "spawn")
        self._cores, self._offer = cores, context.RawValue("i", 0)
        self._pool = ProcessPoolExecutor(cores, context, self._begin, (self._offer,))
        try:
            self._pool.submit(int)  # it starts the children
        except OSError:
            for child in multiprocessing.active_children():  # the pool would leave those that it did start
                child.kill()
            raise

    @staticmethod
    def _begin(offer: Any) -> None:
        """A child leaves Ctrl-C to its parent, and ends if that is killed."""
        import multiprocessing

        def follow(parent: Any) -> None:
            parent.join()
            os._exit(1)

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=follow, args=(multiprocessing.parent_process(),), daemon=True).start()
        Processes._shared_offer = offer

    @staticmethod
    def _run(chunk: Chunk) -> Reply:
        return run_chunk(chunk, lambda: Processes._shared_offer.value)

    def count(self) -> int:
        return self._cores

    def submit(self, chunk: Chunk) -> Future[Reply]:
        return self._pool.submit(self._run, chunk)

    def offer(self, threads: int) -> None:
        self._offer.value = threads

    def close(self, unfinished: Collection[Future[Reply]]) -> None:
        self.offer(STOP)
        self._pool.shutdown(cancel_futures=True)


class Borrowed:
    """The caller's executor, or a Dask client."""

    def __init__(self, executor: Executor) -> None:
        if not callable(getattr(executor, "submit", None)):
            raise InputError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")
        if (dask := sys.modules.get("distributed")) and isinstance(executor, dask.Client):
            executor = executor.get_executor(pure=False)
        self._executor, self._run_name = executor, os.urandom(8).hex()
        self._dask: Any = getattr(executor, "_client", None) if dask else None

    def count(self) -> int:
        """The interface does not say, so this asks each kind of executor in its own way."""
        if hasattr(self._dask, "nthreads"):
            try:
                return max(1, int(sum(self._dask.nthreads().values())))
            except Exception as error:
                raise TilewrightError(f"the scheduler was lost: {error}") from error
        for name in ("_max_workers", "num_workers"):  # the standard library and loky; mpi4py
            if isinstance(workers := getattr(self._executor, name, None), int):
                return max(1, workers)
        return max(thread_count(None), 16)

    def submit(self, chunk: Chunk) -> Future[Reply]:
        contents = parcel(self._run_name, chunk)
        try:
            with _without_advice() if self._dask and len(contents) > _LARGE_PARCEL else contextlib.nullcontext():
                return self._executor.submit(pickle.loads, contents)
        except Exception as error:
            raise TilewrightError(f"the executor takes no more work: {error}") from error

    def offer(self, threads: int) -> None:
        """Its workers' cores are not ours to offer."""

    def close(self, unfinished: Collection[Future[Reply]]) -> None:
        running = [future for future in unfinished if not future.cancel()]

        def forget(_: object) -> None:
            if all(future.done() for future in running):
                closed_runs.discard(self._run_name)

        for future in running:
            closed_runs.add(self._run_name)
            future.add_done_callback(forget)


@contextlib.contextmanager
def _without_advice() -> Iterator[None]:
    """Dask warns of a large task, and would have its data scattered.

    But scattered data is lost with its worker, whereas the scheduler keeps a task until it is done.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield
