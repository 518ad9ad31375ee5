"""`tilewright jigsaw best`."""

import argparse
import os
import time

from .._base._errors import InputError, TilewrightError
from ..jigsaw._best import Climb, Goal
from ..jigsaw._formats import format_link, format_placements
from ..jigsaw._misreadings import advice_on_halves
from ..jigsaw._model import Puzzle, Scored
from ..jigsaw._scoring import score
from ._board import as_json, score_of, with_board
from ._cluster import add_scheduler, cluster
from ._memory import add_memory
from ._options import add_file, add_json, at_least_one, duration
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._streams import INTERRUPTED, OUT_OF_TIME, is_replaceable, say, tell, write

EXAMPLE = {"jigsaw": "puzzle.txt --time-limit 60 -o board.txt"}

_WORTH_A_SYNC = 1  # seconds of work. Before then, better boards come faster than a disk can take them


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="carry on from this file, and keep the best board in it")
    parser.add_argument("--time-limit", type=duration, default=10, metavar="SECONDS", help="default: 10; inf for none")
    parser.add_argument("--target", type=int, metavar="N", help="stop at N matched joints; exit 3 if there are fewer")
    parser.add_argument("--start", metavar="BOARD", help="carry on from this board, in any form")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="varies the search (default: 0, or a new one when -o carries on)"
    )
    parser.add_argument("--threads", type=at_least_one, metavar="N", help="default: every core")
    add_memory(parser, "the search")
    add_scheduler(parser)
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--to", choices=("contest", "url"), default="contest", help="url is a board viewer's link")
    add_json(style)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.start == args.file == "-":
        raise InputError("the puzzle and the start cannot both come from standard input")
    puzzle = read_input(args)
    file = _BoardFile(args.output, puzzle) if is_replaceable(args.output) else None
    saved = file.board() if file else None
    given = None if args.start is None else with_board(args.start, lambda text: score(puzzle, text))
    start = max(filter(None, (given, saved)), key=lambda board: board.matched, default=None)
    seed = args.seed
    if seed is None:
        # A night that gains nothing leaves the same board, and the next must not repeat it.
        seed = os.stat(args.output).st_mtime_ns if saved else 0
    goal = Goal.checked(args.target, seed, args.memory)
    if args.to == "url":
        format_link(puzzle, (), say)  # a board that no link can show is refused before the search
    started, bar = time.perf_counter(), ProgressBar("searching", "placements")

    def text_of(board: Scored, status: str) -> str:
        if args.json:
            return as_json(board, status, time.perf_counter() - started, techniques=search.techniques)
        if args.to == "url":
            return format_link(puzzle, board.placements, lambda notice: None)
        return format_placements(board.rows, board.cols, board.placements)

    def improved(board: Scored) -> None:
        bar.note = f"best {score_of(board)}"
        if file:  # a stream would get every board in turn, so it gets only the last
            file.put(
                board, text_of(board, "searching"), sync=bool(saved) or time.perf_counter() - started > _WORTH_A_SYNC
            )

    def finish(board: Scored, status: str) -> None:
        text = text_of(board, status)
        if not file:
            write(args.output, [text])
        else:
            try:
                if not file.put(board, text, sync=True):
                    say(f"{args.output} holds a better board, and is left as it is")
            except (InputError, OSError):
                write(None, [text])  # the file has become unfit during the search, whose board must not be lost
                raise
        tell(f"{score_of(board)}\n")

    search = Climb(puzzle, improved)
    try:
        with cluster(args.scheduler) as executor, bar as progress:
            search.run(start, goal, args.time_limit, executor, args.threads, progress)
    except (KeyboardInterrupt, MemoryError, OSError, TilewrightError) as error:
        if search.board is None:
            raise
        finish(search.board, "interrupted")
        if isinstance(error, KeyboardInterrupt):
            return INTERRUPTED
        raise
    board = search.board
    assert board is not None
    missed = args.target is not None and board.matched < args.target
    finish(board, "timeout" if missed else "solved" if board.matched == board.joints else "scored")
    if missed:
        say(f"the target of {args.target} was not reached")
    for notice in advice_on_halves(puzzle) if board.matched < board.joints else ():
        say(notice)
    return OUT_OF_TIME if missed else 0


class _BoardFile:
    """The file after `-o`. Another search may be writing to it too, so it is read again whenever it has changed."""

    def __init__(self, name: str, puzzle: Puzzle) -> None:
        self._name, self._puzzle = name, puzzle
        self._board: Scored | None = None
        self._stamp: tuple[int, int, int] | None = None

    def board(self) -> Scored | None:
        """None if the file is missing or empty."""
        if (stamp := self._stamp_now()) != self._stamp:
            try:
                self._board, self._stamp = with_board(self._name, self._scored) if stamp else None, stamp
            except InputError as error:
                advice = "it holds no board of this puzzle, so it is left as it is: name another file after -o"
                raise InputError(f"{error}; {advice}") from None
        return self._board

    def put(self, board: Scored, text: str, *, sync: bool) -> bool:
        """False, and nothing is written, if the file holds a better board."""
        if (held := self.board()) and held.matched > board.matched:
            return False
        write(self._name, [text], sync=sync)
        self._board, self._stamp = board, self._stamp_now()
        return True

    def _scored(self, text: str) -> Scored | None:
        return score(self._puzzle, text) if text.strip() else None

    def _stamp_now(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self._name)
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
