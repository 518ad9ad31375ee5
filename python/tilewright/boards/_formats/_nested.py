"""A grid as a program writes it: a list of rows in brackets, as in JSON, Python, NumPy, C or Lua."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import Line, Lines, whole_numbers
from ..._io._text import Notify
from .._model import Stack
from ._colours import Colours
from ._grid import Digits
from ._headers import skip_titles
from ._options import Reading, number_of
from ._rows import Rows, Size, misfit

_CLOSERS = {"[": "]", "{": "}", "(": ")"}
# `--` begins a comment in Lua, but among cells it is how NumPy prints a masked one.
_COMMENT = re.compile(r"(?:#|//|```|(?<![0-9.] )(?<!\[)--)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_CELL = r"""(?: np\.\w+\(? | ["']?[-+]?\.?[0-9] | (?i:true|false|inf(?:inity)?|nan|none|null|nil)\b )"""
_OPENING = rf"""(?mx) ^[ \t]*+
    (?: [^\n=]*+ = \s*+ (?: new\s\w+ [\[\],\s]*+ )? | return\s++ | Out\[[0-9]+\]:\s*+ )?  # a declaration
    (?: [\w.]++ \( \s*+ )?  # a call, such as NumPy's `array(`
    (?P<outer> [\[{{(] ) (?: [\s\[{{(] | array\( ){{0,200}}? (?P<row> [\[{{(] ) \s*+ {_CELL}"""
_ROW_ALONE = rf"""(?mx) ^[ \t]*+ (?P<row> [\[{{(] ) [ \t]*+ {_CELL} [^\n\[\]{{}}]* [\]}})] [ \t,]*+ \n
    \s*+ (?P=row) [ \t]*+ {_CELL}"""
_GAP = re.compile(r"(?:[\s,]++|(?:(?:dtype=\w++)?\),\s*+)?array\()*+")  # between rows, which may be arrays
_ENDING = r"""(?:[\s,;)]|\w+=(?:\([^()]*+\)|[\w.'":<>]++))*+"""  # such as `, dtype=uint8)`
_LITERAL = re.compile(r"""np\.\w+\((.*)\)|np\.(True|False)_|"(.*)"|'(.*)'|([-+0-9.eE]+)[fFuUlL]+""")
_LEFT_OUT = "some cells were left out, as '...', when this was printed: save the array with numpy.save instead"


class Opening(NamedTuple):
    titles: list[Line]
    at: int  # where the first row may begin, in the text without its comments
    row: str  # the bracket that opens a row
    outer: str  # the one that opens them all, if there is one


def opening_of(start: str) -> Opening | None:
    """Where the list begins, if the text is one."""
    text = _COMMENT.sub(_line_ends, start)
    if not (found := re.search(_OPENING, text) or re.search(_ROW_ALONE, text)):
        return None
    titles = list(islice(Lines(text[: found.start()]), 100))
    if text.lstrip()[:1] in "<{" and titles:  # the list is only a part of an XML or JSON document
        return None
    outer = found.groupdict().get("outer") or ""
    return Opening(titles, found.end("outer") if outer else found.start(), found["row"], outer)


def read_nested(opening: Opening, pieces: Iterable[str], reading: Reading, notify: Notify) -> Stack:
    titles, size = opening.titles, None
    if titles and (sides := whole_numbers(titles[-1].words, 2)):
        size = Size(titles.pop().number, sides)
    for title in titles:
        if None not in map(number_of, title.words):
            raise title.error(f"{title.shown()} is neither a title nor part of the list below it")
    reader = _Reader(opening, Digits(Colours(reading), _number))
    for piece in _uncommented(pieces):
        reader.take(piece)
    stack = reader.rows_at_end().finished("list", size, notify)
    skip_titles(titles, stack.rows, notify)
    reader.digits.colours.report(notify)
    return stack


class _Reader:
    """Takes the rows that are whole from each piece, and holds the rest for the next."""

    def __init__(self, opening: Opening, digits: Digits) -> None:
        self.digits, self._opening, self._closer = digits, opening, _CLOSERS[opening.row]
        self._row = re.compile(rf"\{opening.row}([^\{opening.row}\{self._closer}]*+)\{self._closer}")
        self._skip, self._line = opening.at, 1
        self._held: list[str] = []
        self._rows: Rows | None = None

    def take(self, piece: str) -> None:
        self._line += piece.count("\n", 0, self._skip)
        piece, self._skip = piece[self._skip :], max(self._skip - len(piece), 0)
        self._held.append(piece)
        if self._closer not in piece and self._opening.row in self._held[0]:
            return
        text = "".join(self._held)
        *parts, rest = self._row.split(text)
        if parts and not self._add_at_once(parts[::2], parts[1::2]):
            self._add_each(parts[::2], parts[1::2])
        self._line += text.count("\n", 0, len(text) - len(rest))
        self._held = [rest]
        if self._opening.row not in rest and len(rest.strip()) > 1000:
            self.rows_at_end()

    def rows_at_end(self) -> Rows:
        rest, outer = "".join(self._held), self._opening.outer
        if self._rows and re.fullmatch(
            rf"(?:[\s,]|(?:dtype=\w+)?\)(?=\]))*+\{_CLOSERS[outer]}{_ENDING}" if outer else r"[\s,;]*+", rest
        ):
            return self._rows
        if outer and _CLOSERS[outer] not in rest and not rest.strip().lstrip(",\n ").partition(self._opening.row)[0]:
            raise InputError("the list is cut short: a bracket is never closed", line=self._line)
        raise self._stray(rest, self._line)

    def _add_at_once(self, gaps: list[str], rows: list[str]) -> bool:
        cells = "\0".join(rows)
        if not self._rows or not all(map(_GAP.fullmatch, {*gaps})) or re.search(r"[,\0]\s*+,", f"\0{cells}"):
            return False
        digits = self.digits.of_block(cells.replace("\n", " ").replace(",", " ").replace("\0", "\n") + "\n", " ")
        if is_tidy := digits is not None and self._rows.fit(digits):
            self._rows.add(digits or "", self._line)
        return is_tidy

    def _add_each(self, gaps: list[str], rows: list[str]) -> None:
        line = self._line
        for gap, row in zip(gaps, rows, strict=True):
            if not _GAP.fullmatch(gap):
                raise self._stray(gap, line)
            line += gap.count("\n")
            words = re.split(r"\s*+,\s*+|\s++", row.strip().removesuffix(",").rstrip())
            if "..." in words:
                raise InputError(_LEFT_OUT, line=line)
            self._rows = self._rows or Rows(len(words))
            digits = self.digits.of_row(words, line)
            if len(words) != (cols := self._rows.cols):
                raise InputError(f"{misfit(len(words), cols)}, but the first row has {cols:,}", line=line)
            self._rows.add(digits, line)
            line += row.count("\n")

    def _stray(self, gap: str, line: int) -> InputError:
        stray = gap.lstrip(", \t\n")
        line += gap.count("\n", 0, len(gap) - len(stray))
        if stray.startswith("..."):
            return InputError(_LEFT_OUT, line=line)
        if not self._rows and stray[:1] in _CLOSERS:
            return InputError("a grid is a list of rows, but this list is nested more deeply", line=line)
        if self._opening.outer and stray.startswith(_CLOSERS[self._opening.outer]):
            return InputError("there is more after the list: a file holds one grid", line=line)
        return InputError(f"expected a row in brackets, not {quoted(stray.strip())}", line=line)


def _uncommented(pieces: Iterable[str]) -> Iterator[str]:
    """A comment that may go on in the next piece is held back, and so is what may be the start of one."""
    held = ""
    for piece in chain(pieces, ["\n"]):
        text = held + piece
        if not any(mark in text for mark in "#/`") and "--" not in text and not text.endswith("-"):
            held = ""
            yield text
            continue
        last = deque(_COMMENT.finditer(text), 1)
        cut = last[0].start() if last and last[0].end() == len(text) else len(text) - text.endswith(("/", "-"))
        held = text[cut:]
        yield _COMMENT.sub(_line_ends, text[:cut])


def _line_ends(comment: re.Match[str]) -> str:
    return "\n" * comment[0].count("\n") or " "


def _number(word: str) -> float | None:
    if re.fullmatch("0[xX][0-9A-Fa-f]{1,16}|0[bB][01]{1,64}", word):
        return int(word, 0)
    return number_of(found[found.lastindex or 0] if (found := _LITERAL.fullmatch(word)) else word)
