"""Telling a file's format from its start. The one reader of that format then reads it all, or says why not."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import AnyStr

from ..._base._clock import Deadline
from ..._base._errors import InputError
from ..._io._decoding import decode, decode_chunks
from ..._io._lines import Lines
from ..._io._text import Notify, wrong_kind
from .._model import Stack
from ._contest import BLOCK, is_contest, read_contest
from ._options import Reading

NPY = b"\x93NUMPY"
_IMAGE = rb"""(?sx) \x89PNG | \xff\xd8\xff | GIF8[79]a | BM.{4}\0\0 | II[*+]\0 | MM\0[*+] | RIFF.{4}WEBP | .{4}ftypavi
    | P[1-6f] \s+ (?: \# | [0-9]+ (?: \s+[0-9]+\s | \s*\# ) ) | \#define\ \w+_width\  | /\*\ XPM\ \*/"""
_HEAD_LINES, _HEAD_CHARACTERS = 30, 1 << 22  # the head has so many lines, or else so many characters and a few lines

Data = Iterator[bytes] | bytes | str  # a file in chunks, or its whole content
Found = tuple[str, Iterator[Stack]]  # the format, and the sheets that are yet to be read


def recognised(data: Data, reading: Reading, notify: Notify, deadline: Deadline) -> Found:
    chunks: Iterator[bytes]
    if isinstance(data, str):
        chunks = (block.encode(errors="replace") for block in _blocks(data))
    else:
        chunks = _blocks(data) if isinstance(data, bytes) else data
    if not (start := start_of(chunks := _in_time(chunks, deadline))):
        raise InputError("there is no sheet here: the input is empty")
    format = reading.format
    if not format and not start[:1].isdigit():
        format = "npy" if start.startswith(NPY) else "image" if re.match(_IMAGE, start) else None
    if format == "npy":
        from ._npy import read_npy

        whole = isinstance(data, bytes) and data  # which is viewed, and not copied block by block
        return format, read_npy(whole or start, iter(()) if whole else chunks, reading, notify, deadline)
    if format != "image" and isinstance(data, str):
        return _of_text((text := decode(data))[:BLOCK], text, reading, notify)
    if format != "image":
        pieces = decode_chunks(chain([start], chunks), None, notify)
        try:
            if error := wrong_kind(start):
                raise error
            text = next(pieces, "")
        except InputError:
            from ._image import is_image

            if format or not is_image(start):  # some kinds of image have no mark at their start
                raise
        else:
            return _of_text(text, chain([text], pieces), reading, notify)
    from ._image import read_image

    return "image", iter([read_image(chain([start], chunks), reading, notify, deadline)])


def start_of(chunks: Iterator[bytes]) -> bytes:
    """The first block, which a pipe may give in several parts."""
    start = b""
    while len(start) < BLOCK and (chunk := next(chunks, None)):
        start += chunk
    return start


def _blocks(data: AnyStr) -> Iterator[AnyStr]:
    return (data[at : at + BLOCK] for at in range(0, len(data), BLOCK))


def _in_time(chunks: Iterator[bytes], deadline: Deadline) -> Iterator[bytes]:
    """A file of one chunk is always read, so that a fault in it is named whatever the limit."""
    yield from islice(chunks, 1)
    for chunk in chunks:
        deadline.check()
        yield chunk


def _of_text(start: str, text: str | Iterator[str], reading: Reading, notify: Notify) -> Found:
    """`text` is the whole, of which `start` is the first piece."""
    if reading.format in (None, "grid") and any(bracket in start for bracket in "[{("):
        from ._nested import opening_of, read_nested

        if opening := opening_of(start):  # it may be all on one line, so it is not read by lines
            pieces = _blocks(text) if isinstance(text, str) else text
            return "grid", iter([read_nested(opening, pieces, reading, notify)])
    lines = Lines(text)
    while len(block := lines.ahead(BLOCK)) >= BLOCK and not block.lstrip("\n"):
        lines.skip(len(block), len(block))
    top = list(islice(Lines(block, 2, lines.number), 3))
    # With no title this settles it, unless values are named: then `#` may be a map's cell, and no comment.
    if reading.format in (None, "contest") and not reading.choice and len(top) == 3 and is_contest(top):
        return "contest", read_contest(lines, reading, notify)
    from ._layout import layout_of

    layout = layout_of(head := _head(lines), lines.number, reading, notify)
    if layout.format == "map":
        from ._map import read_map

        return "map", iter([read_map(head, lines, reading, notify)])
    while lines.number < layout.start:
        lines.raw()
    if layout.format == "contest":
        return "contest", read_contest(lines, reading, notify)
    from ._grid import read_grid

    return "grid", iter([read_grid(lines, layout, reading, notify)])


def _head(lines: Lines) -> str:
    """The lines from which the format is decided. They are not taken."""
    size = BLOCK
    while len(head := lines.ahead(size)) >= size:
        enough = head.lstrip().count("\n") >= _HEAD_LINES if size < _HEAD_CHARACTERS else head.count("\n") >= 3
        if enough:
            break
        size = 2 * len(head)
    return head
