"""Telling a sheet's format from its content."""

import re
from itertools import chain, islice

from ..._base._errors import InputError
from ..._io._decoding import decode
from ..._io._lines import MOST_TITLES, Line, Lines, may_be_title, skip_titles, whole_numbers
from ..._io._text import Notify, wrong_kind
from .._model import Sheet
from ._bits import with_choice
from ._contest import read_contest
from ._options import Reading
from ._titles import is_title

_NPY = b"\x93NUMPY"
_IMAGE = (
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0\0|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|P[1-6f]\s+(?:#|[0-9]+\s+[0-9]+\s)"
    rb"|#define \w+_width |/\* XPM \*/"
)
_A_JIGSAW = "this looks like a jigsaw, not a boards file: use `tilewright jigsaw`"


def read_any(data: bytes | str, reading: Reading, notify: Notify) -> list[Sheet]:
    if not data:
        raise InputError("there is no sheet here: the input is empty")
    start = data[:200] if isinstance(data, bytes) else data[:200].encode(errors="replace")
    format = reading.format
    if not format and not start[:1].isdigit():
        format = "npy" if start.startswith(_NPY) else "image" if re.match(_IMAGE, start) else None
    if format == "image":
        return [_from_image(_binary(data), reading, notify)]
    if format == "npy":
        from ._npy import read_npy

        sheets = [read_npy(_binary(data), reading.choice, notify)]
    else:
        notices: list[str] = []
        try:
            sheets = _from_text(decode(data, None, notices.append), reading, notices)
        except InputError as error:
            if not format and isinstance(data, bytes) and (b"\0" in start or not data.isascii()):
                from ._image import is_image

                if is_image(data):  # of a kind that has no mark at its start
                    return [_from_image(data, reading, notify)]
            raise wrong_kind(data) or error from None
        for notice in notices:
            notify(notice)
    if reading.threshold is not None:
        notify("--threshold applies only to images, so it was not used")
    return sheets


def _binary(data: bytes | str) -> bytes:
    if isinstance(data, str) and not data.isascii():
        raise InputError("an array or an image must be given as bytes, not as text")
    return data.encode() if isinstance(data, str) else data


def _from_image(data: bytes, reading: Reading, notify: Notify) -> Sheet:
    from ._image import read_image

    try:
        return read_image(data, reading, notify)
    except InputError as error:
        if reading.format or data[:2] not in (b"P1", b"P2", b"P3"):
            raise
        advice = f"{data[:2].decode()} begins a Netpbm image: if it is a title, give --format contest or grid"
        raise InputError(f"{error} ({advice})") from None


def _from_text(text: str, reading: Reading, notices: list[str]) -> list[Sheet]:
    """A map can be made of any characters, so a file is one only if it is nothing else."""
    before, failure = len(notices), None
    if reading.format != "map":
        try:
            return _from_numbers(text, reading, notices.append)
        except InputError as error:
            if reading.format or error.args[0] == _A_JIGSAW:
                raise
            failure = error
    from ._map import looks_like_map, read_map

    if failure and not looks_like_map(text, reading.choice):
        raise failure
    del notices[before:]
    return [read_map(text, reading.choice, notices.append)]


def _from_numbers(text: str, reading: Reading, notify: Notify) -> list[Sheet]:
    format, rest = reading.format, Lines(text)
    head = _head(rest)
    if not head:
        raise InputError("there is no sheet here: the input is only blank lines and comments")
    if not format and head[0].words[0] == "Case" and re.fullmatch(r"Case #1: [0-9]+", head[0].text.strip()):
        raise head[0].error("this looks like an answer, not an input (if it is a title, --format says what follows)")
    start = next((at for at, line in enumerate(head) if not is_title(line, head[at + 1 :])), 0)
    titles, first, following = head[:start], head[start], head[start + 1 :]
    try:
        skip_titles(titles, notify)
        if format == "contest" or (not format and _is_contest(first, following)):
            rest = Lines(text)
            sheets = read_contest(next(islice(rest, start, None)), rest)
            return [with_choice(sheet, reading.choice, notify) for sheet in sheets]
        from ._grid import read_grid

        return [read_grid(titles, chain([first], following, rest), reading.choice, notify)]
    except InputError:
        if not format and _is_size(first, following):
            raise first.error(
                "if this is a size, the contest format has the number of cases above it, and a grid has no header"
            ) from None
        if re.search(r'"pieces"\s*:|\bboard_edges=', text[:10_000]) or (
            not reading.choice and _is_jigsaw(first, following)
        ):
            raise first.error(_A_JIGSAW) from None
        raise


def _head(rest: Lines) -> list[Line]:
    """The possible titles, and the three lines after them."""
    head = []
    for line in islice(rest, MOST_TITLES):
        head.append(line)
        if not may_be_title(line):
            break
    return [*head, *islice(rest, 2)]


def _is_contest(first: Line, following: list[Line]) -> bool:
    """A grid's rows are alike, and a contest file has one number above two."""
    if not whole_numbers(first.words, 1):
        return False
    return len(following[0].words) > 1 if following else bool(first.words[0].strip("01"))


def _is_size(first: Line, following: list[Line]) -> bool:
    """Two numbers above a row of one word, or above as many bits as one of them says."""
    if not (sides := whole_numbers(first.words, 2)) or not following:
        return False
    width = len(following[0].words)
    return width == 1 or (width != 2 and width in sides and all({*line.words} <= {"0", "1"} for line in following))


def _is_jigsaw(first: Line, following: list[Line]) -> bool:
    """Lines as wide as pieces, below a header or each with a label that is no number."""
    if {len(line.words) for line in following[-2:]} not in ({4}, {5}, {7}) or "." in following[-1].words:
        return False
    if whole_numbers(first.words, 1) or whole_numbers(first.words, 2):
        return True
    return all(any(word.isalpha() and len(word) == 1 for word in line.words) for line in (first, *following))
