"""`tilewright jigsaw count`."""

import argparse
import os
import time

from .. import jigsaw
from .._base._errors import InputError
from ..jigsaw import Count, Puzzle
from . import _options
from ._cluster import add_scheduler, cluster
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import say_why_impossible
from ._streams import OUT_OF_TIME, json_line, say, write

EXAMPLE = {"jigsaw": "puzzle.txt --limit 2"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    _options.add_file(parser)
    _options.add_output(parser)
    _options.add_json(parser)
    parser.add_argument(
        "--limit", type=_options.at_least_one, metavar="N", help="stop at N up to rotation; 2 asks if it is unique"
    )
    parser.add_argument("--journal", metavar="FILE", help="record the work here, and resume from it")
    add_scheduler(parser)
    _options.add_engine(parser)
    _options.add_running(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.engine == "python" and (args.journal or args.scheduler):
        raise InputError("--journal and --scheduler need the Rust engine")
    if args.journal == "-":
        raise InputError("the journal is read back to resume, so --journal must name a file")
    if args.journal and args.output and os.path.realpath(args.journal) == os.path.realpath(args.output):
        raise InputError("the answer would overwrite the journal: give -o another file", args.output)
    puzzle = read_input(args)
    assert isinstance(puzzle, Puzzle)
    started = time.perf_counter()
    count = _count(puzzle, args)
    out_of_time = not count.complete and count.up_to_rotation != args.limit
    if args.json:
        status = "timeout" if out_of_time else "solved" if count.solutions else "impossible"
        fields = dict(zip(count._fields, count._values(), strict=True))
        write(args.output, [json_line({"status": status, "seconds": time.perf_counter() - started, **fields})])
    else:
        bound, noun = "" if count.complete else "at least ", "solution" if count.solutions == 1 else "solutions"
        write(args.output, [f"{bound}{count.solutions} {noun}, {bound}{count.up_to_rotation} up to rotation\n"])
    if out_of_time:
        say("the time limit was reached" + (": run it again to resume" if args.journal else ""))
    elif not count.solutions and args.engine == "rust":
        say_why_impossible(puzzle)
    return OUT_OF_TIME if out_of_time else 0


def _count(puzzle: Puzzle, args: argparse.Namespace) -> Count:
    if args.engine == "python":
        return jigsaw.reference.count(puzzle, limit=args.limit, time_limit=args.time_limit)
    with cluster(args.scheduler) as executor, ProgressBar("counting", "placements") as progress:
        return jigsaw.count(
            puzzle,
            limit=args.limit,
            journal=args.journal,
            executor=executor,
            time_limit=args.time_limit,
            threads=args.threads,
            progress=progress,
        )
