"""Telling a sheet's format from its content."""

from ..._errors import InputError
from ..._lines import lines
from ..._text import Notify, decode
from .._model import Sheet
from ._contest import read_contest


def read_any(data: bytes | str, format: str | None, threshold: float | None, notify: Notify) -> list[Sheet]:
    found = lines(decode(data, notify=notify))
    if not (first := next(found, None)):
        raise InputError("there is no sheet here: the input is empty")
    return read_contest(first, found)
