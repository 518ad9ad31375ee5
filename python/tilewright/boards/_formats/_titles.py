"""Which lines above a grid or a contest file could be titles."""

from ..._io._lines import Line, may_be_title, whole_numbers
from ._options import number_of

_MISSING = ("nan", "na", "n/a", "null", "none")
_LIKE_BITS = "01OoIl|"


def is_title(line: Line, following: list[Line]) -> bool:
    """A line that resembles the row below it is a row with a slip in it, and is not skipped."""
    if not following or not may_be_title(line):
        return False
    if following[1:] and whole_numbers(following[0].words, 1) and whole_numbers(following[1].words, 2):
        return True
    if len(line.words) == 1 == len(following[0].words):
        return not _resembles_bits(line.words[0], following[0].words[0])
    return not _resembles_cells(line, following[0])


def _resembles_bits(word: str, below: str) -> bool:
    if number_of(word) is not None or word.lower() in _MISSING:
        return True
    if len(word) == len(below) > 1 and not (word.strip("0123456789ABCDEFabcdef") and word.strip(_LIKE_BITS)):
        return True
    bits = word.count("0") + word.count("1")
    return 2 * bits >= len(word) > 1 and (abs(len(word) - len(below)) <= 1 or bits > 6)


def _resembles_cells(line: Line, below: Line) -> bool:
    words = line.words
    others = [word for word in words if number_of(word) is None and word.lower() not in _MISSING]
    cells = len(words) - len(others)
    if 4 * cells >= 3 * len(words) or (len(words) == len(below.words) and {*others} <= {*_LIKE_BITS}):
        return True
    if len(words) != len(below.words) or _is_delimited(line) != _is_delimited(below):
        return False
    names = [word for word in others if any(map(str.isalpha, word))]
    return not names or 2 * cells > len(words) or (cells > 0 and (len(others) == 1 or max(map(len, names)) == 1))


def _is_delimited(line: Line) -> bool:
    """Whether more than spaces stand between its words."""
    return any(mark in line.text.strip(",;\t ") for mark in ",;\t")
