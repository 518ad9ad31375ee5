"""`tilewright boards scores`."""

import argparse

from ..boards._matrix import ScoreMatrix
from ..boards._score_files import score_file
from ._cutting import add_case, add_pattern, read_case_and_pattern
from ._options import add_file, add_output, at_least_one
from ._reading import add_reading
from ._streams import write

EXAMPLE = {"boards": "mask.png --pattern solid --after 3 -o scores.png"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser, (".npy", ".csv", ".png", ".svg"))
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
    sheet, pattern = read_case_and_pattern(args)
    matrix = ScoreMatrix(sheet, pattern=pattern)
    for _ in range(args.after):
        if not matrix.cut():
            break
    write(args.output, score_file(matrix, args.ending))
    return 0
