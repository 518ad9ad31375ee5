"""`tilewright boards solve`: the contest's answer, or every cut."""

import argparse
from collections.abc import Generator
from contextlib import closing
from functools import partial
from itertools import chain, islice

from .._base._errors import InputError
from .._base._problem import Options
from .._base._run import thread_count
from ..boards._allowed import rules_for
from ..boards._answer import PROBLEM as PROBLEM
from ..boards._default_pattern import MOST_CASES, chosen_pattern
from ..boards._engines import COUNTED_AT_ONCE, LISTED_AT_ONCE, Native, Twin, engine_for, lots
from ..boards._model import Sheet, Square, Stack
from ._cases import Clock, Timing, open_cases, write_listings
from ._cutting import add_cutting, cutting_options
from ._options import add_file, add_json, add_output, at_least_one
from ._reading import add_reading
from ._streams import json_line, say, write

EXAMPLE = {"boards": "mask.png --pattern solid --squares --min-size 4"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser, (".npy", ".csv"))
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
    answer_options(args)  # which refuses flags that do not go together
    if args.ending and not args.squares:
        raise InputError(f"a {args.ending} file holds a list of cuts: add --squares, or name a text file", args.output)
    clock = Clock(args, "cutting")
    with closing(_lots(args, clock)) as work:
        if args.squares:
            listings = ((case, engine.cuts(lot, *clock.run(case))) for engine, case, lot in work)
            write_listings(args, "squares", Square._fields, clock, listings)
        elif args.json:
            timing = Timing()
            with closing(clock):
                parts = list(timing.until_timeout(engine.counts(lot, *clock.run(case)) for engine, case, lot in work))
            counts = None if timing.timeout else list(chain.from_iterable(parts))
            write(args.output, [json_line({"counts": counts, **timing.fields()})])
            timing.finish()
        else:
            calls = (partial(_answer, clock, *each) for each in work)
            alone = args.engine == "python" or thread_count(args.threads) == 1
            with closing((call() for call in calls) if alone else clock.overlapped(calls)) as texts:
                clock.write(texts)
    return 0


def _answer(clock: Clock, engine: Native | Twin, case: int, lot: list[Stack]) -> bytes:
    return engine.answer(lot, case, *clock.run(case))


def _lots(args: argparse.Namespace, clock: Clock) -> Generator[tuple[Native | Twin, int, list[Stack]], None, None]:
    """The engine, and the cases some at a time, each lot after the number of its first."""
    limits = (LISTED_AT_ONCE, 1) if args.squares else (COUNTED_AT_ONCE, 2 * thread_count(args.threads))
    with open_cases(args, clock.deadline) as file:
        for before, lot in lots(file, *limits):
            if not before:
                pattern = chosen_pattern(args.pattern, _first_sheets(lot), say, file.format)
                engine = engine_for(rules_for(pattern, args.min_size or 1, args.max_size, args.sizes), args.engine)
            yield engine, before + 1, lot


def _first_sheets(lot: list[Stack]) -> list[Sheet]:
    tops = (stack._replace(bits=stack.bits[: len(stack.bits) // stack.length * MOST_CASES]) for stack in lot)
    return list(islice((sheet for top in tops for sheet in top.sheets()), MOST_CASES))
