"""The scheduler, on tasks that only sleep: what runs where, when, and on how many threads."""

import multiprocessing
import os
import pickle
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from batch_helpers import Nap, wait_for
from tilewright import TilewrightError, TimeLimitExceeded
from tilewright._runners import _parcels, _scheduler, _tasks
from tilewright._runners._scheduler import Scheduler

FOR_EVER = 600


def run(tasks, *, executor=None, time_limit=None, threads=None):
    return Scheduler(executor, time_limit, threads).run(enumerate(tasks))


def results(tasks, **terms):
    ended = list(filter(None, run(tasks, **terms)))
    assert sorted(tag for tag, _ in ended) == list(range(len(tasks)))
    return [result for _, result in sorted(ended, key=lambda each: each[0])]


def first(count, running):
    return [tag for _, (tag, _) in zip(range(count), filter(None, running), strict=False)]


class Counting(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *call):
        self.submitted += 1
        return super().submit(*call)


def test_easy_tasks_stay_on_the_callers_thread(monkeypatch):
    monkeypatch.setattr(_scheduler, "_EASY_SECONDS", 60)
    assert {each.value.thread for each in results([Nap(0)] * 500, threads=4)} == {threading.get_ident()}


def test_easy_tasks_return_to_the_callers_thread_after_slow_ones():
    threads = [each.value.thread for each in results([Nap(0.003)] * 20 + [Nap(0)] * 3000, threads=2)]
    assert threading.get_ident() not in threads[:20]
    assert threads[20:].count(threading.get_ident()) > 2000


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_slow_tasks_use_every_thread_and_no_more(threads):
    naps = [each.value for each in results([Nap(0.05)] * (4 * threads) + [Nap(0), Nap(0.1)] * 2, threads=threads)]
    at_once = [sum(other.threads for other in naps if other.began <= nap.began < other.ended) for nap in naps]
    assert max(at_once) == threads


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(2)], ids=["threads", "executor"])
def test_one_endless_task_holds_up_no_other_and_ends_when_abandoned(executor):
    tasks = [Nap(0)] * 300 + [Nap(FOR_EVER)] + [Nap(0)] * 1000 + [Nap(0.005)] * 10
    running = run(tasks, executor=executor, threads=2)
    assert sorted(first(len(tasks) - 1, running)) == [tag for tag in range(len(tasks)) if tag != 300]
    running.close()
    wait_for(lambda: not Nap.running and not _parcels.closed_runs)
    assert "tilewright" not in [thread.name for thread in threading.enumerate()]


def test_a_last_slow_task_is_given_the_idle_cores():
    *_, last = results([Nap(0)] * 5 + [Nap(FOR_EVER, or_with_threads=4)], threads=4)
    assert last.value.threads == 4


def test_starting_again_does_not_extend_the_time_limit():
    limits = []

    def task(time_limit, threads, progress):
        limits.append(time_limit)
        return Nap(FOR_EVER, or_with_threads=2)(time_limit, threads, progress)

    task.weight = 1 << 30
    (result,) = results([task], threads=2, time_limit=100)
    assert limits[0] == 100 and 100 - result.seconds <= limits[1] < 100


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(2)], ids=["threads", "executor"])
@pytest.mark.parametrize("time_limit", [0, 0.0005, 0.05])
def test_only_the_real_time_limit_is_a_timeout(executor, time_limit):
    ended = results([Nap(0), Nap(FOR_EVER)] * 3, executor=executor, time_limit=time_limit, threads=2)
    assert [isinstance(each.error, TimeLimitExceeded) for each in ended] == [False, True] * 3
    assert all(each.seconds >= time_limit for each in ended[1::2])


def test_a_slow_task_in_a_chunk_is_sent_again_alone(monkeypatch):
    monkeypatch.setattr(_tasks, "CHUNK_SECONDS", 0.02)
    with ThreadPoolExecutor(1) as executor:
        ended = results(([Nap(0)] * 100 + [Nap(0.06)]) * 2, executor=executor, time_limit=60)
    assert [each.error for each in ended] == [None] * 202


def test_easy_tasks_travel_in_chunks():
    with Counting(2) as executor:
        results([Nap(0)] * 5000, executor=executor)
    assert executor.submitted < 250


def test_heavy_tasks_travel_alone():
    with Counting(2) as executor:
        results([Nap(0, weight=1 << 30)] * 40, executor=executor)
    assert executor.submitted == 40


def test_a_fault_that_is_no_exception_reaches_the_caller():
    def task(*_):
        raise SystemExit(7)

    task.weight = 1 << 30
    with pytest.raises(SystemExit):
        results([task], threads=2)


def test_a_broken_pool_is_a_clear_error():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        executor.submit(os._exit, 1)
        with pytest.raises(TilewrightError, match=r"the executor (broke|takes no more work)"):
            results([Nap(0)], executor=executor)


def test_an_executor_that_is_shut_down_midway_is_a_clear_error():
    executor = ThreadPoolExecutor(1)
    running = run([Nap(0.02)] * 50, executor=executor)
    first(1, running)
    executor.shutdown(cancel_futures=True)
    with pytest.raises(TilewrightError, match=r"the executor (dropped|takes no more)"):
        list(running)


def test_a_task_that_kills_its_workers_spoils_no_other():
    class Fragile(ThreadPoolExecutor):
        """Gives up on a chunk as Dask does once it has killed several workers."""

        def submit(self, function, parcel):
            return super().submit(time.sleep, "killed") if b"poison" in parcel else super().submit(function, parcel)

    with Fragile(2) as executor:
        ended = results([Nap(0)] * 200 + [Nap("poison")] + [Nap(0)] * 200, executor=executor)
    assert [tag for tag, each in enumerate(ended) if each.error] == [200]
    assert "its worker failed" in str(ended[200].error)


def test_a_panic_is_its_tasks_error_and_pickles():
    def task(*_):
        raise type("PanicException", (BaseException,), {})("index out of bounds")

    task.weight = 0
    failed, fine = results([task, Nap(0)], threads=2)
    assert "panicked: index out of bounds" in str(pickle.loads(pickle.dumps(failed.error))) and fine.error is None


def test_a_last_slow_task_in_a_process_is_given_the_idle_cores():
    tasks = enumerate([Nap(0)] * 50 + [Nap(FOR_EVER, or_with_threads=2)])
    ended = dict(filter(None, Scheduler(None, None, 2, on="processes").run(tasks)))
    assert len(ended) == 51 and ended[50].value.threads == 2 and not multiprocessing.active_children()


def test_a_scheduler_of_another_version_is_explained():
    class Mismatched(ThreadPoolExecutor):
        def submit(self, *_):
            """With the words of `update_graph` in Dask's scheduler.py."""
            future = Future()
            future.set_exception(RuntimeError("Error during deserialization of the task graph. This frequently"))
            return future

    with pytest.raises(TilewrightError, match="Dask or Python is of another version"):
        results([Nap(0)], executor=Mismatched())
