"""The command line: find the command, run it, and turn whatever goes wrong into one message and an exit code.

Each command is a module with `EXAMPLE`, `add_arguments(parser, problem)` and `run(args) -> int`. Only the one that was
asked for is imported.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .._base._errors import TilewrightError, TimeLimitExceeded, describe
from .._base._signals import as_interrupts
from .._base._version import VERSION
from ._files import check_files
from ._streams import (
    BAD_INPUT,
    INTERNAL_FAULT,
    INTERRUPTED,
    OUT_OF_TIME,
    drop,
    is_closed_pipe,
    printable,
    say,
    write,
)

_PROBLEMS = {"jigsaw": "edge-matching puzzles", "boards": "cutting a sheet into largest chessboards"}
_SHARED = {
    "batch": ("batch", "solve files and folders, and resume where a run ended"),
    "generate": ("generate", "make an input"),
    "validate": ("validate", "say whether a file is strictly a contest input"),
    "check": ("check", "judge an answer"),
    "stress": ("stress", "find a small input that your solver gets wrong"),
    "suite": ("suite", "write a test set for a contest problem"),
    "checker": ("checker", "write a checker that a judge can run without Tilewright"),
}
_COMMANDS = {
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


def main(argv: Sequence[str] | None = None) -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, as `>&-` does
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if sys.platform == "win32" and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # as the answers are
    with as_interrupts("SIGTERM", "SIGHUP") as signals:
        try:
            code = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
        except KeyboardInterrupt:
            say("interrupted")
            code = INTERRUPTED
        except SystemExit:
            raise
        except BaseException as error:  # a Rust panic is no `Exception`
            code = _failed(error)
    return 128 + signals[0] if signals else code


def _failed(error: BaseException) -> int:
    if is_closed_pipe(error):
        drop(sys.stdout)
        return 0
    say(describe(error))
    try:
        sys.stdout.flush()
    except OSError:
        drop(sys.stdout)
    if isinstance(error, TimeLimitExceeded):
        return OUT_OF_TIME
    return BAD_INPUT if isinstance(error, TilewrightError | OSError | MemoryError | ImportError) else INTERNAL_FAULT


def _run(argv: list[str]) -> int:
    if len(argv) < 2 or argv[1] not in _COMMANDS.get(argv[0], ()):
        return _overview(argv)
    problem, name, *rest = argv
    module, summary = _COMMANDS[problem][name]
    command = importlib.import_module(f"{__name__}.{module}")
    parser = _Parser(
        prog=f"tilewright {problem} {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  tilewright {problem} {name} {command.EXAMPLE[problem]}",
    )
    command.add_arguments(parser, problem)
    args = parser.parse_args(rest, argparse.Namespace(problem=problem))
    check_files(name, args)
    code: int = command.run(args)
    return code


def _overview(argv: list[str]) -> int:
    """No command was named: print the version, the help or what is missing."""
    parser = _Parser(
        prog="tilewright",
        description="Exact, fast solvers for two tiling problems.",
        epilog="examples:\n  tilewright jigsaw solve puzzle.txt\n  tilewright boards solve sheets.txt",
    )
    parser.add_argument("--version", action="store_true", help="print the version and the kernel in use")
    problems = parser.add_subparsers(dest="problem", title="problems")
    for problem, about in _PROBLEMS.items():
        example = f"example:\n  tilewright {problem} solve input.txt"
        inner = problems.add_parser(problem, help=about, description=f"{about.capitalize()}.", epilog=example)
        commands = inner.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name, (_, summary) in _COMMANDS[problem].items():
            commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.error("name a problem and a command, as in: tilewright jigsaw solve puzzle.txt")
    from .._base._run import kernel

    write(None, [f"tilewright {VERSION} (kernel: {kernel()})\n"])
    return 0


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None = None, epilog: str | None = None, **_: object) -> None:
        # An abbreviated flag would stop working when a later flag began the same way.
        super().__init__(prog, None, description, epilog, formatter_class=_formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def _formatter(prog: str) -> argparse.HelpFormatter:
    """With no width given, argparse imports `shutil` and three compression modules to find one."""
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=30, width=100)
