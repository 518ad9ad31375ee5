"""What the first lines of a text are, and so its format and where its rows start.

Each line is given a kind once. The kind that most lines have decides the format, so a slip in a few of them is then
reported by that format's reader, and is never a reason to try another.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, islice, pairwise
from string import hexdigits
from typing import NamedTuple

from ..._base._errors import InputError
from ..._io._lines import Line, is_fence, skip_asides, split
from ..._io._text import Notify
from ._contest import is_contest
from ._headers import MOST_LINES, are_runs, is_words, past_titles, refuse_list_of_cells, size_line, without_indices
from ._options import Reading, number_of
from ._rows import Size

PADDING = " \t,;"
SPACED = re.compile(r"\s*+[^\s,;](?:(?: *+[,;] *+|[ \t])[^\s,;])++[\s,;]*+")  # single characters, with separators
A_JIGSAW = "this looks like a jigsaw, not a boards file: use `tilewright jigsaw`"
_MOST_WORDS, _MOST_CHARACTERS = 500, 2000  # of a line, that are looked at
_SIZE = r"(?![01]{4,}$)[1-9][0-9]*(?:[\s,;]+[1-9][0-9]*)?"
_REMARK = r".*?([^\W\d_])(?!\1)[a-z].*|#+[-+.,;\d\s]*[,;\s][-+.\d]*\d"  # two unlike letters in a word, or numbers
_WORDS_AS_CELLS = r"(?:[\w./+%-]++[,;\t][,;\t ]*+)++[\w./+%-]++"
_NUMBERS_IN_BRACKETS = r"[\[{(]\s*+[0-9].*[,\s][0-9]|[0-9][,\s]++[0-9.]++\s*+[\]})]"
_OTHER_FILES = {
    r'"pieces"\s*:|\bboard_edges=': A_JIGSAW,
    r"(?s)\A\s*<.*<(?:map|layer|tileset)\s": "Tiled's XML is not read: export the layer as CSV",
    r"""\btilewidth"?\s*[:=]\s*[0-9]+,""": "Tiled's JSON and Lua are not read: export the layer as CSV",
    r"\A\s*<(?:\?xml|!DOCTYPE|html|table|svg)": "XML and HTML are not read: save cells as CSV, or a picture as PNG",
    r'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:': "a JSON object is not read: save its nested list of rows by itself",
    r"""(?m)^(?:[^\n=#]*=)?[\s\[{(]{0,99}[\[{(]\s*(["'])[^\n"']+\1\s*[,\]})'"]|(?:^ *'.+',\n){2}""": (
        "a list of strings is not read: save each row as a line, without quotes or brackets"
    ),
    r"(?m)^[^\n#]*[\[{]\n\s*-?[0-9]": "a flat list does not say where its rows end: give each its own brackets",
    r"(?m)(?:^[ |]*[0-9.]+ *\| *[0-9][0-9. |]*\n){2}": "cells parted by | are not read: use commas",
    r"(?m)^(?=.*[A-Za-z][,;\t]{2}+[A-Za-z])(?:(?:[A-Za-z]?[,;\t])++[A-Za-z]?\n){2}": (
        "some cells of this map are empty: give those a character too, such as '.'"
    ),
    r"(?m)^RowData:": "a SINF wafer map is not read: save its rows by themselves, with a number for each die",
    r"\A\s*Case #1: [0-9]+\n": "this looks like an answer, not an input (if it is a title, --format says what follows)",
}


class Kind(Enum):
    REMARK = auto()  # a comment in words, or a row that was commented out
    MARKS = auto()  # it begins with `#`, but may be a map's row
    NUMBERS = auto()  # or one run of digits
    TABLE = auto()  # cells, of which some are no numbers
    CHARACTERS = auto()  # anything else: a map's row, or words


class Layout(NamedTuple):
    format: str
    start: int = 0  # the line of the first row, or of the number of cases. A map's reader finds its own
    size: Size | None = None
    are_bits: bool = False  # whether a grid's cells are run together


class _Seen(NamedTuple):
    line: Line
    kind: Kind
    width: int


