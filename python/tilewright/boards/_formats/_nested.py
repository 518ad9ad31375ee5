"""A grid as a program writes it: a list of rows in brackets, as in JSON, Python, NumPy, C or Lua."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import Line, Lines, skip_asides, skip_titles, whole_numbers
from ..._io._text import Notify
from .._model import Stack
from ._colours import Colours
from ._grid import Digits
from ._options import Reading, number_of
from ._rows import Rows, Size, misfit

_CLOSERS = {"[": "]", "{": "}", "(": ")"}
# `--` begins a comment in Lua, but among cells it is how NumPy prints a masked one.
_COMMENT = re.compile(r"(?:#|//|```|(?<![0-9.] )(?<!\[)--)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_CELL = r"""(?: np\.\w+\(? | ["']?[-+]?\.?[0-9] | (?i:true|false|inf(?:inity)?|nan|none|null|nil)\b )"""
_OPENING = rf"""(?mx) ^[ \t]*+
    (?: [^\n=]*+ = \s*+ | return\s++ | Out\[[0-9]+\]:\s*+ )?  # a declaration
    (?: [A-Za-z\[] [^\n{{}}=]*+ \s*+ (?=\{{) )?  # a type, as in `new int[][] {{`
    (?: [\w.]++ \( \s*+ )?  # a call, such as NumPy's `array(`
    (?P<outer> [\[{{(] ) (?: [\s\[{{(] | array\( ){{0,200}}? (?P<row> [\[{{(] ) \s*+ {_CELL}"""
_ROW_ALONE = rf"""(?mx) ^[ \t]*+ (?P<row> [\[{{(] ) [ \t]*+ {_CELL} [^\n\[\]{{}}]* [\]}})] [ \t,]*+ \n
    \s*+ (?P=row) [ \t]*+ {_CELL}"""
_GAP = re.compile(r"(?:[\s,]++|(?:(?:dtype=\w++)?\),\s*+)?array\()*+")  # between rows, which may be arrays
_ENDING = r"""(?:[\s,;)]|\w+=(?:\([^()]*+\)|[\w.'":<>]++))*+"""  # such as `, dtype=uint8)`
_CODE = r"(?:(?:[A-Za-z>][^\n\[\]{}]*+)?\n[ \t]*+)*+"  # what may follow the list, such as `return map`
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
    skip_titles(titles, notify)
    digits = Digits(Colours(reading), _number)
    rows, notes = _rows(opening, _uncommented(pieces), digits)
    stack = rows.finished("list", size, notify)
    skip_asides(notes, stack.rows, notify, "a note")
    digits.colours.report(notify)
    return stack


def _rows(opening: Opening, pieces: Iterator[str], digits: Digits) -> tuple[Rows, list[Line]]:
    """Also the lines below them. The rows that are whole are taken from each piece, and the rest is held over."""
    opener, closer, outer = opening.row, _CLOSERS[opening.row], _CLOSERS.get(opening.outer)
    first, rows = next(pieces), None
    held, line = [""], 1 + first.count("\n", 0, opening.at)
    for piece in chain([first[opening.at :]], pieces):
        held.append(piece)
        if closer not in piece and opener in held[0]:
            continue
        *parts, rest = re.split(rf"\{opener}([^\{opener}\{closer}]*+)\{closer}", text := "".join(held))
        if parts:
            rows = rows or Rows(len(_words(parts[1])))
            if not rows.add(_at_once(parts, digits), line):
                raise _fault(parts, line, rows, digits, outer)
        held, line = [rest], line + text.count("\n", 0, len(text) - len(rest))
        if opener not in rest and len(rest.strip()) > 1000:
            raise _stray(rest, line, outer)
    rest = "".join(held)
    end = re.match(rf"(?:[\s,]|(?:dtype=\w+)?\)(?=\]))*+\{outer}{_ENDING}" if outer else r"[\s,;]*+", rest)
    if rows and end and re.fullmatch(_CODE, rest[end.end() :]):
        return rows, list(Lines(rest[end.end() :], number=line + end[0].count("\n")))
    if not (outer and outer in rest) and not rest.strip().lstrip(",\n ").partition(opener)[0]:
        raise InputError("the list is cut short: a bracket is never closed", line=line)
    raise _stray(rest, line, outer)


def _words(row: str) -> list[str]:
    return re.split(r"\s*+,\s*+|\s++", row.strip().removesuffix(",").rstrip())


def _at_once(parts: list[str], digits: Digits) -> str | None:
    """`parts` are by turns what stands before a row, and the row. None if there is a fault in them."""
    cells = "\0".join(parts[1::2])
    if not all(map(_GAP.fullmatch, {*parts[::2]})) or re.search(r"[,\0]\s*+,", f"\0{cells}"):
        return None
    return digits.of_block(cells.replace("\n", " ").replace(",", " ").replace("\0", "\n") + "\n", " ")


def _fault(parts: list[str], line: int, rows: Rows, digits: Digits, outer: str | None) -> InputError:
    for gap, row in zip(parts[::2], parts[1::2], strict=True):
        if not _GAP.fullmatch(gap):
            return _stray(gap, line, outer)
        line, words = line + gap.count("\n"), _words(row)
        if "..." in words:
            return InputError(_LEFT_OUT, line=line)
        if not rows.add(digits.of_row(words, line), line):
            break
        line += row.count("\n")
    return InputError(f"{misfit(len(words), rows.cols)}, but the first row has {rows.cols:,}", line=line)


def _stray(gap: str, line: int, outer: str | None) -> InputError:
    stray = gap.lstrip(", \t\n")
    line += gap.count("\n", 0, len(gap) - len(stray))
    if stray.startswith("..."):
        return InputError(_LEFT_OUT, line=line)
    if stray[:1] in _CLOSERS:
        return InputError("a grid is a list of rows, but this list is nested more deeply", line=line)
    if outer and stray.startswith(outer):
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
