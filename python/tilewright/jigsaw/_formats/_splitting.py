"""Telling a file of many puzzles from a file of one, and cutting it into blocks and puzzles, as a stream.

In JSON Lines a puzzle is a line. Among contest puzzles one begins at each header, together with the titles and comments
above that. The cuts are made in bytes and each puzzle is decoded by itself, so a fault in one spoils no other.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from ..._base._problem import Item
from ..._io._decoding import decode_chunks
from ..._io._text import Source, check_length, chunks_of, name_of
from . import MOST_BYTES

Kind = Literal["contest", "json"]

BLOCK_BYTES = 1 << 18  # some milliseconds of work, whose arrays fit the processor's cache
_MOST_LOOKED_AT = 1000  # lines that might be headers, in telling what a file is
_MARK = b"\xef\xbb\xbf"  # joining files leaves a byte order mark before each

# The patterns are compiled where they are first used, since the start must be quick.
_WORD = rb"[^\s,;#\"]++"
_GAP = rb"[ \t,;\"]"
_START = rb"(?:%s)?+%s*+" % (_MARK, _GAP)
_NEXT_WORD = rb"(?:%s++%s)" % (_GAP, _WORD)
_PIECE = rb"%s([+-]?+\d{1,18}+)[:.)]?+%s{3}" % (_START, _NEXT_WORD)
_PLAIN_PIECE = rb"\d++ [\w-]++ [\w-]++ [\w-]++ [\w-]++\n"  # most lines, which this passes over the quickest
_SHORT = rb"%s{0,2}+(?=%s*+(?:[#\n]|\Z))" % (_NEXT_WORD, _GAP)
# A line of one to three words, or one long enough to be a whole puzzle.
_NO_PIECE = rb"\n(?!%s)%s(%s(?:%s|%s{6,}+))" % (_PLAIN_PIECE, _START, _WORD, _SHORT, _NEXT_WORD)
_UNSEEN = rb"(?:\s|#[^\n]*+)*+"
_JSON_LINE = rb'(?m)^%s\{(?>.*?"pieces").*(?:\}[ \t]*+$|\n\{.*"pieces")' % _START


class Block(NamedTuple):
    """Whole puzzles, with LF line ends. `line` is the number of the first line in the file."""

    kind: Kind
    line: int
    data: bytes

    def items(self) -> Iterator[Item]:
        """Each puzzle's text, with no blank line round it."""
        if self.kind == "json":
            for line, text in enumerate(self.data.split(b"\n"), self.line):
                if (text := text.removeprefix(_MARK).strip()) and not text.startswith((b"#", b"```")):
                    yield Item(line, text + b"\n")
            return
        line, start = self.line, 0
        for end in chain(_starts(self.data), [len(self.data)]):
            text = self.data[start:end]
            if content := text.lstrip(b"\n"):
                yield Item(line + len(text) - len(content), content.rstrip(b"\n") + b"\n")
            line, start = line + text.count(b"\n"), end


def opened(source: Source, format: str | None) -> bytes | Generator[Block, None, None]:
    """The bytes of a file of one puzzle, or the blocks of a file of many."""
    chunks, head = chunks_of(source, sys.maxsize), b""
    for wanted in BLOCK_BYTES, MOST_BYTES + BLOCK_BYTES:
        head = _filled(head, chunks, wanted)
        if kind := _kind_of_many(head, format):
            return _blocks(kind, chain([head], chunks), json.detect_encoding(head), name_of(source))
        if len(head) < wanted:
            break
    chunks.close()
    check_length(len(head), MOST_BYTES, name_of(source))
    return head


def _filled(data: bytes, chunks: Iterator[bytes], wanted: int) -> bytes:
    """It is shorter than `wanted` only at the end of the file."""
    parts, length = [data], len(data)
    while length < wanted and (chunk := next(chunks, None)) is not None:
        parts.append(chunk)
        length += len(chunk)
    return b"".join(parts)


def _kind_of_many(head: bytes, format: str | None) -> Kind | None:
    if not (encoding := json.detect_encoding(head)).startswith("utf-8"):
        head = head.decode(encoding, "ignore").encode()
    head = _with_line_feeds(head)
    if format in (None, "json") and b'"pieces"' in head and not head.lstrip().startswith(b"["):
        objects = list(islice(re.finditer(rb"(?m)^%s\{" % _START, head), 2))
        return "json" if len(objects) == 2 and re.search(_JSON_LINE, head) else None
    if format not in (None, "contest"):
        return None
    text = b"\n" + head
    headers = list(filter(_cells, islice(re.finditer(_NO_PIECE, text), _MOST_LOOKED_AT)))
    if len(headers) < 2:
        return None
    with_serial = re.compile(b"\n" + _PIECE + _NEXT_WORD).search
    ends = [*(each.start() for each in headers[1:]), len(text)]
    puzzles = sum(bool(with_serial(text, each.start(), end)) for each, end in zip(headers, ends, strict=True))
    return "contest" if puzzles > 1 and any(_starts(head)) else None


