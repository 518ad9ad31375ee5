"""Reading a file within a limit, and telling the user what was assumed about it."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable
from functools import partial
from typing import IO, Any, TypeVar

from .._base._errors import InputError, quoted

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
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        if "\n" in path and not os.path.exists(path):
            raise InputError("this is a file's content, not its path: give it to parse(), not read()")
        try:
            file = os.open(path, os.O_RDONLY | _BINARY)  # for a small file, `open` takes longer than the reading
            try:
                return _read(partial(os.read, file), path, most_bytes, lambda: os.fstat(file).st_size), path
            finally:
                os.close(file)
        except OSError as error:
            raise InputError(error.strerror or str(error), path) from error
        except InputError:
            raise
        except ValueError:
            raise InputError(f"{quoted(path)} cannot be the name of a file") from None
    if not hasattr(source, "read"):
        raise InputError(f"expected a path or an open file, not {quoted(source)}")
    name = getattr(source, "name", None)
    name = "standard input" if name == "<stdin>" else name if isinstance(name, str) else None
    try:
        return _read(source.read, name, most_bytes, lambda: 0), name
    except UnicodeError as error:
        raise InputError(f"the file was opened in the wrong encoding ({error}): open it in binary mode", name) from None


def _read(read: Callable[[int], Any], path: str | None, most_bytes: int, size: Callable[[], int]) -> bytes:
    """`size` is asked only of a long file, which can then be refused at once."""
    whole = io.BytesIO()
    expected = 0
    while chunk := read(_CHUNK):
        whole.write(chunk.encode(errors="surrogatepass") if isinstance(chunk, str) else chunk)
        expected = expected or (size() if len(chunk) == _CHUNK else 0)
        check_length(max(whole.tell(), expected), most_bytes, path)
    return whole.getvalue()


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