def layout_of(head: str, number: int, reading: Reading, notify: Notify) -> Layout:
    """`number` is that of the head's first line."""
    names_padding = reading.choice and not {*reading.choice.values}.isdisjoint(PADDING)  # which no table has as a cell
    if reading.format == "map" or (names_padding and not reading.format):
        return Layout("map")
    seen = list(_classified(head, number))
    data = [each.line for each in seen if each.line.words]
    start = past_titles(data)
    titles, body = data[:start], data[start:]
    if not reading.format:
        _refuse_other_files(head, number, body, reading)
    is_one_cell = len(body) == 1 and reading.choice
    is_cases = reading.format == "contest" or (not reading.format and not is_one_cell and is_contest(body[:3]))
    doubts: list[str] = []
    size = None if is_cases else size_line(body, reading, doubts.append)
    rows = body[bool(size) :]
    runs = [line.words[0] for line in rows if len(line.words) == 1]
    are_bits = bool(rows) and len(rows[0].words) == 1 and are_runs(runs)
    if not reading.format and _is_map(seen, runs if are_bits else [], is_cases, reading, doubts.append):
        return Layout("map")
    for doubt in doubts:
        notify(doubt)
    if not rows:
        raise InputError("there is no sheet here: the input is only blank lines and comments")
    if is_cases:
        skip_asides(titles, len(body), notify)
        return Layout("contest", body[0].number)
    digits = len(runs[0]) if len(rows[0].words) == 1 else 0
    if size and len(size.sides) == 2 and digits == (size.sides[1] + 3) // 4 and digits not in size.sides:
        raise body[0].error("if this is the size of a case, the contest format has the number of cases above it")
    alike = [line for line in titles if len(line.words) == len(rows[0].words) > 1]
    if len(alike) > len(rows):  # these are the rows, and the reader will say what is wrong with them
        return Layout("grid", alike[0].number)
    skip_asides(titles, len(rows), notify)
    if not are_bits:
        if not reading.format:
            refuse_list_of_cells([each.line for each in seen if each.line.number < rows[0].number], rows[0])
        rows = without_indices(titles, rows, reading, notify)
    return Layout("grid", rows[0].number, size, are_bits)


def _classified(head: str, first: int) -> Iterator[_Seen]:
    left = MOST_LINES
    for number, text in enumerate(islice(head.split("\n"), 20 * MOST_LINES), first):
        if left and (bare := text.strip(PADDING + '"')).strip() and not is_fence(text):
            line = split(number, text, _MOST_WORDS)
            line = line._replace(words=line.words[:_MOST_WORDS])
            left -= bool(line.words)
            yield _Seen(line, _kind(line.words, bare[:_MOST_CHARACTERS].replace('"', "")), len(bare))


def _kind(words: list[str], text: str) -> Kind:
    if not words:
        return Kind.REMARK if re.fullmatch(_REMARK, text) else Kind.MARKS
    if SPACED.fullmatch(text):
        return Kind.CHARACTERS if re.search(r"[^0-9\s,;]", text) else Kind.NUMBERS
    numbers = sum(not word or number_of(word) is not None for word in words)
    if len(words) == 1:
        is_hexadecimal = not words[0].strip(hexdigits) and not words[0].isalpha()
        return Kind.NUMBERS if numbers or is_hexadecimal else Kind.CHARACTERS
    if numbers == len(words):
        return Kind.NUMBERS
    are_words = re.fullmatch(_WORDS_AS_CELLS, text) and re.search(r"\w", text) and len({*text}) > 2
    is_table = are_words or re.search(_NUMBERS_IN_BRACKETS, text)
    return Kind.TABLE if is_table or 2 * numbers >= len(words) else Kind.CHARACTERS


def _refuse_other_files(head: str, number: int, body: list[Line], reading: Reading) -> None:
    for pattern, message in _OTHER_FILES.items():
        if found := re.search(pattern, head[:10_000]):
            raise InputError(message, line=number + head.count("\n", 0, found.end() - 1) * (message != A_JIGSAW))
    labels = [int(found[1]) for line in body if (found := re.fullmatch(r" *([0-9]{1,9})[ |:]\W{2,}", line.text))]
    if len(labels) > 2 and {abs(one - other) for one, other in pairwise(labels)} == {1} and len({*labels}) > 2:
        raise body[0].error("the rows of this map are numbered: save it without the numbers")
    pieces = [line.words for line in body[1:]]
    are_lettered = all(any(re.fullmatch("[A-Za-z]", word) for word in words) for words in pieces)
    if not reading.choice and are_lettered and {*map(len, pieces)} in ({4}, {5}, {7}) and "0" in chain(*pieces):
        raise InputError(A_JIGSAW, line=number)


