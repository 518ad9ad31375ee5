"""Running a stream of tasks.

Sending a task costs more than running an easy one. So easy tasks travel in chunks, which grow until they take
`CHUNK_SECONDS`; and where the workers are only threads, the caller's own thread runs them. A task that outlasts its
allowance in either place is sent again, alone. So a slow task never holds others up, and a worker that dies takes
little with it.

On this machine a task starts on one thread. When no more tasks are coming and cores fall idle, one that has proved slow
starts again with those cores as well. Its value does not depend on the number of threads.
"""

import contextlib
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Literal, SupportsIndex

from .._base._clock import TICK
from .._base._errors import TilewrightError
from .._base._memory import spare_threads
from .._base._run import kernel, seconds, thread_count
from ._parcels import installation_fault
from ._tasks import CHUNK_SECONDS, Chunk, Reply, Result, Task, attempt
from ._workers import Borrowed, Processes, Threads, Workers

_EASY_SECONDS = 0.001  # the allowance on the caller's thread
WORKERS_WEIGHT = 1 << 18  # a task that claims so much is never tried on the caller's thread
MOST_TASKS = 256  # in a chunk
MOST_WEIGHT = 1 << 22  # of a chunk. A task that claims so much travels alone
_MOST_PROCESSES = 32  # their parent could not keep up with more, and Windows allows only 61
_RECOUNT_SECONDS = 2.0  # workers join and leave a cluster

Ended = tuple[Any, Result]  # a task's tag, which never leaves this process, and its result
_Entry = tuple[Any, Task, float]  # a tag, a task, and the seconds of its time limit that it has used


