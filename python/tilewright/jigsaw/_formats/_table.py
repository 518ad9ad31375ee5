"""What each line of a puzzle's file is: a title, the header, a piece or a note.

This is decided once, before anything is parsed. A line is left out only if it lies above or below all the pieces and is
unlike them. Every other line counts as a piece, so that a slip in one is reported and not skipped.
"""

import re
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..._io._lines import MOST_TITLES, Line, may_be_title, whole_numbers
from .._labels import RIM
from ._columns import Columns, serial_of, sides_named

# Whether these rows, under this header, are as many as the board takes. None where any number would do.
IsWhole = Callable[[Line | None, list[Line]], bool | None]


class Table(NamedTuple):
    titles: list[Line]
    header: Line | None
    rows: list[Line]
    notes: list[Line]
    width: int  # the words in a row: 4, or 5 with a serial
    strangers: list[Line]  # rows that are unlike the others, but that the board needs


class _Kind(Enum):
    TEXT = auto()
    PIECE = auto()  # perhaps with a slip in it
    STRANGER = auto()  # it has a piece's shape, but not its look: only the number of pieces can tell


def sides_of(line: Line) -> list[int] | None:
    return whole_numbers(line.words, 2) or whole_numbers(line.words, 1)


def table_of(columns: Columns, width: int | None, is_whole: IsWhole) -> Table:
    """`width` is None unless the format is given."""
    lines = columns.lines
    header = next((line for line in lines[: MOST_TITLES + 1] if not may_be_title(line)), None)
    header = header if header and sides_of(header) else None
    top = lines.index(header) + 1 if header else 0
    widths = Counter(len(line.words) for line in lines[top:] or lines)
    width = width or (5 if widths[5] + any(_is_shaped(line, 5) for line in lines[top:]) > widths[4] else 4)
    shaped = [line for line in lines[top:] or lines if _is_shaped(line, width) and line is not columns.names]
    likeness = _Likeness(shaped, width)
    odd = [line for line in shaped[:MOST_TITLES] + shaped[MOST_TITLES:][-MOST_TITLES:] if likeness.is_odd(line)]
    if odd and likeness.forms_repeat:  # so that two odd lines do not vouch for each other
        likeness = _Likeness([line for line in shaped if line not in odd], width)

    def kind(at: int) -> _Kind:
        if at < top or lines[at] is columns.names:
            is_piece = _is_shaped(lines[at], width) and likeness.counts(lines[at])[0] > 2 and not _are_names(lines[at])
            return _Kind.PIECE if is_piece else _Kind.TEXT
        if width == 5 and _is_shaped(lines[at], 5) and (header or 2 * at >= len(lines)):
            return _Kind.PIECE  # a title may begin with a number, but further down it is a serial
        if not shaped and (len(lines[at].words) == width or not widths[width]):
            return _Kind.PIECE  # nothing shows what a title is unlike, so the parser says what is wrong
        return likeness.kind(lines[at])

    # Only the lines at each end are looked at, up to the first piece.
    strangers: list[int] = []
    pieces: list[int] = []
    for places in range(len(lines)), range(len(lines))[::-1]:
        for skipped, at in enumerate(places):
            if (found := kind(at) if skipped <= MOST_TITLES else _Kind.PIECE) is _Kind.PIECE:
                pieces.append(at)
                break
            strangers += [at] * (found is _Kind.STRANGER)
    pieces = pieces or [at for at in strangers if not _are_names(lines[at])] or sorted(strangers)[-1:]
    start, end = first, last = (min(pieces), max(pieces) + 1) if pieces else (len(lines), len(lines))
    # The strangers next to the pieces join them all together, if the board needs them.
    while first - 1 in strangers:
        first -= 1
    while last in strangers:
        last += 1
    if (first, last) != (start, end):
        is_needed = is_whole(header, lines[first:last])
        if is_needed is None:  # with pieces to spare, only column names are left out
            first += _are_names(lines[first]) and first < start
        start, end = (start, end) if is_needed is False else (first, last)
    header = header if top <= start else None
    titles, rows = [line for line in lines[:start] if line is not header], lines[start:end]
    _refuse_skipping_data(titles + lines[end:], rows)
    outer = [lines[at] for at in dict.fromkeys([start, end - 1]) if at in strangers]
    doubts = [line for line in outer if _are_names(line) or (len(rows) > 3 and likeness.labels_repeat)]
    return Table(titles, header, rows, lines[end:], width, doubts)


