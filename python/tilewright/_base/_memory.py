"""How much memory a search may take, and how many threads there is room for."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import SupportsIndex

from ._arguments import whole

if sys.platform == "linux":  # only Linux says how much is in use
    import resource

DEFAULT_MEMORY = 1 << 30
# The address space that a further thread takes before it stores anything: its stack, and an arena of glibc's malloc.
_THREAD_RESERVES = 72 << 20
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # by controller: cgroups 2, and 1
_CGROUP_MOUNT = "/sys/fs/cgroup"


def memory_budget(memory: SupportsIndex | None, threads: int = 1) -> int:
    """The bytes that a search's tables may take: `memory` or 1 GiB, but no more than the process's limits leave.

    A quarter of what they leave is kept back for everything else.
    """
    wanted = DEFAULT_MEMORY if memory is None else min(whole("memory", memory, 1), sys.maxsize)
    return max(1, min([wanted, *(left * 3 // 4 for left in _left(threads))]))


def spare_threads() -> int:
    """How many more threads fit in half of the address space that is left.

    A thread with no room for an arena takes a page for each small allocation, and Rust aborts when one of those fails.
    """
    left = _left_under("RLIMIT_AS", "VmSize:")
    return sys.maxsize if left is None else _threads_in(left)


def _threads_in(address_space: int) -> int:
    return max(0, address_space // 2 // _THREAD_RESERVES)


def _left_under(name: str, use: str) -> int | None:
    """What the `ulimit` of this name leaves, if it is set. `use` is the line of the process's status that it limits."""
    if sys.platform == "linux":
        limit = resource.getrlimit(getattr(resource, name))[0]
        if limit != resource.RLIM_INFINITY:
            return limit - _figure("/proc/self/status", use) * 1024
    return None


def _left(threads: int) -> Iterator[int]:
    """What each limit on this process leaves."""
    if (left := _left_under("RLIMIT_AS", "VmSize:")) is not None:
        yield left - min(2 * threads, _threads_in(left)) * _THREAD_RESERVES  # a scheduler keeps two for each core
    if (left := _left_under("RLIMIT_DATA", "VmData:")) is not None:
        yield left
    for folder, limit in _limited_cgroups():
        # Cached files count towards the limit too, but the kernel drops them to make room.
        yield limit - _figure(f"{folder}/memory.stat", "anon", "total_rss")


@cache
def _limited_cgroups() -> list[tuple[str, int]]:
    """The folder and the limit of each control group above this process that has one."""
    found = []
    for line in _text("/proc/self/cgroup").splitlines():
        _, controller, path = line.split(":", 2)
        if controller in _LIMIT_FILES:
            names = path.split("/")
            for folder in {
                os.path.join(_CGROUP_MOUNT, controller, *names[:depth]) for depth in range(1, len(names) + 1)
            }:
                limit = _text(f"{folder}/{_LIMIT_FILES[controller]}").strip()
                if limit.isdigit() and int(limit) < 1 << 62:  # no limit is "max", or nearly 2^63
                    found.append((folder, int(limit)))
    return found


def _figure(file: str, *names: str) -> int:
    """The number after the first of these names that begins a line, or 0."""
    return next((int(words[1]) for words in map(str.split, _text(file).splitlines()) if words[0] in names), 0)


def _text(file: str) -> str:
    with suppress(OSError), open(file, "rb") as stream:
        return os.fsdecode(stream.read())
    return ""
