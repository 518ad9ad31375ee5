"""`tilewright jigsaw solve`, and the same answer as `batch` wants it."""

from __future__ import annotations

import argparse
import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from .. import jigsaw
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Status
from ..jigsaw import Placement, Puzzle, Solution, _formats
from . import _options
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, say_why_impossible, solve_puzzle, solving_options, why_impossible
from ._streams import OUT_OF_TIME, json_line, say, write

if TYPE_CHECKING:
    from .._batch._answering import Answerer

EXAMPLE = {"jigsaw": "puzzle.txt --time-limit 60 --partial"}

_Options = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    _options.add_file(parser)
    _options.add_output(parser)
    add_solving(parser, problem)
    style = parser.add_mutually_exclusive_group()
    _options.add_json(style)
    add_listing(parser, style)
    add_reading(parser, problem)


def add_listing(parser: argparse.ArgumentParser, style: argparse._ActionsContainer | None = None) -> None:
    (style or parser).add_argument(
        "--to", choices=("contest", "url"), default="contest", help="url is a board viewer's link"
    )
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--all", action="store_true", help="list every solution, a blank line between")
    extent.add_argument("--partial", action="store_true", help="at the time limit, print the fullest board reached")


def answer_options(args: argparse.Namespace) -> _Options:
    """The options that decide the answer's text. Those that choose what is listed are there only if given."""
    listing = {"all": args.all, "partial": args.partial, "to": args.to != "contest" and args.to}
    return solving_options(args) | {name: value for name, value in listing.items() if value}


def run(args: argparse.Namespace) -> int:
    puzzle, options = read_input(args), answer_options(args)
    started = time.perf_counter()

    def texts(found: Iterable[Solution | None]) -> Iterator[str]:
        for number, solution in enumerate(found):
            if solution is None and args.engine == "rust":
                say_why_impossible(puzzle)
            if not args.json:
                yield _text(puzzle, options, solution, number)
            elif solution is None:
                yield _as_json(puzzle, "impossible", (), started)
            else:
                yield _as_json(puzzle, "solved", solution.placements, started)

    timeouts: list[TimeLimitExceeded] = []

    def every() -> Iterator[str]:
        try:
            yield from texts(_every(puzzle, options, args.time_limit, args.threads, None))
        except TimeLimitExceeded as stopped:
            if not args.json:
                raise
            timeouts.append(stopped)  # JSON says itself that it is incomplete, so it is finished first
            yield _as_json(puzzle, "timeout", (), started)

    if args.all:
        write(args.output, every())
        if timeouts:
            raise timeouts[0]
        return 0
    try:
        with ProgressBar("solving", "placements") as progress:
            solution = _first(puzzle, options, args.time_limit, args.threads, progress)
    except TimeLimitExceeded as stopped:
        if args.json:
            write(args.output, [_as_json(puzzle, "timeout", stopped.best, started)])
        elif args.partial:
            write(args.output, [_board(puzzle, options, stopped.best)])
        filled = f"the fullest board has {len(stopped.best)} of {puzzle.rows * puzzle.cols} pieces"
        say(f"{stopped}: {filled}{'' if args.partial or args.json else ' (--partial prints it)'}")
        return OUT_OF_TIME
    write(args.output, texts([solution]))
    return 0


def answerer(options: _Options) -> Answerer:
    """For `batch`: what gives the text that `run` prints."""
    if options["engine"] == "python" or options.keys() & {"all", "partial", "to"}:
        return _answer
    from .._batch._jigsaw import contest_answer

    return contest_answer


def _answer(
    puzzle: Puzzle, options: _Options, time_limit: float | None, threads: int, progress: OnProgress | None
) -> tuple[Status, Iterable[str], str | None]:
    rest: Iterator[Solution | None] = iter(())
    if "all" in options:
        rest = _every(puzzle, options, time_limit, threads, progress)
        solution = next(rest)
    else:
        try:
            solution = _first(puzzle, options, time_limit, threads, progress)
        except TimeLimitExceeded as stopped:
            if "partial" not in options:
                raise
            return "timeout", [_board(puzzle, options, stopped.best)], None
    text = _text(puzzle, options, solution, 0)
    if solution is None:
        return "impossible", [text], why_impossible(puzzle) if options["engine"] == "rust" else None
    later = (_text(puzzle, options, each, number) for number, each in enumerate(rest, 1))
    return "solved", itertools.chain([text], later), None


def _first(
    puzzle: Puzzle, options: _Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Solution | None:
    _check_style(puzzle, options)
    return solve_puzzle(puzzle, options, time_limit, threads, progress)


def _every(
    puzzle: Puzzle, options: _Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Iterator[Solution | None]:
    """Each solution, or one None."""
    _check_style(puzzle, options)
    if options["engine"] == "python":
        solutions = jigsaw.reference._solutions(puzzle, time_limit)
    else:
        solutions = jigsaw.solutions(puzzle, time_limit=time_limit, threads=threads, progress=progress)
    yield next(solutions, None)
    yield from solutions


def _check_style(puzzle: Puzzle, options: _Options) -> None:
    """A board that no link can show is refused before the search."""
    if "to" in options:
        _formats.format_url(puzzle.rows, puzzle.cols, ())


def _text(puzzle: Puzzle, options: _Options, solution: Solution | None, number: int) -> str:
    """`number` solutions come before this one."""
    if solution is not None and "to" in options:
        return _board(puzzle, options, solution.placements)
    return ("\n" if number else "") + _formats.format_answer(solution)


def _board(puzzle: Puzzle, options: _Options, placements: Sequence[Placement]) -> str:
    writer = _formats.format_url if "to" in options else _formats.format_placements
    return writer(puzzle.rows, puzzle.cols, placements)


def _as_json(puzzle: Puzzle, status: Status, placements: Sequence[Placement], started: float) -> str:
    fields = {"status": status, "seconds": time.perf_counter() - started, "rows": puzzle.rows, "cols": puzzle.cols}
    listed = [placement._asdict() for placement in placements]
    return json_line({**fields, "placements": listed, **({"best": listed} if status == "timeout" else {})})
