"""`tilewright jigsaw convert`."""

import argparse

from ..jigsaw._formats import FORMATS, format_input
from ._options import add_file, add_output
from ._reading import add_reading, read_input
from ._streams import write

EXAMPLE = {"jigsaw": "puzzle.txt --to json -o puzzle.json"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument("--to", required=True, choices=FORMATS, help="refused if it would lose something")
    add_output(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    write(args.output, [format_input(read_input(args), format=args.to)])
    return 0
