"""What the first lines of a text are, and so its format and where its rows start.

Each line is given a kind once. The kind that most lines have decides the format, so a slip in a few of them is then
reported by that format's reader, and is never a reason to try another.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, islice
from string import hexdigits
from typing import NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Line, is_fence, separator_of, skipped, split, whole_numbers
from ..._io._text import Notify
from ._contest import is_contest
from ._options import Reading, number_of
from ._rows import Size

PADDING = " \t,;"
SPACED = re.compile(r"\s*+[^\s,;](?:(?: *+[,;] *+|[ \t])[^\s,;])++[\s,;]*+")  # single characters, with separators
A_JIGSAW = "this looks like a jigsaw, not a boards file: use `tilewright jigsaw`"
_MOST_LINES, _MOST_WORDS, _MOST_CHARACTERS = 100, 500, 2000  # that are looked at
_SIZE = r"[1-9][0-9]*(?:[\s,;]+[1-9][0-9]*)?"
_MISSING = ("nan", "na", "n/a", "null", "none")
_LIKE_BITS = "01OoIl|"
_OTHER_FILES = {
    r'"pieces"\s*:|\bboard_edges=': A_JIGSAW,
    r"(?s)\A\s*<.*<(?:map|layer|tileset)\s": "Tiled's XML is not read: export the layer as CSV",
    r"""\btilewidth"?\s*[:=]\s*[0-9]+,""": "Tiled's JSON and Lua are not read: export the layer as CSV",
    r"\A\s*<(?:\?xml|!DOCTYPE|html|svg)": "XML and HTML are not read: save the cells as CSV, or the picture as PNG",
    r'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:': "a JSON object is not read: save its nested list of rows by itself",
    r"""(?m)^(?:[^\n=#]*=)?[\s\[{(]*[\[{(]\s*(["'])[^\n"']+\1\s*[,\]})]""": (
        "a list of strings is not read: save each row as a line, without quotes or brackets"
    ),
    r"(?m)^[^\n#]*[\[{]\n\s*-?[0-9]": "a flat list does not say where its rows end: give each its own brackets",
    r"(?m)(?:^[ |]*[0-9.]+ *\| *[0-9][0-9. |]*\n){2}": "cells parted by | are not read: use commas",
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
    if reading.format == "map":
        return Layout("map")
    seen = list(_classified(head, number))
    data = [each.line for each in seen if each.line.words]
    start = _past_titles(data)
    titles, body = data[:start], data[start:]
    if not reading.format:
        _refuse_other_files(head, number, body, reading)
    is_cases = reading.format == "contest" or (not reading.format and is_contest(body[:3]))
    size = None if is_cases else _size(body)
    rows = body[bool(size) :]
    runs = [line.words[0] for line in rows if len(line.words) == 1]
    are_bits = bool(rows) and len(rows[0].words) == 1 and _are_bits(runs)
    if not reading.format and _is_map(seen, runs * are_bits, is_cases, reading):
        return Layout("map")
    if not rows:
        raise InputError("there is no sheet here: the input is only blank lines and comments")
    if is_cases:
        skip_titles(titles, len(body), notify)
        return Layout("contest", body[0].number)
    length = len(rows[0].words[0]) * (len(rows[0].words) == 1)
    if size and len(size.sides) == 2 and length == (size.sides[1] + 3) // 4 and length not in size.sides:
        raise body[0].error("if this is the size of a case, the contest format has the number of cases above it")
    alike = [title for title in titles if _shape(title, are_bits) == _shape(rows[0], are_bits)]
    if len(alike) > len(rows):  # these are the rows, and the reader will say what is wrong with them
        return Layout("grid", alike[0].number, None, are_bits)
    skip_titles(titles, len(rows), notify)
    if len(rows[0].words) > 1:
        if not reading.format:
            _refuse_list_of_cells([each.line for each in seen if each.line.number < rows[0].number], rows[0])
        rows = _without_indices(titles, rows, reading, notify)
    if size and len(rows[0].words) == 2 == len(size.sides):
        notify(f"line {size.line} looks like the size of the rest, and was not read as cells")
    return Layout("grid", rows[0].number, size, are_bits)


