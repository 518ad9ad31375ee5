"""What each line of a puzzle's file is: a title, the header, a piece or a note.

This is decided once, before anything is parsed. A line is left out only if it lies above or below all the pieces and is
unlike them. Every other line counts as a piece, so that a slip in one is reported and not skipped.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from ..._io._lines import MOST_TITLES, Line, is_number, may_be_title, separator_of
from .._labels import RIM
from ._columns import Columns, are_names, sides_named
from ._draft import clockwise
from ._options import Reading
from ._plain import WIDTHS, serial_of, sides_of
from ._size import possible_sizes

NUMBERED_COLUMNS = ["0", "1", "2", "3"]
# A piece may have a slip in it. A stranger has a piece's shape but not its look, so only the number of pieces can tell.
# A foreigner has nothing but the shape, so it is text wherever that number allows.
_Kind = Literal["text", "piece", "stranger", "foreigner"]
_INITIALS = "nesw", "trbl", "urdl"  # of the sides
_PROSE = r"(?i)\b(?:an|and|by|for|from|is|my|of|the|this|with|jigsaw|wang|(?:piece|puzzle|set|tile|tileset)s?)\b"


class Table(NamedTuple):
    titles: list[Line]
    header: Line | None
    rows: list[Line]
    notes: list[Line]
    width: int  # the words in a row: 4, or 5 with a serial
    strangers: list[Line]  # rows that are unlike the others, but that the board needs


def table_of(columns: Columns, reading: Reading) -> Table:
    lines = columns.lines
    header = next((line for line in lines[: MOST_TITLES + 1] if not may_be_title(line)), None)
    header = header if header and sides_of(header.words) else None
    top = max([lines.index(line) + 1 for line in (header, columns.names) if line], default=0)
    body = lines[top:]
    widths = [len(line.words) for line in body]
    has_serials = widths.count(5) + (5 in widths and any(_is_shaped(line, 5) for line in body)) > widths.count(4)
    width = WIDTHS.get(reading.format) or 4 + has_serials
    likeness = _Likeness(body, width)
    for line in lines[:top]:
        if line is not header and (likeness.is_common(line) or not may_be_title(line)):
            raise line.error(f"{line.shown()} looks like data, but is above the header on line {lines[top - 1].number}")
    kinds = _kinds_at_ends(body, likeness, width, header)
    rows = body[_pieces_among(body, kinds, likeness, header, reading)]
    titles = [line for line in lines[: lines.index(rows[0]) if rows else None] if line is not header]
    notes = body[body.index(rows[-1]) + 1 :] if rows else []
    _refuse_skipping_data(titles + notes, rows)
    doubts = [
        body[at]
        for at, kind in kinds.items()
        if kind != "piece" and body[at] in rows[:1] + rows[-1:]
        if kind != "stranger" or are_names(body[at]) or (len(rows) > 3 and likeness.labels_repeat)
    ]
    return Table(titles, header, rows, notes, width, doubts)


def _kinds_at_ends(body: list[Line], likeness: _Likeness, width: int, header: Line | None) -> dict[int, _Kind]:
    """By place, the kinds of the lines from each end up to the first piece. All the lines between those are pieces."""
    kinds: dict[int, _Kind] = {}
    for places in range(len(body)), range(len(body))[::-1]:
        for passed, at in enumerate(places):
            # A title may begin with a number, but below the header or further down that is a serial.
            is_numbered = width == 5 and (header or 2 * at >= len(body)) and _is_shaped(body[at], 5)
            if at not in kinds:
                kinds[at] = "piece" if is_numbered or passed > MOST_TITLES else likeness.kind(body[at], places.step > 0)
            if kinds[at] == "piece":
                break
    return kinds


def _pieces_among(
    body: list[Line], kinds: dict[int, _Kind], likeness: _Likeness, header: Line | None, reading: Reading
) -> slice:
    """The strangers next to the pieces join them, as far as the board needs them. Failing that, foreigners do."""
    pieces = [at for at in kinds if kinds[at] == "piece"]
    strangers = [at for at in kinds if kinds[at] == "stranger"]
    if not pieces and strangers:  # so few that none vouches for another. Labels are more alike than a sentence's words
        pieces = [min(strangers, key=lambda at: (are_names(body[at]), len({*map(_form, body[at].words)}), -at))]
    if not pieces:
        return slice(0, 0)
    start, end = min(pieces), max(pieces) + 1
    if reading.spare or reading.reuse:
        outer = (at for at in kinds if not start <= at < end)
        pieces += [at for at in outer if likeness.is_tile(body[at], kinds[at], at < start, bool(reading.format))]
        return slice(min(pieces), max(pieces) + 1)
    found = _with_strangers(body, start, end, strangers, header, reading)
    foreigners = [at for at in kinds if kinds[at] == "foreigner"]
    if foreigners and not is_whole(header, body[found], reading):
        strangers += [at for at in foreigners if likeness.may_be_labels(body[at], at < start)]
        return _with_strangers(body, start, end, strangers, header, reading)
    return found


def _with_strangers(
    body: list[Line], start: int, end: int, strangers: list[int], header: Line | None, reading: Reading
) -> slice:
    first, last = start, end
    while first - 1 in strangers:
        first -= 1
    while last in strangers:
        last += 1
    # With strangers at both ends, a count cannot tell which to leave out, unless column names show it.
    has_names = first < start and are_names(body[first]) and set(body[first].words).isdisjoint(body[start].words)
    for at in range(first, start + 1 if last == end else first + 1 + has_names):
        if (at, last) != (start, end) and is_whole(header, body[at:last], reading):
            return slice(at, last)
    return slice(start, end)


def is_whole(header: Line | None, rows: list[Line], reading: Reading) -> bool:
    """Whether these are as many pieces as the board takes."""
    if reading.outline:
        return len(rows) == "".join(reading.outline).count(".")
    if sides := reading.size or (header and sides_of(header.words)):
        return bool(len(rows) == sides[0] * sides[-1])
    return bool(sizes_of(rows, reading))


def sizes_of(rows: list[Line], reading: Reading) -> list[tuple[int, int]]:
    """Those that the rows allow, if each is a piece."""
    if {len(line.words) for line in rows} not in ({4}, {5}):
        return []
    labels = clockwise([word for line in rows for word in line.words[-4:]], reading.edge_order)
    return possible_sizes(labels, reading.rim or RIM, reading)


class _Likeness:
    """A word is *shared* if another piece has it as a label, and *foreign* if none has a label even of its form."""

    def __init__(self, body: list[Line], width: int) -> None:
        self._width = width
        self._shaped = {line.number: line for line in body if _is_shaped(line, width)}
        self._lines_with = Counter([word for line in self._shaped.values() for word in {*line.words[-4:]}])

    @cached_property
    def labels_repeat(self) -> bool:
        """Where most pieces have labels of their own, that says nothing against a line."""
        return 2 * sum(map(self.is_common, self._shaped.values())) > len(self._shaped)

    def is_common(self, line: Line) -> bool:
        """Whether it is shaped like a piece, and most of its words are shared."""
        own = line.number in self._shaped
        shared = sum([word == RIM or self._lines_with[word] > own for word in line.words[-4:]])
        return shared > 2 and (own or (_is_shaped(line, self._width) and not are_names(line)))

    def kind(self, line: Line, is_above: bool) -> _Kind:
        words, width, is_shaped = line.words, self._width, line.number in self._shaped
        if not may_be_title(line):
            return "text" if is_above and words == NUMBERED_COLUMNS and self._is_frame(line) else "piece"
        is_names = is_above and are_names(line)
        if is_names and len(self._shaped) > 2 and all(map(are_names, self._shaped.values())):
            return "piece" if is_shaped else "text"  # every piece names its sides, as `top=1 right=2 ...` does
        if is_shaped and (RIM in words[-4:] or self.is_common(line)):  # the labels themselves may be `up` and `left`
            return "stranger" if is_names and len(sides_named(line)) != 3 else "piece"
        if is_names and not is_shaped:
            return "text"
        if not self._shaped:  # nothing shows what a title is unlike, so the parser says what is wrong
            return "piece"
        own = words[width == 5 and serial_of(words[0]) is not None : width + (len(words) == width + 1)]
        shared, foreign, forms_repeat = self._compared(own, line)
        if not is_shaped:  # it may be a piece all the same, with a word lost, added or mistyped
            is_near = len(words) <= width + 1
            is_like = not foreign and len(words) > 2 and shared >= (self.labels_repeat if is_near else 2)
            return "piece" if is_like or shared == len(own) or (is_near and shared > 2) else "text"
        if is_names:
            is_spelt_out = shared < 3 and len(sides_named(line)) > 2 and sum(len(word) > 1 for word in words) > 2
            return "text" if is_spelt_out or foreign > 2 or (self.labels_repeat and not shared) else "stranger"
        if any(own.count(word) > 1 and re.search(r"[^\W\d]", word) for word in own):  # a title repeats no word
            return "piece"
        if foreign > 2 and forms_repeat and not shared and max(map(len, own)) > 1:
            return "foreigner"
        return "stranger" if foreign > 1 or (shared < 2 and self.labels_repeat and width == 4) else "piece"

    def is_tile(self, line: Line, kind: _Kind, is_above: bool, has_format: bool) -> bool:
        """For a line at an end, where any number of pieces would do. With no count to decide, a doubt is an error."""
        if line.number not in self._shaped or line.words == NUMBERED_COLUMNS:
            return False
        shared, foreign, _ = self._compared(line.words[-4:], line)
        letters = {word.lower() for word in line.words} if max(map(len, line.words)) == 1 else set()
        initials = max(len(letters & {*sides}) for sides in _INITIALS)
        if not shared and re.fullmatch(r"(?:[-=]{2,}+[\s,;]*+)++", line.text.strip()):
            return False
        if is_above and are_names(line):
            if letters and foreign < 3 and initials < 4:  # `R B W Y` are colours, and no right, bottom and west
                is_tile = shared > 2 or (initials < 3 and len(sides_named(line)) > 2)
            elif shared < 3 and (foreign > 2 or len(sides_named(line)) > 2):
                return False
            else:
                is_tile = shared > 2 and len(sides_named(line)) < 3
        elif not (shared or self._has_cells(line)) and not letters:
            return False
        else:  # names of columns in another language are foreigners too
            is_tile = self.may_be_labels(line, is_above) and not (is_above and kind == "foreigner")
        if not (is_tile or has_format):
            format = "pieces" if self._width == 4 else "contest"
            raise line.error(
                f"{line.shown()} is unlike the pieces, and with --spare or --reuse their number cannot show if it is "
                f"one: if so, give --format {format}, and if not, put # before it"
            )
        return True

    def may_be_labels(self, line: Line, is_above: bool) -> bool:
        """Whether it is written as the pieces are, however new its words."""
        words = line.words[-4:]
        labels = {word for each in self._shaped.values() if each is not line for word in each.words[-4:]}
        if self._separator != " " and self._has_cells(line):
            if not is_above:
                return True
        elif any(re.match(_PROSE, word) for word in {*words} - labels):
            return False
        return not labels.isdisjoint(words) or {*map(_style, words)} <= {*map(_style, labels)}

    @cached_property
    def _separator(self) -> str:
        return separator_of(self._shaped.values())

    def _has_cells(self, line: Line) -> bool:
        """Whether it is parted as the pieces are: a sentence of four words is one cell of a CSV file."""
        return self._separator == " " or separator_of([line]) != " "

    def _is_frame(self, line: Line) -> bool:
        """Whether it numbers a data frame's columns: beside an index, or above labels that are no numbers."""
        if self._width == 5:
            return line.text[0] != "0"
        labels = {word for each in self._shaped.values() if each is not line for word in each.words} - {RIM}
        return "," in line.text and bool(labels) and not any(map(is_number, labels))

    def _compared(self, words: list[str], line: Line) -> tuple[int, int, bool]:
        """How many of the line's words are shared, how many foreign, and whether the other labels have few forms."""
        others = [each for each in self._shaped.values() if each is not line]
        # Titles must not vouch for each other.
        others = [each for each in others if (self.is_common(each) if self.labels_repeat else not are_names(each))]
        labels = {word for each in others for word in each.words[-4:]}
        forms = set(map(_form, labels))
        unknown = [word for word in words if word not in labels and word != RIM]
        foreign = sum(_form(word) not in forms for word in unknown) if others else 0
        return len(words) - len(unknown), foreign, len(forms) < len(others)


@lru_cache(maxsize=1024)
def _form(word: str) -> str:
    """`9` for `-12`, `a` for any letter, `Aaa` for `Cat`."""
    word = re.sub("[0-9]+", "9", word.lstrip("+-") or word)
    return "a" if len(word) == 1 and word.isalpha() else re.sub("[A-Z]", "A", re.sub("[a-z]", "a", word))


def _style(word: str) -> str:
    """Its form, whatever its length."""
    return re.sub(r"(.)\1+", r"\1", _form(word))


def _is_shaped(line: Line, width: int) -> bool:
    return len(line.words) == width and (width == 4 or serial_of(line.words[0]) is not None)


def _refuse_skipping_data(skipped: list[Line], rows: list[Line]) -> None:
    """Many lines of one length, each long enough for a piece, are the file's data, whatever the rest may be."""
    lengths = [len(line.words) for line in skipped]
    for line in skipped:
        count = lengths.count(len(line.words))
        if len(line.words) > 3 and count > max(len(rows), 2 if all(map(are_names, skipped)) else 3):
            raise line.error(
                f"{count} lines such as {line.shown()} are unlike the pieces, but too many to skip (put a label that "
                "holds a space in quotes, or commas between the labels, and # before a note)"
            )