def _with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _tidied(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""  # what a CR means depends on what follows it
    for chunk in chunks:
        chunk = held + chunk
        held = chunk[len(chunk.rstrip(b"\r")) :][-2:]
        yield _with_line_feeds(chunk[: len(chunk) - len(held)])


def _blocks(kind: Kind, chunks: Iterator[bytes], encoding: str, name: str | None) -> Generator[Block, None, None]:
    chunks = _tidied(chunks) if encoding.startswith("utf-8") else map(str.encode, decode_chunks(chunks, name))
    data, line, wanted = next(chunks).removeprefix(_MARK), 1, BLOCK_BYTES
    is_skipping = False  # the rest of a puzzle that is over the limit
    while len(data := _filled(data, chunks, wanted)) >= wanted or (is_skipping and data):
        if is_skipping:
            cut = _first_cut(kind, data)
            is_skipping = not cut
            cut = cut or (len(data) if len(data) < wanted else max(data.rfind(b"\n"), len(data) // 2))
        elif cut := _last_cut(kind, data):
            yield Block(kind, line, data[:cut])
        elif len(data) > MOST_BYTES:
            yield Block(kind, line, data)
            cut, is_skipping = len(data), True
        line, data = line + _line_ends(data, cut), data[cut:]
        wanted = len(data) + (BLOCK_BYTES if cut else len(data))
    if (data := data.removesuffix(b"\x1a")).strip():  # the end-of-file mark of DOS
        yield Block(kind, line, data)


def _line_ends(data: bytes, end: int) -> int:
    """Only one thread cuts the blocks, so it must be quick. `bytes.count` takes five times as long."""
    import numpy as np

    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord("\n")))


def _first_cut(kind: Kind, data: bytes) -> int:
    return data.find(b"\n") + 1 if kind == "json" else next(_sure_starts(data, 0), 0)


def _last_cut(kind: Kind, data: bytes) -> int:
    """Where a puzzle near the end begins, or 0."""
    if kind == "json":
        return data.rfind(b"\n") + 1
    for reach in 1 << 10, 1 << 14, len(data):
        if cut := max(_sure_starts(data, max(0, len(data) - reach)), default=0):
            return cut if _pieces_in(data[:cut], 1) else 0
    return 0


def _sure_starts(data: bytes, at: int) -> Iterator[int]:
    """Those that show without the puzzle before them. More of the file may follow, so the last lines tell nothing."""
    end = data.rfind(b"\n")
    for found in re.compile(_NO_PIECE).finditer(data, at, end):
        if _cells(found) and data.find(b"\n", found.end() + 1, end) > 0 and not _may_be_piece(data, found):
            yield _above_titles(data, found.start() + 1)


def _starts(data: bytes) -> Iterator[int]:
    """Where each puzzle but the first begins."""
    text = b"\n" + data
    lacking: int | None = None  # the pieces that the puzzle in hand lacked at `counted`, if it has a header
    counted = 0
    for found in re.finditer(_NO_PIECE, text):
        cells = _cells(found)
        if not cells or _may_be_piece(text, found):
            # A broken header, or one that looks like a broken piece, counts only between a whole puzzle and a piece.
            if lacking is None or _is_long(found):
                continue
            lacking, counted = lacking - _pieces_in(text[counted : found.start()]), found.start()
            if lacking > 0 or not re.match(_PIECE, _line_after(text, found)):
                continue
        elif not counted and not _pieces_in(text[: found.start()], 1):
            lacking, counted = cells, found.end()
            continue
        yield _above_titles(text, found.start() + 1) - 1
        lacking, counted = cells, found.end()


def _is_long(line: re.Match[bytes]) -> bool:
    return len(re.findall(_WORD, line[1])) > 3


def _cells(line: re.Match[bytes]) -> int | None:
    """Of the board, if the line is a header or a whole puzzle."""
    words = re.findall(_WORD, line[1])
    if len(words) < 2 or not all(word.isdigit() and len(word) < 10 for word in words[:2]):
        return None
    cells = int(words[0]) * int(words[1])
    return max(cells, 1) if len(words) in (2, 2 + 5 * cells) else None


def _may_be_piece(text: bytes, header: re.Match[bytes]) -> bool:
    """Whether its first number carries on the serials round it, as that of a piece which was cut short would."""
    number = int(re.split(_GAP, header[1], maxsplit=1)[0])
    before = re.match(_PIECE, text[text.rfind(b"\n", 0, header.start()) + 1 : header.start()])
    if not before or int(before[1]) != number - 1 or _is_long(header):
        return False
    after = re.match(_PIECE, _line_after(text, header))
    return not after or int(after[1]) == number + 1


def _line_after(text: bytes, line: re.Match[bytes]) -> bytes:
    """The next that is neither blank nor a comment, past one line of column names."""
    pattern = rb"[^\n]*+\n%s(?:%s[A-Za-z][^\n]*+%s)?+([^\n]*+)" % (_UNSEEN, _START, _UNSEEN)
    found = re.compile(pattern).match(text, line.end())
    return found[1] if found else b""


def _pieces_in(text: bytes, most: int | None = None) -> int:
    return sum(1 for _ in islice(re.finditer(b"(?m)^" + _PIECE, text), most))


def _above_titles(text: bytes, start: int) -> int:
    """From the start of a header's line, up past the lines that do not begin with a number."""
    while start > 1:
        above = text.rfind(b"\n", 0, start - 1) + 1
        if re.compile(rb"%s[+-]?\d" % _START).match(text, above):
            break
        start = above
    return start
