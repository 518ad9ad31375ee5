"""`tilewright jigsaw solve`."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator, Sequence

from .. import jigsaw
from .._errors import TimeLimitExceeded
from ..jigsaw import Placement, Puzzle, Solution, _formats
from . import _options
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, say_why_impossible
from ._streams import OUT_OF_TIME, json_line, say, write

EXAMPLE = {"jigsaw": "puzzle.txt --time-limit 60 --partial"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    _options.add_file(parser)
    _options.add_output(parser)
    add_solving(parser, problem)
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--all", action="store_true", help="list every solution, a blank line between")
    extent.add_argument("--partial", action="store_true", help="at the time limit, print the fullest board reached")
    style = parser.add_mutually_exclusive_group()
    _options.add_json(style)
    style.add_argument("--to", choices=("contest", "url"), default="contest", help="url is a board viewer's link")
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    puzzle = read_input(args)
    assert isinstance(puzzle, Puzzle)
    if args.to == "url":
        _formats.format_url(puzzle.rows, puzzle.cols, ())  # a board that no link can show is refused before the search
    started = time.perf_counter()
    try:
        write(args.output, _every(puzzle, args, started) if args.all else [_first(puzzle, args, started)])
    except TimeLimitExceeded as stopped:
        if args.all:
            raise
        shown = args.partial or args.json
        if shown:
            write(args.output, [_board(puzzle, "timeout", stopped.best, args, started)])
        filled = f"the fullest board has {len(stopped.best)} of {puzzle.rows * puzzle.cols} pieces"
        say(f"{stopped}: {filled}{'' if shown else ' (--partial prints it)'}")
        return OUT_OF_TIME
    return 0


def _first(puzzle: Puzzle, args: argparse.Namespace, started: float) -> str:
    if args.engine == "python":
        return _answer(puzzle, jigsaw.reference.solve(puzzle, time_limit=args.time_limit), args, started)
    with ProgressBar("solving", "placements") as progress:
        solution = jigsaw.solve(
            puzzle,
            strategy=args.strategy or "auto",
            seed=args.seed,
            time_limit=args.time_limit,
            threads=args.threads,
            progress=progress,
        )
    return _answer(puzzle, solution, args, started)


def _every(puzzle: Puzzle, args: argparse.Namespace, started: float) -> Iterator[str]:
    if args.engine == "python":
        solutions = jigsaw.reference._solutions(puzzle, args.time_limit)
    else:
        solutions = jigsaw.solutions(puzzle, time_limit=args.time_limit, threads=args.threads)
    yield _answer(puzzle, next(solutions, None), args, started)
    between = "\n" if args.to == "contest" and not args.json else ""
    for solution in solutions:
        yield between + _answer(puzzle, solution, args, started)


def _answer(puzzle: Puzzle, solution: Solution | None, args: argparse.Namespace, started: float) -> str:
    if solution is None and args.engine == "rust":
        say_why_impossible(puzzle)
    if not args.json and (solution is None or args.to == "contest"):
        return jigsaw.format_answer(solution)
    if solution is None:
        return _board(puzzle, "impossible", (), args, started)
    return _board(puzzle, "solved", solution.placements, args, started)


def _board(
    puzzle: Puzzle, status: str, placements: Sequence[Placement], args: argparse.Namespace, started: float
) -> str:
    if args.json:
        fields = {"status": status, "seconds": time.perf_counter() - started, "rows": puzzle.rows, "cols": puzzle.cols}
        listed = [placement._asdict() for placement in placements]
        return json_line({**fields, "placements": listed, **({"best": listed} if status == "timeout" else {})})
    writer = _formats.format_url if args.to == "url" else _formats.format_placements
    return writer(puzzle.rows, puzzle.cols, placements)
