"""The terms of a call into Rust: the kernel, the time limit, the threads and the progress callback."""

import os
from collections.abc import Callable
from functools import cache
from typing import SupportsIndex

from ._arguments import whole
from ._errors import InputError, quoted
from ._memory import spare_threads
from ._values import Progress

OnProgress = Callable[[Progress], object]
Run = tuple[str, float | None, int, Callable[[float, float | None, int], object] | None]

_MOST_THREADS = 1024


def kernel() -> str:
    """The kernel in use: the one that `TILEWRIGHT_KERNEL` names, else the fastest."""
    available = _kernels()
    name = os.environ.get("TILEWRIGHT_KERNEL") or available[0]
    if name not in available:
        raise InputError(f"TILEWRIGHT_KERNEL is {quoted(name)}, but this processor runs {', '.join(available)}")
    return name


@cache
def _kernels() -> list[str]:
    from .._native import kernels  # late, so that the reference runs without it

    return kernels()


def thread_count(threads: SupportsIndex | None) -> int:
    """`threads`, checked; for None, every core that this process may use, or that its quota of CPU time is worth.

    Either is cut to what a limit on memory has room for.
    """
    if threads is not None:
        count = min(whole("threads", threads, 1), _MOST_THREADS)
    else:
        count = _within_quota(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    return count if count == 1 else min(count, 1 + spare_threads())


@cache
def _within_quota(cores: int) -> int:
    """Rust's own count heeds a container's CPU quota. It reads several files, which costs more than an easy puzzle."""
    try:
        from .._native import usable_cores
    except ImportError:  # the reference runs without it
        return cores
    return min(cores, usable_cores() or cores)


def seconds(time_limit: float | None) -> float | None:
    """`time_limit`, checked."""
    if time_limit is None:
        return None
    if isinstance(time_limit, bool) or not hasattr(time_limit, "__float__") or not time_limit >= 0:
        raise InputError(f"time_limit must be a number of seconds, 0 or more, not {quoted(time_limit)}")
    return float(min(time_limit, 1e9))  # 30 years: any clock or timer can add it


def run_terms(
    time_limit: float | None = None, threads: SupportsIndex | None = None, progress: OnProgress | None = None
) -> Run:
    """What every native function takes last. An exception from `progress` ends the call and reaches its caller."""
    report = None if progress is None else lambda elapsed, done, nodes: progress(Progress(elapsed, done, nodes))
    return kernel(), seconds(time_limit), thread_count(threads), report
