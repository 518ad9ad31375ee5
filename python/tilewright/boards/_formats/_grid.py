"""The `grid` format: rows of `0` and `1` run together, or of numbers separated as a spreadsheet saves them.

A block whose lines hold only numbers and the first row's separator is split at once. Any other is read line by line.
"""

import re
from collections.abc import Callable
from string import hexdigits

from ..._base._errors import InputError, quoted
from ..._io._lines import Line, Lines, is_fence, separator_of, split
from ..._io._text import Notify
from .._model import Stack
from ._colours import Colours
from ._contest import BLOCK
from ._layout import A_JIGSAW, PADDING, Layout
from ._options import Reading, number_of
from ._rows import Rows, misfit

_MOST_WORDS = 4096  # whose digits are remembered
_DECIMAL_COMMA = re.compile("(?<=[0-9]),(?=[0-9])")
_OTHER_SEPARATOR = re.compile(r"[0-9](?: *+[;\t][;\s]*+| ++)[-+0-9]")


class Digits(dict[str, str]):
    """The digit for each word, which is parsed only when it is first met. `KeyError` if it is no number."""

    def __init__(self, colours: Colours, parse: Callable[[str], float | None]) -> None:
        self.colours, self._parse = colours, parse

    def __missing__(self, word: str) -> str:
        if word == "\0":  # no text holds this, so it can mark the end of a row
            digit = "\n"
        elif (value := self._parse(word.strip())) is None:
            raise KeyError(word)
        else:
            digit = "01"[self.colours.of_number(value)]
        if len(self) < _MOST_WORDS:
            self[word] = digit
        return digit

    def of_block(self, block: str, separator: str) -> str | None:
        """A line of digits for each line, or None if some cell is no number."""
        marked = block.replace("\n", f"{separator}\0{separator}")
        try:
            return "".join(map(self.__getitem__, marked.split() if separator == " " else marked[:-1].split(separator)))
        except KeyError:
            return None

    def of_row(self, words: list[str], line: int) -> str:
        try:
            return "".join(map(self.__getitem__, words)) + "\n"
        except KeyError as error:
            word = error.args[0]
        fault = f"{quoted(word)}, not a number" if word else "empty"
        if re.search(r"[\[\]{}]", "".join(words)):
            fault += " (a list is read only if each row has brackets of its own)"
        raise InputError(f"the cell in column {words.index(word)} is {fault}", line=line)


def read_grid(lines: Lines, layout: Layout, reading: Reading, notify: Notify) -> Stack:
    grid = (_Bits if layout.are_bits else _Numbers)(_as_cells(next(lines)), Colours(reading))
    grid.add_line(grid.first)
    while block := lines.ahead(BLOCK):
        if not (block[-1] == "\n" and grid.add_block(block, lines.number)):
            for number, text in enumerate(block.removesuffix("\n").split("\n"), lines.number):
                if (line := split(number, text)).words and not is_fence(text):
                    grid.add_line(_as_cells(line))
                elif not text.strip(PADDING + '"'):
                    grid.rows.skip_blank(number)
                elif layout.are_bits and len(text) == grid.rows.cols and re.fullmatch("#++[01][#01]*+", text):
                    raise line.error("this is a row with '#' in it, and no comment: give --format map")
        lines.skip(len(block), block.count("\n"))
    may_be_pieces = grid.rows.cols in (4, 5, 7) and sum(map(len, grid.colours.found)) > 2
    stack = grid.rows.finished("grid", layout.size, notify, f" ({A_JIGSAW})" * may_be_pieces)
    grid.report(notify)
    return stack


class _Grid:
    """Every row must be like the first."""

    def __init__(self, first: Line, colours: Colours, cols: int) -> None:
        self.first, self.colours, self.rows = first, colours, Rows(cols)

    def report(self, notify: Notify) -> None:
        self.colours.report(notify)

    def _check_cells(self, line: Line) -> None:
        first = self.first
        if line.indent != first.indent:
            emptier = max(first, line, key=lambda each: each.indent)
            raise emptier.error("the first cell is empty (if the first column numbers the rows, save without it)")
        if len(line.words) != len(first.words):
            short, long = sorted((first, line), key=lambda each: len(each.words))
            if len(short.cells(separator_of([long]))) == long.indent + len(long.words):
                raise short.error(f"the last cell is empty, but line {long.number} has a value there: fill it with 0")
            raise self._misfit(line, len(line.words), len(first.words))

    def _misfit(self, line: Line, width: int, wanted: int) -> InputError:
        advice = " (if this line is a note, put # before it)" * (None in map(number_of, filter(None, line.words)))
        return line.error(f"{misfit(width, wanted)}, but the row on line {self.first.number} has {wanted:,}{advice}")


