"""`generate`: a seeded input, in the contest's format."""

import argparse
from collections.abc import Iterator

from ._options import add_output, at_least_one, size
from ._streams import write

EXAMPLE = {"jigsaw": "--size 4x5 --labels 3 --seed 7", "boards": "--size 16x32 --shape ties --cases 10"}

_DEFAULTS = {"jigsaw": ("4x5", "planted"), "boards": ("16x16", "random")}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    sides, shape = _DEFAULTS[problem]
    parser.add_argument("--size", type=size, default=sides, metavar="ROWSxCOLS", help=f"default: {sides}")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same bytes")
    parser.add_argument("--shape", choices=_shapes(problem), default=shape, help=f"default: {shape}")
    if problem == "jigsaw":
        parser.add_argument(
            "--labels", type=at_least_one, metavar="N", help="besides 0 (default: enough to make it easy)"
        )
    else:
        parser.add_argument("--cases", type=at_least_one, default=1, metavar="N", help="default: 1")
    add_output(parser)


def run(args: argparse.Namespace) -> int:
    write(args.output, _puzzle(args) if args.problem == "jigsaw" else _sheets(args))
    return 0


def _shapes(problem: str) -> tuple[str, ...]:
    if problem == "jigsaw":
        from ..jigsaw import _generator as puzzles

        return puzzles.SHAPES
    from ..boards import _generator as sheets

    return tuple(sheets.SHAPES)


def _puzzle(args: argparse.Namespace) -> Iterator[str]:
    from ..jigsaw import format_input, generate

    yield format_input(generate(*args.size, shape=args.shape, labels=args.labels, seed=args.seed))


def _sheets(args: argparse.Namespace) -> Iterator[str]:
    """The first case is the sheet that `generate` gives, and more cases only add to the file."""
    from ..boards import format_input
    from ..boards._generator import dice_for, next_sheet

    rows, cols = args.size
    dice = dice_for(rows, cols, args.shape, args.seed)
    yield f"{args.cases}\n"
    for _ in range(args.cases):
        yield format_input([next_sheet(dice, args.shape, rows, cols)]).removeprefix("1\n")
