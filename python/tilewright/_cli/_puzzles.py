"""Reading a file that may hold many puzzles."""

import argparse
from collections.abc import Generator

from .._io._text import name_of
from ..jigsaw._formats import load
from ..jigsaw._formats._splitting import Block, opened
from ..jigsaw._model import Puzzle
from ._reading import reading_options, source_or_link
from ._streams import say

Blocks = Generator[Block, None, None]


def read_puzzles(args: argparse.Namespace) -> Puzzle | Blocks:
    """The puzzle in `args.file`, or the blocks of a file of many."""
    given, reading = source_or_link(args.file), reading_options(args)
    found = opened(given, reading.get("format"))
    return load(found, path=name_of(given), notify=say, **reading) if isinstance(found, bytes) else found
