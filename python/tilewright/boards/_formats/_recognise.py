"""Telling a sheet's format from its content."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from numbers import Real
from string import hexdigits

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Line, lines, may_be_title, skip_titles, whole_numbers
from ..._io._text import Notify, decode
from .._model import Sheet
from ._contest import read_contest
from ._grid import cell_value, read_grid

_NPY = b"\x93NUMPY"
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0\0|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|P[1-6f]\s+(?:#|[0-9]+\s+[0-9]+\s)"
    rb"|#define \w+_width |/\* XPM \*/",
    re.DOTALL,
)
_JIGSAW = re.compile(r'"pieces"\s*:|\bboard_edges=')
_ANSWER = re.compile(r"Case #1: [0-9]+")
_MISSING = ("nan", "na", "n/a", "null", "none")
_A_JIGSAW = "this looks like a jigsaw, not a boards file: use `tilewright jigsaw`"


def read_any(data: bytes | str, format: str | None, threshold: float | None, notify: Notify) -> list[Sheet]:
    if threshold is not None and not (isinstance(threshold, Real) and abs(threshold) < 1e300):
        raise InputError(f"threshold must be a number, not {quoted(threshold)}")
    if not data:
        raise InputError("there is no sheet here: the input is empty")
    start = data[:200] if isinstance(data, bytes) else data[:200].encode(errors="replace")
    may_be_text = not format and start[:2] in (b"P1", b"P2", b"P3")
    format = format or ("npy" if start.startswith(_NPY) else "image" if _IMAGE.match(start) else None)
    if format == "image":
        from ._image import read_image

        try:
            return [read_image(_binary(data), threshold, notify)]
        except InputError as error:
            if not may_be_text:
                raise
            advice = f"{start[:2].decode()} begins a Netpbm image: if it is a title, give --format contest or grid"
            raise InputError(f"{error} ({advice})") from None
    if format == "npy":
        from ._npy import read_npy

        sheets = [read_npy(_binary(data))]
    else:
        try:
            text = decode(data, notify=notify)
        except InputError as error:
            if format or isinstance(data, str) or error.line is None:
                raise
            from ._image import read_image

            return [read_image(data, threshold, notify, not_text=error)]
        sheets = _from_text(text, format, notify)
    if threshold is not None:
        notify("--threshold applies only to images, so it was not used")
    return sheets


def _binary(data: bytes | str) -> bytes:
    if isinstance(data, str) and not data.isascii():
        raise InputError("an array or an image must be given as bytes, not as text")
    return data.encode() if isinstance(data, str) else data


def _from_text(text: str, format: str | None, notify: Notify) -> list[Sheet]:
    rest = lines(text)
    head = _head(rest)
    if not head:
        raise InputError("there is no sheet here: the input is only blank lines and comments")
    if not format and _ANSWER.fullmatch(head[0].text.strip()):
        raise head[0].error("this looks like an answer, not an input (if it is a title, --format says what follows)")
    start = next((at for at, line in enumerate(head) if not _is_title(line, head[at + 1 :])), 0)
    titles, first, following = head[:start], head[start], head[start + 1 :]
    try:
        skip_titles(titles, notify)
        if format == "contest" or (not format and _is_contest(first, following)):
            return read_contest(first, chain(following, rest))
        return [read_grid(titles, chain([first], following, rest), notify)]
    except InputError:
        if not format and _is_size(first, following):
            raise first.error(
                "if this is a size, the contest format has the number of cases above it, and a grid has no header"
            ) from None
        if _JIGSAW.search(text, 0, 10_000) or _is_jigsaw(first, following):
            raise first.error(_A_JIGSAW) from None
        raise


def _head(rest: Iterator[Line]) -> list[Line]:
    """The possible titles, and the three lines after them."""
    head = []
    for line in islice(rest, MOST_TITLES):
        head.append(line)
        if not may_be_title(line):
            break
    return [*head, *islice(rest, 2)]


def _is_title(line: Line, following: list[Line]) -> bool:
    """A line that resembles the row below it is a row with a slip in it, and is not skipped."""
    if not following or not may_be_title(line):
        return False
    if following[1:] and whole_numbers(following[0], 1) and whole_numbers(following[1], 2):
        return True
    if len(line.words) == 1 == len(following[0].words):
        return not _resembles_bits(line.words[0], following[0].words[0])
    return not _resembles_cells(line, following[0])


def _resembles_bits(word: str, below: str) -> bool:
    if cell_value(word) is not None or word.lower() in _MISSING:
        return True
    if len(word) == len(below) > 1 and not word.strip(hexdigits):
        return True
    bits = word.count("0") + word.count("1")
    return 2 * bits >= len(word) > 1 and (abs(len(word) - len(below)) <= 1 or bits > 6)


def _resembles_cells(line: Line, below: Line) -> bool:
    words = line.words
    others = [word for word in words if cell_value(word) is None and word.lower() not in _MISSING]
    cells = len(words) - len(others)
    if 4 * cells >= 3 * len(words):
        return True
    if len(words) != len(below.words) or _is_delimited(line) != _is_delimited(below):
        return False
    names = [word for word in others if any(map(str.isalpha, word))]
    return not names or 2 * cells > len(words) or (cells > 0 and (len(others) == 1 or max(map(len, names)) == 1))


def _is_delimited(line: Line) -> bool:
    """Whether more than spaces stand between its words."""
    return any(mark in line.text.strip(",;\t ") for mark in ",;\t")


def _is_contest(first: Line, following: list[Line]) -> bool:
    """A grid's rows are alike, and a contest file has one number above two."""
    if not whole_numbers(first, 1):
        return False
    return len(following[0].words) > 1 if following else bool(first.words[0].strip("01"))


def _is_size(first: Line, following: list[Line]) -> bool:
    """Two numbers above a row of one word, or above as many bits as one of them says."""
    if not (sides := whole_numbers(first, 2)) or not following:
        return False
    width = len(following[0].words)
    return width == 1 or (width != 2 and width in sides and all({*line.words} <= {"0", "1"} for line in following))


def _is_jigsaw(first: Line, following: list[Line]) -> bool:
    """Lines as wide as pieces, below a header or each with a label that is no number."""
    if {len(line.words) for line in following[-2:]} not in ({4}, {5}, {7}):
        return False
    if whole_numbers(first, 1) or whole_numbers(first, 2):
        return True
    return all(any(word.isalpha() and len(word) == 1 for word in line.words) for line in (first, *following))
