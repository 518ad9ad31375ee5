"""Telling a sheet's format from its content."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from numbers import Real

from ..._errors import InputError, quoted
from ..._lines import MOST_TITLES, Line, lines, may_be_title, skip_titles, whole_numbers
from ..._text import Notify, decode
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
_A_JIGSAW = "this looks like a jigsaw, not a boards file: use `tilewright jigsaw`"


def read_any(data: bytes | str, format: str | None, threshold: float | None, notify: Notify) -> list[Sheet]:
    if threshold is not None and not (isinstance(threshold, Real) and abs(threshold) < 1e300):
        raise InputError(f"threshold must be a number, not {quoted(threshold)}")
    if not data:
        raise InputError("there is no sheet here: the input is empty")
    start = data[:200] if isinstance(data, bytes) else data[:200].encode(errors="replace")
    format = format or ("npy" if start.startswith(_NPY) else "image" if _IMAGE.match(start) else None)
    if format == "image":
        from ._image import read_image

        return [read_image(_binary(data), threshold, notify)]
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
    start = next((at for at, line in enumerate(head) if not _is_title(line, head[at + 1 :])), 0)
    titles, first, following = head[:start], head[start], head[start + 1 :]
    try:
        skip_titles(titles, notify)
        if format == "contest" or (not format and _is_contest(first, following)):
            return read_contest(first, chain(following, rest))
        return [read_grid(titles, chain([first], following, rest), notify)]
    except InputError:
        if _JIGSAW.search(text, 0, 10_000) or _is_jigsaw(first, following):
            raise first.error(_A_JIGSAW) from None
        if not format and whole_numbers(first, 2) and following and len(following[0].words) == 1:
            raise first.error(
                "if this is a size, the contest format has the number of cases above it, and a grid has no header"
            ) from None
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
    words, below = line.words, following[0].words
    if all(cell_value(word) is not None or word.lower() == "nan" for word in words):
        return False
    if len(words) == 1 == len(below):
        bits = words[0].count("0") + words[0].count("1")
        is_row = len(words[0]) == len(below[0]) and re.fullmatch("[0-9A-Fa-f]+", words[0]) and len(below[0]) > 1
        return not (is_row or 2 * bits >= len(words[0]) > 1)
    numbers = sum(cell_value(word) is not None for word in words)
    is_row = len(words) == len(below) and (2 * numbers > len(words) or numbers == len(words) - 1)
    return not is_row and 4 * numbers < 3 * len(words)


def _is_contest(first: Line, following: list[Line]) -> bool:
    """A grid's rows are alike, and a contest file has one number above two."""
    if not whole_numbers(first, 1):
        return False
    return len(following[0].words) > 1 if following else bool(first.words[0].strip("01"))


def _is_jigsaw(first: Line, following: list[Line]) -> bool:
    if not (whole_numbers(first, 1) or whole_numbers(first, 2)) or not following:
        return False
    return {len(line.words) for line in following[-2:]} in ({4}, {5}, {7})
