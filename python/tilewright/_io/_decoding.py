"""From bytes to text. An exported checker holds a copy of this file, so it must run on Python 3.8."""

from __future__ import annotations

import json
from collections.abc import Callable

from .._base._errors import InputError


def decode(data: bytes | str, path: str | None = None, notify: Callable[[str], None] | None = None) -> str:
    """The text, with LF line ends and none of the marks that an editor does not show."""
    text = data if isinstance(data, str) else _decoded(data, path, notify)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        for unseen in "\ufeff\u200b\u2060":
            text = text.replace(unseen, "")
        for line_end in "\x85\u2028\u2029":
            text = text.replace(line_end, "\n")
    if "\0" in text:
        raise InputError("this is not text: it holds a NUL character", path, text.count("\n", 0, text.index("\0")) + 1)
    return text[:-1] if text[-1:] == "\x1a" else text  # the end-of-file mark of DOS, which `copy` still appends


def _decoded(data: bytes, path: str | None, notify: Callable[[str], None] | None) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
    if encoding != "utf-8" or "\ufffd" in (text := data.decode("cp1252", "replace")):
        raise InputError(f"this is not {encoding[:6].rstrip('-').upper()} text", path, line)
    if notify:
        notify(f"line {line} is not UTF-8, so the file was read as Windows-1252")
    return text
