"""The flags that say how to read an input, and reading it."""

import argparse
import importlib
import io
import os
import re
from typing import Any

from .._base._errors import InputError, quoted
from .._io._decoding import decode
from .._io._lines import is_fence
from .._io._text import Source, located, read_source
from . import _options
from ._streams import say, source

_KEYWORDS = {
    "jigsaw": (
        *("format", "size", "edge_order", "hints", "file_hints"),
        *("turn", "border", "match", "pairs", "halves", "rim", "outline", "spare", "reuse"),
    ),
    "boards": ("format", "threshold", "invert", "ones", "zeros"),
}
OUTLINE_HELP = "the board's shape, as a file or as rows joined by /: . takes a piece, # is outside, ? is left empty"
_MOST_OUTLINE_BYTES = 1 << 20


def add_reading(parser: argparse.ArgumentParser, problem: str) -> None:
    group = parser.add_argument_group("reading the input")
    formats = formats_of(problem).READ_FORMATS if problem == "jigsaw" else formats_of(problem).FORMATS
    group.add_argument("--format", choices=formats, help="default: recognised from the content")
    if problem == "boards":
        group.add_argument(
            "--threshold", type=_level, metavar="LEVEL", help="a number or grey level this high or more is 1"
        )
        group.add_argument("--invert", action="store_true", help="swap the colours")
        colour = group.add_mutually_exclusive_group()
        for name, text in ("--ones", "these are 1, and all others 0"), ("--zeros", "these are 0, and all others 1"):
            values = "characters of a map, numbers, palette indices, grey levels or the word opaque"
            colour.add_argument(name, type=_values, action="extend", metavar="V[,V...]", help=f"{values}: {text}")
        return
    group.add_argument(
        "--size", type=_options.size, metavar="ROWSxCOLS", help="for a file with no header, or with --spare or --reuse"
    )
    group.add_argument(
        "--edge-order", type=_edge_order, default="NESW", metavar="ORDER", help="the labels' sides (default: NESW)"
    )
    group = parser.add_argument_group("variants of the rules")
    group.add_argument(
        "--hint",
        dest="hints",
        type=_hint,
        action="append",
        metavar="ROW,COL=SERIAL[@TURNS]",
        help="that piece lies there, turned clockwise TURNS quarters; repeatable",
    )
    group.add_argument("--no-hints", dest="file_hints", action="store_const", const=False, help="drop the file's hints")
    group.add_argument("--no-turn", dest="turn", action="store_const", const=False, help="pieces do not turn")
    group.add_argument("--no-border", dest="border", action="store_const", const=False, help="outer edges are free")
    group.add_argument("--match", choices=("same", "opposite"), help="opposite: x touches only -x")
    group.add_argument(
        "--pair",
        dest="pairs",
        type=_pair,
        action="append",
        metavar="A,B",
        help="these touch only each other; repeatable",
    )
    group.add_argument(
        "--halves",
        type=_halves,
        metavar="case|X,Y",
        help="pair A with a, or each label that ends in X with the same one ending in Y",
    )
    group.add_argument("--rim", metavar="LABEL", help="the label of every outer edge (default: 0)")
    group.add_argument("--outline", metavar="MAP", help=OUTLINE_HELP)
    group.add_argument("--spare", action="store_const", const=True, help="there may be more pieces than cells")
    group.add_argument("--reuse", action="store_const", const=True, help="pieces may repeat or be left out: Wang tiles")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `load` that differ from their defaults. They are the same after a trip through JSON."""
    defaults = {"edge_order": "NESW", "invert": False}
    given = {name: getattr(args, name) for name in _KEYWORDS[args.problem]}
    if given.get("outline") is not None:
        given["outline"] = read_outline(given["outline"])
    changed = {name: value for name, value in given.items() if value is not None and value != defaults.get(name)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in changed.items()}


def read_input(args: argparse.Namespace, file: str | None = None) -> Any:
    """The `Puzzle`, or the list of `Sheet`s, in `file` or else `args.file`. Notices go to standard error."""
    given = (source_or_link if args.problem == "jigsaw" else source)(args.file if file is None else file)
    return formats_of(args.problem).load_file(given, notify=say, **reading_options(args))


def source_or_link(argument: str) -> Source:
    """A viewer's link may stand in place of a file's name."""
    if re.search("board_edges(?:=|%3[Dd])", argument) and not os.path.exists(argument):
        return io.StringIO(argument)
    return source(argument)


def read_outline(argument: str) -> tuple[str, ...]:
    """The rows that the MAP of `--outline` gives. `../..` is an outline, though a folder has that name."""
    from textwrap import dedent

    from ..jigsaw._outline import checked_outline

    if not argument.strip(".#?/ \t\r\n"):
        return checked_outline(argument)
    if not os.path.exists(argument):
        try:
            return checked_outline(argument)
        except InputError as error:
            raise InputError(f"there is no such file, nor is this an outline: {error}", argument) from None
    data, path = read_source(argument, _MOST_OUTLINE_BYTES)
    rows = [row.rstrip(" \t,;") for row in re.split("[\n/]", dedent(decode(data, path))) if not is_fence(row)]
    rows = [row[::2] if re.fullmatch(r"(?:[.#?][ \t,;])++[.#?]", row) else row for row in rows if row]
    return located(path, say, lambda _: checked_outline(rows))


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


def _values(text: str) -> list[str]:
    """A comma or a space alone is a character of a map."""
    values = [text] if len(text) == 1 else [value.strip() or value for value in _cells(text)]
    if not values or "" in values:
        raise argparse.ArgumentTypeError(f"expected values with commas between, not {quoted(text)}")
    return values


def _pair(text: str) -> list[str]:
    labels = [label.strip() for label in _cells(text)]
    if len(labels) != 2 or "" in labels:
        raise argparse.ArgumentTypeError(f"expected two labels with a comma between, as in A,a, not {quoted(text)}")
    return labels


def _halves(text: str) -> str | list[str]:
    endings = [ending.strip() for ending in _cells(text)]
    if text != "case" and (len(endings) != 2 or endings[0] == endings[1]):
        raise argparse.ArgumentTypeError(f"expected case, or two different endings as in /T,/B, not {quoted(text)}")
    return text if text == "case" else endings


def _cells(text: str) -> list[str]:
    """A value that holds a comma is put in double quotes."""
    import csv

    try:
        return next(csv.reader([text]), [])
    except csv.Error:
        return []


def _hint(text: str) -> list[int | None]:
    found = re.fullmatch(r" *([0-9]{1,9}) *, *([0-9]{1,9}) *= *([+-]?[0-9]{1,4000}) *(?:@ *([0-3]) *)?", text)
    if not found:
        raise argparse.ArgumentTypeError(
            f"expected ROW,COL=SERIAL or ROW,COL=SERIAL@TURNS (TURNS from 0 to 3), as in 0,2=5@1, not {quoted(text)}"
        )
    return [None if part is None else int(part) for part in found.groups()]
