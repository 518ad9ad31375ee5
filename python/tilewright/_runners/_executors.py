"""Tasks on a `concurrent.futures.Executor`, in chunks.

A chunk grows until it takes about a tenth of a second, which hides the cost of sending it. A chunk of several tasks has
half a second at most: the worker hands back the task that outlasts it, to be sent alone, and those behind it. So a slow
task never holds others up, and a worker that dies takes little with it.
"""

from __future__ import annotations

import os
import pickle
import sys
from collections import deque
from concurrent.futures import BrokenExecutor, Executor, Future
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from .._base._clock import TICK
from .._base._errors import InputError, TilewrightError, quoted
from .._base._run import thread_count
from . import _worker
from ._tasks import Ended, Result, Runner, Task

_CHUNK_SECONDS = 0.1
_CHUNK_TASKS = 256
_CHUNK_WEIGHT = 1 << 22
_RECOUNT_SECONDS = 2.0  # workers join and leave a cluster

_Chunk = list[tuple[Any, Task]]


class InChunks(Runner):
    def __init__(self, executor: Executor, time_limit: float | None, threads: int) -> None:
        if not callable(getattr(executor, "submit", None)):
            raise InputError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")
        if (dask := sys.modules.get("distributed")) and isinstance(executor, dask.Client):
            executor = executor.get_executor(pure=False)
        self._executor = executor
        self._terms = time_limit, threads
        self._name = os.urandom(8).hex()
        self._unsent: deque[tuple[Any, Task]] = deque()
        self._unsent_weight = 0
        self._alone: deque[tuple[Any, Task]] = deque()
        self._sent: dict[Future[Any], _Chunk] = {}
        self._ended: SimpleQueue[Future[Any]] = SimpleQueue()
        self._chunk_size = 1
        self._last_sent = monotonic()
        self._count_workers()

    def _count_workers(self) -> None:
        self._most_sent = 2 * max(1, _workers_of(self._executor))
        self.look_ahead = (self._most_sent + 1) * _CHUNK_TASKS
        self._counted = monotonic()

    def _add(self, tag: Any, task: Task) -> None:
        self._unsent.append((tag, task))
        self._unsent_weight += task.weight

    def _unfinished(self) -> bool:
        return bool(self._sent or self._unsent or self._alone)

    def _full(self) -> bool:
        return len(self._sent) >= self._most_sent and self._has_chunk()

    def _has_chunk(self) -> bool:
        return len(self._unsent) >= self._chunk_size or self._unsent_weight >= _CHUNK_WEIGHT

    def _collect(self, patience: float, *, starved: bool) -> list[Ended]:
        self._send(starved)
        if not patience and self._ended.empty():
            return []
        try:
            future = self._ended.get(timeout=patience)
        except Empty:
            return []
        ended = self._receive(future, self._sent.pop(future))
        self._send(starved)
        return ended

    def _send(self, starved: bool) -> None:
        now = monotonic()
        if now - self._counted > _RECOUNT_SECONDS:
            self._count_workers()
        while len(self._sent) < self._most_sent:
            if self._alone:
                self._submit([self._alone.popleft()])
            elif self._has_chunk() or (self._unsent and (starved or now - self._last_sent > TICK)):
                self._submit(self._next_chunk())
            else:
                break

    def _next_chunk(self) -> _Chunk:
        chunk: _Chunk = []
        weight = 0
        while self._unsent and len(chunk) < self._chunk_size and weight < _CHUNK_WEIGHT:
            chunk.append(self._unsent.popleft())
            weight += chunk[-1][1].weight
        self._unsent_weight -= weight
        return chunk

    def _submit(self, chunk: _Chunk) -> None:
        parcel = _worker.parcel(self._name, [task for _, task in chunk], *self._terms)
        try:
            future = self._executor.submit(pickle.loads, parcel)
        except Exception as error:
            raise TilewrightError(f"the executor takes no more work: {error}") from error
        self._sent[future] = chunk
        self._last_sent = monotonic()
        future.add_done_callback(self._ended.put)

    def _receive(self, future: Future[Any], chunk: _Chunk) -> list[Ended]:
        if future.cancelled():
            raise TilewrightError("the executor dropped its work: it was shut down, or its scheduler was lost")
        if (error := future.exception()) is not None:
            return self._failed(error, chunk)
        results: list[Result] = future.result()
        if len(results) < len(chunk):
            slow, *rest = chunk[len(results) :]
            self._alone.append(slow)
            self._unsent.extendleft(reversed(rest))
            self._unsent_weight += sum(task.weight for _, task in rest)
            self._chunk_size = 1
        else:
            each = max(sum(result.seconds for result in results) / len(results), 1e-6)
            self._chunk_size = max(1, min(2 * self._chunk_size, int(_CHUNK_SECONDS / each), _CHUNK_TASKS))
        return [(tag, result) for (tag, _), result in zip(chunk, results, strict=False)]

    def _failed(self, error: BaseException, chunk: _Chunk) -> list[Ended]:
        """Tasks catch their own errors, so this one is the worker's. It may still be one task that kills workers."""
        if fault := _worker.installation_fault("a worker", error):
            raise fault from None
        if isinstance(error, BrokenExecutor):
            raise TilewrightError(f"the executor broke: {error}") from error
        if not isinstance(error, Exception):
            raise error
        if len(chunk) > 1:
            self._alone += chunk
            return []
        failure = TilewrightError(f"its worker failed ({type(error).__name__}: {error})")
        return [(chunk[0][0], Result(None, failure, 0.0))]

    def _close(self) -> None:
        for future in self._sent:
            if not future.cancel():
                _worker.abandon(self._name, until=future)


def _workers_of(executor: Any) -> int:
    """How many tasks it runs at once. The interface does not say, so this asks each kind in its own way."""
    if (client := getattr(executor, "_client", None)) and hasattr(client, "nthreads"):  # Dask
        try:
            return sum(client.nthreads().values())
        except Exception as error:
            raise TilewrightError(f"the scheduler was lost: {error}") from error
    for name in ("_max_workers", "num_workers"):  # the standard library and loky; mpi4py
        if isinstance(workers := getattr(executor, name, None), int):
            return workers
    return max(thread_count(None), 16)
