"""A BOARD argument, and a scored board as the commands print it."""

import os
from collections.abc import Callable
from typing import TypeVar

from .._io._decoding import decode
from .._io._text import located, read_source
from ..jigsaw._formats import MOST_BYTES
from ..jigsaw._model import Scored
from ._streams import json_line, say, source

_T = TypeVar("_T")


def with_board(argument: str, use: Callable[[str], _T]) -> _T:
    """Hand a board's text to `use`, whose errors then name the file. A link may stand in place of a file's name."""
    if "board_edges=" in argument and not os.path.exists(argument):
        return use(argument)
    data, path = read_source(source(argument), MOST_BYTES)
    return located(path, say, lambda note: use(decode(data, notify=note)))


def score_of(board: Scored) -> str:
    return f"{board.matched} of {board.joints}"


def as_json(board: Scored, status: str, seconds: float) -> str:
    figures = {name: getattr(board, name) for name in ("rows", "cols", "matched", "joints")}
    placements = [each._asdict() for each in board.placements]
    return json_line({"status": status, "seconds": seconds, **figures, "placements": placements})
