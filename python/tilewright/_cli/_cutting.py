"""The flags that say how a sheet is cut, and which case of a file is meant."""

import argparse

from .._base._choices import Pattern
from .._base._clock import Deadline
from .._base._errors import InputError, counted, quoted
from .._base._problem import Options
from ..boards._default_pattern import chosen_pattern
from ..boards._engines import ENGINES
from ..boards._formats import load_file
from ..boards._model import PATTERNS, Sheet
from ._options import add_running, at_least_one
from ._reading import reading_options
from ._streams import say, source


def add_pattern(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pattern", choices=PATTERNS, help="solid cuts squares of 1s only (default: solid for a map, else checker)"
    )


def add_cutting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="rust",
        help="matrix runs on the score matrix; python is the slow reference",
    )
    add_pattern(parser)
    parser.add_argument("--max-size", type=at_least_one, metavar="N", help="cut nothing larger")
    parser.add_argument("--sizes", type=_sizes, metavar="N,N...", help="cut only these sizes")
    add_running(parser)


def _sizes(text: str) -> list[int]:
    return sorted({at_least_one(size.strip()) for size in text.split(",")}, reverse=True)


def cutting_options(args: argparse.Namespace) -> Options:
    """Only those that are given. A batch records them, and with no pattern each file has its own."""
    options = {"engine": args.engine, "pattern": args.pattern, "max_size": args.max_size, "sizes": args.sizes}
    return {name: value for name, value in options.items() if value is not None}


def add_case(parser: argparse.ArgumentParser, default: str = "1") -> None:
    text = f"the case of the file to take (default: {default})"
    parser.add_argument("--case", type=at_least_one, metavar="N", help=text)


def read_case(args: argparse.Namespace, deadline: Deadline) -> Sheet:
    return _case(args, _read(args, deadline))


def read_case_and_pattern(args: argparse.Namespace, deadline: Deadline | None = None) -> tuple[Sheet, Pattern]:
    sheets = _read(args, deadline)
    return _case(args, sheets), chosen_pattern(args.pattern, sheets, say)


def _read(args: argparse.Namespace, deadline: Deadline | None) -> list[Sheet]:
    return load_file(source(args.file), notify=say, deadline=deadline, **reading_options(args))


def _case(args: argparse.Namespace, sheets: list[Sheet]) -> Sheet:
    case = args.case or 1
    if case > len(sheets):
        raise InputError(f"there is no case {quoted(case)}: the input has {counted(len(sheets), 'case')}")
    if len(sheets) > 1 and not args.case:
        say(f"this is case 1 of {len(sheets):,}: --case chooses another")
    return sheets[case - 1]
