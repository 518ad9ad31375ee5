"""How much memory a search may take."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import SupportsIndex

from ._arguments import whole

DEFAULT_MEMORY = 1 << 30
# The address space that a further thread takes before it stores anything: its stack, and an arena of glibc's malloc.
_THREAD_RESERVES = 66 << 20
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # by controller: cgroups 2, and 1
_CGROUP_MOUNT = "/sys/fs/cgroup"


def memory_budget(memory: SupportsIndex | None, threads: int = 1) -> int:
    """The bytes that a search's tables may take: `memory` or 1 GiB, but no more than the process's limits leave.

    A quarter of what they leave is kept back for everything else.
    """
    wanted = DEFAULT_MEMORY if memory is None else min(whole("memory", memory, 1), sys.maxsize)
    return max(1, min([wanted, *(left * 3 // 4 for left in _left(threads))]))


def _left(threads: int) -> Iterator[int]:
    """What each limit on this process leaves. Only Linux says how much is in use."""
    if sys.platform != "linux":
        return
    import resource

    address_space, data = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    if address_space != resource.RLIM_INFINITY:
        left = address_space - _figure("/proc/self/status", "VmSize:") * 1024
        yield max(left - (threads - 1) * _THREAD_RESERVES, left // 4)
    if data != resource.RLIM_INFINITY:
        yield data - _figure("/proc/self/status", "VmData:") * 1024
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
