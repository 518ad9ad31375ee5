"""`tilewright jigsaw solve`."""

import argparse
import time
from collections.abc import Iterator

from .._base._errors import InputError, TimeLimitExceeded
from .._base._problem import Options
from ..jigsaw._answer import check_style, found_for, json_fields, text_of
from ..jigsaw._model import Puzzle
from ..jigsaw._search import Search
from ._options import add_file, add_json, add_output
from ._progress import ProgressBar
from ._puzzles import read_puzzles
from ._reading import add_reading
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
    parser.add_argument("--up-to-rotation", action="store_true", help="with --all, one of each set of rotations")
    add_solving(parser)


def answer_options(args: argparse.Namespace) -> Options:
    """The options that decide the answer's text. Those that choose what is listed are there only if given."""
    if args.up_to_rotation and not args.all:
        raise InputError("--up-to-rotation needs --all")
    listing = {"all": args.all, "up_to_rotation": args.up_to_rotation, "partial": args.partial}
    listing["to"] = args.to != "contest" and args.to
    return solving_options(args) | {name: value for name, value in listing.items() if value}


def run(args: argparse.Namespace) -> int:
    options, puzzle = answer_options(args), read_puzzles(args)
    if not isinstance(puzzle, Puzzle):
        from ._many_puzzles import solve_each

        return solve_each(puzzle, args, options)
    for notice in check_style(puzzle, options):
        say(notice)
    started = time.perf_counter()
    last = Search(None, 0)
    nodes = 0

    def texts(each: Iterator[Search]) -> Iterator[str]:
        nonlocal last, nodes
        for number, last in enumerate(_ending_in_timeout(each) if args.json else each):
            nodes += last.nodes
            if last.status == "impossible":
                from ..jigsaw._rereading import explain_impossible

                for notice in explain_impossible(puzzle):
                    say(notice)
            if args.json:
                yield json_line(json_fields(puzzle, last._replace(nodes=nodes), time.perf_counter() - started))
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
