"""`tilewright jigsaw estimate`."""

import argparse

from .. import jigsaw
from ..jigsaw import Puzzle
from ..jigsaw._rereading import explain_impossible
from . import _options
from ._memory import add_memory
from ._reading import add_reading, read_input
from ._streams import json_line, say, write

EXAMPLE = {"jigsaw": "puzzle.txt"}

_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("minutes", 60))
_UNKNOWN = "unknown"
_IF_RANDOM = ", if the pieces were cut from a random picture"
_METHODS = {
    None: "",
    "walk": ", by a walk of every partial board",
    "stream": ", by sorted lists from both ends",
    "merge": ", by merging equal boards from both ends",
}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    _options.add_file(parser)
    _options.add_output(parser)
    _options.add_json(parser)
    parser.add_argument("--threads", type=_options.at_least_one, metavar="N", help="of the count (default: every core)")
    add_memory(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    puzzle = read_input(args)
    assert isinstance(puzzle, Puzzle)
    estimate = jigsaw.estimate(puzzle, memory=args.memory, threads=args.threads)
    if args.json:
        status = "impossible" if estimate.solutions == 0 else "solved"
        text = json_line({"status": status, **estimate.as_dict()})
    else:
        is_by_formula = not (estimate.reliable or puzzle.spare or puzzle.reuse or estimate.solutions is None)
        text = (
            f"placements: {_about(estimate.nodes)}{_METHODS[estimate.method]}\n"
            f"time: {_time(estimate.seconds)}\n"
            f"solutions: {_about(estimate.solutions)}{_IF_RANDOM * is_by_formula}\n"
        )
    write(args.output, [text])
    if estimate.solutions == 0:
        for line in explain_impossible(puzzle):
            say(line)
    elif estimate.seconds is None:
        say("this count is too large or too uneven to measure from samples: try it with --time-limit")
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
