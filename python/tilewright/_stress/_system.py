"""What running a stranger's program needs from each operating system.

On Unix the program leads a session of its own, and the end of a run kills its process group. On Linux we also adopt
its orphans, which catches a descendant that left the group. On Windows a job holds them all.
"""

from __future__ import annotations

import contextlib
import glob
import os
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import IO

if sys.platform == "win32":
    from ._job import SUSPENDED, Job

_SET_CHILD_SUBREAPER = 36
_MOST_FILE_BYTES = 1 << 30
_STACK_BYTES = 512 << 20  # judges let the stack take the whole memory limit; this is 2 kB a cell of the largest sheet
_WINDOWS_STACK_OVERFLOW = 0xC00000FD
_OWN_STACKS = {
    b"RecursionError": "Python limits recursion by itself, on a judge too: call sys.setrecursionlimit",
    b"StackOverflowError": "Java sizes its own stack, and judges pass a flag such as -Xss256m",
    b"Maximum call stack size": "Node sizes its own stack: pass --stack-size",
}


def scratch_file() -> IO[bytes]:
    """An unbuffered file with no name."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError, OSError):
            return open(os.memfd_create("tilewright"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


class Child:
    """A running program and whatever it starts."""

    def __init__(self, command: list[str], folder: str | None, streams: tuple[IO[bytes], IO[bytes], IO[bytes]]) -> None:
        stdin, stdout, stderr = streams
        start = partial(subprocess.Popen, command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder)
        if sys.platform == "win32":  # in a group of its own, it does not hear our Ctrl-C and seem to crash
            self._process = start(creationflags=SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP)
            self._job = Job(self._process.pid)
        else:
            self._process = start(start_new_session=True)
        self._handle: int | None = None
        if sys.platform == "linux":
            import resource

            with contextlib.suppress(AttributeError, OSError, ValueError):
                # This holds even while we are suspended, and cannot watch the output grow.
                resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (_MOST_FILE_BYTES, _MOST_FILE_BYTES))
            with contextlib.suppress(AttributeError, OSError):
                self._handle = os.pidfd_open(self._process.pid)

    def ended(self, patience: float) -> bool:
        if sys.platform == "linux" and self._handle is not None:
            waiting = select.poll()
            waiting.register(self._handle, select.POLLIN)
            return bool(waiting.poll(1000 * patience))
        try:
            self._process.wait(patience)
        except subprocess.TimeoutExpired:
            return False
        return True

    def stop(self) -> int:
        """End whatever still runs, and give the program's exit status."""
        if sys.platform == "win32":
            self._job.end()
            self._process.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        if self._handle is not None:
            handle, self._handle = self._handle, None
            os.close(handle)
        return self._process.wait()


class Orphans:
    """While entered, on Linux, a descendant whose parent dies becomes our child, so that `end` can find it."""

    def __enter__(self) -> Orphans:
        self._not_ours = _children()
        _adopt(True)
        return self

    def __exit__(self, *_: object) -> None:
        self.end()
        _adopt(False)

    def end(self) -> None:
        if sys.platform == "linux":
            while orphans := _children() - self._not_ours:
                for pid in orphans:
                    with contextlib.suppress(ChildProcessError, ProcessLookupError):
                        try:
                            os.kill(pid, signal.SIGKILL)
                        except PermissionError:
                            self._not_ours.add(pid)
                        else:
                            os.waitpid(pid, 0)


def _adopt(on: bool) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, AttributeError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (on, 0, 0, 0)))


def _children() -> set[int]:
    children: set[int] = set()
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:  # none at all, which is usual, and quicker to learn this way
            return children
        for listing in glob.glob("/proc/self/task/*/children"):
            with contextlib.suppress(OSError), open(listing) as stream:
                children.update(map(int, stream.read().split()))
    return children


@contextlib.contextmanager
def judges_stack() -> Iterator[list[str]]:
    """Raise the limit on the stack as far as we may, for programs to inherit. Gives words to put before their commands.

    macOS lets no process that was linked with its own size of stack, as CPython is, change that limit. A shell may.
    """
    if sys.platform == "win32":  # there, the linker decides
        yield []
    else:
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        launcher = []
        with contextlib.ExitStack() as undo:
            if soft != resource.RLIM_INFINITY and soft < (wanted := _most_stack()):
                try:
                    resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
                    undo.callback(resource.setrlimit, resource.RLIMIT_STACK, (soft, hard))
                except (OSError, ValueError):
                    launcher = ["/bin/sh", "-c", f'ulimit -S -s {wanted >> 10}; exec "$@"', "sh"]
            yield launcher


def _most_stack() -> int:
    if sys.platform != "win32":
        import resource

        if (hard := resource.getrlimit(resource.RLIMIT_STACK)[1]) != resource.RLIM_INFINITY:
            return min(hard, _STACK_BYTES)
    return _STACK_BYTES


def stack_advice(status: int, messages: bytes) -> str:
    """What to add to the report of a crash that a larger stack might have prevented."""
    for sign, advice in _OWN_STACKS.items():
        if sign in messages:
            return f"; it ran out of stack. {advice}"
    if sys.platform == "win32":
        if status == _WINDOWS_STACK_OVERFLOW:
            return "; it ran out of stack. Judges link with a larger one, as in -Wl,--stack=268435456"
    elif -status in (signal.SIGSEGV, signal.SIGBUS) and (most := _most_stack()) < _STACK_BYTES:
        remedy = f": link with -Wl,-stack_size,{_STACK_BYTES:#x}" if sys.platform == "darwin" else ""
        return f"; its stack could not be raised beyond {most >> 20} MiB here, and judges give more{remedy}"
    return ""


def ending(status: int) -> str:
    """An exit status in words."""
    if status >= 0:
        return f"it exited with code {status}" if status < 256 else f"it exited with code 0x{status:X}"
    try:
        return f"it was ended by {signal.Signals(-status).name} ({signal.strsignal(-status)})"
    except ValueError:
        return f"it was ended by signal {-status}"


def command_line(words: list[str]) -> str:
    """A command as this system's shell reads it."""
    import shlex

    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
