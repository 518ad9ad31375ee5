"""`tilewright boards rectangles`: the fewest rectangles that cover the 1s of each case."""

import argparse

from .._base._errors import counted
from .._base._run import OnProgress
from ..boards._model import Sheet
from ..boards._rectangles import partition, rectangles
from ..boards._squares import Rectangles
from ._masks import add_mask_arguments, is_picture, write_picture, write_rectangles
from ._reading import add_reading

EXAMPLE = {"boards": "level.txt --ones '#' -o boxes.csv"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_mask_arguments(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if is_picture(args):
        write_picture(args, _find, lambda found: f"{counted(len(found), 'rectangle')}, the fewest that cover the 1s")
    else:
        write_rectangles(args, partition)
    return 0


def _find(sheet: Sheet, time_limit: float | None, threads: int | None, progress: OnProgress | None) -> Rectangles:
    return rectangles(sheet, time_limit=time_limit, threads=threads, progress=progress)