def _is_map(seen: list[_Seen], runs: list[str], is_cases: bool, reading: Reading, notify: Notify) -> bool:
    """Whether more lines are drawn in characters than hold numbers. `runs` are the rows, if they may be bits."""
    numbers, tables, drawn, marks = (
        [each for each in seen if each.kind is kind] for kind in (Kind.NUMBERS, Kind.TABLE, Kind.CHARACTERS, Kind.MARKS)
    )
    if is_cases and numbers[1:]:
        return False
    named = {value for value in reading.choice.values if number_of(value) is None} if reading.choice else set()
    if any(SPACED.fullmatch(each.line.text) and not named.isdisjoint(each.line.text) for each in seen):
        return True  # no grid has such a cell, and if it is `#`, it begins no comment
    is_size = len(numbers) == 1 and re.fullmatch(_SIZE, numbers[0].line.text.strip(PADDING))
    if is_size and any(each.line.number > numbers[0].line.number for each in drawn + marks):
        numbers = []
    if numbers and _is_map_of_digits(seen, numbers, runs, reading, notify):
        return True
    if numbers:  # beside numbers, words are titles, even two of one length
        drawn = [each for each in drawn if not is_words(each.line.text)]
    widths = {each.width for each in drawn}
    drawn += [each for each in marks if not numbers or each.width in widths]
    if numbers and len(drawn) == 2 and {*drawn[0].line.text}.isdisjoint(drawn[1].line.text):  # an underlined title
        return False
    alike = max(Counter(each.width for each in drawn).values(), default=0)
    # Titles differ in length, so against numbers only lines of one length count. A ragged map needs them all.
    if not drawn or (alike <= len(numbers + tables) if numbers else len(drawn) < len(tables)):
        return False
    prose = [each for each in drawn if len({*each.line.text}) > 8 and re.search(r"\w\w\W? \w", each.line.text)]
    if 2 * len(prose) > len(drawn) >= 2 * alike - 1:
        raise prose[0].line.error(
            f"there is no sheet here: {prose[0].line.shown()} is not a row of numbers, or of a map's characters"
        )
    return True


def _is_map_of_digits(
    seen: list[_Seen], numbers: list[_Seen], runs: list[str], reading: Reading, notify: Notify
) -> bool:
    """Rows of single digits are a map if some rows like them begin with `#`, or the caller names other characters."""
    width = Counter(each.width for each in numbers[::-1]).most_common(1)[0][0]
    rows = [each.line.text.strip(PADDING + '"') for each in numbers if each.width == width]
    is_named = reading.choice and None in map(number_of, reading.choice.values)
    if is_named and {*rows[0]}.isdisjoint(PADDING):
        return True
    is_run = bool(runs) or width == 1
    if not (is_run or SPACED.fullmatch(rows[0])):
        return False
    known = {*"".join(rows), "#"}
    walls = [each.line for each in seen if each.width == width and not each.line.words]
    walls = [line for line in walls if {*line.text.strip()} <= known and (is_run or SPACED.fullmatch(line.text))]
    has_digits = any(re.search("[0-9].*#|#.*#.*[0-9]", line.text) for line in walls)  # `#` among them is no comment
    needs_second_colour = reading.choice and len(known - {*PADDING}) == 2
    if has_digits or (needs_second_colour and any(width > 1 or line > numbers[0].line for line in walls)):
        return True
    for line in walls:
        notify(f"line {line.number} was read as a comment: if it is a row, give --format map")
    cells = "".join(run for run in runs if len(run) == width)
    if not reading.choice:
        return reading.threshold is not None and cells.isdigit() and bool(cells.strip("01"))
    has_others = any(each.kind is Kind.CHARACTERS for each in seen[seen.index(numbers[0]) :])
    return bool(cells.strip("01")) or (is_run and has_others)
