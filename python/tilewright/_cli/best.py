"""`tilewright jigsaw best`."""

import argparse
import time

from .._base._errors import InputError
from ..jigsaw._best import best
from ..jigsaw._formats import format_link, format_placements
from ..jigsaw._model import Scored
from ..jigsaw._scoring import score
from ._board import as_json, score_of, with_board
from ._options import add_file, add_json, at_least_one, duration
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._streams import INTERRUPTED, OUT_OF_TIME, is_replaceable, say, tell, write

EXAMPLE = {"jigsaw": "puzzle.txt --time-limit 60 -o board.txt"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="keep the best board here, replaced whole each time")
    parser.add_argument("--time-limit", type=duration, default=10, metavar="SECONDS", help="default: 10; inf for none")
    parser.add_argument("--target", type=int, metavar="N", help="stop at N matched joints; exit 3 if there are fewer")
    parser.add_argument("--start", metavar="BOARD", help="carry on from this board, in any form")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="varies the search (default: 0)")
    parser.add_argument("--threads", type=at_least_one, metavar="N", help="default: every core")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--to", choices=("contest", "url"), default="contest", help="url is a board viewer's link")
    add_json(style)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.start == args.file == "-":
        raise InputError("the puzzle and the start cannot both come from standard input")
    puzzle = read_input(args)
    start = None if args.start is None else with_board(args.start, lambda text: score(puzzle, text))
    if args.to == "url":
        format_link(puzzle, (), say)  # a board that no link can show is refused before the search
    started, replaceable = time.perf_counter(), is_replaceable(args.output)
    bar = ProgressBar("searching", "placements")
    found: list[Scored] = []

    def put(board: Scored, status: str) -> None:
        if args.json:
            text = as_json(board, status, time.perf_counter() - started)
        elif args.to == "url":
            text = format_link(puzzle, board.placements, lambda notice: None)
        else:
            text = format_placements(board.rows, board.cols, board.placements)
        write(args.output, [text])

    def improved(board: Scored) -> None:
        found[:], bar.note = [board], f"best {score_of(board)}"
        if replaceable:  # a stream would get every board in turn, so it gets only the last
            put(board, "searching")

    try:
        with bar as progress:
            terms = {"time_limit": args.time_limit, "target": args.target, "seed": args.seed, "threads": args.threads}
            status = _status(best(puzzle, start=start, on_best=improved, progress=progress, **terms), args.target)
    except KeyboardInterrupt:
        if not found:
            raise
        status = "interrupted"
    put(found[0], status)
    tell(f"{score_of(found[0])}\n")
    if status == "timeout":
        say(f"the target of {args.target} was not reached")
    return {"interrupted": INTERRUPTED, "timeout": OUT_OF_TIME}.get(status, 0)


def _status(board: Scored, target: int | None) -> str:
    if target is not None and board.matched < target:
        return "timeout"
    return "solved" if board.matched == board.joints else "scored"
