"""What a command reads and writes: answers, messages and exit codes."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from typing import BinaryIO

from .._errors import InputError

FAULT = 1
BAD_INPUT = 2
OUT_OF_TIME = 3
INTERRUPTED = 130


def printable(text: str) -> str:
    """Escape whatever a terminal would obey instead of showing. Line feeds stay."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def say(message: str) -> None:
    """One message on standard error."""
    if sys.stderr is not None:
        print(f"tilewright: {printable(message)}", file=sys.stderr)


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


def write(file: str | None, chunks: Iterable[str | bytes]) -> None:
    """Stream to standard output, or to a file that is written whole or not at all. Text goes out as UTF-8 with LF."""
    encoded = (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
    if file is None or file == "-":
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
    else:
        write_whole(file, encoded)


def write_whole(file: str, chunks: Iterable[bytes]) -> None:
    """Write beside the file and rename, keeping its permissions and any link to it."""
    mode = os.stat(file).st_mode if os.path.exists(file) else None
    target = os.path.realpath(file)
    draft = os.path.join(os.path.dirname(target), f".tilewright-{os.urandom(6).hex()}.part")
    try:
        if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe must not be replaced
            with open(file, "wb") as stream:
                stream.writelines(chunks)
            return
        with open(draft, "xb") as stream:
            stream.writelines(chunks)
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except OSError as error:
        if error.strerror and error.filename in (None, draft):
            error.filename = file
        raise
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
