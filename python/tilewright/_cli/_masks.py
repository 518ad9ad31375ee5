"""What `boards largest` and `boards rectangles` share: their flags, and writing rectangles or their picture."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from ..boards._engines import LISTED_AT_ONCE, lots
from ..boards._listing import Listing
from ..boards._model import Rectangle, Sheet
from ._cases import Clock, open_cases, write_listings
from ._cutting import add_case, read_case
from ._options import add_file, add_json, add_output, add_running
from ._streams import write

_PICTURES = (".svg", ".png")


def add_mask_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser)
    add_output(parser, (".npy", ".csv", *_PICTURES))
    add_json(parser)
    add_case(parser, "every one, or 1 for a picture")
    add_running(parser)


def is_picture(args: argparse.Namespace) -> bool:
    return args.ending in _PICTURES


def write_rectangles(args: argparse.Namespace, listing_of: Callable[..., Listing]) -> None:
    """`listing_of` takes a sheet, and then the time limit, the threads and the progress callback."""

    def numbered() -> Iterator[tuple[int, Sheet]]:
        if args.case:
            yield args.case, read_case(args, clock.deadline)
            return
        with open_cases(args, clock.deadline) as file:
            for before, lot in lots(file, LISTED_AT_ONCE):
                yield from enumerate((sheet for stack in lot for sheet in stack.sheets()), before + 1)

    clock = Clock(args, "searching")
    listings = ((case, listing_of(sheet, *clock.run(case))) for case, sheet in numbered())
    write_listings(args, "rectangles", Rectangle._fields, clock, listings)


def write_picture(
    args: argparse.Namespace, find: Callable[..., Sequence[Rectangle]], caption: Callable[[Any], str]
) -> None:
    """`find` takes the arguments of `listing_of`, and `caption` takes what it found."""
    from ..boards._drawing._boxes import Boxes
    from ..boards._drawing._scene import Cells

    clock = Clock(args, "searching")
    with closing(clock):
        sheet = read_case(args, clock.deadline)
        found = find(sheet, *clock.run(args.case or 1))
    picture = Boxes(Cells(*sheet._values()), found, caption(found))
    write(args.output, [picture.raster().png if args.ending == ".png" else picture.svg()])
