"""`tilewright boards largest`: the largest rectangle of 1s in each case."""

import argparse

from .._base._errors import quoted
from .._base._run import OnProgress
from ..boards._listing import PlainListing
from ..boards._model import Rectangle, Sheet
from ..boards._rectangles import largest_rectangle
from ._masks import add_mask_arguments, is_picture, write_picture, write_rectangles
from ._options import at_least_one
from ._reading import add_reading

EXAMPLE = {"boards": "mask.png --aspect 16:9"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_mask_arguments(parser)
    parser.add_argument("--aspect", type=_aspect, metavar="WIDTH:HEIGHT", help="the largest of this shape, as 16:9")
    add_reading(parser, problem)


def _aspect(text: str) -> tuple[int, int]:
    width, _, height = text.partition(":")
    try:
        return at_least_one(width.strip()), at_least_one(height.strip())
    except argparse.ArgumentTypeError:
        message = f"expected WIDTH:HEIGHT in whole numbers, 1 or more, such as 16:9, not {quoted(text)}"
        raise argparse.ArgumentTypeError(message) from None


def run(args: argparse.Namespace) -> int:
    def find(sheet: Sheet, limit: float | None, threads: int | None, progress: OnProgress | None) -> list[Rectangle]:
        found = largest_rectangle(sheet, aspect=args.aspect, time_limit=limit, threads=threads, progress=progress)
        return [found] if found else []

    if is_picture(args):
        write_picture(args, find, _caption)
    else:
        write_rectangles(args, lambda *given: PlainListing([(0, found) for found in find(*given)]))
    return 0


def _caption(found: list[Rectangle]) -> str:
    if not found:
        return "No rectangle fits"
    row, col, rows, cols = found[0]
    return f"The largest rectangle: {rows:,} x {cols:,} cells, from row {row:,}, column {col:,}"
