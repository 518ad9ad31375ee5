"""`tilewright boards draw`."""

import argparse

from .._base._clock import Deadline
from ..boards._draw import cutting
from ..boards._drawing._png import cuts_png, visible_cuts
from ..boards._drawing._svg import to_svg
from ..boards._drawing._terminal import to_terminal
from ._cutting import add_case, add_cutting, read_case_and_pattern
from ._options import add_file
from ._picture import add_picture, terminal
from ._reading import add_reading
from ._streams import write

EXAMPLE = {"boards": "sheets.txt -o cuts.png"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_picture(parser, (".svg", ".png"))
    add_case(parser)
    add_cutting(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    deadline = Deadline(args.time_limit)
    sheet, pattern = read_case_and_pattern(args, deadline)
    run = {"engine": args.engine, "time_limit": deadline.left(), "threads": args.threads}
    scene = cutting(sheet, pattern, args.max_size, args.sizes, **run)
    if args.ending == ".png":
        write(args.output, [cuts_png(scene, *visible_cuts(scene)).png])
    else:
        write(args.output, [to_svg(scene) if args.ending else to_terminal(scene, *terminal())])
    return 0
