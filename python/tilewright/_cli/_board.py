"""A BOARD argument, and a scored board as the commands print it."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from .._io._decoding import decode
from .._io._text import Notify, located, read_source
from ..jigsaw._formats import MOST_BYTES
from ..jigsaw._model import Scored
from ._reading import source_or_link
from ._streams import json_line, say

_T = TypeVar("_T")


def with_board(argument: str, use: Callable[[str], _T]) -> _T:
    """Hand a board's text to `use`, whose errors then name the file. A link may stand in place of a file's name."""
    data, path = read_source(source_or_link(argument), MOST_BYTES)

    def read(notify: Notify) -> _T:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            result = use(decode(data, notify=notify))
        for warning in caught:
            notify(str(warning.message))
        return result

    return located(path, say, read)


def score_of(board: Scored) -> str:
    return f"{board.matched} of {board.joints}"


def as_json(board: Scored, status: str, seconds: float, **more: object) -> str:
    figures = {name: getattr(board, name) for name in ("rows", "cols", "matched", "joints")}
    placements = [each._asdict() for each in board.placements]
    return json_line({"status": status, "seconds": seconds, **figures, **more, "placements": placements})
