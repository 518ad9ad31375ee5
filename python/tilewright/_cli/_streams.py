"""What a command reads and writes: answers, messages and exit codes."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TextIO

from .._base._errors import InputError

FAULT = 1
BAD_INPUT = 2
OUT_OF_TIME = 3
INTERNAL_FAULT = 70  # EX_SOFTWARE: no verdict of ours or of any judge's has this code
INTERRUPTED = 130

_STARTED = time.monotonic()
_MOST_LINKS = 40  # as Linux follows


def printable(text: str) -> str:
    """Escape whatever a terminal would obey instead of showing, and line breaks, which could forge a message."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def say(message: str) -> None:
    """One message on standard error."""
    tell(f"tilewright: {printable(message)}\n")


def tell(text: str) -> None:
    """Write to standard error. If that fails, the answer and the exit code must still come."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        drop(sys.stderr)


def is_closed_pipe(error: BaseException) -> bool:
    """Windows reports one as EINVAL, as it does a bad name, but then names no file."""
    on_windows = sys.platform == "win32" and isinstance(error, OSError) and not error.filename
    return isinstance(error, BrokenPipeError) or (on_windows and error.args[:1] == (errno.EINVAL,))


def drop(stream: TextIO) -> None:
    """Discard the rest: Python flushes each stream again as it exits, and would report the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def source(file: str) -> str | BinaryIO:
    """What the readers take for a FILE argument, where `-` is standard input."""
    if file != "-":
        return file
    if sys.stdin is None:
        raise InputError("standard input is closed: name a file")
    return sys.stdin.buffer


def json_line(fields: object) -> str:
    import json

    return json.dumps(fields) + "\n"


def json_line_in_parts(key: str, parts: Iterable[list[Any]], rest: Callable[[], dict[str, object]]) -> Iterator[str]:
    """`json_line` of a list too long to hold, under `key`, and then of fields that are known only at its end."""
    yield json_line({key: []}).partition("]")[0]
    for number, part in enumerate(filter(None, parts)):
        yield ", " * (number > 0) + json_line(part)[1:-2]
    yield "".join(json_line({key: [], **rest()}).partition("]")[1:])


def is_replaceable(file: str | None) -> bool:
    """Would a second `write` take the place of the first? Not on a stream, a pipe or a device."""
    return file is not None and stream_of(file) is None and (os.path.isfile(file) or not os.path.exists(file))


def stream_of(file: str | None) -> TextIO | int | None:
    """The open stream or descriptor that a name stands for. Renaming over its file would lose what that holds."""
    if file is None or file == "-":
        return sys.stdout
    for stream in (sys.stdout, sys.stderr):
        try:
            status = os.stat(file)  # on Windows, every device and pipe has the number 0
            if status.st_ino and os.path.samestat(status, os.fstat(stream.fileno())):
                return stream
        except (OSError, ValueError):
            pass
    return _descriptor(file)


def _descriptor(file: str) -> int | None:
    """The N of /dev/fd/N, by that name or through links. It must be open for writing."""
    if sys.platform != "win32":
        path = file
        for _ in range(_MOST_LINKS):
            folder, name = os.path.split(path)
            if name.isascii() and name.isdigit() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
                import fcntl

                if not os.path.exists(path) or fcntl.fcntl(int(name), fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                    raise InputError("this stream is not open for writing", file)
                return int(name)
            if not os.path.islink(path):
                break
            path = os.path.join(folder, os.readlink(path))
    return None


def write(file: str | None, chunks: Iterable[str | bytes], *, sync: bool = False) -> None:
    """Stream to standard output, or to a file that is written whole or not at all. Text goes out as UTF-8 with LF.

    With `sync`, and at the end of any long run, the file is on the disk before this returns. A reader that has gone, as
    `head` does, ends the writing quietly, and the command keeps its exit code.
    """
    encoded = (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
    stream = stream_of(file)
    try:
        if isinstance(stream, int):
            with open(stream, "wb", closefd=False) as opened:
                opened.writelines(encoded)
        elif stream is not None:
            stream.buffer.writelines(encoded)
            stream.buffer.flush()
        elif file is not None:
            from .._io._writing import write_whole

            write_whole(file, encoded, sync=sync, begun=_STARTED)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        if not isinstance(stream, int | None):
            drop(stream)
