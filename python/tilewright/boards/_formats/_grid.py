"""The `grid` format: rows of `0` and `1` run together, or of numbers separated as a spreadsheet saves them."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from string import hexdigits

from ..._base._errors import counted, quoted
from ..._io._lines import Line, may_be_title, split
from ..._io._text import Notify
from .._model import Sheet, check_size, packed_row
from ._bits import with_choice
from ._options import Choice, listed, number_of

_MOST_VALUES = 4096  # remembered for one grid
_DECIMAL_COMMA = re.compile("(?<=[0-9]),(?=[0-9])")
_OTHER_SEPARATOR = re.compile(r"[0-9](?: *+[;\t][;\s]*+| ++)[-+0-9]")


class _Colours:
    """Turns rows into bits, and remembers the values that it met."""

    def __init__(self, choice: Choice | None) -> None:
        self._choice = choice or Choice(("0",), 0)
        self._is_given, self._named = choice is not None, self._choice.numbers()
        self._found = False
        self._digits: dict[str, str] = {}
        self._values: set[float] = set()

    def packed(self, line: Line) -> bytes:
        if len(self._digits) > _MOST_VALUES:
            self._digits.clear()
        for word in set(line.words) - self._digits.keys():
            if (value := number_of(word)) is None:
                col, word = next((col, word) for col, word in enumerate(line.words) if number_of(word) is None)
                raise line.error(f"the cell in column {col} is {f'{quoted(word)}, not a number' if word else 'empty'}")
            self._digits[word] = self._choice.digit(value in self._named)
            self._found |= value in self._named
            if len(self._values) < _MOST_VALUES:
                self._values.add(value)
        return packed_row("".join(map(self._digits.__getitem__, line.words)))

    def report(self, notify: Notify) -> None:
        ones = sorted(self._values - {0})
        if self._is_given:
            self._choice.check_found(self._found, notify)
        elif len(ones) > 1 or min(ones, default=0) < 0:
            example = f"--zeros {ones[0]}" if ones[0] < 0 else f"--ones {ones[-1]}"
            notify(f"every value but 0 became 1 ({listed(ones)}): --ones or --zeros says which should, as in {example}")


def read_grid(titles: list[Line], lines: Iterator[Line], choice: Choice | None, notify: Notify) -> Sheet:
    rows: Iterator[Line] = map(_as_cells, lines)
    first, colours = next(rows), _Colours(choice)
    if len(first.words) == 1:
        rows = iter(column := [first, *rows])
        if _are_bits([line.words[0] for line in column]):
            return with_choice(_from_bits(column), choice, notify)
        next(rows)
    elif titles and titles[-1].indent > first.indent and titles[-1].indent + len(titles[-1].words) == len(first.words):
        raise titles[-1].error("the first column has no name, so it numbers the rows: save the grid without it")
    bits = io.BytesIO()
    first_column = []
    comma = None
    for count, line in enumerate(chain([first], rows), 1):
        _check_columns(line, first)
        check_size(count, len(line.words), line.number)
        bits.write(colours.packed(line))
        first_column.append(line.words[0])
        comma = comma or (line.number if _has_doubtful_comma(line) else None)
    if comma:
        notify(f"a comma was read as a decimal point, as on line {comma}: if it parts cells, use one separator for all")
    for doubt in _doubts(first, first_column) if len(first.words) > 1 else ():
        notify(doubt)
    colours.report(notify)
    return Sheet._trusted(len(first_column), len(first.words), bits.getvalue())


def _has_doubtful_comma(line: Line) -> bool:
    """Real decimal commas stand among semicolons, or in every cell and with more than bits round them."""
    text = line.text.partition("#")[0]
    if "," not in text or ";" in text or '"' in text or "".join(line.words).count(".") == text.count("."):
        return False
    return not all("." in word for word in line.words) or not "".join(line.words).strip("01.")


def _doubts(first: Line, column: list[str]) -> Iterator[str]:
    """What the first row and the outer columns may have been meant as."""
    row = first.words
    after = re.search(r"""(?:[,;\t](?:""| )*+)++\Z""", first.text[-1000:]) and "#" not in first.text
    for name in ["first"] * (first.indent > 0) + ["last"] * bool(after):
        yield f"the {name} column is empty, and was dropped, which leaves {len(row):,}: if it is cells, fill it with 0"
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


def _from_bits(lines: list[Line]) -> Sheet:
    first = lines[0]
    check_size(len(lines), len(first.words[0]), first.number)
    for line in lines:
        _check_columns(line, first)
        if stray := re.search("[^01]", line.words[0]):
            advice = ", and hexadecimal rows need the contest's headers" if stray[0] in hexdigits else ""
            raise line.error(
                f"a row is made of 0 and 1, not {quoted(stray[0])} (column {stray.start()}){advice}; "
                "for a map of other characters, give --ones or --zeros"
            )
        _check_width(line, len(line.words[0]), first, len(first.words[0]))
    return Sheet._trusted(len(lines), len(first.words[0]), b"".join(packed_row(line.words[0]) for line in lines))


def _are_bits(words: list[str]) -> bool:
    """Whether these are meant as rows of bits. In doubt they are, since a slip in those is then reported."""
    longest = max(map(len, words))
    if longest == 1:
        return False
    if any(word[0] == "0" and word[1:2].isdigit() for word in words) or not any(word.strip("01") for word in words):
        return True
    long_rows = sum(len(word) > 3 and not word.strip("01") for word in words)
    return 2 * long_rows >= len(words) or all(len(word) == longest and not word.strip(hexdigits) for word in words)


def _check_columns(line: Line, first: Line) -> None:
    if line.indent != first.indent:
        emptier = max(first, line, key=lambda each: each.indent)
        raise emptier.error("the first cell is empty (if the first column numbers the rows, save without it)")
    _check_width(line, len(line.words), first, len(first.words))


def _check_width(line: Line, width: int, first: Line, wanted: int) -> None:
    if width != wanted:
        fault = f"the row is too {'short' if width < wanted else 'long'}: it has {counted(width, 'cell')}"
        advice = " (if this line is a note, put # before it)" * may_be_title(line)
        raise line.error(f"{fault}, but the row on line {first.number} has {wanted:,}{advice}")
