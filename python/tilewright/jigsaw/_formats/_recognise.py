"""Telling a puzzle's format from its content. Each rarer format has a mark that is quick to look for."""

import re

from ..._base._errors import InputError
from ..._io._decoding import decode
from ..._io._lines import MOST_TITLES
from ..._io._text import Notify, wrong_kind
from .._labels import CLOCKWISE
from .._model import Puzzle
from ._draft import finish
from ._options import Reading
from ._plain import lines_of, read_tidy

# A brace that is followed by a list of strings, as in C, holds a piece.
_OBJECT = r"""\{\s*+(?!"[^:{}\n]*+\})(?:["'}#\u201c]|\w++\s*+:|\Z)"""
_JSON = rf"(?m)^[ \t]*+(?:(?:\[\s*+)?{_OBJECT}|\[\s*+\[\s*\n)"
_WITH_ESCAPES = r"\A(?=\s*+\[\s*+\[(?s:.*)\\u[0-9a-fA-F]{4})"  # a list of pieces that only JSON's rules can read


def read_any(data: bytes | str, reading: Reading, notify: Notify) -> Puzzle:
    try:
        return _from_text(decode(data, None, notify), reading, notify)
    except InputError as error:
        raise wrong_kind(data) or error from None


def _from_text(text: str, reading: Reading, notify: Notify) -> Puzzle:
    format = reading.format
    if not text or text.isspace():
        raise InputError("there is no puzzle here: the input is empty")
    has_brackets = "{" in text or "[" in text or "(" in text
    may_be_binary = not format and ("1" * 16 in text.replace("0", "1") or "+15" in text)
    if not (has_brackets or may_be_binary) and (draft := read_tidy(text, format)):
        if "#" in text and reading.edge_order == CLOCKWISE:
            from ._columns import commented_order

            commented_order(text, notify)
        return finish(draft, reading, notify)
    start = re.search(f"{_JSON}|{_WITH_ESCAPES}", text) if has_brackets and format in (None, "json") else None
    if start or format == "json":
        from ._json import read_json

        return finish(read_json(text, start.start() if start else 0, reading, notify), reading, notify)
    if not (lines := lines_of(text)):
        raise InputError("there is no puzzle here: the input is only comments and empty cells")
    if format == "url" or (not format and "_" in text):
        from ._url import link_among, read_url

        if format or link_among(lines):
            return finish(read_url(lines, notify), reading, notify)
    if format == "binary-csv" or may_be_binary:
        from ._binary import is_binary, read_binary

        if format or any(map(is_binary, lines[: 2 * MOST_TITLES])):
            return finish(read_binary(lines, notify), reading, notify)
    from ._words import read_words

    return read_words(text, lines, reading, notify)
