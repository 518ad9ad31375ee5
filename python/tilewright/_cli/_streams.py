"""What a command reads and writes: answers, messages and exit codes."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TextIO

from .._base._errors import InputError

FAULT = 1
BAD_INPUT = 2
OUT_OF_TIME = 3
INTERNAL_FAULT = 70  # EX_SOFTWARE: no verdict of ours or of any judge's has this code
INTERRUPTED = 130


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


def check_output(file: str | None) -> None:
    """Refuse before the work what `write` would refuse after it."""
    if file is None or file == "-" or _standard_stream(file):
        return
    folder = os.path.dirname(os.path.realpath(file))
    if os.path.isdir(file):
        raise InputError("-o takes a file, and this is a folder", file)
    is_device = os.path.exists(file) and not os.path.isfile(file)  # NUL, on Windows, is in no folder
    if not (is_device or os.path.isdir(folder)):
        raise InputError("there is no such folder to write in", file)
    if sys.platform != "win32" and not os.access(file if is_device else folder, os.W_OK):  # Windows cannot say
        raise InputError("there is no permission to write there", file)


def is_replaceable(file: str | None) -> bool:
    """Would a second `write` take the place of the first? Not on a stream, a pipe or a device."""
    if file is None or file == "-" or _standard_stream(file):
        return False
    return os.path.isfile(file) or not os.path.exists(file)


def _standard_stream(file: str) -> TextIO | None:
    """The stream that a name such as /dev/stdout stands for. Renaming over its file would lose what that holds."""
    for stream in (sys.stdout, sys.stderr):
        try:
            status = os.stat(file)  # on Windows, every device and pipe has the number 0
            if status.st_ino and os.path.samestat(status, os.fstat(stream.fileno())):
                return stream
        except (OSError, ValueError):
            pass
    return None


def write(file: str | None, chunks: Iterable[str | bytes]) -> None:
    """Stream to standard output, or to a file that is written whole or not at all. Text goes out as UTF-8 with LF.

    A reader that has gone, as `head` does, ends the writing quietly, and the command keeps its exit code.
    """
    encoded = (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
    stream = sys.stdout if file is None or file == "-" else _standard_stream(file)
    try:
        if stream is not None:
            stream.buffer.writelines(encoded)
            stream.buffer.flush()
        elif file is not None:
            from .._io._writing import write_whole

            write_whole(file, encoded)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        if stream is not None:
            drop(stream)
