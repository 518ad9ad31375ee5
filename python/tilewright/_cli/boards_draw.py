"""`tilewright boards draw`."""

import argparse

from .._base._errors import InputError, counted, quoted
from ..boards._drawing._png import to_png
from ..boards._drawing._scene import Cutting
from ..boards._drawing._svg import to_svg
from ..boards._drawing._terminal import to_terminal
from ._options import add_file, at_least_one
from ._picture import add_picture, picture_kind, terminal
from ._reading import add_reading, read_input
from ._solving import add_solving, solving_options
from ._streams import say, write

EXAMPLE = {"boards": "sheets.txt -o cuts.png"}
_KINDS = (".svg", ".png")


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_picture(parser, _KINDS)
    parser.add_argument("--case", type=at_least_one, metavar="N", help="the case to draw (default: 1)")
    add_solving(parser, problem)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    kind = picture_kind(args.output, _KINDS)
    sheets, case = read_input(args), args.case or 1
    if case > len(sheets):
        raise InputError(f"there is no case {quoted(case)}: the input has {counted(len(sheets), 'case')}")
    if len(sheets) > 1 and not args.case:
        say(f"this is case 1 of {len(sheets):,}: --case chooses another")
    cutting = Cutting(sheets[case - 1], time_limit=args.time_limit, threads=args.threads, **solving_options(args))
    if kind == ".png":
        write(args.output, [to_png(cutting).png])
    else:
        write(args.output, [to_svg(cutting) if kind else to_terminal(cutting, *terminal())])
    return 0
