"""Telling a puzzle's format from its content."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from ..._base._errors import InputError
from ..._io._lines import MOST_TITLES, Line, lines, may_be_title, whole_numbers
from ..._io._text import Notify, decode, wrong_kind
from .._model import MOST_PIECES, Puzzle
from . import CLOCKWISE
from ._draft import Draft, Reading, finish
from ._plain import read_plain
from ._titles import commented_order

_MOST_WORDS = 8 * MOST_PIECES
_A_SHEET = "this looks like a boards file, not a jigsaw: use `tilewright boards`"
_JSON = re.compile(r"""^[ \t]*+(?:\{\s*+(?:["'}#\u201c]|\w++\s*+:|\Z)|\[\s*+[\[{])""", re.MULTILINE)
_LINK_KEY = re.compile(r"(?<![a-z])(?:board_edges|board_w|puzzle_size)(?:=|%3[Dd])")
_BINARY = re.compile(r"[01]{1,16}|1(?:[.,]1*)?[eE]\+15")


def read_any(data: bytes | str, reading: Reading, notify: Notify) -> Puzzle:
    if error := wrong_kind(data):
        raise error
    text = decode(data, notify=notify)
    if not text.strip():
        raise InputError("there is no puzzle here: the input is empty")
    start = _JSON.search(text) if reading.format in (None, "json") else None
    if start or reading.format == "json":
        from ._json import read_json

        return finish(read_json(text, start.start() if start else 0, reading, notify), reading, notify)
    found = _within_limit(lines(re.sub(r"\A\s*+#(?=\w++=\S++\s*+\Z)", "", text), _MOST_WORDS))
    if not found:
        raise InputError("there is no puzzle here: the input is only comments and empty cells")
    if draft := _rarer(found, reading, notify):
        return finish(draft, reading, notify)
    if reading.edge_order == CLOCKWISE:
        commented_order(text, notify)
    try:
        return read_plain(found, reading, notify)
    except InputError:
        if _is_sheet(found):
            raise found[0].error(_A_SHEET) from None
        raise


def _within_limit(found: Iterator[Line]) -> list[Line]:
    kept = []
    words = 0
    for line in found:
        kept.append(line)
        words += len(line.words)
        if words > _MOST_WORDS:
            raise line.error(_A_SHEET if _is_sheet(kept) else f"too many pieces: a puzzle has at most {MOST_PIECES:,}")
    return kept


def _rarer(found: list[Line], reading: Reading, notify: Notify) -> Draft | None:
    links = [line for line in found if "_" in line.text and any(map(_LINK_KEY.search, line.words))]
    if reading.format == "url" or (links and not reading.format):
        from ._url import read_url

        return read_url(found, links[0] if links else found[0], notify)
    if reading.format == "binary-csv" or (not reading.format and any(map(_is_binary, found[: 2 * MOST_TITLES]))):
        from ._binary import read_binary

        return read_binary(found, notify)
    return None


def _is_binary(line: Line) -> bool:
    """Four binary labels, even after a spreadsheet has taken them for numbers."""
    labels = line.words[:4]
    long = sum(len(label) == 16 or "+" in label for label in labels)
    return len(labels) == 4 and long >= (4 if len(line.words) == 5 else 1) and all(map(_BINARY.fullmatch, labels))


def _is_sheet(found: list[Line]) -> bool:
    """The start of a Code Jam file, or a grid of 0 and 1 that is not as wide as a piece."""
    for count, size, row in zip(found[:MOST_TITLES], found[1:], found[2:], strict=False):
        if whole_numbers(count, 1) and whole_numbers(size, 2) and len(row.words) == 1:
            return True
    rows = list(dropwhile(may_be_title, found))
    widths = {len(line.words) for line in rows}
    bits = all(not "".join(line.words).strip("01") for line in rows)
    return bits and len(rows) > 1 and len(widths) == 1 and widths != {4}
