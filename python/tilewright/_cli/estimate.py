"""`tilewright jigsaw estimate`."""

import argparse

from .. import jigsaw
from ..jigsaw import Puzzle
from . import _options
from ._reading import add_reading, read_input
from ._solving import say_why_impossible
from ._streams import json_line, write

EXAMPLE = {"jigsaw": "puzzle.txt"}

_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("minutes", 60))
_UNKNOWN = "unknown, or beyond 1e+308"


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    _options.add_file(parser)
    _options.add_output(parser)
    _options.add_json(parser)
    parser.add_argument("--threads", type=_options.at_least_one, metavar="N", help="of the count (default: every core)")
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    puzzle = read_input(args)
    assert isinstance(puzzle, Puzzle)
    estimate = jigsaw.estimate(puzzle, threads=args.threads)
    if args.json:
        status = "impossible" if estimate.solutions == 0 else "solved"
        text = json_line({"status": status, **dict(zip(estimate._fields, estimate._values(), strict=True))})
    else:
        text = (
            f"placements: {_about(estimate.nodes)}\n"
            f"time: {_time(estimate.seconds)}\n"
            f"solutions: {_about(estimate.solutions)}\n"
        )
    write(args.output, [text])
    if estimate.solutions == 0:
        say_why_impossible(puzzle)
    return 0


def _about(figure: float | None) -> str:
    if figure is None:
        return _UNKNOWN
    rounded = float(f"{figure:.2g}")
    return f"about {rounded:,.0f}" if rounded < 1e12 else f"about {rounded:.2g}"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return _UNKNOWN
    if seconds < 1.5:
        return "under a second" if seconds < 1 else "about a second"
    unit, length = next(((unit, length) for unit, length in _UNITS if seconds >= 2 * length), ("seconds", 1))
    return f"{_about(seconds / length)} {unit}"
