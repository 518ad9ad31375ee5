"""The contest's format, a line at a time: slower than `_clean`, but it takes any file and names every fault."""

import io
import re
from collections.abc import Iterator

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, whole_numbers
from .._model import MOST_CELLS, Sheet

_NOT_HEXADECIMAL = re.compile("[^0-9A-Fa-f]")


def read_contest(first: Line, rest: Iterator[Line]) -> list[Sheet]:
    if not (promised := whole_numbers(first, 1)):
        raise first.error(f"the contest format begins with the number of cases, not {first.shown()}")
    if (cases := promised[0]) < 1:
        raise first.error(f"the number of cases is at least 1, not {first.shown()}")
    sheets: list[Sheet] = []
    for line in rest:
        if sheets and len(line.words) == 1 and not _NOT_HEXADECIMAL.search(line.words[0]):
            raise line.error(f"too many rows: the header of case {len(sheets)} gives {sheets[-1].rows:,}")
        if len(sheets) == cases:
            if whole_numbers(line, 2):
                raise line.error(f"too many cases: line {first.number} gives {cases:,}, and another begins here")
            raise line.error(f"there is more after the last case: {line.shown()}")
        sheets.append(_case(len(sheets) + 1, line, rest))
    if len(sheets) < cases:
        raise first.error(f"too few cases: this line gives {counted(cases, 'case')}, but the file has {len(sheets):,}")
    return sheets


def _case(case: int, header: Line, rest: Iterator[Line]) -> Sheet:
    if not (sides := whole_numbers(header, 2)) or min(sides) < 1:
        raise header.error(f"case {case} must begin with its rows and columns, 1 or more each, not {header.shown()}")
    rows, cols = sides
    check_size(rows, cols, header.number)
    bits = io.BytesIO()
    for found in range(rows):
        line = next(rest, None)
        if line is None or whole_numbers(line, 2):
            message = f"too few rows: the header of case {case} gives {rows:,}, but it has {counted(found, 'row')}"
            raise (line or header).error(message)
        bits.write(_row(line, cols))
    return Sheet._trusted(rows, cols, bits.getvalue())


def _row(line: Line, cols: int) -> bytes:
    word, digits = line.words[0], (cols + 3) // 4
    if len(line.words) > 1:
        raise line.error(f"a row is one word of hexadecimal digits, not {line.shown()}")
    if len(word) != digits or not (word.isascii() and word.isalnum()):
        raise _bad_row(line, cols)
    try:
        row = bytes.fromhex(word + "0" * (digits % 2))
    except ValueError:
        raise _bad_row(line, cols) from None
    if row[-1] & ((1 << -cols % 8) - 1):
        raise line.error(f"the row has {counted(cols, 'cell')}, so the spare low bits of its last digit must be 0")
    return row


def _bad_row(line: Line, cols: int) -> InputError:
    word, digits = line.words[0], (cols + 3) // 4
    if re.fullmatch(r"[0-9]\.[0-9]+[eE]\+[0-9]+", word):
        return line.error(f"a spreadsheet has turned this row into the number {quoted(word)}: keep the rows as text")
    if stray := _NOT_HEXADECIMAL.search(word):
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


def check_size(rows: int, cols: int, line: int | None = None) -> None:
    if rows * cols > MOST_CELLS:
        size = f"{quoted(rows)} x {quoted(cols)}"
        raise InputError(f"a sheet has at most {MOST_CELLS:,} cells (2^32), and {size} is more", line=line)
