"""`tilewright jigsaw draw`."""

import argparse

from .._base._errors import InputError, TimeLimitExceeded, counted
from ..jigsaw._drawing._scene import Scene
from ..jigsaw._drawing._svg import to_svg
from ..jigsaw._drawing._terminal import to_terminal
from ..jigsaw._engines import search
from ..jigsaw._model import Puzzle
from ..jigsaw._pictures import answer_scene
from ..jigsaw._rereading import explain_impossible
from ._board import with_board
from ._options import add_file
from ._picture import add_picture, terminal
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solving_options
from ._streams import OUT_OF_TIME, say, write

EXAMPLE = {"jigsaw": "puzzle.txt -o solved.svg"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_picture(parser, (".svg",))
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--pieces", action="store_true", help="draw the loose pieces, spaced for scissors; no solving")
    shown.add_argument("--answer", metavar="BOARD", help="draw this board, in any form, with its faults marked")
    add_solving(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.answer == args.file == "-":
        raise InputError("the puzzle and the answer cannot both come from standard input")
    puzzle = read_input(args)
    if args.pieces:
        scene, code = puzzle._scene(), 0
    elif args.answer is not None:
        scene, code = _answered(puzzle, args.answer), 0
    else:
        scene, code = _solved(puzzle, args)
    write(args.output, [to_svg(scene) if args.ending else to_terminal(scene, *terminal())])
    return code


def _solved(puzzle: Puzzle, args: argparse.Namespace) -> tuple[Scene, int]:
    with ProgressBar("solving", "placements") as progress:
        found = search(puzzle, solving_options(args), args.time_limit, args.threads, progress)
    if isinstance(found.stopped, TimeLimitExceeded):
        say(f"{found.stopped}, so this is the fullest board reached")
        return puzzle._scene(found.fullest), OUT_OF_TIME
    if found.stopped:
        raise found.stopped
    if found.solution:
        return puzzle._scene(found.solution.placements), 0
    for notice in *explain_impossible(puzzle), "the puzzle is impossible, so these are its pieces as given":
        say(notice)
    return puzzle._scene()._replace(caption="The puzzle is impossible. These are its pieces, as given"), 0


def _answered(puzzle: Puzzle, file: str) -> Scene:
    scene = with_board(file, lambda text: answer_scene(puzzle, text))
    mismatches = [(*joint[:2], f"the {joint.side} edge is mismatched") for joint in scene.mismatches()]
    if faults := [*scene.faults, *mismatches]:
        row, col, reason = min(faults, key=lambda fault: fault[:2])
        say(f"the answer has {counted(len(faults), 'fault')}, the first at row {row}, column {col}: {reason}")
    return scene