class _Likeness:
    """A word is *shared* if another piece has it as a label, and *foreign* if none has a label even of its form."""

    def __init__(self, pieces: list[Line], width: int) -> None:
        self._width, self._first = width, pieces[0] if pieces else None
        self._numbers = {line.number for line in pieces}
        self._labels = Counter(word for line in pieces for word in set(line.words[-4:]))
        self._forms = Counter(form for line in pieces for form in set(map(_form, line.words[-4:])))
        counts = [self.counts(line) for line in pieces[-2 * MOST_TITLES :]]
        # Where most pieces have labels of their own, or of many forms, that says nothing against a line.
        self.labels_repeat = 2 * sum(shared > 2 for shared, _ in counts) > len(counts)
        self.forms_repeat = 2 * sum(foreign < 2 for _, foreign in counts) >= len(counts) > 0

    def kind(self, line: Line) -> _Kind:
        words, width = line.words, self._width
        if not may_be_title(line):
            return _Kind.TEXT if line.indent == 1 and words == [*"0123"] and width == 5 else _Kind.PIECE  # as in pandas
        shared, foreign = self.counts(line)
        if not _is_shaped(line, width):
            return _Kind.PIECE if self._has_slip(line, shared, foreign) and not _are_names(line) else _Kind.TEXT
        is_prose = foreign > 2 and self.forms_repeat and (not shared or max(map(len, words)) > 1)
        if is_prose and not {*map(_kind_of_word, words[-4:])} <= {*map(_kind_of_word, self._forms)}:
            return _Kind.TEXT
        if _are_names(line) and (shared < 3 or (line is self._first and len(set(sides_named(line))) != 3)):
            is_spelt_out = shared < 3 and len(sides_named(line)) > 2 and sum(len(word) > 1 for word in words) > 2
            return _Kind.TEXT if is_spelt_out else _Kind.STRANGER
        is_alone = shared < 2 and self.labels_repeat and width == 4 and RIM not in words
        return _Kind.STRANGER if is_alone or self.is_odd(line) else _Kind.PIECE

    def is_odd(self, line: Line) -> bool:
        return RIM not in line.words[-4:] and self.counts(line)[1] > 1

    def counts(self, line: Line, first: int | None = None) -> tuple[int, int]:
        """How many of the words, or of the `first` few, are shared, and how many foreign. A serial is neither."""
        words = line.words[self._width == 5 and serial_of(line.words[0]) is not None : first or 100]
        own = line.number in self._numbers
        shared = [
            word == RIM or self._labels[word] > own or (words.count(word) > 1 and word.isalnum()) for word in words
        ]
        foreign = [not known and self._forms[_form(word)] <= own for word, known in zip(words, shared, strict=True)]
        return sum(shared), sum(foreign)

    def _has_slip(self, line: Line, shared: int, foreign: int) -> bool:
        """Whether a line of the wrong shape is a piece all the same, with a word lost, added or mistyped."""
        count = len(line.words)
        if count < self._width:
            return not foreign and (count > 2 or shared == count)
        is_near = foreign < 2 and count <= self._width + 1
        return shared >= 2 * self.labels_repeat and (is_near or not self.counts(line, self._width)[1])


@lru_cache(maxsize=1024)
def _form(word: str) -> str:
    """`9` for `-12`, `a` for any letter, `Aaa` for `Cat`."""
    word = re.sub("[0-9]+", "9", word.lstrip("+-") or word)
    return "a" if len(word) == 1 and word.isalpha() else re.sub("[A-Z]", "A", re.sub("[a-z]", "a", word))


def _kind_of_word(word: str) -> str:
    """Its form, whatever its length beyond one letter."""
    return re.sub(r"(.)\1++", r"\1\1", _form(word))


def _is_shaped(line: Line, width: int) -> bool:
    return len(line.words) == width and (width == 4 or serial_of(line.words[0]) is not None)


def _are_names(line: Line) -> bool:
    """Whether it names the sides, or counts them as `e1 e2 e3 e4` and `A B C D` do."""
    if serial_of(line.words[0]) is not None or RIM in line.words:
        return False
    series = re.fullmatch(r"(\D+)1 \1[2] \1[3] \1[4]|(\D+)0 \2[1] \2[2] \2[3]|A B C D", " ".join(line.words[-4:]))
    sides = sides_named(line)
    return series is not None or len(set(sides)) == len(sides) >= (
        3 if max(map(len, line.words)) > 1 or line.text.isupper() else 4
    )


def _refuse_skipping_data(skipped: list[Line], rows: list[Line]) -> None:
    """Many lines of one length, each long enough for a piece, are the file's data, whatever the rest may be."""
    lengths = Counter(len(line.words) for line in skipped if len(line.words) > 3)
    for length, count in lengths.most_common(1):
        if count > max(len(rows), 3):
            line = next(line for line in skipped if len(line.words) == length)
            raise line.error(
                f"{count} lines such as {line.shown()} are unlike the pieces, but too many to skip (put a label that "
                "holds a space in quotes, or commas between the labels, and # before a note)"
            )
