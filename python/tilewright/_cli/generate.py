"""`generate`: a seeded input."""

import argparse
from collections.abc import Iterator
from string import ascii_lowercase

from .._base._errors import InputError
from ._options import add_output, at_least_one, size
from ._streams import say, write

EXAMPLE = {"jigsaw": "--size 4x5 --labels 3 --seed 7", "boards": "--size 16x32 --shape ties --cases 10"}

_DEFAULTS = {"jigsaw": ((4, 5), "planted"), "boards": ((16, 16), "random")}
_VIEWER_LABELS = 22  # those that a link's viewer has pictures for


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    (rows, cols), shape = _DEFAULTS[problem]
    parser.add_argument("--size", type=size, metavar="ROWSxCOLS", help=f"default: {rows}x{cols}")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same bytes")
    parser.add_argument("--shape", choices=_shapes(problem), default=shape, help=f"default: {shape}")
    if problem == "jigsaw":
        _add_puzzle_arguments(parser)
    else:
        parser.add_argument("--cases", type=at_least_one, default=1, metavar="N", help="default: 1")
        add_output(parser)


def _add_puzzle_arguments(parser: argparse.ArgumentParser) -> None:
    from ..jigsaw._formats import FORMATS
    from ..jigsaw._labels import MATCHES
    from ._reading import OUTLINE_HELP

    parser.add_argument("--labels", type=at_least_one, metavar="N", help="besides 0 (default: enough to make it easy)")
    parser.add_argument("--frame-labels", type=at_least_one, metavar="N", help="further labels, for the frame alone")
    parser.add_argument("--to", choices=FORMATS, help="default: contest, or json for a variant")
    add_output(parser, (".json",))
    group = parser.add_argument_group("variants")
    group.add_argument("--no-turn", dest="turn", action="store_false", help="pieces do not turn")
    group.add_argument("--no-border", dest="border", action="store_false", help="outer edges are free")
    group.add_argument("--match", choices=MATCHES, default="same", help="opposite: x touches only -x")
    group.add_argument("--outline", metavar="MAP", help=OUTLINE_HELP)


def run(args: argparse.Namespace) -> int:
    write(args.output, _puzzle(args) if args.problem == "jigsaw" else _sheets(args))
    return 0


def _shapes(problem: str) -> tuple[str, ...]:
    if problem == "jigsaw":
        from ..jigsaw import _generator as puzzles

        return puzzles.SHAPES
    from ..boards import _generator as sheets

    return tuple(sheets.SHAPES)


def _puzzle(args: argparse.Namespace) -> Iterator[str]:
    from ..jigsaw import generate
    from ..jigsaw._formats._writing import written
    from ._reading import read_outline

    if args.ending and args.to:
        raise InputError(f"--to {args.to} writes no {args.ending} file: end the name in .txt", args.output)
    outline = None if args.outline is None else read_outline(args.outline)
    rows, cols = args.size or ((len(outline), len(outline[0])) if outline else _DEFAULTS["jigsaw"][0])
    if args.to == "url" and args.labels is None:
        args.labels = max(1, min(rows * cols, _VIEWER_LABELS - (args.frame_labels or 0)))
    names = "shape", "labels", "seed", "turn", "border", "match", "frame_labels"
    puzzle = generate(rows, cols, outline=outline, **{name: getattr(args, name) for name in names})
    if args.to in ("url", "binary-csv"):  # their labels are numbers, so `a` is 1
        numbers = {letter: str(number) for number, letter in enumerate(ascii_lowercase, 1)}
        puzzle = puzzle._with_pieces(puzzle._serials, tuple(numbers.get(label, label) for label in puzzle._labels))
    is_plain = puzzle.turn and puzzle.border and puzzle.match == "same" and not puzzle.outline
    yield written(puzzle, args.to or ("contest" if is_plain and not args.ending else "json"), say)


def _sheets(args: argparse.Namespace) -> Iterator[str]:
    """The first case is the sheet that `generate` gives, and more cases only add to the file."""
    from ..boards._formats import case_parts
    from ..boards._generator import dice_for, next_sheet

    rows, cols = args.size or _DEFAULTS["boards"][0]
    dice = dice_for(rows, cols, args.shape, args.seed)
    yield f"{args.cases}\n"
    for _ in range(args.cases):
        yield from case_parts(next_sheet(dice, args.shape, rows, cols))
