"""The contest's format: the number of cases, and for each its size and its rows in hexadecimal."""

import io
import re
from binascii import a2b_hex

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, Lines, whole_numbers
from .._model import Sheet, check_size

_NOT_HEXADECIMAL = "[^0-9A-Fa-f]"
_BLOCK = 1 << 16  # characters decoded at a time: few enough that their copies stay in the processor's cache


def read_contest(first: Line, rest: Lines) -> list[Sheet]:
    if not (promised := whole_numbers(first.words, 1)):
        raise first.error(f"the contest format begins with the number of cases, not {first.shown()}")
    if (cases := promised[0]) < 1:
        raise first.error(f"the number of cases is at least 1, not {first.shown()}")
    sheets: list[Sheet] = []
    for line in rest:
        if sheets and len(line.words) == 1 and not re.search(_NOT_HEXADECIMAL, line.words[0]):
            raise line.error(f"too many rows: the header of case {len(sheets)} gives {sheets[-1].rows:,}")
        if len(sheets) == cases:
            if whole_numbers(line.words, 2):
                raise line.error(f"too many cases: line {first.number} gives {cases:,}, and another begins here")
            raise line.error(f"there is more after the last case: {line.shown()} (put # before a note)")
        sheets.append(_case(len(sheets) + 1, line, rest))
    if len(sheets) < cases:
        raise first.error(f"too few cases: this line gives {counted(cases, 'case')}, but the file has {len(sheets):,}")
    return sheets


def _case(case: int, header: Line, rest: Lines) -> Sheet:
    if not (sides := whole_numbers(header.words, 2)) or min(sides) < 1:
        raise header.error(f"case {case} must begin with its rows and columns, 1 or more each, not {header.shown()}")
    rows, cols = sides
    check_size(rows, cols, header.number)
    step = (cols + 3) // 4 + 1
    at_a_time = max(_BLOCK // step, 1)
    # The room is taken at once, since a buffer that grows touches more fresh memory. A header alone gets none.
    bits = io.BytesIO(bytes(rows * (step // 2) if rows * (step - 1) <= len(rest.text) - rest.at else 0))
    for done in range(0, rows, at_a_time):
        count = min(at_a_time, rows - done)
        try:
            bits.write(_packed(rest.text[rest.at : rest.at + count * step], count, cols))
            rest.skip(count * step, count)
        except ValueError:  # there is more than digits here: a comment or a blank line perhaps, or else a fault
            words = [_row(next(rest, None), header, case, found, rows, cols) for found in range(done, done + count)]
            bits.write(_packed("\n".join(words) + "\n", count, cols))
    return Sheet._trusted(rows, cols, bits.getvalue())


def _packed(lines: str, rows: int, cols: int) -> bytes:
    """Raises `ValueError` unless these are just that many lines of digits."""
    digits = (cols + 3) // 4
    if lines[digits :: digits + 1] != "\n" * rows:
        raise ValueError("the lines are not all as long as a row")
    # A row fills whole bytes. A line end too many is left in, and so fails the decoding.
    bits = a2b_hex(lines.encode().replace(b"\n", b"0" * (digits % 2), rows))
    if cols % 4 and any(_has_spare_bits(digit, cols) for digit in set(lines[digits - 1 :: digits + 1])):
        raise ValueError("a row has more cells than the sheet")
    return bits


def _has_spare_bits(last_digit: str, cols: int) -> bool:
    return int(last_digit, 16) % (1 << -cols % 4) != 0


def _row(line: Line | None, header: Line, case: int, found: int, rows: int, cols: int) -> str:
    """The digits of the line that follows `found` rows."""
    if line is None or whole_numbers(line.words, 2):
        message = f"too few rows: the header of case {case} gives {rows:,}, but it has {counted(found, 'row')}"
        raise (line or header).error(message)
    word = line.words[0]
    if len(line.words) > 1:
        raise line.error(f"a row is one word of hexadecimal digits, not {line.shown()}")
    if len(word) != (cols + 3) // 4 or not word.isascii() or word.encode().translate(None, b"0123456789ABCDEFabcdef"):
        raise _bad_row(line, cols)
    if _has_spare_bits(word[-1], cols):
        raise line.error(f"the row has {counted(cols, 'cell')}, so the spare low bits of its last digit must be 0")
    return word


def _bad_row(line: Line, cols: int) -> InputError:
    word, digits = line.words[0], (cols + 3) // 4
    if re.fullmatch(r"[0-9]\.[0-9]+[eE]\+[0-9]+", word):
        return line.error(f"a spreadsheet has turned this row into the number {quoted(word)}: keep the rows as text")
    if stray := re.search(_NOT_HEXADECIMAL, word):
        return line.error(f"{quoted(stray[0])} is not a hexadecimal digit (character {stray.start() + 1} of the row)")
    advice = ""
    if len(word) == cols and not word.strip("01"):
        advice = " (rows of 0 and 1 are the grid format, which has no headers)"
    elif len(word) < digits and word.isdigit():
        advice = " (a spreadsheet may have dropped its leading zeros)"
    return line.error(
        f"the row is too {'short' if len(word) < digits else 'long'}: a width of {cols:,} takes "
        f"{counted(digits, 'hexadecimal digit')}, not {len(word):,}{advice}"
    )
