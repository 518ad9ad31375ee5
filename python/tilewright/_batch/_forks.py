"""Brief work on every core, for when it is nearly all Python and threads would only take turns at the interpreter.

Forked children inherit the work, so only its results travel. A pool from the standard library would do this too, but it
takes longer to start than a thousand easy files take to solve, and it hangs or lingers when a process is killed. Here
a child that dies only leaves its share undone, and one whose parent dies ends at its next write.
"""

import marshal
import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

_MOST_CHILDREN = 32  # the parent could not keep up with more
_MOST_SHARES = 256  # a byte each, which any pipe holds
_LENGTH_BYTES = 8

Work = Callable[[Iterator[int]], Iterable[Any]]

if sys.platform == "win32":

    def in_children(work: Work, count: int, cores: int) -> Generator[Any, None, None]:
        """There is no fork, so all is left undone."""
        yield from ()

else:

    def in_children(work: Work, count: int, cores: int) -> Generator[Any, None, None]:
        """Whatever `work` yields in each child, given a supply of the numbers below `count` that they all draw on.

        The caller must be ready to do any or all of the work itself.
        """
        if threading.active_count() > 1:  # another thread might hold a lock that a child needs
            return
        children: dict[BinaryIO, int] = {}
        try:
            with suppress(OSError):  # the system allows no more processes or pipes
                _start(work, count, min(cores, _MOST_CHILDREN), children)
            working = list(children)
            while working:
                for pipe in select.select(working, [], [])[0]:
                    try:
                        yield marshal.loads(_read(pipe, int.from_bytes(_read(pipe, _LENGTH_BYTES))))
                    except EOFError:
                        working.remove(pipe)
        finally:
            for pipe, child in children.items():
                pipe.close()
                with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored
                    if not os.waitpid(child, os.WNOHANG)[0]:
                        os.kill(child, signal.SIGKILL)
                        os.waitpid(child, 0)

    def _start(work: Work, count: int, wanted: int, children: dict[BinaryIO, int]) -> None:
        shares, filler = _pipe()
        with filler:
            filler.write(bytes(range(_MOST_SHARES)))

        def numbers() -> Iterator[int]:
            while share := shares.read(1):
                yield from range(count * share[0] // _MOST_SHARES, count * (share[0] + 1) // _MOST_SHARES)

        with shares:
            for _ in range(wanted):
                ours, theirs = _pipe()
                with theirs:
                    if child := os.fork():
                        children[ours] = child
                        continue
                    try:
                        for pipe in (ours, *children):
                            pipe.close()
                        with open(theirs.fileno(), "wb") as stream:
                            for message in map(marshal.dumps, work(numbers())):
                                stream.write(len(message).to_bytes(_LENGTH_BYTES) + message)
                                stream.flush()
                    finally:
                        os._exit(0)


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return open(reading, "rb", buffering=0), open(writing, "wb", buffering=0)


def _read(pipe: BinaryIO, length: int) -> bytearray:
    data = bytearray()
    while len(data) < length:
        if not (more := pipe.read(length - len(data))):
            raise EOFError
        data += more
    return data