class Scheduler:
    """Runs one stream of tasks. Only the thread that iterates over `run` touches the stream.

    With an `executor`, `threads` is for each task (default: one). With none it is for them all, and they run `on`
    threads, in processes, or one by one on the caller's thread, which suits tasks that nothing else could interrupt.
    """

    workers: int  # how many tasks run at once
    look_ahead: int  # how many tasks past an unfinished one it takes to keep the workers busy

    def __init__(
        self,
        executor: Executor | None,
        time_limit: float | None,
        threads: SupportsIndex | None,
        on: Literal["threads", "processes", "caller"] = "threads",
    ) -> None:
        self._time_limit = seconds(time_limit)
        self._on = on if executor is None else "executor"
        self._least_threads = 1 if executor is None or threads is None else thread_count(threads)
        if self._on in ("threads", "processes"):
            kernel()  # a wrong TILEWRIGHT_KERNEL is the run's error, and no input's
        cores = min(thread_count(threads), spare_threads() // 2)  # each has a thread at work, and one waiting
        if executor is None and not cores:
            self._on = "caller"
        self._pool: Workers = Threads(cores or 1) if executor is None else Borrowed(executor)
        self._unsent: deque[_Entry] = deque()
        self._unsent_weight = 0
        self._alone: deque[_Entry] = deque()
        self._sent: dict[Future[Reply], tuple[list[_Entry], int]] = {}  # with the threads of each
        self._replied: SimpleQueue[Future[Reply]] = SimpleQueue()
        self._busy = 0  # the workers that the sent chunks take, or will
        self._chunk_size = 1
        self._usual_seconds = 0.0  # of the latest tasks
        self._last_sent = monotonic()
        self._count_workers()

    def run(self, tasks: Iterable[tuple[Any, Task] | None]) -> Generator[Ended | None, None, None]:
        """Each task's tag and result, as they end, and None after each wait. Closing it abandons the rest.

        The stream gives None where it has no task until another has ended.
        """
        if self._on == "processes":
            with contextlib.suppress(OSError, NotImplementedError):  # then threads will do
                self._pool = Processes(min(self.workers, _MOST_PROCESSES))
        try:
            for entry in tasks:
                if entry is None:
                    yield from self._wait(starved=True)
                    continue
                tag, task = entry
                if result := self._try_here(task):
                    yield tag, result
                else:
                    self._unsent.append((tag, task, 0.0))
                    self._unsent_weight += task.weight
                if self._has_chunk() or (self._unsent and monotonic() - self._last_sent > TICK):
                    self._send(starved=False)
                while not self._replied.empty() or self._full():
                    yield from self._wait(starved=False)
            while self._sent or self._unsent or self._alone:
                yield from self._wait(starved=True)
        finally:
            self._pool.close(self._sent)

    def _count_workers(self) -> None:
        self.workers, self._counted = self._pool.count(), monotonic()
        self.look_ahead = (2 * self.workers + 1) * MOST_TASKS

    def _easy_here(self) -> bool:
        return self._on == "threads" and self._usual_seconds < _EASY_SECONDS

    def _try_here(self, task: Task) -> Result | None:
        if self._on != "caller" and not (self._easy_here() and task.weight < WORKERS_WEIGHT):
            return None
        result = attempt(task, None if self._on == "caller" else _EASY_SECONDS, self._time_limit, 1, None)
        self._usual_seconds = result[2] if result else _EASY_SECONDS
        self._chunk_size = 1
        return result and Result(*result)

    def _has_chunk(self) -> bool:
        return len(self._unsent) >= self._chunk_size or self._unsent_weight >= MOST_WEIGHT

    def _full(self) -> bool:
        """Whether to wait before taking another task. To try one, the caller's thread needs a core of its own."""
        return self._busy >= self.workers if self._easy_here() else self._has_chunk()

    def _wait(self, *, starved: bool) -> Sequence[Ended | None]:
        """`starved`: no task is on its way."""
        self._send(starved=starved)
        try:
            future = self._replied.get(timeout=TICK)
        except Empty:
            return (None,)
        entries, width = self._sent.pop(future)
        self._busy -= width
        ended = self._receive(future, entries)
        self._send(starved=starved and not ended)  # an end may let the stream go on
        return ended or (None,)

    def _send(self, *, starved: bool) -> None:
        """Keep a chunk waiting for each worker, unless a task has taken several."""
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            self._count_workers()
        unfinished = len(self._sent) + len(self._unsent) + len(self._alone)
        offer = self.workers // unfinished if starved and unfinished and self._on != "executor" else 0
        self._pool.offer(offer)
        while self._busy < self.workers * (1 if self._busy > len(self._sent) else 2):
            if self._alone:
                self._submit([self._alone.popleft()], max(1, offer))
            elif self._has_chunk() or (self._unsent and (starved or monotonic() - self._last_sent > TICK)):
                self._submit(self._next_chunk(), 1)
            else:
                break

    def _next_chunk(self) -> list[_Entry]:
        entries: list[_Entry] = []
        weight = 0
        while self._unsent and len(entries) < self._chunk_size and weight < MOST_WEIGHT:
            entries.append(self._unsent.popleft())
            weight += entries[-1][1].weight
        self._unsent_weight -= weight
        return entries

    def _submit(self, entries: list[_Entry], width: int) -> None:
        left = None if self._time_limit is None else max(0.0, self._time_limit - entries[0][2])
        chunk = Chunk([task for _, task, _ in entries], left, width * self._least_threads, 2 * self._usual_seconds)
        try:
            future = self._pool.submit(chunk)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self._sent[future] = entries, width
        self._busy += width
        self._last_sent = monotonic()
        future.add_done_callback(self._replied.put)

    def _receive(self, future: Future[Reply], entries: list[_Entry]) -> list[Ended]:
        if future.cancelled():
            raise TilewrightError("the executor dropped its work: it was shut down, or its scheduler was lost")
        if (error := future.exception()) is not None:
            return self._failed(error, entries)
        results, taken = future.result()
        if len(results) == len(entries):
            self._usual_seconds = max(taken / len(results), 1e-6)
            fitting = int(CHUNK_SECONDS / self._usual_seconds)
            # Unless many fit, an ordinary task would too often outlast its allowance.
            self._chunk_size = min(2 * self._chunk_size, fitting, MOST_TASKS) if fitting >= 8 else 1
        else:
            (tag, task, used), *rest = entries[len(results) :]
            self._alone.append((tag, task, used + taken if len(entries) == 1 else 0.0))
            self._unsent.extendleft(reversed(rest))
            self._unsent_weight += sum(task.weight for _, task, _ in rest)
            self._chunk_size = 1
        return [
            (tag, Result(value, error, used + taken))
            for (tag, _, used), (value, error, taken) in zip(entries, results, strict=False)
        ]

    def _failed(self, error: BaseException, entries: list[_Entry]) -> list[Ended]:
        """Tasks catch their own errors, so this one is the worker's. It may still be one task that kills workers."""
        if isinstance(error, BrokenExecutor) and self._on == "processes":  # a child was killed: threads do the rest
            if isinstance(self._pool, Processes):
                self._pool.close(())
                self._pool = Threads(self.workers)
        elif self._on != "executor" or not isinstance(error, Exception):
            raise error
        elif fault := installation_fault("a worker", error):
            raise fault from None
        elif isinstance(error, BrokenExecutor):
            raise TilewrightError(f"the executor broke: {error}") from error
        elif len(entries) == 1:
            failure = TilewrightError(f"its worker failed ({type(error).__name__}: {error})")
            return [(entries[0][0], Result(None, failure, 0.0))]
        self._alone += entries
        return []
