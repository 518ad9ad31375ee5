"""From bytes to text. An exported checker holds a copy of this file, so it must run on Python 3.8."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from .._base._errors import InputError


def decode(data: bytes | str, path: str | None = None, notify: Callable[[str], None] | None = None) -> str:
    """The text, with LF line ends and none of the marks that an editor does not show."""
    if isinstance(data, str):
        return _tidied(data, path, 1)
    return "".join(decode_chunks((data,), path, notify))


def decode_chunks(
    chunks: Iterable[bytes], path: str | None = None, notify: Callable[[str], None] | None = None
) -> Iterator[str]:
    """`decode`, a piece at a time. The first chunk tells the encoding."""
    rest = iter(chunks)
    first = next(rest, b"")
    encoding, line, held = json.detect_encoding(first), 1, ""
    try:
        for text in codecs.iterdecode(chain((first,), rest), encoding, "surrogateescape"):
            text = held + text
            if not text.isascii() and (stray := re.search("[\udc80-\udcff]", text)):
                where = line + text.count("\n", 0, stray.start())
                text = text.encode("utf-8", "surrogateescape").decode("cp1252" if encoding == "utf-8" else "utf-8")
                if notify:
                    notify(f"line {where} is not UTF-8, so the file was read as Windows-1252")
                notify = None
            held = text[len(text.rstrip("\r\x1a")) :][-2:]  # what these mean depends on what follows them
            yield (text := _tidied(text[: len(text) - len(held)], path, line))
            line += _line_ends(text)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise InputError(f"this is not {encoding[:6].rstrip('-').upper()} text", path, line) from None
    if held:
        yield _tidied(held, path, line)


def _line_ends(text: str) -> int:
    """`str.count` looks at every character. Where lines are long, `bytes.replace` leaps from one end to the next."""
    if text.count("\n", 0, 1024) > 16 or not text.isascii():
        return text.count("\n")
    return len(text) - len(text.encode().replace(b"\n", b""))


def _tidied(text: str, path: str | None, line: int) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        for unseen in "\ufeff\u200b\u2060":
            text = text.replace(unseen, "")
        for line_end in "\x85\u2028\u2029":
            text = text.replace(line_end, "\n")
    if "\0" in text:
        line += text.count("\n", 0, text.index("\0"))
        raise InputError("this is not text: it holds a NUL character", path, line)
    return text[:-1] if text[-1:] == "\x1a" else text  # the end-of-file mark of DOS, which `copy` still appends
