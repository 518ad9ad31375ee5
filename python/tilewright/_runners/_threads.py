"""Tasks on this machine's threads.

An easy task is nearly all Python, so handing it to another thread costs more than running it, and two threads that run
such tasks only fight over the interpreter. The caller's thread therefore tries each task itself, for a millisecond.
One that needs longer goes to a worker, and so do the next few, untried: more of them each time that this happens again.

A task starts on one thread. When no more tasks are coming and cores fall idle, one that has proved slow starts again
with those cores as well. Its value does not depend on the number of threads.
"""

import sys
import threading
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any

from .._base._values import Progress
from ._tasks import Abandoned, Ended, Result, Runner, Task, attempt, attempt_within

_EASY_SECONDS = 0.001
_EASY_WEIGHT = 1 << 18
_MOST_UNTRIED = 127


class OnThreads(Runner):
    def __init__(self, time_limit: float | None, cores: int) -> None:
        self.look_ahead = 128 * cores
        self._time_limit = time_limit
        self._cores = cores
        self._free_cores = threading.Semaphore(cores)
        self._workers: list[threading.Thread] = []
        self._waiting: SimpleQueue[tuple[Any, Task] | None] = SimpleQueue()
        self._ended: SimpleQueue[Ended | BaseException] = SimpleQueue()
        # The caller's thread alone writes the rest.
        self._handed_over = 0  # and not yet collected
        self._untried = self._backoff = 0
        self._usual_seconds = 0.0  # of a worker's task, lately
        self._starved = self._closed = False

    def _add(self, tag: Any, task: Task) -> Ended | None:
        self._starved = False
        if self._untried:
            self._untried -= 1
        elif task.weight <= _EASY_WEIGHT and (result := self._try_here(task)):
            return tag, result
        self._handed_over += 1
        if len(self._workers) < min(self._cores, self._handed_over):
            self._hire()
        self._waiting.put((tag, task))
        return None

    def _try_here(self, task: Task) -> Result | None:
        shared = self._handed_over > 0
        if shared and not self._free_cores.acquire(blocking=False):
            return None
        result = attempt_within(_EASY_SECONDS, task, self._time_limit, 1, None)
        if shared:
            self._free_cores.release()
        if result and result.seconds < _EASY_SECONDS:
            self._backoff //= 2
        else:
            self._untried = self._backoff = min(2 * self._backoff + 1, _MOST_UNTRIED)
        return result

    def _hire(self) -> None:
        # A daemon, so that an iterator which is never closed does not keep the process alive.
        worker = threading.Thread(target=self._work, name="tilewright", daemon=True)
        try:
            worker.start()
        except RuntimeError:
            if not self._workers:
                raise
        else:
            self._workers.append(worker)

    def _unfinished(self) -> bool:
        return self._handed_over > 0

    def _full(self) -> bool:
        """Workers find their next task waiting, but a try on the caller's thread needs a core to itself."""
        return self._handed_over >= (3 * self._cores if self._untried else self._cores)

    def _collect(self, patience: float, *, starved: bool) -> list[Ended]:
        self._starved = starved
        collected: list[Ended] = []
        while not self._ended.empty() or (patience and not collected):
            try:
                ended = self._ended.get(timeout=patience)
            except Empty:
                break
            if isinstance(ended, BaseException):
                raise ended
            self._handed_over -= 1
            self._usual_seconds += (ended[1].seconds - self._usual_seconds) / 4
            collected.append(ended)
        return collected

    def _close(self) -> None:
        self._closed = True
        for _ in self._workers:
            self._waiting.put(None)
        # The garbage collector can close an iterator from any thread, and after the daemons have been halted.
        if not sys.is_finalizing() and threading.current_thread() not in self._workers:
            for worker in self._workers:
                worker.join()

    def _work(self) -> None:
        while entry := self._waiting.get():
            try:
                self._ended.put((entry[0], self._finish(entry[1])))
            except BaseException as error:
                self._ended.put(error)
            del entry

    def _finish(self, task: Task) -> Result:
        """Run a task on one core, and again from the start whenever that many more are worth it."""
        self._free_cores.acquire()
        held = 1
        started = restarted = perf_counter()

        def watch(_: Progress) -> None:
            nonlocal held
            if self._closed:
                raise Abandoned
            now = perf_counter()
            if self._starved and now - started > 2 * self._usual_seconds:
                left = None if self._time_limit is None else started + self._time_limit - now
                if more := self._claim_idle_cores(held, now - restarted, left):
                    held += more
                    raise Abandoned

        try:
            while not self._closed:
                spent = restarted - started
                left = None if self._time_limit is None else max(0.0, self._time_limit - spent)
                try:
                    value, error, seconds = attempt(task, left, held, watch)
                    return Result(value, error, spent + seconds)
                except Abandoned:
                    restarted = perf_counter()
            raise Abandoned
        finally:
            self._free_cores.release(held)

    def _claim_idle_cores(self, held: int, lost: float, left: float | None) -> int:
        """Up to a fair share of the cores: none, unless they double the task's and make up for the time it loses."""
        fair = self._cores // max(1, self._handed_over)
        more = 0
        while held + more < fair and self._free_cores.acquire(blocking=False):
            more += 1
        if more >= held and (left is None or more * left > held * lost):
            return more
        if more:
            self._free_cores.release(more)
        return 0
