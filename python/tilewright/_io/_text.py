"""From a file to its text: reading within a limit, decoding, and telling the user what was assumed."""

from __future__ import annotations

import codecs
import os
import warnings
from collections.abc import Callable
from typing import IO, Any, TypeVar

from .._base._errors import InputError, quoted

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Content = str | bytes | bytearray | memoryview
Notify = Callable[[str], None]
_T = TypeVar("_T")

_CHUNK = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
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
            with open(path, "rb", buffering=0) as file:
                return _read(file, path, most_bytes, os.fstat(file.fileno()).st_size), path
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
        return _read(source, name, most_bytes, 0), name
    except UnicodeError as error:
        raise InputError(f"the file was opened in the wrong encoding ({error}): open it in binary mode", name) from None


def _read(file: Any, path: str | None, most_bytes: int, expected: int) -> bytes:
    """`expected` lets a regular file come in one piece, with no copy."""
    check_length(expected, most_bytes, path)
    chunks: list[bytes] = []
    length = 0
    while chunk := file.read(max(expected - length, _CHUNK)):
        chunks.append(chunk.encode(errors="surrogatepass") if isinstance(chunk, str) else chunk)
        length += len(chunks[-1])
        check_length(length, most_bytes, path)
    return b"".join(chunks)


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


def decode(data: bytes | str, path: str | None = None, notify: Notify | None = None) -> str:
    """The text, however it was saved, with LF line ends and none of the marks that an editor does not show."""
    text = data if isinstance(data, str) else _decoded(data, path, notify)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        for unseen in "\ufeff\u200b\u2060":
            text = text.replace(unseen, "")
        for line_end in "\x85\u2028\u2029":
            text = text.replace(line_end, "\n")
    if (at := text.find("\0")) >= 0:
        raise InputError("this is not text: it holds a NUL character", path, text.count("\n", 0, at) + 1)
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS, which `copy` still appends


def _decoded(data: bytes, path: str | None, notify: Notify | None) -> str:
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"this is {kind}", path)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data[:256])
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding or "utf-8", "replace").count("\n") + 1
    if encoding is None and not any(byte in data for byte in range(9)):
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            pass
        else:
            if notify:
                notify(f"line {line} is not UTF-8, so the file was read as Windows-1252")
            return text
    raise InputError(f"this is not {(encoding or 'utf-8').upper()} text", path, line)


def _unmarked_utf16(start: bytes) -> str | None:
    """Mostly ASCII in UTF-16 has a zero in most of its high bytes, and in few of the low ones."""
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 4 <= len(start) or min(even, odd) * 16 > len(start):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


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
