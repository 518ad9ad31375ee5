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
    """`first` and `last` are the words of the outermost lines. The lines are numbered only if someone asks for them."""

    __slots__ = ("_bare", "_lines", "_text", "first", "last")

    def __init__(self, source: str | list[Line]) -> None:
        self._text = source if isinstance(source, str) else ""
        self._lines = None if isinstance(source, str) else source
        self._bare = self._text.strip() if len(self._text) <= 2 * _MOST_WORDS and is_bare(self._text) else ""
        if self._bare:
            self.first, self.last = self._bare.partition("\n")[0].split(), self._bare.rpartition("\n")[2].split()
        else:
            self.first, self.last = (self.lines[0].words, self.lines[-1].words) if self.lines else ([], [])

    def words(self, start: int, width: int) -> list[str] | Line:
        """The words of the lines from `start` on, or else the first of those lines that has not `width` words."""
        # With a word for each line's end, one split does for all the lines.
        count = self._bare.count("\n") + 1 - start
        words = f"{self._bare}\n".replace("\n", " , ").split()[start * (len(self.first) + 1) :]
        if len(words) == count * (width + 1) > 0 and words[width :: width + 1].count(",") == count:
            del words[width :: width + 1]
            return words
        lines = self.lines[start:]
        odd = next((line for line in lines if len(line.words) != width or "" in line.words), None)
        return odd or [word for line in lines for word in line.words]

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
    is_map = all("." in line.text and not line.text.strip(".#@T") for line in lines[-2:])
    if is_map or _begins_as_cases(lines) or _is_grid_of_bits(list(dropwhile(may_be_title, lines))):
        return lines[0].error("this looks like a boards file, not a jigsaw: use `tilewright boards`")
    return None


def _begins_as_cases(lines: list[Line]) -> bool:
    return any(
        whole_numbers(count.words, 1) and whole_numbers(size.words, 2) and len(row.words) == 1
        for count, size, row in zip(lines[:MOST_TITLES], lines[1:], lines[2:], strict=False)
    )


def _is_grid_of_bits(rows: list[Line]) -> bool:
    """One that is as wide as a piece may well be a puzzle."""
    widths = {len(line.words) for line in rows}
    are_bits = not any("".join(line.words).strip("01") for line in rows)
    return are_bits and len(rows) > 1 and len(widths) == 1 and widths != {4}
