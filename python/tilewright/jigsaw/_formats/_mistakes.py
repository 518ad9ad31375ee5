"""Better errors for a file that is not one puzzle in words: a sheet, many puzzles, or packed pieces."""

import re
from itertools import dropwhile, pairwise

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Line, may_be_title, whole_numbers

MANY = "the file holds more than one puzzle, and another begins here"
TAKE_MANY = "`solve`, `count`, `batch` and `jigsaw.read_many` read such a file"


def cause_of(error: InputError, lines: list[Line], is_packed: bool = False) -> InputError:
    """The reader's own error, unless the file is of another kind."""
    cause = _another_puzzle(lines) or error
    if cause is error and _is_sheet(lines):
        cause = lines[0].error("this looks like a boards file, not a jigsaw: use `tilewright boards`")
    advice = None if is_packed else packed_advice([line.words for line in lines])
    return InputError(f"{cause.args[0]}; {advice}", line=cause.line or lines[0].number) if advice else cause


def _another_puzzle(lines: list[Line]) -> InputError | None:
    """A second header, just after the pieces that the first one gives."""
    headers = [(at, sides) for at, line in enumerate(lines[:-1]) if (sides := whole_numbers(line.words, 2))]
    for (first, (rows, cols)), (second, _) in pairwise(headers[:2]):
        widths = [len(line.words) for line in lines[first + 1 : second + 2]]
        for width, advice in (
            (5, f"{TAKE_MANY}, with sizes and serials in plain digits"),
            (4, "give each a file of its own"),
        ):
            if widths[:-2].count(width) == rows * cols and widths[-1] == width:
                return lines[second].error(f"{MANY}: {advice}")
    return None


def packed_advice(lines: list[list[str]]) -> str | None:
    """Tetravex games save a piece as one word, such as `4132`. Unlike labels, these stand alone or seldom repeat."""
    words = [word for line in lines for word in line]
    packed = [word for word in words if re.fullmatch(r"\W?[0-9A-Za-z]{4}\W?", word)]
    alone = sum(len(line) == 1 and len(line[0]) == 4 for line in lines)
    if 2 * alone <= len(lines) and (len(packed) < max(4, len(words) - 2) or 8 * len(set(packed)) < 7 * len(packed)):
        return None
    packed = packed or [line[0] for line in lines if len(line[0]) == 4]
    marked = next((word for word in packed if len(word) > 4), None)
    advice = f", with a --hint in place of the mark on {quoted(marked)}" if marked else ""
    return f"words such as {quoted(packed[0])} look like packed pieces: if so, give --format packed{advice}"


def _is_sheet(lines: list[Line]) -> bool:
    is_map = all("." in line.text and not line.text.strip(".#@T") for line in lines[-2:])
    begins_as_cases = any(
        whole_numbers(count.words, 1) and whole_numbers(size.words, 2) and len(row.words) == 1
        for count, size, row in zip(lines[:MOST_TITLES], lines[1:], lines[2:], strict=False)
    )
    rows = list(dropwhile(may_be_title, lines))
    widths = {len(line.words) for line in rows}
    are_bits = len(rows) > 1 and not any("".join(line.words).strip("01") for line in rows)
    return is_map or begins_as_cases or (are_bits and len(widths) == 1 and widths != {4})  # four bits may be a piece
