"""`tilewright jigsaw draw`."""

import argparse

from .._base._errors import InputError, TimeLimitExceeded, counted
from .._io._text import decode, located, read_source
from ..jigsaw._drawing._scene import Scene, answer_scene, loose_scene, partial_scene
from ..jigsaw._drawing._svg import to_svg
from ..jigsaw._drawing._terminal import to_terminal
from ..jigsaw._formats import MOST_BYTES
from ..jigsaw._model import Puzzle
from ._options import add_file
from ._picture import add_picture, picture_kind, terminal
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solve_puzzle, solving_options
from ._streams import OUT_OF_TIME, say, source, write

EXAMPLE = {"jigsaw": "puzzle.txt -o solved.svg"}
_KINDS = (".svg",)


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    add_picture(parser, _KINDS)
    parser.add_argument("--answer", metavar="FILE", help="draw this answer, with its faults marked")
    add_solving(parser, problem)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    kind = picture_kind(args.output, _KINDS)
    if args.answer == args.file == "-":
        raise InputError("the puzzle and the answer cannot both come from standard input")
    puzzle, code = read_input(args), 0
    try:
        scene = _solved(puzzle, args) if args.answer is None else _answered(puzzle, args.answer)
    except TimeLimitExceeded as error:
        scene, code = partial_scene(puzzle, error.best), OUT_OF_TIME
        say(f"{error}, so this is the fullest board reached")
    write(args.output, [to_svg(scene) if kind else to_terminal(scene, *terminal())])
    return code


def _solved(puzzle: Puzzle, args: argparse.Namespace) -> Scene:
    with ProgressBar("solving", "placements") as progress:
        solution = solve_puzzle(puzzle, solving_options(args), args.time_limit, args.threads, progress)
    if solution is None:
        say("the puzzle is impossible, so these are its pieces as given")
        return loose_scene(puzzle, "The puzzle is impossible. These are its pieces, as given")
    return partial_scene(puzzle, solution.placements)


def _answered(puzzle: Puzzle, file: str) -> Scene:
    data, path = read_source(source(file), MOST_BYTES)
    scene = located(path, say, lambda note: answer_scene(puzzle, decode(data, notify=note)))
    if scene.faults:
        say(f"the answer has {counted(len(scene.faults), 'fault')}, the first at {scene.faults[0]}")
    return scene
