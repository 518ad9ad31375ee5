"""`tilewright jigsaw solve`."""

import argparse
import time
from collections.abc import Iterator

from .._base._errors import TimeLimitExceeded
from .._base._problem import Options
from ..jigsaw._answer import PROBLEM as PROBLEM
from ..jigsaw._answer import check_style, found_for, text_of
from ..jigsaw._model import Puzzle
from ..jigsaw._search import Search
from ..jigsaw._warning import why_impossible
from ._options import add_file, add_json, add_output
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solving_options
from ._streams import OUT_OF_TIME, json_line, say, write

EXAMPLE = {"jigsaw": "puzzle.txt --time-limit 60 --partial"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser)
    style = parser.add_mutually_exclusive_group()
    add_json(style)
    add_options(parser, style)
    add_reading(parser, problem)


def add_options(parser: argparse.ArgumentParser, style: "argparse._ActionsContainer | None" = None) -> None:
    """The flags that `batch` takes too."""
    (style or parser).add_argument(
        "--to", choices=("contest", "url"), default="contest", help="url is a board viewer's link"
    )
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--all", action="store_true", help="list every solution, a blank line between")
    extent.add_argument("--partial", action="store_true", help="if stopped, print the fullest board reached")
    add_solving(parser)


def answer_options(args: argparse.Namespace) -> Options:
    """The options that decide the answer's text. Those that choose what is listed are there only if given."""
    listing = {"all": args.all, "partial": args.partial, "to": args.to != "contest" and args.to}
    return solving_options(args) | {name: value for name, value in listing.items() if value}


def run(args: argparse.Namespace) -> int:
    puzzle, options = read_input(args), answer_options(args)
    for notice in check_style(puzzle, options):
        say(notice)
    started = time.perf_counter()
    last = Search(None, 0)
    nodes = 0

    def texts(each: Iterator[Search]) -> Iterator[str]:
        nonlocal last, nodes
        for number, last in enumerate(_ending_in_timeout(each) if args.json else each):
            nodes += last.nodes
            for notice in why_impossible(puzzle) if last.status == "impossible" else ():
                say(notice)
            if args.json:
                yield _as_json(puzzle, last, nodes, started)
            else:
                yield text_of(puzzle, options, last, later=number > 0)

    if args.all:
        write(args.output, texts(found_for(puzzle, options, args.time_limit, args.threads, None)))
    else:
        with ProgressBar("solving", "placements") as progress:
            last = next(found_for(puzzle, options, args.time_limit, args.threads, progress))
        if not last.stopped or args.partial or (args.json and isinstance(last.stopped, TimeLimitExceeded)):
            write(args.output, texts(iter([last])))
    if not last.stopped:
        return 0
    if args.all or not isinstance(last.stopped, TimeLimitExceeded):
        raise last.stopped
    filled = f"the fullest board has {len(last.fullest)} of {len(puzzle._places)} pieces"
    say(f"{last.stopped}: {filled}{'' if args.partial or args.json else ' (--partial prints it)'}")
    return OUT_OF_TIME


def _ending_in_timeout(each: Iterator[Search]) -> Iterator[Search]:
    """JSON says itself that it is incomplete, so it is finished and kept."""
    try:
        yield from each
    except TimeLimitExceeded as stopped:
        yield Search(None, 0, (), stopped)


def _as_json(puzzle: Puzzle, found: Search, nodes: int, started: float) -> str:
    listed = [each._asdict() for each in found.placements]
    fields = {"status": found.status, "seconds": time.perf_counter() - started, "nodes": nodes}
    board = {"rows": puzzle.rows, "cols": puzzle.cols, "placements": listed}
    techniques = {name: {"nodes": made, "wins": wins} for name, made, wins in found.techniques}
    return json_line(fields | board | {"techniques": techniques})
