"""What may stand above a grid's rows: titles, a size, and the names or numbers of its columns."""

import re
from itertools import pairwise
from string import hexdigits
from typing import Literal

from ..._base._errors import quoted
from ..._io._lines import MOST_TITLES, Line, separator_of, split, whole_number, whole_numbers
from ..._io._text import Notify
from ._contest import is_contest
from ._options import Reading, number_of
from ._rows import Size

MOST_LINES = 100  # of a file's head are looked at
_MISSING = ("nan", "na", "n/a", "null", "none")
_LIKE_BITS = "01OoIl|"
_INDEX_NAME = r'(?i)"?(?:unnamed: 0|id|index|row)"?[,;\t]'


def past_titles(lines: list[Line]) -> int:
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


def is_words(text: str) -> bool:
    """A title has several small letters, and a map seldom does."""
    return len({*filter(str.islower, text[:200])}) > 2


def _resembles_bits(word: str, below: str) -> bool:
    is_word = word.strip(hexdigits) and word.strip(_LIKE_BITS) and any(map(str.isalpha, word))
    if word.lower() in _MISSING or (len(word) == len(below) > 1 and not is_word):
        return True
    bits = word.count("0") + word.count("1")
    is_near = abs(len(word) - len(below)) <= (bits > 1)  # a column's name, such as `c0`, has one digit
    return 2 * bits >= len(word) > 1 and (is_near or bits > 6)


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


def size_line(body: list[Line], reading: Reading, notify: Notify) -> Size | None:
    """A first line of one or two numbers that is not like the rows below it."""
    if len(body) < 2 or not (sides := whole_numbers(body[0].words, 1) or whole_numbers(body[0].words, 2)):
        return None
    size, words, below = Size(body[0].number, sides, len(sides) == 1), body[0].words, body[1].words
    if min(sides) < 1 or body[0].indent > body[1].indent:
        return None
    if len(words) == 2 != len(below):  # a row with empty cells at its end has two numbers too
        return size if len(below) in (1, *sides) or not body[0].text.rstrip(" ").endswith((",", ";", "\t")) else None
    if len(words) != len(below):
        return size if all(len(line.words) == len(below) for line in body[2:3]) else None
    rest, rows = [word for line in body[1:] for word in line.words], len(body) - 1
    if len(body) >= MOST_LINES - MOST_TITLES:  # there may be more
        rows = max(rows, *sides)
    if len(words) == 1 and {*map(len, rest)} == {len(below[0])} and are_runs(rest):
        is_unlike = len(words[0]) != len(below[0]) or not {*words[0]} & {*"01", *"".join(rest)}
        return size if is_unlike and (size.fits(rows, len(below[0])) or (rows > 1 and words[0].strip("01"))) else None
    # It has as many numbers as a row, so it is a size only if it is right, and would add a third value to two.
    if not size.fits(rows, len(words)) or max(sides) == 1 or {*words} <= {*rest}:
        return None
    is_named = reading.choice and {*words} <= {*reading.choice.values}
    is_size = rows > 1 and len({*rest}) <= 2 and len({*rest, *words} - {"0"}) > 1 and not is_named
    notify(f"line {size.line} looks like the size of the rest, {'and was not' if is_size else 'but was'} read as cells")
    return size if is_size else None


def are_runs(words: list[str]) -> bool:
    """Whether a column of words is meant as rows of bits. In doubt it is, since a slip in those is then reported."""
    longest = max(map(len, words))
    if longest == 1:
        return False
    if any(word[0] == "0" and word[1:2].isdigit() for word in words) or not any(word.strip("01") for word in words):
        return True
    long_rows = sum(len(word) > 3 and not word.strip("01") for word in words)
    if 2 * long_rows >= len(words) or min(map(len, words)) < longest:
        return 2 * long_rows >= len(words)
    is_column = None not in map(number_of, words) and all(word == word.strip(".") for word in words)
    is_column &= longest < 5 or not any(map(str.isdigit, words))  # a wafer map has dots in only some rows
    return (not is_column and any(map(str.isdigit, "".join(words)))) or not "".join(words).strip(hexdigits)


def refuse_list_of_cells(above: list[Line], row: Line) -> None:
    for line in above:
        names = split(line.number, line.text.lstrip("# ")).cells(separator_of([row]))
        bare = {re.sub(r"die|coord\w*|pos\w*|index|[\W_]", "", name.lower()) for name in names}
        for pair in ("x", "y"), ("row", "col"), ("row", "column"):
            if len(names) == len(row.words) and bare >= {*pair} and "w" not in bare:
                message = f"columns named {' and '.join(pair)} are a list of cells, not a grid: pivot the table first"
                raise line.error(message)


def without_indices(titles: list[Line], rows: list[Line], reading: Reading, notify: Notify) -> list[Line]:
    """A data frame is saved with its rows and columns numbered."""
    first, column = rows[0], [line.words[0] for line in rows]
    for names, below in pairwise([*titles[-1:], *rows][:2]):
        is_set_in = names.text.startswith("  ") and below.text.startswith("0 ") and len(names.words) > 1
        has_no_name = is_set_in or (titles and names.indent > below.indent)
        if has_no_name and max(names.indent, 1) + len(names.words) == len(below.words):
            raise names.error("the first column has no name, so it numbers the rows: save the grid without it")
    is_named = any(re.match(_INDEX_NAME, line.text) for line in titles[-1:])
    for name, words, rest in (
        ("row", first.words, [line.words for line in rows[1:]]),
        ("column", column, [line.words[1:] for line in rows]),
    ):
        if not (likeness := _likeness_to_index(words, rest, is_named and name == "column")):
            continue
        counts_up = f"the first {name} counts up ({', '.join(words[:3])}...) like an index"
        if likeness == "doubtful" or reading.format or first.indent:
            notify(f"{counts_up}, but was read as cells")
        elif name == "row":
            notify(f"{counts_up}, so line {first.number} was skipped: with --format grid it is cells")
            return rows[1:]
        else:
            raise first.error(f"{counts_up}: save the grid without it, or give --format grid if it is cells")
    outer = first.words + column
    if min(map(len, outer)) > 1 and not "".join(outer).strip("01"):
        if len({*outer}) > 2 and not reading.format and not reading.choice and reading.threshold is None:
            raise first.error("these look like bits in groups: run them together, or give --format grid for numbers")
        notify(f"each group of digits, such as {quoted(outer[0])}, was read as one cell: bits must be run together")
    return rows


def _likeness_to_index(words: list[str], rest: list[list[str]], is_named: bool) -> Literal["sure", "doubtful"] | None:
    """A count is an index beside a mask's two values, or beside cells that are spelt otherwise, as `1.0` or `True`."""
    start, others = whole_number(words[0]), {word for cells in rest for word in cells}
    if start is None or words != [str(start + at) for at in range(len(words))]:
        return None
    values, count = {*map(number_of, others)}, len(words)
    is_long = len(rest) > 1 if count > 3 else count == 3 and sum(map(len, rest)) > 8 and words[-1] not in others
    is_beside_mask = is_long and (values == {0, 1} or (start == 0 and 0 < len(values) <= 2))
    has_no_integer = others and not any(word.lstrip("-").isdigit() for word in others)
    are_unlike = has_no_integer and start == 0 and (count > 1 or len(rest) > 1)
    if is_named or is_beside_mask or (are_unlike and (count > 2 or values <= {0, 1})):
        return "sure"
    is_pair = words == ["0", "1"] and others - {*words}  # among bits, it is a usual row
    return "doubtful" if (count > 2 and start in (0, 1)) or is_pair or are_unlike else None
