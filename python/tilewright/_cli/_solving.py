"""The flags of `jigsaw solve`, which `batch` and `draw` take too."""

import argparse

from .._base._problem import Options
from ._options import add_engine, add_running


def add_solving(parser: argparse.ArgumentParser) -> None:
    add_engine(parser)
    parser.add_argument(
        "--strategy", choices=("auto", "canonical"), help="canonical is the textbook's answer (default: auto)"
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="chooses auto's answer for a hard puzzle, or with --reuse (default: 0)",
    )
    add_running(parser)


def solving_options(args: argparse.Namespace) -> Options:
    """The options that decide the answer."""
    strategy = "canonical" if args.engine == "python" else args.strategy or "auto"
    return {"engine": args.engine, "strategy": strategy, "seed": args.seed}
