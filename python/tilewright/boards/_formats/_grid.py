"""The `grid` format: rows of `0` and `1` run together, or of numbers separated as a spreadsheet saves them."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from string import hexdigits

from ..._base._errors import counted, quoted
from ..._io._lines import Line, is_number, split
from ..._io._text import Notify
from .._model import Sheet, packed_row
from ._contest import check_size

_NAMED = {"true": "1", "false": "0", "inf": "1", "+inf": "1", "-inf": "1"}
_DECIMAL_COMMA = re.compile("(?<=[0-9]),(?=[0-9])")
_OTHER_SEPARATOR = re.compile(r"[0-9](?: *+[;\t][;\s]*+| ++)[-+0-9]")


def cell_value(word: str) -> str | None:
    """`1` for a number that is not zero, however small, `0` for zero, and None for any other word."""
    word = word.replace("\u2212", "-")
    if is_number(word):
        return "1" if word.lower().partition("e")[0].strip("+-0.,") else "0"
    return _NAMED.get(word.lower())


def read_grid(titles: list[Line], lines: Iterator[Line], notify: Notify) -> Sheet:
    rows = map(_as_cells, lines)
    first = next(rows)
    if len(first.words) == 1:
        return _one_word_a_row([first, *rows])
    if titles and titles[-1].indent > first.indent and titles[-1].indent + len(titles[-1].words) == len(first.words):
        raise titles[-1].error("the first column has no name, so it numbers the rows: save the grid without it")
    bits = io.BytesIO()
    first_column = []
    for count, line in enumerate(chain([first], rows), 1):
        if line.indent != first.indent:
            emptier = max(first, line, key=lambda each: each.indent)
            raise emptier.error("the first cell is empty (if the first column numbers the rows, save without it)")
        _check_width(line, len(line.words), first, len(first.words))
        check_size(count, len(line.words), line.number)
        bits.write(packed_row(_cells(line)))
        first_column.append(line.words[0])
    for doubt in _doubts(first.words, first_column):
        notify(doubt)
    return Sheet._trusted(len(first_column), len(first.words), bits.getvalue())


def _doubts(row: list[str], column: list[str]) -> Iterator[str]:
    """What the first row and the first column may have been meant as, other than cells."""
    for name, words in ("row", row), ("column", column):
        if len(words) > 2 and any(all(word == str(n) for n, word in enumerate(words, start)) for start in (0, 1)):
            yield f"the first {name} counts up ({', '.join(words[:3])}...) like an index, but was read as cells"
    if sorted(row) == sorted([str(len(column) - 1), "2"]):
        yield "the first row looks like the size of the rest, but was read as cells: a grid has no header"
    if min(map(len, column)) > 1 and not "".join(row + column).strip("01"):
        yield f"each group of digits, such as {quoted(row[0])}, was read as one cell: bits must be run together"


def _as_cells(line: Line) -> Line:
    """In a grid an empty cell between two tabs matters, and a comma among other separators is a decimal point."""
    text = line.text
    if "," in text and any(mark in text for mark in "; \t") and _OTHER_SEPARATOR.search(text.partition("#")[0]):
        text = _DECIMAL_COMMA.sub(".", text)
    if len(line.words) > 1 or text != line.text or text[0] == "\t":
        text = text if "," in text or ";" in text else text.replace("\t", ";")
    return line if text == line.text else split(line.number, text)._replace(text=line.text)


def _cells(line: Line) -> str:
    """The row, as the digits 0 and 1."""
    values = {word: cell_value(word) for word in set(line.words)}
    if None in values.values():
        col, word = next((col, word) for col, word in enumerate(line.words) if values[word] is None)
        raise line.error(f"the cell in column {col} is {f'{quoted(word)}, not a number' if word else 'empty'}")
    return "".join(map(values.get, line.words))  # type: ignore[arg-type]


def _one_word_a_row(lines: list[Line]) -> Sheet:
    """Bits run together, or a single column of numbers."""
    first = lines[0]
    for line in lines:
        _check_width(line, len(line.words), first, 1)
        if line.indent != first.indent:
            raise max(first, line, key=lambda each: each.indent).error("the first cell is empty")
    words = [line.words[0] for line in lines]
    if not _are_bits(words):
        return Sheet._trusted(len(lines), 1, b"".join(packed_row(_cells(line)) for line in lines))
    check_size(len(words), len(words[0]), first.number)
    for line, word in zip(lines, words, strict=True):
        if stray := re.search("[^01]", word):
            advice = ", and hexadecimal rows need the contest's headers" if stray[0] in hexdigits else ""
            raise line.error(f"a row is made of 0 and 1, not {quoted(stray[0])} (column {stray.start()}){advice}")
        _check_width(line, len(word), first, len(words[0]))
    return Sheet._trusted(len(words), len(words[0]), b"".join(map(packed_row, words)))


def _are_bits(words: list[str]) -> bool:
    """Whether these are meant as rows of bits. In doubt they are, since a slip in those is then reported."""
    longest = max(map(len, words))
    if longest == 1:
        return False
    if any(word[0] == "0" and word[1:2].isdigit() for word in words) or not any(word.strip("01") for word in words):
        return True
    long_rows = sum(len(word) > 3 and not word.strip("01") for word in words)
    return 2 * long_rows >= len(words) or all(len(word) == longest and not word.strip(hexdigits) for word in words)


def _check_width(line: Line, width: int, first: Line, wanted: int) -> None:
    if width != wanted:
        raise line.error(
            f"the row is too {'short' if width < wanted else 'long'}: "
            f"it has {counted(width, 'cell')}, but the row on line {first.number} has {wanted:,}"
        )
