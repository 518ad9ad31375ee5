"""The flags that say how to read an input, and reading it."""

import argparse
import importlib
import re
from typing import Any

from .._base._errors import quoted
from . import _options
from ._streams import say, source

_KEYWORDS = {
    "jigsaw": ("format", "size", "edge_order", "hints", "turn", "border", "match"),
    "boards": ("format", "threshold", "invert"),
}


def add_reading(parser: argparse.ArgumentParser, problem: str) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=formats_of(problem).FORMATS, help="default: recognised from the content")
    if problem == "boards":
        group.add_argument("--threshold", type=_level, metavar="LEVEL", help="a pixel this light or lighter is 1")
        group.add_argument("--invert", action="store_true", help="swap the colours")
        return
    group.add_argument("--size", type=_options.size, metavar="ROWSxCOLS", help="for a file with no header")
    group.add_argument(
        "--edge-order", type=_edge_order, default="NESW", metavar="ORDER", help="the labels' sides (default: NESW)"
    )
    group = parser.add_argument_group("variants")
    group.add_argument(
        "--hint",
        dest="hints",
        type=_hint,
        action="append",
        metavar="ROW,COL=SERIAL[@TURNS]",
        help="that piece lies there, turned clockwise TURNS quarters; repeatable",
    )
    group.add_argument("--no-turn", dest="turn", action="store_const", const=False, help="pieces do not turn")
    group.add_argument("--no-border", dest="border", action="store_const", const=False, help="outer edges are free")
    group.add_argument("--match", choices=("same", "opposite"), help="opposite: x touches only -x")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `load` that differ from their defaults. They are the same after a trip through JSON."""
    defaults = {"edge_order": "NESW", "invert": False}
    given = {name: getattr(args, name) for name in _KEYWORDS[args.problem]}
    changed = {name: value for name, value in given.items() if value is not None and value != defaults.get(name)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in changed.items()}


def read_input(args: argparse.Namespace, file: str | None = None) -> Any:
    """The `Puzzle`, or the list of `Sheet`s, in `file` or else `args.file`. Notices go to standard error."""
    given = source(args.file if file is None else file)
    return formats_of(args.problem).load_file(given, notify=say, **reading_options(args))


def formats_of(problem: str) -> Any:
    return importlib.import_module(f"..{problem}._formats", __package__)


def _level(text: str) -> float:
    try:
        if abs(level := float(text)) < float("inf"):
            return level
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number, not {quoted(text)}")


def _edge_order(text: str) -> str:
    if sorted(text.upper()) != sorted("NESW"):
        raise argparse.ArgumentTypeError(f"expected the letters N, E, S and W in some order, not {quoted(text)}")
    return text.upper()


def _hint(text: str) -> list[int | None]:
    found = re.fullmatch(r" *([0-9]{1,9}) *, *([0-9]{1,9}) *= *([+-]?[0-9]{1,4000}) *(?:@ *([0-3]) *)?", text)
    if not found:
        raise argparse.ArgumentTypeError(
            f"expected ROW,COL=SERIAL or ROW,COL=SERIAL@TURNS (TURNS from 0 to 3), as in 0,2=5@1, not {quoted(text)}"
        )
    return [None if part is None else int(part) for part in found.groups()]
