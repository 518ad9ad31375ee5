"""The contest's format: the number of cases, and for each its size and its rows in hexadecimal.

Tidy text is decoded a block at a time, across cases where they have one size. A block with anything else in it, such as
a comment or a fault, is read line by line.
"""

import io
import re
from binascii import a2b_hex
from collections.abc import Iterator

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, Lines, is_number, whole_numbers
from ..._io._text import Notify
from .._model import Stack, check_size
from ._options import Reading

BLOCK = 1 << 16  # characters read at a time: few enough that their copies stay in the processor's cache
_MOST_ROOM = 1 << 26
_NOT_HEXADECIMAL = "[^0-9A-Fa-f]"


def is_contest(lines: list[Line]) -> bool:
    """From the first three lines: one number, then two, and then not two more, which would be rows of a grid."""
    if not lines or not whole_numbers(lines[0].words, 1):
        return False
    if len(lines) == 1:
        return lines[0].words[0].strip("01") != "" and len(lines[0].words[0]) < 4
    is_pair = [len(line.words) == 2 and all(map(is_number, line.words)) for line in lines[1:3]]
    return is_pair in ([True], [True, False])


def read_contest(lines: Lines, reading: Reading, notify: Notify) -> Iterator[Stack]:
    if not reading.choice:
        if reading.threshold is not None:
            notify("a contest file's cells are bits, so --threshold was not used")
        yield from _cases(lines)
        return
    from ._colours import Colours

    colours = Colours(reading)
    zero, one = colours.of_number(0), colours.of_number(1)
    for stack in _cases(lines):
        yield stack.recoloured(zero, one)
    colours.report(notify)


def _cases(lines: Lines) -> Iterator[Stack]:
    first = next(lines)
    if not (promised := whole_numbers(first.words, 1)):
        raise first.error(f"the contest format begins with the number of cases, not {first.shown()}")
    if (cases := promised[0]) < 1:
        raise first.error(f"the number of cases is at least 1, not {first.shown()}")
    done = rows = untidy = 0  # the cases up to `untidy` are read one by one
    expected, last = lines.number, ""
    for line in lines:
        if done and len(line.words) == 1 and not re.search(_NOT_HEXADECIMAL, line.words[0]):
            raise line.error(f"too many rows: the header of case {done} gives {rows:,}")
        if done == cases:
            if whole_numbers(line.words, 2):
                raise line.error(f"too many cases: line {first.number} gives {cases:,}, and another begins here")
            raise line.error(f"there is more after the last case: {line.shown()} (put # before a note)")
        done += 1
        yield (stack := _case(done, line, lines))
        rows, cols, is_repeated, last = stack.rows, stack.cols, line.text == last, line.text
        header = "\n" * min(line.number - expected, 9) + last + "\n" if is_repeated else ""  # with blank lines above it
        while header and done >= untidy and (count := _alike(lines, header, rows, cols, cases - done)):
            if run := _run(lines, header, count, rows, cols):
                done += count
                yield run
            else:
                untidy = done + count
        expected = lines.number
    if done < cases:
        raise first.error(f"too few cases: this line gives {counted(cases, 'case')}, but the file has {done:,}")


def _alike(lines: Lines, header: str, rows: int, cols: int, most: int) -> int:
    """How many of the cases in the next block have this header, just where tidy rows would put it."""
    period = len(header) + rows * ((cols + 3) // 4 + 1)
    if not (most := min(most, BLOCK // period)) or lines.ahead(len(header)) != header:
        return 0
    block = lines.ahead(most * period)
    most = min(most, len(block) // period)
    for at, character in enumerate(header):
        most -= len(block[at : most * period : period].lstrip(character))
    return most


def _run(lines: Lines, header: str, count: int, rows: int, cols: int) -> Stack | None:
    block = lines.ahead(count * (len(header) + rows * ((cols + 3) // 4 + 1)))
    try:
        bits = _packed(block.replace(header, "", count), count * rows, cols)
    except ValueError:
        return None
    lines.skip(len(block), count * (header.count("\n") + rows))
    return Stack(count, rows, cols, bits)


def _case(case: int, header: Line, lines: Lines) -> Stack:
    if not (sides := whole_numbers(header.words, 2)) or min(sides) < 1:
        raise header.error(f"case {case} must begin with its rows and columns, 1 or more each, not {header.shown()}")
    rows, cols = sides
    check_size(rows, cols, header.number)
    if rows * (step := (cols + 3) // 4 + 1) <= BLOCK:
        return Stack(1, rows, cols, _rows(case, header, lines, range(rows), rows, cols))
    at_a_time = max(BLOCK // step, 1)
    # The room is taken at once, since a buffer that grows touches more fresh memory. But a header may be wrong.
    bits = io.BytesIO(bytes(min(rows * (step // 2), _MOST_ROOM)))
    for done in range(0, rows, at_a_time):
        bits.write(_rows(case, header, lines, range(done, min(done + at_a_time, rows)), rows, cols))
    return Stack(1, rows, cols, bits.getvalue())


def _rows(case: int, header: Line, lines: Lines, which: range, rows: int, cols: int) -> bytes:
    count = len(which)
    block = lines.ahead(count * ((cols + 3) // 4 + 1))
    try:
        bits = _packed(block, count, cols)
    except ValueError:
        words = [_row(next(lines, None), header, case, found, rows, cols) for found in which]
        return _packed("\n".join(words) + "\n", count, cols)
    lines.skip(len(block), count)
    return bits


def _packed(lines: str, rows: int, cols: int) -> bytes:
    """Raises `ValueError` unless these are just that many lines of digits."""
    digits = (cols + 3) // 4
    if len(lines) != rows * (digits + 1) or lines[digits :: digits + 1] != "\n" * rows:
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
