"""`tilewright boards draw`."""

import argparse

from ..boards._draw import cutting
from ..boards._drawing._png import to_png
from ..boards._drawing._svg import to_svg
from ..boards._drawing._terminal import to_terminal
from ._cutting import add_case, add_cutting, cutting_options, read_case
from ._options import add_file
from ._picture import add_picture, picture_kind, terminal
from ._reading import add_reading
from ._streams import write

EXAMPLE = {"boards": "sheets.txt -o cuts.png"}
_KINDS = (".svg", ".png")


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_picture(parser, _KINDS)
    add_case(parser)
    add_cutting(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    kind = picture_kind(args.output, _KINDS)
    scene = cutting(read_case(args), time_limit=args.time_limit, threads=args.threads, **cutting_options(args))
    if kind == ".png":
        write(args.output, [to_png(scene).png])
    else:
        write(args.output, [to_svg(scene) if kind else to_terminal(scene, *terminal())])
    return 0
