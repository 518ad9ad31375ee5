"""`tilewright boards solve`: the contest's answer, or every cut."""

import argparse
import sys
import time
from typing import Any

from .._base._errors import InputError, TimeLimitExceeded
from .._base._problem import Options
from ..boards._answer import PROBLEM as PROBLEM
from ..boards._answer import answer, solver_keywords
from ..boards._model import Sheet
from ..boards._solver import solve_cases, square_lines
from ._cutting import add_cutting, cutting_options
from ._options import add_file, add_json, add_output, at_least_one
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._streams import json_line, write

EXAMPLE = {"boards": "mask.png --pattern solid --squares --min-size 4"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser)
    add_json(parser)
    add_options(parser)
    add_reading(parser, problem)


def add_options(parser: argparse.ArgumentParser) -> None:
    """The flags that `batch` takes too."""
    parser.add_argument("--squares", action="store_true", help="list every cut, as: case row col size")
    parser.add_argument("--min-size", type=at_least_one, metavar="N", help="with --squares, stop below this size")
    add_cutting(parser)


def answer_options(args: argparse.Namespace) -> Options:
    """The options that decide the answer's text. Those that choose what is listed are there only if given."""
    if args.min_size is not None and not args.squares:
        raise InputError("--min-size needs --squares")
    return cutting_options(args) | ({"squares": True, "min_size": args.min_size or 1} if args.squares else {})


def run(args: argparse.Namespace) -> int:
    options, sheets = answer_options(args), read_input(args)
    if args.json:
        _write_json(args, options, sheets)
    elif args.squares:
        on_screen = args.output in (None, "-") and sys.stdout.isatty()
        with ProgressBar("cutting", "cuts") as bar:  # the cuts are made as they are written
            write(args.output, answer(sheets, options, args.time_limit, args.threads, None if on_screen else bar).texts)
    else:
        with ProgressBar("cutting", "cuts") as bar:
            texts = answer(sheets, options, args.time_limit, args.threads, bar).texts
        write(args.output, texts)
    return 0


def _write_json(args: argparse.Namespace, options: Options, sheets: list[Sheet]) -> None:
    """At a time limit it is still written, with the squares that were listed by then."""
    started, timeout = time.perf_counter(), None
    fields: dict[str, Any] = {"squares": []} if args.squares else {"counts": None}
    try:
        with ProgressBar("cutting", "cuts") as bar:
            keywords = solver_keywords(options, args.time_limit, args.threads, bar)
            if args.squares:
                for lines in square_lines(sheets, **keywords):
                    fields["squares"] += zip(*[map(int, lines.split())] * 4, strict=True)
            else:
                fields["counts"] = solve_cases(sheets, **keywords)
    except TimeLimitExceeded as error:
        timeout = error
    fields |= {"status": "timeout" if timeout else "solved", "seconds": time.perf_counter() - started}
    write(args.output, [json_line(fields)])
    if timeout:
        raise timeout