def skip_titles(titles: list[Line], rows: int, notify: Notify) -> None:
    if len(titles) > most_asides(rows):
        raise titles[0].error(f"there is too much above the rows to be titles, from {titles[0].shown()} on: remove it")
    for title in titles:
        notify(skipped(title))


def most_asides(rows: int) -> int:
    """What is skipped must be a small part of the file. Eight lines leave room for a usual header."""
    return min(max(rows, 8), MOST_TITLES)


def _classified(head: str, first: int) -> Iterator[_Seen]:
    left = _MOST_LINES
    for number, text in enumerate(islice(head.split("\n"), 20 * _MOST_LINES), first):
        if left and (bare := text.strip(PADDING + '"')).strip() and not is_fence(text):
            line = split(number, text, _MOST_WORDS)
            line = line._replace(words=line.words[:_MOST_WORDS])
            left -= bool(line.words)
            yield _Seen(line, _kind(line.words, bare[:_MOST_CHARACTERS].replace('"', "")), len(bare))


def _kind(words: list[str], text: str) -> Kind:
    if not words:
        is_remark = re.search(r"([^\W\d_])(?!\1)[a-z]", text) or re.fullmatch(r"#+[-+.,;\d\s]*[,;\s][-+.\d]*\d", text)
        return Kind.REMARK if is_remark else Kind.MARKS
    if len(words) == 1 and not words[0].strip(hexdigits) and not words[0].isalpha() and not SPACED.fullmatch(text):
        return Kind.NUMBERS
    if SPACED.fullmatch(text):
        return Kind.CHARACTERS if re.search(r"[^0-9\s,;]", text) else Kind.NUMBERS
    numbers = sum(not word or number_of(word) is not None for word in words)
    if numbers == len(words):
        return Kind.NUMBERS
    is_delimited = re.fullmatch(r"(?:[\w./+-]*\w[\w./+%-]*(?:[,;\t] *+|$)+){2,}+", text) and re.search("[,;\t]", text)
    is_bracketed = re.search(r"[\[{(]\s*[0-9][^\n]*[,\s][0-9]|[0-9][,\s]+[0-9.]+\s*[\]})]", text)
    return (
        Kind.TABLE
        if len(words) > 1 and (2 * numbers >= len(words) or is_delimited or is_bracketed)
        else Kind.CHARACTERS
    )


def _refuse_other_files(head: str, number: int, body: list[Line], reading: Reading) -> None:
    for pattern, message in _OTHER_FILES.items():
        if found := re.search(pattern, head[:10_000]):
            raise InputError(message, line=number + head.count("\n", 0, found.end() - 1) * (message != A_JIGSAW))
    pieces = [line.words for line in body[1:]]
    are_lettered = all("." not in words and any(re.fullmatch("[A-Za-z]", word) for word in words) for words in pieces)
    if not reading.choice and are_lettered and {*map(len, pieces)} in ({4}, {5}, {7}) and "0" in chain(*pieces):
        raise InputError(A_JIGSAW, line=number)


def _is_map(seen: list[_Seen], runs: list[str], is_cases: bool, reading: Reading) -> bool:
    """Whether more lines are drawn in characters than hold numbers. `runs` are the rows, if they may be bits."""
    if {"map", "height", "width"} <= {
        each.line.words[0].lower() for each in seen[: MOST_TITLES + 5] if each.line.words
    }:
        return True  # MovingAI's header
    numbers, tables, drawn, marks = (
        [each for each in seen if each.kind is kind] for kind in (Kind.NUMBERS, Kind.TABLE, Kind.CHARACTERS, Kind.MARKS)
    )
    if is_cases and len(numbers) > 1:
        return False
    if len(numbers) == 1 and re.fullmatch(_SIZE, numbers[0].line.text.strip(PADDING)):
        numbers = [] if any(each.line.number > numbers[0].line.number for each in drawn + marks) else numbers
    if numbers and _is_map_of_digits(seen, numbers, runs, reading):
        return True
    widths = {each.width for each in drawn}
    drawn += [each for each in marks if not numbers or each.width in widths]
    alike = max(Counter(each.width for each in drawn).values(), default=0)
    if alike <= len(numbers + tables) if numbers else len(drawn) < max(len(tables), 1):
        return False
    prose = [each for each in drawn if len({*each.line.text}) > 8 and not each.line.text.strip().isalnum()]
    if 2 * len(prose) > len(drawn) >= 2 * alike - 1:
        raise prose[0].line.error(
            f"there is no sheet here: {prose[0].line.shown()} is not a row of numbers, or of a map's characters"
        )
    return True


