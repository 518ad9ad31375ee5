"""`tilewright jigsaw count`."""

import argparse
import sys
import time
from functools import partial

from ..jigsaw import Count, Puzzle, _engines
from ..jigsaw._rereading import explain_impossible
from . import _options
from ._cluster import add_scheduler, cluster
from ._memory import add_memory
from ._progress import ProgressBar
from ._puzzles import read_puzzles
from ._reading import add_reading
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
    add_memory(parser)
    add_scheduler(parser)
    _options.add_engine(parser)
    _options.add_running(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if not isinstance(puzzle := read_puzzles(args), Puzzle):
        from ._many_puzzles import count_each

        return count_each(puzzle, args, partial(_line, is_json=args.json))
    started = time.perf_counter()
    stalls: list[str] = []
    terms = {name: getattr(args, name) for name in ("limit", "journal", "memory", "time_limit", "threads")}
    terms["notify"] = stalls.append
    try:
        with cluster(args.scheduler) as executor, ProgressBar("counting", "placements") as progress:
            count = _engines.count(puzzle, args.engine, executor=executor, progress=progress, **terms)
    except (KeyboardInterrupt, MemoryError) as stop:
        status = "error" if isinstance(stop, MemoryError) else "interrupted"
        _print(getattr(stop, "count", Count(0, 0, False, 0)), status, started, args)
        raise
    out_of_time = not count.complete and count.up_to_rotation != args.limit
    _print(count, "timeout" if out_of_time else "solved" if count.solutions else "impossible", started, args)
    if out_of_time:
        advice = ": run it again to resume" if args.journal else ""
        say(stalls[0] if stalls else f"the time limit was reached{advice}")
    elif not count.solutions:
        for line in explain_impossible(puzzle):
            say(line)
    return OUT_OF_TIME if out_of_time else 0


def _print(count: Count, status: str, started: float, args: argparse.Namespace) -> None:
    write(args.output, [_line(count, status, time.perf_counter() - started, args.json)])


def _line(count: Count, status: str, seconds: float, is_json: bool) -> str:
    if count.solutions.bit_length() > 2000:  # Python may refuse 640 digits, and its limit holds for the whole process
        sys.set_int_max_str_digits(0)
    if is_json:
        return json_line({"status": status, "seconds": seconds, **count.as_dict()})
    bound, noun = "" if count.complete else "at least ", "solution" if count.solutions == 1 else "solutions"
    return f"{bound}{count.solutions} {noun}, {bound}{count.up_to_rotation} up to rotation\n"
