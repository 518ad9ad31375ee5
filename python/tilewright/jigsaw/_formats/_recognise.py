"""Telling a puzzle's format from its content. Each rarer format has a mark that is quick to look for."""

import re

from ..._base._errors import InputError
from ..._io._decoding import decode
from ..._io._lines import MOST_TITLES, Line
from ..._io._text import Notify, wrong_kind
from .._labels import CLOCKWISE
from .._model import Puzzle
from ._draft import Draft, finish
from ._options import Reading
from ._plain import lines_of, read_tidy

# A brace that is followed by a list of strings, as in C, holds a piece.
_OBJECT = r"""\{\s*+(?!"[^:{}\n]*+\})(?:["'}#\u201c]|\w++\s*+:|\Z)"""
_JSON = rf"(?m)^[ \t]*+(?:(?:\[\s*+)?{_OBJECT}|\[\s*+\[\s*\n)"


def read_any(data: bytes | str, reading: Reading, notify: Notify) -> Puzzle:
    try:
        puzzle = _from_text(decode(data, None, notify), reading, notify)
    except InputError as error:
        raise wrong_kind(data) or error from None
    if len(puzzle._labels[0]) in (4, 5) and not reading.format:
        from ._mistakes import packed_advice

        if advice := packed_advice([list(puzzle._labels)]):
            notify(advice)
    return puzzle


def _from_text(text: str, reading: Reading, notify: Notify) -> Puzzle:
    format = reading.format
    if not text or text.isspace():
        raise InputError("there is no puzzle here: the input is empty")
    has_brackets = "{" in text or "[" in text or "(" in text
    may_be_binary = not format and ("1" * 16 in text.replace("0", "1") or "+15" in text)
    if not (has_brackets or may_be_binary) and (draft := read_tidy(text, format)):
        return finish(draft, reading, notify)
    start = re.search(_JSON, text) if has_brackets and format in (None, "json") else None
    if start or format == "json":
        from ._json import read_json

        return finish(read_json(text, start.start() if start else 0, reading, notify), reading, notify)
    if not (lines := lines_of(text)):
        raise InputError("there is no puzzle here: the input is only comments and empty cells")
    if draft := _link_or_binary(lines, format, "_" in text, may_be_binary, notify):
        return finish(draft, reading, notify)
    from ._brackets import without_brackets
    from ._columns import commented_order
    from ._words import read_words

    if "#" in text and reading.edge_order == CLOCKWISE:
        commented_order(text, notify)
    if has_brackets and '"pieces"' not in text and format != "packed" and (inside := without_brackets(lines)):
        notify("the brackets round the pieces were read as punctuation")
        lines = inside
    return read_words(lines, reading, notify)


def _link_or_binary(
    lines: list[Line], format: str | None, may_be_link: bool, may_be_binary: bool, notify: Notify
) -> Draft | None:
    if format == "url" or (may_be_link and not format):
        from ._url import link_among, read_url

        if format or link_among(lines):
            return read_url(lines, notify)
    if format == "binary-csv" or may_be_binary:
        from ._binary import is_binary, read_binary

        if format or any(map(is_binary, lines[: 2 * MOST_TITLES])):
            return read_binary(lines, notify)
    return None