def _is_map_of_digits(seen: list[_Seen], numbers: list[_Seen], runs: list[str], reading: Reading) -> bool:
    """Rows of single digits are a map if some rows like them begin with `#`, or the caller names other characters."""
    width = Counter(each.width for each in numbers[::-1]).most_common(1)[0][0]
    rows = [each.line.text.strip(PADDING + '"') for each in numbers if each.width == width]
    if not (runs or SPACED.fullmatch(rows[0])):
        return False
    known = {*"".join(rows), "#"}
    walls = [each.line.text.strip() for each in seen if each.width == width and not each.line.words]
    walls = [text for text in walls if {*text} <= known and (runs or SPACED.fullmatch(text))]
    if len(walls) > (not reading.choice) or any(re.search("[0-9]", wall) for wall in walls):
        return True
    if reading.choice and runs and any(each.kind is Kind.CHARACTERS for each in seen[seen.index(numbers[0]) :]):
        return True
    cells = "".join(run for run in runs if len(run) == width)
    return bool(cells.strip("01") and (reading.choice or (reading.threshold is not None and cells.isdigit())))


def _past_titles(lines: list[Line]) -> int:
    """A line that resembles the rows is a row with a slip in it, and is no title."""
    first = next((at for at, line in enumerate(lines) if None not in map(number_of, filter(None, line.words))), None)
    if first is not None and lines[first + 1 :] and is_contest(lines[first : first + 3]):
        return first
    row = lines[-1:] if first is None else lines[first : first + 2][-1:]  # the first numbers may be a size
    for at, line in enumerate(lines[: len(lines) - 1 if first is None else first]):
        if len(line.words) > 1 or len(row[0].words) > 1:
            if _resembles_cells(line, row[0]):
                return at
        elif _resembles_bits(line.words[0], row[0].words[0]) and not (at and not line.words[0].strip("-=")):
            return at
    return len(lines) - 1 if first is None else first


def _resembles_bits(word: str, below: str) -> bool:
    is_word = word.strip(hexdigits) and word.strip(_LIKE_BITS) and any(map(str.isalpha, word))
    if word.lower() in _MISSING or (len(word) == len(below) > 1 and not is_word):
        return True
    bits = word.count("0") + word.count("1")
    return 2 * bits >= len(word) > 1 and (abs(len(word) - len(below)) <= 1 or bits > 6)


def _resembles_cells(line: Line, below: Line) -> bool:
    words = line.words
    others = [word for word in words if number_of(word) is None and word.lower() not in _MISSING]
    cells = len(words) - len(others)
    if 4 * cells >= 3 * len(words) or (len(words) == len(below.words) and {*others} <= {*_LIKE_BITS}):
        return True
    if len(words) != len(below.words) or (separator_of([line]) == " ") != (separator_of([below]) == " "):
        return False
    names = [word for word in others if any(map(str.isalpha, word))]
    return not names or 2 * cells > len(words) or (cells > 0 and (len(others) == 1 or max(map(len, names)) == 1))


def _shape(line: Line, are_bits: bool) -> tuple[int, int]:
    return len(line.words), len(line.words[0]) * are_bits


