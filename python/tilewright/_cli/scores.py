"""`tilewright boards scores`."""

import argparse
import os

from ..boards._matrix import ScoreMatrix
from ..boards._score_files import score_file
from ._cutting import add_case, add_pattern, read_case
from ._options import add_file, at_least_one
from ._reading import add_reading
from ._streams import write

EXAMPLE = {"boards": "mask.png --pattern solid --after 3 -o scores.png"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .npy, a .csv or a .png heat map; otherwise the text")
    add_case(parser)
    parser.add_argument("--after", type=_cuts, default=0, metavar="N", help="make this many cuts first (default: 0)")
    add_pattern(parser)
    add_reading(parser, problem)


def _cuts(text: str) -> int:
    try:
        return 0 if set(text) == {"0"} else at_least_one(text)
    except argparse.ArgumentTypeError as error:
        raise argparse.ArgumentTypeError(str(error).replace("1 or more", "0 or more", 1)) from None


def run(args: argparse.Namespace) -> int:
    matrix = ScoreMatrix(read_case(args), pattern=args.pattern)
    for _ in range(args.after):
        if not matrix.cut():
            break
    write(args.output, score_file(matrix, os.path.splitext(args.output or "")[1].lower()))
    return 0
