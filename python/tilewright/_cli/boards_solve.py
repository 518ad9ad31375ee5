"""`tilewright boards solve`: the contest's answer, or every cut; and the same as `batch` wants it."""

import argparse
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._base._errors import InputError, TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Status
from ..boards._formats import format_answer
from ..boards._model import Sheet
from ..boards._solver import solve_cases, square_lines
from ._options import add_file, add_json, add_output, at_least_one
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solving_options
from ._streams import json_line, write

if TYPE_CHECKING:
    from .._batch._answering import Answerer

EXAMPLE = {"boards": "mask.png --pattern solid --squares --min-size 4"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser)
    add_json(parser)
    add_listing(parser)
    add_solving(parser, problem)
    add_reading(parser, problem)


def add_listing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--squares", action="store_true", help="list every cut, as: case row col size")
    parser.add_argument("--min-size", type=at_least_one, metavar="N", help="with --squares, stop below this size")


def answer_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options that decide the answer's text. Those that choose what is listed are there only if given."""
    if args.min_size is not None and not args.squares:
        raise InputError("--min-size needs --squares")
    return solving_options(args) | ({"squares": True, "min_size": args.min_size or 1} if args.squares else {})


def run(args: argparse.Namespace) -> int:
    return _Solving(args, answer_options(args), read_input(args)).run()


def answerer(options: dict[str, Any]) -> "Answerer":
    """For `batch`: what gives the text that `run` prints."""
    return _answer


def _answer(
    sheets: list[Sheet], options: dict[str, Any], time_limit: float | None, threads: int, progress: OnProgress | None
) -> tuple[Status, Iterable[str], None]:
    keywords = _keywords(options, time_limit, threads)
    if "squares" in options:
        return "solved", map(bytes.decode, square_lines(sheets, progress=progress, **keywords)), None
    return "solved", [format_answer(solve_cases(sheets, progress=progress, **keywords))], None


def _keywords(options: dict[str, Any], time_limit: float | None, threads: int | None) -> dict[str, Any]:
    keywords = options | {"time_limit": time_limit, "threads": threads}
    keywords.pop("squares", None)
    return keywords


class _Solving:
    def __init__(self, args: argparse.Namespace, options: dict[str, Any], sheets: list[Sheet]) -> None:
        self.args, self.sheets = args, sheets
        self.keywords = _keywords(options, args.time_limit, args.threads)
        self.started = time.perf_counter()
        self.timeout: TimeLimitExceeded | None = None  # JSON is finished before this is reported

    def run(self) -> int:
        with ProgressBar("cutting", "cuts") as progress:
            if self.args.squares:
                on_screen = self.args.output in (None, "-") and sys.stdout.isatty()
                lines = square_lines(self.sheets, progress=None if on_screen else progress, **self.keywords)
                write(self.args.output, self.as_json(lines) if self.args.json else lines)
            else:
                text = self.counts(progress)
        if not self.args.squares:
            write(self.args.output, [text])
        if self.timeout:
            raise self.timeout
        return 0

    def counts(self, progress: OnProgress | None) -> str:
        try:
            counts = solve_cases(self.sheets, progress=progress, **self.keywords)
        except TimeLimitExceeded as error:
            if not self.args.json:
                raise
            self.timeout, counts = error, None
        return json_line({"counts": counts, **self.ending()}) if self.args.json else format_answer(counts or ())

    def as_json(self, lines: Iterator[bytes]) -> Iterator[bytes | str]:
        yield '{"squares": ['
        try:
            for number, chunk in enumerate(lines):
                yield b"%s[%s]" % (b", " * (number > 0), chunk[:-1].replace(b" ", b", ").replace(b"\n", b"], ["))
        except TimeLimitExceeded as error:
            self.timeout = error
        yield "], " + json_line(self.ending()).removeprefix("{")

    def ending(self) -> dict[str, object]:
        return {"status": "timeout" if self.timeout else "solved", "seconds": time.perf_counter() - self.started}
