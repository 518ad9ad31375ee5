"""`tilewright jigsaw draw` and `tilewright boards draw`."""

import argparse
import os
import shutil
import sys

from .._base._errors import InputError, TimeLimitExceeded, counted, quoted
from .._io._text import decode, located, read_source
from ..jigsaw._drawing._scene import Scene, answer_scene, loose_scene, partial_scene
from ..jigsaw._formats import MOST_BYTES
from ..jigsaw._model import Puzzle
from ._options import add_file, at_least_one
from ._progress import ProgressBar
from ._reading import add_reading, read_input
from ._solving import add_solving, solve_puzzle, solving_options
from ._streams import OUT_OF_TIME, say, source, write

EXAMPLE = {"jigsaw": "puzzle.txt -o solved.svg", "boards": "sheets.txt -o cuts.png"}
_KINDS = {"jigsaw": (".svg",), "boards": (".svg", ".png")}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help=f"a {' or '.join(_KINDS[problem])} file (default: the terminal)"
    )
    if problem == "jigsaw":
        parser.add_argument("--answer", metavar="FILE", help="draw this answer, with its faults marked")
    else:
        parser.add_argument("--case", type=at_least_one, metavar="N", help="the case to draw (default: 1)")
    add_solving(parser, problem)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    kind = None if args.output in (None, "-") else os.path.splitext(args.output)[1].lower()
    if kind is not None and kind not in _KINDS[args.problem]:
        raise InputError(f"the picture's name must end in {' or '.join(_KINDS[args.problem])}", args.output)
    return _jigsaw(args, kind) if args.problem == "jigsaw" else _boards(args, kind)


def _terminal() -> tuple[int, bool]:
    """Its width, and whether to use colour."""
    wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
    return min(shutil.get_terminal_size().columns, 1000), bool(wanted) and not os.environ.get("NO_COLOR")


def _jigsaw(args: argparse.Namespace, kind: str | None) -> int:
    from ..jigsaw._drawing._svg import to_svg
    from ..jigsaw._drawing._terminal import to_terminal

    if args.answer == args.file == "-":
        raise InputError("the puzzle and the answer cannot both come from standard input")
    puzzle, code = read_input(args), 0
    try:
        scene = _solved(puzzle, args) if args.answer is None else _answered(puzzle, args.answer)
    except TimeLimitExceeded as error:
        scene, code = partial_scene(puzzle, error.best), OUT_OF_TIME
        say(f"{error}, so this is the fullest board reached")
    write(args.output, [to_svg(scene) if kind else to_terminal(scene, *_terminal())])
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


def _boards(args: argparse.Namespace, kind: str | None) -> int:
    from ..boards._drawing._png import to_png
    from ..boards._drawing._scene import Cutting
    from ..boards._drawing._svg import to_svg
    from ..boards._drawing._terminal import to_terminal

    sheets, case = read_input(args), args.case or 1
    if case > len(sheets):
        raise InputError(f"there is no case {quoted(case)}: the input has {counted(len(sheets), 'case')}")
    if len(sheets) > 1 and not args.case:
        say(f"this is case 1 of {len(sheets):,}: --case chooses another")
    cutting = Cutting(sheets[case - 1], time_limit=args.time_limit, threads=args.threads, **solving_options(args))
    if kind == ".png":
        write(args.output, [to_png(cutting).png])
    else:
        write(args.output, [to_svg(cutting) if kind else to_terminal(cutting, *_terminal())])
    return 0
