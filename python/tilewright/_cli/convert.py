"""`tilewright jigsaw convert`."""

import argparse

from ..jigsaw._formats import FORMATS
from ..jigsaw._formats._writing import written
from ._options import add_file, add_output
from ._reading import add_reading, read_input
from ._streams import say, write

EXAMPLE = {"jigsaw": "puzzle.txt --to json -o puzzle.json"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument("--to", required=True, choices=FORMATS, help="refused if it would lose something")
    add_output(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    write(args.output, [written(read_input(args), args.to, say)])
    return 0
