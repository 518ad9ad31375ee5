"""The `map` format: rows of characters, one a cell, perhaps below a header."""

import re
from collections import Counter
from itertools import islice, pairwise
from string import hexdigits
from typing import NamedTuple

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import MOST_TITLES, is_fence, is_number, whole_number
from ..._io._text import Notify
from .._model import Sheet, check_size, packed_row
from ._options import Choice, listed, number_of

_PASSABLE = Choice((".", "G", "S"), 1)  # of MovingAI's terrain
_MOVING_AI = re.compile(r"(?i)(type|height|width)[ \t,;]+(\S+?)|map")
_SIZE = re.compile(r"([0-9]{1,30})(?:[ \t,;x]+([0-9]{1,30}))?")
_BSQ = re.compile(r"([0-9]{1,30})([^0-9])(.)(.)\s*")  # the rows, and the characters for free, blocked and filled
_SEPARATED = re.compile(r"\s*+[^\s,;](?:(?:[,;] ?|[ \t])[^\s,;])++[\s,;]*+")
_PADDING = " \t,;"


class _Row(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    lines: list[int]
    sizes: list[tuple[int, int | None]]  # the rows and columns that it may mean
    choice: Choice | None = None


def looks_like_map(text: str, choice: Choice | None) -> bool:
    """Whether a file that is no grid or contest file was meant as a map, and not as one of those with a slip in it."""
    lines = [found[0] for found in islice(re.finditer(r"\S[^\n]{0,200}", text[:1_000_000]), 100)]
    cells = [re.split(r"[\s,;]+", line.replace('"', "").strip(_PADDING)) for line in lines]
    numeric = sum(_is_numeric(words, choice) for words in cells)
    letters = "".join("".join(words) for words in cells[len(cells) // 2 :])
    is_prose = 2 * len(set(letters)) > len(letters) + 2 or len(set(letters.lower())) > 16
    return "map" in lines or (2 * numeric < len(lines) and (bool(choice) or (not is_prose and letters != "#")))


def _is_numeric(words: list[str], choice: Choice | None) -> bool:
    """A run of digits, or of hexadecimal, is a map's row only if the caller has said what its characters mean."""
    if len(words) > 1:
        return number_of(words[0]) is not None
    return not choice and (is_number(words[0]) or not words[0].strip(hexdigits))


def read_map(text: str, choice: Choice | None, notify: Notify) -> Sheet:
    rows = [_Row(number, line) for number, line in enumerate(text.split("\n"), 1) if line and not is_fence(line)]
    top = [_Row(number, text.replace('"', "")) for number, text in rows[: MOST_TITLES + 5]]
    header = _moving_ai_header(top) or _one_line_header(top, notify)
    rows = [row for row in rows if row.number not in header.lines] if header else rows
    named = choice or (header and header.choice)
    rows = _cells(rows, keeps_padding=bool(named and {*named.values} & {*_PADDING}), notify=notify)
    if not rows:
        raise InputError("there is no map here: it has no rows", line=header.lines[0] if header else None)
    width = Counter(len(row.text) for row in rows[::-1]).most_common(1)[0][0]
    rows = _past_asides(_past_asides(rows, width, notify)[::-1], width, notify)[::-1]
    _check_shape(rows, width, header)
    characters = _characters("".join(row.text for row in rows))
    if " " in characters or len(characters) == 1:
        _report_gap(rows, text, notify)
    if choice:
        if long := [value for value in choice.values if len(value) != 1]:
            raise InputError(f"a map's cell is one character, not {quoted(long[0])}: put commas between the values")
        choice.check_found(not characters.isdisjoint(choice.values), notify)
    else:
        choice = named or _usual_choice(characters, rows[0], notify)
    bits = {ord(character): choice.digit(character in choice.values) for character in characters}
    return Sheet._trusted(len(rows), width, b"".join(packed_row(row.text.translate(bits)) for row in rows))


def _usual_choice(characters: set[str], first: _Row, notify: Notify) -> Choice:
    if "." not in characters or len(characters) > 2:
        found = listed(sorted(characters))
        raise InputError(f"this is a map of {found}: say which are 1 with --ones, or 0 with --zeros", line=first.number)
    other = "".join(f", and {quoted(each)} as 0" for each in characters - {"."})
    notify(f"this is a map: '.' was read as 1{other}; --ones or --zeros says otherwise")
    return Choice((".",), 1)


def _moving_ai_header(top: list[_Row]) -> _Header | None:
    found = {number: field for number, text in top if (field := _MOVING_AI.fullmatch(text.strip(_PADDING)))}
    fields = {(field[1] or "map").lower(): field[2] for field in found.values()}
    if "map" not in fields or len(fields) == 1:
        return None
    height, width = (whole_number(fields.get(side, "")) for side in ("height", "width"))
    if height is None or width is None:
        raise InputError("a MovingAI header gives a height and a width, in whole numbers", line=min(found))
    check_size(height, width, min(found))
    return _Header(list(found), [(height, width)], _PASSABLE)


def _one_line_header(top: list[_Row], notify: Notify) -> _Header | None:
    """A size or a BSQ header, above the first two lines that are as alike as rows."""
    for (number, text), (_, below) in pairwise(top):
        bsq, text, below = _BSQ.fullmatch(text), text.strip(_PADDING), below.strip(_PADDING)
        is_row_of_digits = len(text) == len(below) and text.isdigit() and not set(text).isdisjoint(below)
        if not is_row_of_digits and (size := _SIZE.fullmatch(text)):
            one, other = int(size[1]), int(size[2]) if size[2] else None
            return _Header([number], [(one, other), (other, one)] if other else [(one, None)])
        if bsq and len({*bsq.groups()[1:]}) == 3 and {*below} <= {bsq[2], bsq[3]}:
            notify(f"line {number} gives the rows, and {quoted(bsq[2])} as free ground, which is 1 by default")
            return _Header([number], [(int(bsq[1]), None)], Choice((bsq[2],), 1))
        if len(text) == len(below):
            break
    return None


def _cells(rows: list[_Row], keeps_padding: bool, notify: Notify) -> list[_Row]:
    """Each line without quotes, separators or padding. `keeps_padding` if one of those was named as a cell."""
    if all(row.text.strip(_PADDING)[:1] in ('"', "") and row.text.count('"') % 2 == 0 for row in rows):
        rows = [_Row(number, text.replace('"', "")) for number, text in rows]
    trimmed = [_Row(number, text.strip(_PADDING)) for number, text in rows if text.strip(_PADDING)]
    lower, is_spaced = trimmed[len(trimmed) // 2 :], _SEPARATED.fullmatch  # the lower half is clear of titles
    if not keeps_padding and lower and all(is_spaced(row.text) for row in lower):
        notify(f"the {quoted(lower[0].text[1])} between the characters was read as a separator, not as a cell")
        unspaced = str.maketrans("", "", _PADDING)
        return [row._replace(text=row.text.translate(unspaced)) if is_spaced(row.text) else row for row in trimmed]
    is_even = len({len(row.text) for row in rows}) == 1
    return rows if keeps_padding or (is_even and _padding_is_cells(trimmed, rows)) else trimmed


def _padding_is_cells(trimmed: list[_Row], rows: list[_Row]) -> bool:
    """It is if the rows need it to be equally long, hold it inside too, or have no other second character."""
    characters = _characters("".join(row.text for row in trimmed))
    if len({len(row.text) for row in trimmed}) > 1 or len(characters) == 1 or not characters.isdisjoint(" ,;"):
        return True
    between = (row.text for row in rows if trimmed and trimmed[0].number < row.number < trimmed[-1].number)
    return not all(text.strip(" ") for text in between)


def _report_gap(rows: list[_Row], text: str, notify: Notify) -> None:
    """An editor may have emptied a row of spaces. Without it, the rows on either side touch."""
    gaps = [above.number + 1 for above, below in pairwise(rows) if below.number > above.number + 1]
    if gaps and not text.split("\n", gaps[0])[gaps[0] - 1].strip(_PADDING):
        notify(f"skipped line {gaps[0]}, which is blank: if it is a row of spaces, make it as long as the others")


def _past_asides(rows: list[_Row], width: int, notify: Notify) -> list[_Row]:
    """Without the titles or comments at the start. Those are words, mostly of characters that the rows lack."""
    for at, (number, text) in enumerate(rows[: MOST_TITLES + 1]):
        below = [row.text for row in rows[at + 1 : at + 100] if len(row.text) == width]
        known = _characters("".join(below))
        strange = [character for character in text[:200] if character not in known and character != " "]
        is_words = any(map(str.isalpha, strange)) and 2 * len(strange) > len(text[:200].replace(" ", ""))
        is_unlike = len(set(strange)) > 2 and known.isdisjoint(text.replace(" ", "")) and not text.isupper()
        if not below or not is_words or (len(text) == width and not is_unlike):
            return rows[at:]
        if text[0] != "#":
            notify(f"skipped line {number} as a title or a note: {quoted(text)}")
    return rows


def _check_shape(rows: list[_Row], width: int, header: _Header | None) -> None:
    check_size(len(rows), width, rows[0].number)
    for number, text in rows:
        if len(text) != width:
            fault = f"the row is too {'short' if len(text) < width else 'long'}: it has {counted(len(text), 'cell')}"
            raise InputError(f"{fault}, but most rows of this map have {width:,}", line=number)
    if header and not any(size in ((len(rows), width), (len(rows), None)) for size in header.sizes):
        given = " x ".join(str(side) for side in header.sizes[0] if side is not None)
        found = f"{counted(len(rows), 'row')} of {counted(width, 'cell')}"
        raise InputError(f"the header gives the size as {given}, but the map has {found}", line=header.lines[0])


def _characters(text: str) -> set[str]:
    """`set(text)`. Deleting the commonest first is many times quicker."""
    common = set(text[:4096])
    return common | set(text.translate(dict.fromkeys(map(ord, common))))
