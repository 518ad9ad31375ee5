"""`tilewright boards solve`: the contest's answer, or every cut."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._base._errors import InputError, TimeLimitExceeded
from .._base._problem import Options
from .._base._run import OnProgress
from ..boards._answer import PROBLEM as PROBLEM
from ..boards._answer import answer, solver_keywords
from ..boards._model import Sheet
from ..boards._solver import solve_cases, square_lines
from ._cutting import add_cutting, cutting_options
from ._options import add_file, add_json, add_output, at_least_one
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._streams import json_line, json_line_in_parts, write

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
        with ProgressBar("cutting", "cuts") as bar:
            progress = _unless_on_screen(args, bar)
            write(args.output, answer(sheets, options, args.time_limit, args.threads, progress).texts)
    else:
        with ProgressBar("cutting", "cuts") as bar:
            texts = answer(sheets, options, args.time_limit, args.threads, bar).texts
        write(args.output, texts)
    return 0


def _write_json(args: argparse.Namespace, options: Options, sheets: list[Sheet]) -> None:
    """At a time limit it is still written, with the squares that were listed by then."""
    started, timeouts = time.perf_counter(), []

    def in_time(parts: Callable[[], Iterable[Any]]) -> Iterator[Any]:
        try:
            yield from parts()
        except TimeLimitExceeded as error:
            timeouts.append(error)

    def ending() -> dict[str, object]:
        return {"status": "timeout" if timeouts else "solved", "seconds": time.perf_counter() - started}

    with ProgressBar("cutting", "cuts") as bar:
        keywords = solver_keywords(options, args.time_limit, args.threads, _unless_on_screen(args, bar))
        if args.squares:
            listed = in_time(lambda: square_lines(sheets, **keywords))
            parts = (list(zip(*[map(int, lines.split())] * 4, strict=True)) for lines in listed)
            write(args.output, json_line_in_parts("squares", parts, ending))
        else:
            counts = list(in_time(lambda: solve_cases(sheets, **keywords))) or None
    if not args.squares:
        write(args.output, [json_line({"counts": counts, **ending()})])
    if timeouts:
        raise timeouts[0]


def _unless_on_screen(args: argparse.Namespace, bar: OnProgress | None) -> OnProgress | None:
    """Squares are written as they are cut, and a bar would come between them."""
    return None if args.squares and args.output in (None, "-") and sys.stdout.isatty() else bar
