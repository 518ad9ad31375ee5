"""Reading a file that may hold many puzzles."""

import argparse
from collections.abc import Generator
from typing import NamedTuple

from .._base._problem import Options
from .._io._text import name_of
from ..jigsaw._formats import load
from ..jigsaw._formats._splitting import Block, opened
from ..jigsaw._model import Puzzle
from ._reading import reading_options, source_or_link
from ._streams import say


class ManyPuzzles(NamedTuple):
    blocks: Generator[Block, None, None]
    path: str | None
    reading: Options


def read_puzzles(args: argparse.Namespace) -> Puzzle | ManyPuzzles:
    """The puzzle in `args.file`, or the blocks of a file of many."""
    given, reading = source_or_link(args.file), reading_options(args)
    found = opened(given, reading.get("format"))
    if isinstance(found, bytes):
        return load(found, path=name_of(given), notify=say, **reading)
    return ManyPuzzles(found, name_of(given), reading)
