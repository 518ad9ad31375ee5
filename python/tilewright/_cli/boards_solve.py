"""`tilewright boards solve`: the contest's answer, or every cut."""

import argparse
import sys
import time
from collections.abc import Iterator

from .._errors import InputError, TimeLimitExceeded
from .._run import OnProgress
from .._values import Progress
from ..boards._formats import format_answer
from ..boards._model import Sheet
from ..boards._solver import solve_cases, square_lines
from ._options import add_file, add_json, add_output, at_least_one
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solving_options
from ._streams import json_line, write

EXAMPLE = {"boards": "mask.png --pattern solid --squares --min-size 4"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_output(parser)
    add_json(parser)
    parser.add_argument("--squares", action="store_true", help="list every cut, as: case row col size")
    parser.add_argument("--min-size", type=at_least_one, metavar="N", help="with --squares, stop below this size")
    add_solving(parser, problem)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.min_size is not None and not args.squares:
        raise InputError("--min-size needs --squares")
    return _Solving(args, read_input(args)).run()


class _Solving:
    def __init__(self, args: argparse.Namespace, sheets: list[Sheet]) -> None:
        self.args, self.sheets = args, sheets
        self.options = {**solving_options(args), "time_limit": args.time_limit, "threads": args.threads}
        self.started = time.perf_counter()
        self.timeout: TimeLimitExceeded | None = None  # JSON is finished before this is reported

    def run(self) -> int:
        with ProgressBar("cutting", "cuts") as progress:
            if self.args.squares:
                on_screen = self.args.output in (None, "-") and sys.stdout.isatty()
                lines = self.lines(None if on_screen else progress)
                write(self.args.output, self.as_json(lines) if self.args.json else lines)
            else:
                answer = self.answer(progress)
        if not self.args.squares:
            write(self.args.output, [answer])
        if self.timeout:
            raise self.timeout
        return 0

    def answer(self, progress: OnProgress | None) -> str:
        try:
            counts = solve_cases(self.sheets, progress=progress, **self.options)
        except TimeLimitExceeded as error:
            if not self.args.json:
                raise
            self.timeout, counts = error, None
        return json_line({"counts": counts, **self.ending()}) if self.args.json else format_answer(counts or ())

    def lines(self, progress: OnProgress | None) -> Iterator[bytes]:
        listed = 0
        for chunk in square_lines(self.sheets, min_size=self.args.min_size or 1, **self.options):
            yield chunk
            if progress:
                listed += chunk.count(b"\n")
                progress(Progress(time.perf_counter() - self.started, None, listed))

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
