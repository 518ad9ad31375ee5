"""The `map` format: rows of characters, one a cell, perhaps below a header.

The first lines decide what is header, title, separator and padding. Every row after them must then be alike.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Lines, is_fence, whole_number
from ..._io._text import Notify
from .._model import Stack, check_size
from ._colours import Colours, listed
from ._contest import BLOCK
from ._headers import most_asides
from ._layout import PADDING, SPACED
from ._options import Choice, Reading
from ._rows import Rows, Size, misfit

_PASSABLE = Choice((".", "G", "S"), 1)  # of MovingAI's terrain
_MOVING_AI = re.compile(r"(?i)(type|height|width)[ \t,;]+(\S+?)|map")
_SIZE = re.compile(r"([0-9]{1,30})(?:[ \t,;x]+([0-9]{1,30}))?")
_BSQ = re.compile(r"([0-9]{1,30})([^0-9])(.)(.)\s*")  # the rows, and the characters for free, blocked and filled
_UNSPACED = str.maketrans("", "", PADDING)


class _Row(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    lines: list[int]
    size: Size | None = None
    choice: Choice | None = None


def read_map(head: str, lines: Lines, reading: Reading, notify: Notify) -> Stack:
    top = [row for row in _rows(head, lines.number) if row.text]
    unquoted = [_Row(number, text.replace('"', "")) for number, text in top[: MOST_TITLES + 5]]
    header = _moving_ai_header(unquoted) or _one_line_header(unquoted, notify) or _Header([])
    top = [row for row in top if row.number not in header.lines]
    if not any(row.text.strip() for row in top) and not (top and (reading.choice or header.choice)):
        raise InputError("there is no map here: it has no rows", line=header.size and header.size.line)
    titles = _asides(top, _typical(top))
    typical = _typical(top := top[len(titles) :])
    top = top[: len(top) - len(_asides(top[::-1], typical))]
    digits = _Digits(reading, header.choice, top[0].number)
    cells_of = _cells_of(top, digits.names_padding(), notify)
    rows = Rows(Counter(len(cells) for row in top[::-1] if (cells := cells_of(row.text))).most_common(1)[0][0])
    digits.expect("".join(cells for row in top if len(cells := cells_of(row.text)) == rows.cols))
    while lines.number < top[0].number:
        lines.raw()
    notes: list[_Row] = []
    while block := lines.ahead(2 * BLOCK):
        is_last = len(block) < 2 * BLOCK
        block = block if is_last else lines.ahead(BLOCK)
        if not is_last and (tidy := _tidy_block(block, rows, cells_of)):
            rows.add(tidy.translate(digits), lines.number)
        else:
            some = list(_rows(block, lines.number))
            notes = _asides([row for row in some[::-1] if row.text], typical)[::-1] if is_last else []
            for number, text in some:
                if not (notes and number >= notes[0].number) and number not in header.lines:
                    _add(rows, cells_of(text), number, digits)
        lines.skip(len(block), block.count("\n"))
    asides = [row for row in titles + notes if row.text.strip(PADDING)]
    _skip([row for row in asides if row.text.lstrip()[0] != "#" or len(row.text) == rows.cols], rows.count, notify)
    for number, text in top[0], top[-1]:
        others = [row.text for row in top[:100] if row.number != number]
        if len(others) > 1 and len({*"".join(others)}) < 5 and len(_strange(text, others)) > 1:
            notify(
                f"line {number} is unlike the other rows, but was read as one: if it is a title or a note, remove it"
            )
    characters = digits.characters()
    stack = rows.finished("map", header.size, notify, may_be_spaced=" " not in characters and len(characters) > 1)
    digits.report(notify)
    return stack


def _rows(text: str, first: int) -> Iterator[_Row]:
    return (_Row(*row) for row in enumerate(text.removesuffix("\n").split("\n"), first) if not is_fence(row[1]))


def _tidy_block(block: str, rows: Rows, cells_of: Callable[[str], str]) -> str | None:
    """The cells of its lines, if each is a row."""
    if cells_of is not str and any(mark in block for mark in f'{PADDING}"'):
        block = "\n".join(map(cells_of, block.split("\n")))
    return block if rows.fit(block) and "```" not in block else None


def _add(rows: Rows, cells: str, number: int, digits: "_Digits") -> None:
    if not cells:
        rows.skip_blank(number)
    elif len(cells) == rows.cols:
        rows.add(cells.translate(digits) + "\n", number)
    else:
        raise InputError(f"{misfit(len(cells), rows.cols)}, but most rows of this map have {rows.cols:,}", line=number)


class _Digits(dict[int, str]):
    """The digit for each character, for `str.translate`. Unless something names them, a map has `.` and one other."""

    def __init__(self, reading: Reading, headers: Choice | None, line: int) -> None:
        self[ord("\n")], self._line, self._threshold = "\n", line, reading.threshold
        self._choice = reading.choice or headers
        self._colours = Colours(reading._replace(threshold=None) if headers and not reading.choice else reading)
        if long := [value for value in (reading.choice.values if reading.choice else ()) if len(value) != 1]:
            raise InputError(f"a map's cell is one character, not {quoted(long[0])}: put commas between the values")

    def names_padding(self) -> bool:
        return self._choice is not None and not {*self._choice.values}.isdisjoint(PADDING)

    def characters(self) -> set[str]:
        return {chr(code) for code in self} - {"\n"}

    def expect(self, cells: str) -> None:
        """The cells of the first rows. `--threshold` applies if they are all digits."""
        found = set(cells)
        if not self._choice and not (found <= {*"0123456789"} and self._threshold is not None):
            self._colours.threshold = None
            self._check_usual(found)

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if self._choice:
            is_one = self._colours.note(character, (character in self._choice.values) == self._choice.colour)
        elif self._colours.threshold is not None and character in "0123456789":
            is_one = self._colours.of_number(int(character))
        else:
            self._check_usual(self.characters() | {character}, self._colours.threshold is not None)
            is_one = character == "."
        return self.setdefault(code, "01"[is_one])

    def _check_usual(self, found: set[str], is_refused: bool = False) -> None:
        if is_refused or len(found - {"."}) > 1:
            message = f"this is a map of {listed(sorted(found))}: say which are 1 with --ones, or 0 with --zeros"
            raise InputError(message, line=self._line)

    def report(self, notify: Notify) -> None:
        if self._threshold is not None and self._colours.threshold is None:
            notify("a map's characters are not numbers, so --threshold was not used")
        if self._choice or self._colours.threshold is not None:
            self._colours.report(notify, "characters")
            return
        self._check_usual(found := self.characters(), "." not in found)
        other = "".join(f", and {quoted(each)} as 0" for each in found - {"."})
        notify(f"this is a map: '.' was read as 1{other}; --ones or --zeros says otherwise")


def _moving_ai_header(top: list[_Row]) -> _Header | None:
    found = {number: field for number, text in top if (field := _MOVING_AI.fullmatch(text.strip(PADDING)))}
    fields = {(field[1] or "map").lower(): field[2] for field in found.values()}
    if "map" not in fields or len(fields) == 1:
        return None
    height, width = (whole_number(fields.get(side, "")) for side in ("height", "width"))
    if height is None or width is None:
        raise InputError("a MovingAI header gives a height and a width, in whole numbers", line=min(found))
    check_size(height, width, min(found))
    return _Header(list(found), Size(min(found), [height, width], True), _PASSABLE)


def _one_line_header(top: list[_Row], notify: Notify) -> _Header | None:
    """A size or a BSQ header, above the first two lines that are as alike as rows."""
    for (number, text), (_, below) in pairwise(top):
        bsq, text, below = _BSQ.fullmatch(text), text.strip(PADDING), below.strip(PADDING)
        is_row_of_digits = len(text) == len(below) and text.isdigit() and not set(text).isdisjoint(below)
        if not is_row_of_digits and (size := _SIZE.fullmatch(text)):
            return _Header([number], Size(number, [int(side) for side in size.groups() if side]))
        if bsq and len({*bsq.groups()[1:]}) == 3 and {*below} <= {bsq[2], bsq[3]}:
            notify(f"line {number} gives the rows, and {quoted(bsq[2])} as free ground, which is 1 by default")
            return _Header([number], Size(number, [int(bsq[1])]), Choice((bsq[2],), 1))
        if len(text) == len(below):
            break
    return None


def _typical(rows: list[_Row]) -> list[_Row]:
    """Some rows of the commonest length. Titles and notes are at the ends, so a tie goes to the middle."""
    middle = rows[len(rows) // 2].number
    inward = sorted(rows, key=lambda row: abs(row.number - middle))
    groups: dict[tuple[bool, int], list[_Row]] = {}  # by their length without padding, and with it
    for row in inward:
        if trimmed := row.text.strip(PADDING):
            groups.setdefault((True, len(trimmed)), []).append(row)
        groups.setdefault((False, len(row.text)), []).append(row)
    return max(groups.values(), key=len)[:100]


def _asides(rows: list[_Row], typical: list[_Row]) -> list[_Row]:
    """The titles, notes or comments at the start. One that is as long as a row must be plainly unlike the rows."""
    count = 0
    for at, row in enumerate(rows[: 5 * MOST_TITLES]):
        if not (text := row.text.strip(PADDING + '"')):
            continue
        others = [other.text for other in typical if other not in rows[: at + 1]]
        if not (strange := _strange(text, others)):
            break
        if len(row.text) == len(others[0]) or len(text) == len(others[0].strip(PADDING + '"')):
            is_apart = strange >= {*text} - {" "} or (len(others) > 1 and not re.search("[A-Za-z]", "".join(others)))
            if len(strange) < 3 or text.isupper() or not is_apart:
                break
        count = at + 1
    return rows[:count]


def _strange(text: str, rows: list[str]) -> set[str]:
    """The characters that the rows lack, if the text is words that are mostly made of them."""
    known, letters = {*"".join(row[:2000] for row in rows)}, text[:200].replace(" ", "")
    strange = [character for character in letters if character not in known]
    return set(strange) if rows and any(map(str.isalpha, strange)) and 2 * len(strange) > len(letters) else set()


def _skip(asides: list[_Row], rows: int, notify: Notify) -> None:
    if len(asides) > most_asides(rows):
        message = (
            f"there is too much beside the rows to be titles or notes, from {quoted(asides[0].text)} on: remove it"
        )
        raise InputError(message, line=asides[0].number)
    for number, text in asides:
        notify(f"skipped line {number} as a title or a note: {quoted(text)}")


def _cells_of(rows: list[_Row], keeps_padding: bool, notify: Notify) -> Callable[[str], str]:
    """What takes a line's quotes, separators and padding off. `keeps_padding` if one of those was named as a cell."""
    texts = [row.text for row in rows]
    if all(text.strip(PADDING)[:1] in '"' and text.count('"') % 2 == 0 for text in texts) and '"' in "".join(texts):
        inner = _cells_of([_Row(number, text.replace('"', "")) for number, text in rows], keeps_padding, notify)
        return lambda text: inner(text.replace('"', ""))
    trimmed = [text.strip(PADDING) for text in texts if text.strip(PADDING)]
    spaced = [text for text in trimmed if SPACED.fullmatch(text)]
    known = set("".join(spaced))
    is_walled = any(len(text) == len(spaced[0]) and {*text} <= known for text in {*trimmed} - {*spaced} if spaced)
    if not keeps_padding and 2 * len(spaced) > len(trimmed) and not (is_walled and spaced[0][1] == " "):
        notify(f"the {quoted(spaced[0][1])} between the characters was read as a separator, not as a cell")
        return lambda text: text.translate(_UNSPACED) if SPACED.fullmatch(text) else text.strip(PADDING)
    if keeps_padding or (len({*map(len, texts)}) == 1 and _padding_is_cells(trimmed, texts)):
        return str
    width = len(texts[0]) if texts == trimmed else 0  # with no padding so far, a later row's spaces may be cells
    return lambda text: text if len(text) == width else text.strip(PADDING)


def _padding_is_cells(trimmed: list[str], texts: list[str]) -> bool:
    """It is if the rows need it to be equally long, hold it inside too, or have no other second character."""
    characters = set("".join(trimmed))
    if len({*map(len, trimmed)}) > 1 or len(characters) <= 1 or not characters.isdisjoint(" ,;"):
        return True
    filled = [at for at, text in enumerate(texts) if text.strip(PADDING)]
    return not all(text.strip(" ") for text in texts[filled[0] : filled[-1]])
