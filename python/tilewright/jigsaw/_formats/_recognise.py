"""Telling a puzzle's format from its content. Each rarer format has a mark that is quick to look for."""

import re

from ..._base._errors import InputError
from ..._io._decoding import decode
from ..._io._lines import MOST_TITLES
from ..._io._text import Notify, wrong_kind
from .._labels import CLOCKWISE
from .._model import Puzzle
from ._draft import Draft, finish
from ._options import Reading
from ._plain import read_contest, read_pieces
from ._table import Table

_JSON = r"""(?m)^[ \t]*+(?:\{\s*+(?:["'}#\u201c]|\w++\s*+:|\Z)|\[\s*+(?:\{\s*+"|\[\s*\n))"""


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
    start = re.search(_JSON, text) if has_brackets and format in (None, "json") else None
    if start or format == "json":
        from ._json import read_json

        return finish(read_json(text, start.start() if start else 0, reading, notify), reading, notify)
    table = Table(text)
    if not table.first:
        raise InputError("there is no puzzle here: the input is only comments and empty cells")
    if draft := _link_or_binary(text, table, format, notify):
        return finish(draft, reading, notify)
    if "#" in text and reading.edge_order == CLOCKWISE:
        from ._titles import commented_order

        commented_order(text, notify)
    if has_brackets and '"pieces"' not in text:
        from ._brackets import without_brackets

        if lines := without_brackets(table.lines):
            notify("the brackets round the pieces were read as punctuation")
            table = Table(lines)
    return _from_words(table, reading, notify)


def _link_or_binary(text: str, table: Table, format: str | None, notify: Notify) -> Draft | None:
    if format == "url" or (not format and "_" in text):
        from ._url import link_among, read_url

        if format or link_among(table.lines):
            return read_url(table.lines, notify)
    if format == "binary-csv" or (not format and ("1" * 16 in text.replace("0", "1") or "+15" in text)):
        from ._binary import is_binary, read_binary

        if format or any(map(is_binary, table.lines[: 2 * MOST_TITLES])):
            return read_binary(table.lines, notify)
    return None


def _from_words(table: Table, reading: Reading, notify: Notify) -> Puzzle:
    is_contest = reading.format == "contest" if reading.format else len(table.last) == 5
    notices: list[str] = []
    try:
        puzzle = finish((read_contest if is_contest else read_pieces)(table, notices.append), reading, notices.append)
    except InputError:
        from ._untidy import read_untidy

        puzzle = read_untidy(table.lines, reading, notify)
    else:
        for notice in notices:
            notify(notice)
    if len(puzzle._labels[0]) in (4, 5):
        from ._titles import packed_advice

        if advice := packed_advice([list(puzzle._labels)]):
            notify(advice)
    return puzzle
