"""Reading a file within a limit, and telling the user what was assumed about it."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar

from .._base._clock import Deadline
from .._base._errors import InputError, TimeLimitExceeded, quoted

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Content = str | bytes | bytearray | memoryview
Notify = Callable[[str], None]
_T = TypeVar("_T")

_CHUNK = 1 << 16
_BINARY = getattr(os, "O_BINARY", 0)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive (such as .xlsx or .npz): save the data by itself, as CSV for a spreadsheet",
    b"\xd0\xcf\x11\xe0": "an Office document: save it as CSV or plain text",
    b"{\\rtf": "rich text: save it as plain text",
    b"%PDF-": "a PDF document, not plain text",
    b"\x1f\x8b": "compressed with gzip: unpack it first",
    b"\xfd7zXZ": "compressed with xz: unpack it first",
    b"\x93NUMPY": "a NumPy array, not text",
    b"\x89PNG": "an image, not text",
    b"\xff\xd8\xff": "an image, not text",
}


def read_source(source: Source, most_bytes: int) -> tuple[bytes, str | None]:
    """All of a path or an open file, and its name if it has one."""
    whole = io.BytesIO()
    whole.writelines(chunks_of(source, most_bytes))
    return whole.getvalue(), name_of(source)


def name_of(source: Source) -> str | None:
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source)
    name = getattr(source, "name", None)
    return "standard input" if name == "<stdin>" else name if isinstance(name, str) else None


def chunks_of(source: Source, most_bytes: int, deadline: Deadline | None = None) -> Generator[bytes, None, None]:
    """A path or an open file, a piece at a time. A file that is opened here is closed when the generator is.

    The `deadline` ends the wait for a pipe that sends nothing, except on Windows, which cannot wait on one.
    """
    left = deadline.left if deadline and deadline.left() is not None and sys.platform != "win32" else None
    name = name_of(source)
    if name is None or not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise InputError(f"expected a path or an open file, not {quoted(source)}")
        try:
            read = getattr(source, "read1", source.read)
            if left and source is getattr(sys.stdin, "buffer", None):
                read = partial(_when_ready, source, read, left)
            yield from _chunks(read, name, most_bytes, lambda: 0)
        except UnicodeError as error:
            message = f"the file was opened in the wrong encoding ({error}): open it in binary mode"
            raise InputError(message, name) from None
        return
    if "\n" in name and not os.path.exists(name):
        raise InputError("this is a file's content, not its path: give it to parse(), not read()")
    try:
        # For a small file, `open` takes longer than the reading. Opening a named pipe would wait for its writer.
        file = os.open(name, os.O_RDONLY | _BINARY | (os.O_NONBLOCK if left and sys.platform == "linux" else 0))
        try:
            read = partial(_when_ready, file, partial(os.read, file), left) if left else partial(os.read, file)
            yield from _chunks(read, name, most_bytes, lambda: os.fstat(file).st_size)
        finally:
            os.close(file)
    except (InputError, TimeLimitExceeded):
        raise
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from error
    except ValueError:
        raise InputError(f"{quoted(name)} cannot be the name of a file") from None


def _when_ready(file: Any, read: Callable[[int], Any], left: Callable[[], float | None], size: int) -> Any:
    from select import select

    is_ready = True
    with suppress(OSError, ValueError, OverflowError):  # it cannot be waited on, or not for so long
        is_ready = bool(select([file], [], [], left())[0])
    if not is_ready:
        raise TimeLimitExceeded
    return read(size)


def _chunks(read: Callable[[int], Any], path: str | None, most_bytes: int, size: Callable[[], int]) -> Iterator[bytes]:
    """`size` is asked only of a long file, which can then be refused at once."""
    length = expected = 0
    while chunk := read(_CHUNK):
        expected = expected or (size() if len(chunk) == _CHUNK else 0)
        chunk = chunk.encode(errors="surrogatepass") if isinstance(chunk, str) else chunk
        length += len(chunk)
        check_length(max(length, expected), most_bytes, path)
        yield chunk


def check_length(length: int, most_bytes: int, path: str | None) -> None:
    if length > most_bytes:
        raise InputError(f"the input is larger than the limit of {most_bytes >> 20:,} MiB", path)


def content(data: Content) -> str | bytes:
    """What `parse` was given, as one of the two types that the readers take."""
    if isinstance(data, str | bytes):
        return data
    if isinstance(data, bytearray | memoryview):
        return bytes(data)
    raise InputError(f"expected text or bytes, not {quoted(data)}: read() takes a path or an open file")


def wrong_kind(data: bytes | str) -> InputError | None:
    """A better error than a reader's own, for a file that no reader of text could have read."""
    kinds = (kind for magic, kind in _NOT_TEXT.items() if isinstance(data, bytes) and data.startswith(magic))
    return next((InputError(f"this is {kind}") for kind in kinds), None)


def located(path: str | None, notify: Notify, read: Callable[[Notify], _T]) -> _T:
    """Run a reader. Its errors and its notices name the file, and a reader that fails gives no notices."""
    notices: list[str] = []
    try:
        result = read(notices.append)
    except InputError as error:
        error.path = error.path or path
        raise
    for notice in notices:
        notify(f"{path}: {notice}" if path else notice)
    return result


def warn(notices: list[str]) -> None:
    """Show the notices as warnings at the line that called `parse` or `read`."""
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
