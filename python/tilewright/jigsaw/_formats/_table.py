"""The words of a puzzle's file, line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import dropwhile

from ..._base._errors import InputError
from ..._io._lines import MOST_TITLES, Line, Lines, is_bare, may_be_title, whole_numbers
from .._model import MOST_PIECES

_MOST_WORDS = 8 * MOST_PIECES


class Table:
    """`rows` has the words of each line that holds any. `lines` says where each was, which only a message needs."""

    __slots__ = ("_lines", "_text", "rows")

    def __init__(self, source: str | list[Line]) -> None:
        self._text, self._lines = (source, None) if isinstance(source, str) else ("", source)
        if self._lines is None and len(self._text) <= 2 * _MOST_WORDS and is_bare(self._text):
            self.rows = list(filter(None, map(str.split, self._text.split("\n"))))
        else:
            self.rows = [line.words for line in self.lines]

    @property
    def lines(self) -> list[Line]:
        if self._lines is None:
            text = re.sub(r"\A\s*+#(?=\w++=\S++\s*+\Z)", "", self._text)  # a link copied from its # on is no comment
            self._lines = within_limit(Lines(text, _MOST_WORDS))
        return self._lines


def within_limit(lines: Iterator[Line]) -> list[Line]:
    kept, words = [], 0
    for line in lines:
        kept.append(line)
        if (words := words + len(line.words)) > _MOST_WORDS:
            raise sheet_error(kept) or line.error(f"too many pieces: a puzzle has at most {MOST_PIECES:,}")
    return kept


def sheet_error(lines: list[Line]) -> InputError | None:
    """For the start of a Code Jam file, a map, or a grid of 0 and 1 that is not as wide as a piece."""
    starts = zip(lines[:MOST_TITLES], lines[1:], lines[2:], strict=False)
    rows = list(dropwhile(may_be_title, lines))
    widths = {len(line.words) for line in rows}
    if (
        any(
            whole_numbers(count.words, 1) and whole_numbers(size.words, 2) and len(row.words) == 1
            for count, size, row in starts
        )
        or (
            len(rows) > 1
            and len(widths) == 1
            and widths != {4}
            and not any("".join(line.words).strip("01") for line in rows)
        )
        or all("." in line.text and not line.text.strip(".#@T") for line in lines[-2:])
    ):
        return lines[0].error("this looks like a boards file, not a jigsaw: use `tilewright boards`")
    return None
