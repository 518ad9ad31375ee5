"""`tilewright jigsaw score`."""

import argparse
import time

from .._base._errors import InputError
from ..jigsaw._formats import format_answer, format_link
from ..jigsaw._scoring import cells_of, faults_of, scored
from ._board import as_json, score_of, with_board
from ._options import add_json, add_output
from ._reading import add_reading, read_input
from ._streams import FAULT, json_line, say, tell, write

EXAMPLE = {"jigsaw": "puzzle.txt board.txt"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("file", metavar="PUZZLE", help="a file with the puzzle (- is standard input); or a link")
    parser.add_argument("board", metavar="BOARD", help="a file with an answer, JSON or a viewer's link; or the link")
    add_output(parser)
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--to", choices=("contest", "url"), help="print the board so, and its score on standard error")
    add_json(style)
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
    if args.to and not args.json:
        text = format_link(puzzle, board.placements, say) if args.to == "url" else format_answer(board)
        write(args.output, [text])
        tell(f"{score_of(board)}\n")
        return 0
    is_full = len(board.placements) == len(puzzle._places)
    status = "solved" if board.matched == board.joints and is_full else "scored"
    write(args.output, [as_json(board, status, time.perf_counter() - started) if args.json else f"{score_of(board)}\n"])
    return 0
