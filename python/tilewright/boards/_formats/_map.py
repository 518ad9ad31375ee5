"""The `map` format: rows of characters, one a cell, perhaps below a header.

The first lines decide what is header, title, separator and padding. Every row after them must then be alike.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Line, Lines, is_fence, skip_asides, whole_number
from ..._io._text import Notify
from .._model import Stack, check_size
from ._colours import Colours, listed
from ._contest import BLOCK
from ._headers import is_words
from ._layout import PADDING, SPACED
from ._options import Choice, Reading
from ._rows import Rows, Size, misfit

_PASSABLE = Choice((".", "G", "S"), 1)  # of MovingAI's terrain
_MOVING_AI = re.compile(r"(?i)(type|height|width)[ \t,;]+(\S+?)|map")
_SIZE = re.compile(r"(?!0[0-9]{2})([0-9]{1,30})(?:[ \t,;x]+([0-9]{1,30}))?")
_BSQ = re.compile(r"([0-9]{1,30})([^0-9])(.)(.)\s*")  # the rows, and the characters for free, blocked and filled
_EDGES = PADDING + '"'
_UNSPACED = str.maketrans("", "", PADDING)
_AS_EMOJI = "\ufe0f"  # is no cell: it only says how to draw the character before it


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
    named = "".join(choice.values) if (choice := reading.choice or header.choice) else "."
    cells_of = _cells_of(top, not {*named}.isdisjoint(PADDING), notify)
    shown = [_Row(number, cells) for number, text in top if (cells := cells_of(text))]
    rows = Rows(Counter(len(row.text) for row in shown[::-1]).most_common(1)[0][0])
    digits = _Digits(reading, header.choice, [row for row in shown if len(row.text) == rows.cols])
    while lines.number < top[0].number:
        lines.raw()
    notes: list[_Row] = []
    last = shown[-1]
    while block := lines.ahead(2 * BLOCK):
        is_last = len(block) < 2 * BLOCK
        block = block if is_last else lines.ahead(BLOCK)
        if is_last or not rows.add(_at_once(block, rows.cols, cells_of, digits), lines.number):
            some = [row for row in _rows(block, lines.number) if row.number not in header.lines]
            notes = _asides([row for row in some[::-1] if row.text], typical)[::-1] if is_last else []
            for number, text in some[: some.index(notes[0])] if notes else some:
                if not (cells := cells_of(text)):
                    rows.skip_blank(number)
                elif len(cells) != rows.cols:
                    raise _misfit(_Row(number, cells), rows, digits)
                else:
                    rows.add(cells.translate(digits) + "\n", number)
                    last = _Row(number, cells)
        lines.skip(len(block), block.count("\n"))
    asides = [Line(number, [], text) for number, text in titles + notes if text.strip(PADDING)]
    asides = [line for line in asides if line.text.lstrip()[0] != "#" or len(line.text) == rows.cols]
    skip_asides(asides, rows.count, notify, "a title or a note")
    if not header.size:
        _report_odd_row(sorted({*shown[:100], last}), named, notify)
    stack = rows.finished("map", header.size, notify, may_be_spaced=" " not in digits.found and len(digits.found) > 1)
    digits.report(notify)
    return stack


def _rows(text: str, first: int) -> Iterator[_Row]:
    lines = text.replace(_AS_EMOJI, "").removesuffix("\n").split("\n")
    return (_Row(*row) for row in enumerate(lines, first) if not is_fence(row[1]))


def _at_once(block: str, cols: int, cells_of: Callable[[str], str], digits: "_Digits") -> str | None:
    """The digits of its lines, if each is a row."""
    if cells_of is not str and any(mark in block for mark in f'{PADDING}"'):
        block = "\n".join(map(cells_of, block.split("\n")))
    is_tidy = len(block) == block.count("\n") * (cols + 1) and "```" not in block and _AS_EMOJI not in block
    return block.translate(digits) if is_tidy else None


def _misfit(row: _Row, rows: Rows, digits: "_Digits") -> InputError:
    advice = "if it is no row, remove it"
    if "," in row.text or ";" in row.text:
        advice = "if commas or semicolons part the cells, each needs one character"
    elif " " in digits.found | {*row.text} and not re.search(r"\w", row.text):
        advice = "spaces are cells, so pad every row to one length"
    message = f"{misfit(len(row.text), rows.cols)}, but most rows of this map have {rows.cols:,} ({advice})"
    return InputError(message, line=row.number)


def _report_odd_row(rows: list[_Row], named: str, notify: Notify) -> None:
    """A line as long as a row may yet be a title, unless the map has many characters, or needs it for a second one."""
    plain = {row: {*row.text[:2000]} for row in rows if not is_words(row.text)}
    for row in (row for row in rows if row not in plain or row in (rows[0], rows[-1])):
        known = set().union(*(characters for other, characters in plain.items() if other != row))
        strange = _strange(row.text, known | {*named})
        if strange and 0 < len(known) < 5 and len({*known, *strange, *named}) > 2:
            notify(f"line {row.number} is unlike the other rows, but was read as one: if it is a title, remove it")
            return


class _Digits(dict[int, str]):
    """The digit for each character, for `str.translate`. Unless something names them, a map has `.` and one other."""

    def __init__(self, reading: Reading, headers: Choice | None, rows: list[_Row]) -> None:
        self[ord("\n")], self._line, self._reading = "\n", rows[0].number, reading
        self.found = {*"".join(row.text for row in rows)}
        choice = reading.choice or headers
        self._choice = choice and choice._replace(values=tuple(each.replace(_AS_EMOJI, "") for each in choice.values))
        if self._choice and (long := [value for value in self._choice.values if len(value) != 1]):
            raise InputError(f"a map's cell is one character, not {quoted(long[0])}: put commas between the values")
        self._are_levels = not choice and reading.threshold is not None and self.found <= {*"0123456789"}
        self._colours = Colours(reading if self._are_levels else reading._replace(threshold=None))

    def __missing__(self, code: int) -> str:
        self.found.add(character := chr(code))
        if self._choice:
            is_one = self._colours.note(character, (character in self._choice.values) == self._choice.colour)
        elif self._are_levels and character in "0123456789":
            is_one = self._colours.of_number(int(character))
        elif self._are_levels or len(self.found - {"."}) > 1:
            raise self._unnamed()
        else:
            is_one = character == "."
        return self.setdefault(code, "01"[is_one])

    def _unnamed(self) -> InputError:
        message = f"this is a map of {listed(sorted(self.found))}: say which are 1 with --ones, or 0 with --zeros"
        return InputError(message, line=self._line)

    def report(self, notify: Notify) -> None:
        if self._reading.threshold is not None and not self._are_levels:
            notify("a map's characters are not numbers, so --threshold was not used")
        if self._choice or self._are_levels:
            self._colours.report(notify, "characters")
        elif "." not in self.found:
            raise self._unnamed()
        else:
            other = "".join(f", and {quoted(each)} as 0" for each in self.found - {"."})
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
            if len(text) == len(below) and {*text} <= {*"".join(row.text for row in top if row.number > number)}:
                notify(f"line {number} looks like the size of the rest, and was not read as cells")
            return _Header([number], Size(number, [int(side) for side in size.groups() if side]))
        if bsq and len({*bsq.groups()[1:]}) == 3 and {*below} <= {bsq[2], bsq[3]}:
            notify(f"line {number} gives the rows, and {quoted(bsq[2])} as free ground, which is 1 by default")
            return _Header([number], Size(number, [int(bsq[1])]), Choice((bsq[2],), 1))
        if len(text) == len(below):
            break
    return None


def _typical(rows: list[_Row]) -> list[_Row]:
    """Some rows of the commonest length. A tie goes to those that are not words, and then to the last."""
    groups: dict[tuple[bool, int], list[_Row]] = {}  # by their length without padding, and with it
    for row in rows[::-1]:
        if trimmed := row.text.strip(PADDING):
            groups.setdefault((True, len(trimmed)), []).append(row)
        groups.setdefault((False, len(row.text)), []).append(row)
    return max(groups.values(), key=lambda group: (len(group), not is_words(group[0].text)))[-100:]


def _asides(rows: list[_Row], typical: list[_Row]) -> list[_Row]:
    """The titles, notes or comments at the start. One that is as long as a row must be plainly unlike the rows."""
    count = 0
    for at, row in enumerate(rows[: 5 * MOST_TITLES]):
        if not (text := row.text.strip(_EDGES)):
            continue
        others = [other.text for other in typical if other not in rows[: at + 1]]
        known = {*"".join(other[:2000] for other in others)}
        if not others:
            break
        if _is_title_of_spaced(text, others, known):
            count = at + 1
            continue
        if not any(map(str.isalpha, strange := _strange(text, known))):
            break
        if {len(row.text)} == {*map(len, others)} or {len(text)} == {len(other.strip(_EDGES)) for other in others}:
            is_apart = known.isdisjoint(text.replace(" ", "")) or (len(others) > 1 and not any(map(str.isalpha, known)))
            is_like_letters = text.isupper() or (text.islower() and " " not in text and is_words("".join(known)))
            if sum(map(str.isalnum, strange)) < 3 or is_like_letters or not is_apart:
                break
        count = at + 1
    return rows[:count]


def _is_title_of_spaced(text: str, rows: list[str], known: set[str]) -> bool:
    """Beside rows whose cells all stand apart, a word with a new letter in it is no row, however long."""
    word = re.search(r"[^\W\d_]{3,}", text[:200])
    return bool(
        word and len({*word[0]}) > 1 and {*word[0]} - known and all(SPACED.fullmatch(row[:200]) for row in rows)
    )


def _strange(text: str, known: set[str]) -> set[str]:
    """The characters that are not known, if the text is mostly made of them."""
    letters = text[:200].replace(" ", "")
    strange = [character for character in letters if character not in known]
    return set(strange) if 2 * len(strange) > len(letters) else set()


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
