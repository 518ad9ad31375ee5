"""`tilewright jigsaw score`."""

import argparse
import time

from .._base._errors import InputError
from ..jigsaw._scoring import cells_of, faults_of, scored
from ._board import as_json, score_of, with_board
from ._options import add_json, add_output
from ._reading import add_reading, read_input
from ._streams import FAULT, json_line, say, write

EXAMPLE = {"jigsaw": "puzzle.txt board.txt"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("file", metavar="PUZZLE", help="the puzzle (- is standard input)")
    parser.add_argument("board", metavar="BOARD", help="a file with an answer, JSON or a viewer's link; or the link")
    add_output(parser)
    add_json(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.board == args.file == "-":
        raise InputError("the puzzle and the board cannot both come from standard input")
    puzzle, started = read_input(args), time.perf_counter()
    cells = with_board(args.board, lambda text: cells_of(puzzle, text))
    for fault in faults_of(puzzle, cells):
        say(str(fault))
        if args.json:
            fields = {"status": "invalid", "seconds": time.perf_counter() - started, "reason": str(fault)}
            write(args.output, [json_line(fields)])
        return FAULT
    board = scored(puzzle, cells)
    status = "solved" if board.matched == board.joints and all(cells) else "scored"
    write(args.output, [as_json(board, status, time.perf_counter() - started) if args.json else f"{score_of(board)}\n"])
    return 0
