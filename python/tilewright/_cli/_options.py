"""Flags that several commands share."""

import argparse

from .._base._errors import quoted


def at_least_one(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 100 and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number, 1 or more, not {quoted(text)}")
    return int(text)


def duration(text: str) -> float:
    try:
        if float(text) >= 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds, 0 or more, not {quoted(text)}")


def size(text: str) -> tuple[int, int]:
    rows, _, cols = text.lower().partition("x")
    try:
        return at_least_one(rows), at_least_one(cols)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(f"expected ROWSxCOLS, such as 4x5, not {quoted(text)}") from None


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="the input (default: standard input)")


def add_output(parser: argparse.ArgumentParser, endings: tuple[str, ...] = ()) -> None:
    """`endings` are the kinds of file that the command writes besides its text. `args.ending` has the one named."""
    kinds = f"; a {' or '.join(endings)} file is written as such" if endings else ""
    parser.add_argument("-o", "--output", metavar="FILE", help=f"write here, whole or not at all{kinds}")
    parser.set_defaults(endings=endings)


def add_json(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--json", action="store_true", help="print the result's fields as JSON")


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=duration, metavar="SECONDS", help="give up after this long (exit 3)")
    parser.add_argument("--threads", type=at_least_one, metavar="N", help="default: every core")


def add_engine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--engine", choices=("rust", "python"), default="rust", help="python is the slow reference")