def _size(body: list[Line]) -> Size | None:
    """A first line of one or two numbers that is not like the rows below it."""
    if len(body) < 2 or not (sides := whole_numbers(body[0].words, 1) or whole_numbers(body[0].words, 2)):
        return None
    size, words, below = Size(body[0].number, sides, len(sides) == 1), body[0].words, body[1].words
    if min(sides) < 1 or body[0].indent > body[1].indent:
        return None
    if len(words) != len(below):
        return size if len(words) == 2 or len(body[2:3] and body[2].words) in (0, len(below)) else None
    # It has as many words as a row, so it is a size only if it is right, and its numbers are unlike the cells.
    rest, rows = {word for line in body[1:] for word in line.words}, len(body) - 1
    if len(body) >= _MOST_LINES - MOST_TITLES:  # there may be more
        rows = max(rows, *sides)
    if len(words) == 2:
        return size if size.fits(rows, 2) and rows > 1 and not rest >= {*words} and len(rest) <= 2 else None
    runs = [line.words[0] for line in body[1:] if len(line.words) == 1]
    if len(below[0]) == 1 or {*map(len, runs)} != {len(below[0])} or not _are_bits(runs):
        return None
    is_unlike = len(words[0]) != len(below[0]) or not {*words[0]} & {*"01", *"".join(runs)}
    return size if is_unlike and (size.fits(rows, len(below[0])) or words[0].strip("01")) else None


def _are_bits(words: list[str]) -> bool:
    """Whether a column of words is meant as rows of bits. In doubt it is, since a slip in those is then reported."""
    longest = max(map(len, words))
    if longest == 1:
        return False
    if any(word[0] == "0" and word[1:2].isdigit() for word in words) or not any(word.strip("01") for word in words):
        return True
    long_rows = sum(len(word) > 3 and not word.strip("01") for word in words)
    if 2 * long_rows >= len(words) or min(map(len, words)) < longest:
        return 2 * long_rows >= len(words)
    is_column = None not in map(number_of, words) and len({word.find(".") for word in words}) == 1
    return not is_column or not "".join(words).strip(hexdigits)


def _refuse_list_of_cells(above: list[Line], row: Line) -> None:
    for line in above:
        names = split(line.number, line.text.lstrip("# ")).cells(separator_of([row]))
        bare = {re.sub(r"die|coord\w*|pos\w*|index|[\W_]", "", name.lower()) for name in names}
        for pair in ("x", "y"), ("row", "col"), ("row", "column"):
            if len(names) == len(row.words) and bare >= {*pair} and "w" not in bare:
                message = f"columns named {' and '.join(pair)} are a list of cells, not a grid: pivot the table first"
                raise line.error(message)


def _without_indices(titles: list[Line], rows: list[Line], reading: Reading, notify: Notify) -> list[Line]:
    """A data frame is saved with its rows and columns numbered. Beside cells of 0 and 1, that is plain to see."""
    first = rows[0]
    if titles and titles[-1].indent > first.indent and titles[-1].indent + len(titles[-1].words) == len(first.words):
        raise titles[-1].error("the first column has no name, so it numbers the rows: save the grid without it")
    for name, words, rest in (
        ("row", first.words, [line.words for line in rows[1:]]),
        ("column", [line.words[0] for line in rows], [line.words[1:] for line in rows]),
    ):
        if len(words) < 3 or not any(words == [str(at + start) for at in range(len(words))] for start in (0, 1)):
            continue
        counts_up = f"the first {name} counts up ({', '.join(words[:3])}...) like an index"
        values = {number_of(word) for cells in rest for word in cells}
        if reading.format or first.indent or len(words) < 4 or len(rest) < 2 or not values <= {0, 1}:
            notify(f"{counts_up}, but was read as cells")
        elif name == "row":
            notify(f"{counts_up}, so line {first.number} was skipped: with --format grid it is cells")
            return rows[1:]
        else:
            raise first.error(f"{counts_up}: save the grid without it, or give --format grid if it is cells")
    outer = first.words + [line.words[0] for line in rows]
    if min(map(len, outer)) > 1 and not "".join(outer).strip("01"):
        if len({*outer}) > 2 and not reading.format and not reading.choice and reading.threshold is None:
            raise first.error("these look like bits in groups: run them together, or give --format grid for numbers")
        notify(f"each group of digits, such as {quoted(outer[0])}, was read as one cell: bits must be run together")
    return rows
