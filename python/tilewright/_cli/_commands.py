"""The table of commands, and their parsers.

Each command is a module with `EXAMPLE`, `add_arguments(parser, problem)` and `run(args) -> int`. One that takes another
program's words also has `parse(parser, argv, namespace)`.
"""

import argparse
import importlib
import re
from collections.abc import Iterable
from types import ModuleType
from typing import NoReturn

from ._streams import printable

PROBLEMS = {
    "jigsaw": "edge-matching puzzles and Wang tiles",
    "boards": "cutting a grid into largest chessboards, squares or rectangles",
}
_SHARED = {
    "batch": ("batch", "solve files and folders, and resume where a run ended"),
    "generate": ("generate", "make an input"),
    "validate": ("validate", "say whether a file is strictly a contest input"),
    "check": ("check", "judge an answer"),
    "stress": ("stress", "find a small input that your solver gets wrong"),
    "suite": ("suite", "write a test set for a contest problem"),
    "checker": ("checker", "write a checker that a judge can run without Tilewright"),
}
COMMANDS = {
    "jigsaw": {
        "solve": ("jigsaw_solve", "find a solution"),
        "count": ("count", "count the solutions"),
        "estimate": ("estimate", "say what a count would take"),
        "best": ("best", "find a full board with as many matched joints as possible"),
        "score": ("score", "count the matched joints of a board"),
        "draw": ("draw", "draw the answer"),
        "convert": ("convert", "write a puzzle in another format"),
        **_SHARED,
    },
    "boards": {
        "solve": ("boards_solve", "cut each sheet"),
        "scores": ("scores", "print the largest board that starts at each cell"),
        "largest": ("largest", "find the largest rectangle of 1s"),
        "rectangles": ("rectangles", "cover the 1s with the fewest rectangles"),
        "draw": ("boards_draw", "draw the cuts"),
        **_SHARED,
    },
}
_TAKE_SIGNED_VALUES = ("--threshold", "--ones", "--zeros", "--pair", "--halves", "--rim")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None = None, epilog: str | None = None, **_: object) -> None:
        # An abbreviated flag would stop working when a later flag began the same way.
        super().__init__(prog, None, description, epilog, formatter_class=_formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def _formatter(prog: str) -> argparse.HelpFormatter:
    """With no width given, argparse imports `shutil` and three compression modules to find one."""
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=30, width=100)


def module_of(problem: str, name: str) -> ModuleType:
    return importlib.import_module(f".{COMMANDS[problem][name][0]}", __package__)


def parser_of(problem: str, name: str) -> Parser:
    command, summary = module_of(problem, name), COMMANDS[problem][name][1]
    parser = Parser(
        prog=f"tilewright {problem} {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  tilewright {problem} {name} {command.EXAMPLE[problem]}",
    )
    command.add_arguments(parser, problem)
    if not parser.usage:  # the help lists the flags, so this line has only what must be typed
        formatter = _formatter(f"{parser.prog} [options]")
        needed = [action for action in parser._actions if action.required or not action.option_strings]
        formatter.add_usage(None, needed, [], "")
        parser.usage = formatter.format_help().strip()
    return parser


def values_attached(words: list[str]) -> list[str]:
    """argparse takes a value such as `-1,0` or `-x,x` for a flag, unless `=` joins it to its own flag."""
    attached: list[str] = []
    for word in words:
        after_flag = attached and attached[-1] in _TAKE_SIGNED_VALUES and "--" not in attached
        if after_flag and re.match(r"-\.?[0-9]|-(?!-).*,", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def overview() -> tuple[Parser, dict[tuple[str, str], Parser]]:
    """The parser of `tilewright` itself, and those of its commands, which are still without their arguments."""
    parser = Parser(
        prog="tilewright",
        description="Exact, fast solvers for two tiling problems.",
        epilog="examples:\n  tilewright jigsaw solve puzzle.txt\n  tilewright boards solve sheets.txt",
    )
    parser.add_argument("--version", action="store_true", help="print the version and the kernel in use")
    parser.add_argument("--completion", choices=("bash", "zsh"), help="print a script for the shell's tab completion")
    problems = parser.add_subparsers(dest="problem", title="problems")
    parsers = {}
    for problem, about in PROBLEMS.items():
        example = f"example:\n  tilewright {problem} solve input.txt"
        inner = problems.add_parser(problem, help=about, description=f"{about[0].upper()}{about[1:]}.", epilog=example)
        commands = inner.add_subparsers(title="commands", metavar="COMMAND")
        for name, (_, summary) in COMMANDS[problem].items():
            parsers[problem, name] = commands.add_parser(name, help=summary)
    return parser, parsers


def meant(words: list[str]) -> list[str]:
    """The commands that the words may have been meant for: misspelt, swapped, or with the wrong problem or none."""
    first, second = [*words, ""][:2]
    named = _nearest(first, PROBLEMS)
    if not named:  # so the first word may be the command
        named, second = _nearest(second, PROBLEMS), first
    elif not second:
        return named
    exact = [problem for problem in PROBLEMS if second in COMMANDS[problem]]
    problems = [problem for problem in named if problem in exact] or exact or named or list(PROBLEMS)
    return [f"{problem} {name}" for problem in problems for name in _nearest(second, COMMANDS[problem])]


def _nearest(word: str, choices: Iterable[str]) -> list[str]:
    from difflib import get_close_matches

    return get_close_matches(word.lower(), list(choices), 1)
