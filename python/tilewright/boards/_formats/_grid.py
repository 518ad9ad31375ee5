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
        """A line of digits for each line, or None if some cell is no number. With no separator, the cells are bits."""
        if not separator:
            is_bits = not block.encode().translate(None, b"01\n")
            return block.translate({ord(bit): self[bit] for bit in "01" if bit in block}) if is_bits else None
        marked = block.replace("\n", f"{separator}\0{separator}")
        cells = marked.split() if separator == " " else marked.removesuffix(separator).split(separator)
        try:
            return "".join(map(self.__getitem__, cells))
        except KeyError:
            return None

    def of_row(self, words: list[str], line: int) -> str:
        try:
            return "".join(map(self.__getitem__, words)) + "\n"
        except KeyError as error:
            word = error.args[0]
        fault = f"{quoted(word)}, not a number" if word else "empty: fill it with 0"
        if re.search(r"[\[\]{}]", "".join(words)):
            fault += " (a list is read only if each row has brackets of its own)"
        raise InputError(f"the cell in column {words.index(word)} is {fault}", line=line)


def read_grid(lines: Lines, layout: Layout, reading: Reading, notify: Notify) -> Stack:
    first, digits = _as_cells(next(lines)), Digits(Colours(reading), _unquoted_number)
    separator = "" if layout.are_bits else separator_of([first])
    rows = Rows(len(first.words if separator else first.words[0]))
    rows.add(_row(first, first, digits, separator), first.number)
    comma = first.number * _has_doubtful_comma(first)
    while block := lines.ahead(BLOCK):
        is_plain = not first.indent and not any(mark in block for mark in {" ": ",\t", "\t": ","}.get(separator, ""))
        plain = digits.of_block(block.replace(f"{separator}\n", "\n"), separator) if is_plain else None
        if not rows.add(plain, lines.number):
            for number, text in enumerate(block.removesuffix("\n").split("\n"), lines.number):
                if (line := split(number, text)).words and not is_fence(text):
                    rows.add(_row(line := _as_cells(line), first, digits, separator), number)
                    comma = comma or number * _has_doubtful_comma(line)
                elif not text.strip(PADDING + '"'):
                    rows.skip_blank(number)
                elif not separator and len(text) == rows.cols and re.fullmatch("#++[01][#01]*+", text):
                    raise line.error("this is a row with '#' in it, and no comment: give --format map")
        lines.skip(len(block), block.count("\n"))
    may_be_pieces = rows.cols in (4, 5, 7) and sum(map(len, digits.colours.found)) > 2
    stack = rows.finished("grid", layout.size, notify, f" ({A_JIGSAW})" * may_be_pieces)
    if comma:
        notify(f"a comma was read as a decimal point, as on line {comma}: if it parts cells, use one separator")
    if len(first.words) > 1:
        _report_empty_columns(first, notify)
    digits.colours.report(notify)
    return stack


def _row(line: Line, first: Line, digits: Digits, separator: str) -> str:
    """The digits of a line, which must be like the first."""
    if line.indent != first.indent:
        emptier = max(first, line, key=lambda each: each.indent)
        raise emptier.error("the first cell is empty (if the first column numbers the rows, save without it)")
    if len(line.words) != len(first.words):
        short, long = sorted((first, line), key=lambda each: len(each.words))
        if len(short.cells(separator_of([long]))) == long.indent + len(long.words):
            raise short.error(f"the last cell is empty, but line {long.number} has a value there: fill it with 0")
        raise _misfit(line, len(line.words), first, len(first.words))
    if separator:
        return digits.of_row(line.words, line.number)
    if stray := re.search("[^01]", word := line.words[0]):
        advice = ", and hexadecimal rows need the contest's headers" if stray[0] in hexdigits else ""
        raise line.error(
            f"a row is made of 0 and 1, not {quoted(stray[0])} (column {stray.start()}){advice}; "
            "for a map of other characters, give --ones or --zeros"
        )
    if len(word) != len(first.words[0]):
        raise _misfit(line, len(word), first, len(first.words[0]))
    return f"{digits.of_block(word, separator)}\n"


def _misfit(line: Line, width: int, first: Line, wanted: int) -> InputError:
    advice = " (if this line is a note, put # before it)" * (None in map(number_of, filter(None, line.words)))
    return line.error(f"{misfit(width, wanted)}, but the row on line {first.number} has {wanted:,}{advice}")


def _report_empty_columns(first: Line, notify: Notify) -> None:
    after = re.search(r"""(?:[,;\t](?:""| )*+)++\Z""", first.text[-1000:]) and "#" not in first.text
    cols = len(first.words)
    for name in ["first"] * (first.indent > 0) + ["last"] * bool(after):
        notify(f"the {name} column is empty, and was dropped, which leaves {cols:,}: if it is cells, fill it with 0")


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
