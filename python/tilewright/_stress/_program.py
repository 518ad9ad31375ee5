"""One run of a stranger's program, with no shell.

Its three streams are nameless files, not pipes. So neither side ever waits for the other, and a descendant that keeps
a stream open holds nothing up.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import IO

from .._base._errors import InputError, quoted
from .._base._signals import as_interrupts
from .._judging._contest import CRASH, ENDLESS, SLOW, WRONG, Fault
from ._system import Child, Orphans, ending, judges_stack, scratch_file, stack_advice

_MOST_OUTPUT = 4 << 20
_LONGEST_ANSWER = 64 << 10  # no right answer to a contest input comes near it
_KEPT_MESSAGES = 2000
_GLANCE = 0.005  # seconds between looks at how much has been written
_FOR_A_SCRIPT = (
    "if it is a script, name its interpreter first"
    if sys.platform == "win32"
    else "a script needs a #! line that names its interpreter"
)


class Program:
    """`command`, on standard streams, or with `files` on STEM.in and STEM.out in a fresh folder."""

    def __init__(self, command: list[str], time_limit: float, stem: str, *, files: bool = False) -> None:
        self.time_limit, self.stem, self.files = time_limit, stem, files
        found = shutil.which(command[0])
        if found is None and sys.platform == "win32":  # before Python 3.12, a name with a folder is not completed
            found = shutil.which(f"{command[0]}.exe")
        if found is None:
            raise InputError(f"cannot start {quoted(command[0], 200)}: {_why_not(command[0])}")
        self.command = [found, *command[1:]]
        own = (f"{stem}.in", f"{stem}.out")
        self._from_elsewhere = [
            os.path.abspath(word) if os.path.exists(word) and os.path.normpath(word) not in own else word
            for word in self.command
        ]

    def __enter__(self) -> Program:
        self._exits = contextlib.ExitStack()
        self._exits.enter_context(as_interrupts("SIGQUIT"))  # which would not reach the program's own session
        self._launcher = self._exits.enter_context(judges_stack())
        self._orphans = self._exits.enter_context(Orphans())
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def run(self, data: bytes) -> bytes | Fault:
        """The output, or a fault that shows without reading it. Nothing that the program started is left running."""
        if not self.files:
            return self._run(self.command, None, data, None)
        with self._folder_with(data) as folder:
            return self._run(self._from_elsewhere, folder, b"", os.path.join(folder, f"{self.stem}.out"))

    def run_both_ways(self, data: bytes) -> bytes:
        """What it answers, in STEM.out or else on standard output, when the input is in both places."""
        with self._folder_with(data) as folder:
            result = self._run(self._from_elsewhere, folder, data, None)
            if isinstance(result, Fault):
                return b""
            with contextlib.suppress(OSError), open(os.path.join(folder, f"{self.stem}.out"), "rb") as stream:
                return stream.read(_MOST_OUTPUT)
            return result

    @contextlib.contextmanager
    def _folder_with(self, data: bytes) -> Iterator[str]:
        with tempfile.TemporaryDirectory(prefix="tilewright-run-", ignore_cleanup_errors=True) as folder:
            with open(os.path.join(folder, f"{self.stem}.in"), "wb") as stream:
                stream.write(data)
            yield folder

    def _run(self, command: list[str], folder: str | None, data: bytes, output_file: str | None) -> bytes | Fault:
        with scratch_file() as stdin, scratch_file() as stdout, scratch_file() as stderr:
            stdin.write(data)
            stdin.seek(0)
            try:
                child = Child([*self._launcher, *command], folder, (stdin, stderr if output_file else stdout, stderr))
            except OSError as error:
                hint = f"; {_FOR_A_SCRIPT}" if error.errno in (errno.ENOEXEC, errno.ENOENT) else ""
                raise InputError(f"cannot start {quoted(command[0], 200)}: {error.strerror}{hint}") from None
            try:
                return _Run(child, self.time_limit, output_file or stdout, stderr).finish()
            finally:
                child.stop()
                self._orphans.end()


class _Run:
    def __init__(self, child: Child, time_limit: float, output: IO[bytes] | str, messages: IO[bytes]) -> None:
        self._child, self._time_limit, self._output, self._messages = child, time_limit, output, messages
        self._deadline = time.monotonic() + time_limit

    def finish(self) -> bytes | Fault:
        while not (ended := self._child.ended(max(0, min(_GLANCE, self._deadline - time.monotonic())))):
            if time.monotonic() >= self._deadline or self._written() > _MOST_OUTPUT:
                break
            if _length(self._messages) > _MOST_OUTPUT:  # chatter is no fault
                self._messages.seek(0)
                self._messages.truncate(0)
        status = self._child.stop()
        written = self._written()
        if written > (_MOST_OUTPUT if ended else _LONGEST_ANSWER):
            return self._fault(ENDLESS, "it went on writing, far beyond the length of any answer")
        if not ended:
            return self._fault(SLOW, f"it was still running after {self._time_limit:g} s")
        if status:
            fault = self._fault(CRASH, ending(status), str(status))
            return fault._replace(reason=fault.reason + stack_advice(status, self._first_messages() + fault.messages))
        if isinstance(self._output, str) and not os.path.isfile(self._output):
            return self._fault(WRONG, f"it wrote no file named {os.path.basename(self._output)}", "no file")
        return self._read(written)

    def _fault(self, kind: str, reason: str, variety: str = "") -> Fault:
        self._messages.seek(max(0, _length(self._messages) - _KEPT_MESSAGES))
        output = self._read(min(self._written(), _LONGEST_ANSWER))
        return Fault(kind, reason, variety, output, self._messages.read(_KEPT_MESSAGES))

    def _first_messages(self) -> bytes:
        """Java names its error above a trace of a thousand lines."""
        self._messages.seek(0)
        return self._messages.read(_KEPT_MESSAGES)

    def _written(self) -> int:
        if not isinstance(self._output, str):
            return _length(self._output)
        try:
            return os.path.getsize(self._output) if os.path.isfile(self._output) else 0
        except OSError:
            return 0

    def _read(self, length: int) -> bytes:
        if not length:
            return b""
        if isinstance(self._output, str):
            with open(self._output, "rb") as stream:
                return stream.read(length)
        self._output.seek(0)
        return self._output.read(length)


def _length(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _why_not(name: str) -> str:
    if os.path.isdir(name):
        return "it is a folder"
    if os.path.exists(name):
        if sys.platform == "win32":  # where every file passes for executable, and the name's ending decides
            return f"it is not a program; {_FOR_A_SCRIPT}"
        if os.access(name, os.X_OK):
            return f"it is not on the path; write {os.path.join(os.curdir, name)}"
        return "it is not executable; name its interpreter first, or use chmod +x"
    if " " in name:
        return "there is no such program; no shell is used, so give each word of the command by itself"
    return "there is no such program"