class _Bits(_Grid):
    def __init__(self, first: Line, colours: Colours) -> None:
        super().__init__(first, colours, len(first.words[0]))

    def add_block(self, block: str, number: int) -> bool:
        if is_tidy := not self.first.indent and self.rows.fit(block) and not block.encode().translate(None, b"01\n"):
            self._add(block, number)
        return is_tidy

    def add_line(self, line: Line) -> None:
        self._check_cells(line)
        if stray := re.search("[^01]", word := line.words[0]):
            advice = ", and hexadecimal rows need the contest's headers" if stray[0] in hexdigits else ""
            raise line.error(
                f"a row is made of 0 and 1, not {quoted(stray[0])} (column {stray.start()}){advice}; "
                "for a map of other characters, give --ones or --zeros"
            )
        if len(word) != self.rows.cols:
            raise self._misfit(line, len(word), self.rows.cols)
        self._add(word + "\n", line.number)

    def _add(self, digits: str, number: int) -> None:
        table = {ord(bit): "01"[self.colours.of_number(int(bit))] for bit in "01" if bit in digits}
        self.rows.add(digits.translate(table), number)


class _Numbers(_Grid):
    def __init__(self, first: Line, colours: Colours) -> None:
        super().__init__(first, colours, len(first.words))
        self._separator, self._doubtful_comma = separator_of([first]), 0
        self._digits = Digits(colours, _unquoted_number)

    def add_block(self, block: str, number: int) -> bool:
        separator = self._separator
        if self.first.indent or any(mark in block for mark in {" ": ",\t", "\t": ","}.get(separator, "")):
            return False
        digits = self._digits.of_block(block.replace(f"{separator}\n", "\n"), separator)
        if is_tidy := digits is not None and self.rows.fit(digits):
            self.rows.add(digits or "", number)
        return is_tidy

    def add_line(self, line: Line) -> None:
        self._check_cells(line)
        self.rows.add(self._digits.of_row(line.words, line.number), line.number)
        self._doubtful_comma = self._doubtful_comma or line.number * _has_doubtful_comma(line)

    def report(self, notify: Notify) -> None:
        if line := self._doubtful_comma:
            notify(f"a comma was read as a decimal point, as on line {line}: if it parts cells, use one separator")
        first, cols = self.first, self.rows.cols
        after = re.search(r"""(?:[,;\t](?:""| )*+)++\Z""", first.text[-1000:]) and "#" not in first.text
        for name in ["first"] * (first.indent > 0) + ["last"] * bool(after) if cols > 1 else ():
            notify(
                f"the {name} column is empty, and was dropped, which leaves {cols:,}: if it is cells, fill it with 0"
            )
        super().report(notify)


def _unquoted_number(word: str) -> float | None:
    return number_of(word[1:-1] if word[:1] == word[-1:] == '"' else word)


def _as_cells(line: Line) -> Line:
    """In a grid an empty cell between two tabs matters, and a comma among other separators is a decimal point."""
    text = line.text
    if "," in text and any(mark in text for mark in "; \t") and _OTHER_SEPARATOR.search(text.partition("#")[0]):
        text = _DECIMAL_COMMA.sub(".", text)
    if len(line.words) > 1 or text != line.text or text[0] == "\t":
        text = text if "," in text or ";" in text else text.replace("\t", ";")
    return line if text == line.text else split(line.number, text)._replace(text=line.text)


def _has_doubtful_comma(line: Line) -> bool:
    """Real decimal commas stand among semicolons, or in every cell and with more than bits round them."""
    text = line.text.partition("#")[0]
    if "," not in text or ";" in text or '"' in text or "".join(line.words).count(".") == text.count("."):
        return False
    return not all("." in word for word in line.words) or not "".join(line.words).strip("01.")
