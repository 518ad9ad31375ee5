"""Telling a puzzle's format from its content."""

from ..._errors import InputError
from ..._lines import lines
from ..._text import Notify, decode
from .._model import Puzzle
from ._draft import Reading
from ._plain import read_plain


def read_any(data: bytes | str, reading: Reading, notify: Notify) -> Puzzle:
    if not (found := list(lines(decode(data, notify=notify)))):
        raise InputError("there is no puzzle here: the input is empty")
    return read_plain(found, reading, notify)
