"""`check`: judge an answer, by itself or as a contest judge's checker."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NoReturn

from .._base._errors import InputError, TilewrightError
from .._base._values import Verdict
from .._io._text import decode, read_source
from ..boards import _checker as sheets
from ..jigsaw import _checker as puzzles
from ._options import duration
from ._reading import add_reading, read_input
from ._streams import FAULT, printable, say, source, tell, write

EXAMPLE = {"jigsaw": "puzzle.txt answer.txt", "boards": "sheets.txt answer.txt"}

_Ruling = tuple[Literal["right", "wrong", "unreadable"], str]
_Judge = Callable[[str], Verdict | None]  # raises InputError if the text is unreadable; None for `impossible`

_MOST_BYTES = 256 << 20
_USAGE = {
    None: "INPUT ANSWER",
    "kattis": "INPUT JURY_ANSWER FEEDBACK_DIR < OUTPUT",
    "testlib": "INPUT OUTPUT JURY_ANSWER [REPORT]",
    "cms": "INPUT JURY_ANSWER OUTPUT",
}
_KATTIS_RIGHT, _KATTIS_WRONG = 42, 43
_TESTLIB_CODES = {"right": 0, "wrong": 1, "unreadable": 2, "failure": 3}


class _ChooseJudge(argparse.Action):
    """To testlib, exit 2 blames the contestant. So bad usage, like any failure of ours, must end otherwise."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, judge: Any, _: Any = None) -> None:
        def fail(message: str) -> NoReturn:
            parser.exit(_TESTLIB_CODES["failure"], _line("failure", message))

        args.judge = judge
        if judge == "testlib":
            parser.error = fail  # type: ignore[method-assign]


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.usage = "\n       ".join(
        f"%(prog)s {f'--judge {judge}' if judge else '[options]'} {files}" for judge, files in _USAGE.items()
    )
    parser.add_argument("input", metavar="INPUT", help="the input, or - for standard input")
    parser.add_argument("answer", metavar="ANSWER", help="the answer to judge, or - for standard input")
    parser.add_argument("more", nargs="*", default=[], help=argparse.SUPPRESS)
    parser.add_argument(
        "--judge", choices=("kattis", "testlib", "cms"), action=_ChooseJudge, help="use its files and exit codes"
    )
    if problem == "jigsaw":
        parser.add_argument(
            "--time-limit", type=duration, default=10, metavar="SECONDS", help="to settle `impossible` (default: 10)"
        )
    else:
        parser.add_argument("--pattern", choices=("checker", "solid"), default="checker", help="default: checker")
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.judge == "testlib":
        return _testlib(args)
    if args.judge == "kattis":
        del args.more[1:]  # a problem's validator flags follow, and none applies
        input_file, jury, folder = _files(args, 3)
        kind, reason = _rule(args, input_file, "-", jury)
        write(os.path.join(folder, "judgemessage.txt"), [_line(kind, reason)])
        return _KATTIS_RIGHT if kind == "right" else _KATTIS_WRONG
    if args.judge == "cms":
        input_file, jury, output = _files(args, 3)
        kind, reason = _rule(args, input_file, output, jury)
        write(None, ["1.0\n" if kind == "right" else "0.0\n"])
        tell(_line(kind, reason))
        return 0
    input_file, output = _files(args, 2)
    kind, reason = _rule(args, input_file, output, None)
    write(None, [_line(kind, reason)])
    return 0 if kind == "right" else FAULT


def _testlib(args: argparse.Namespace) -> int:
    """No failure of ours may reach `main`, which would exit with 2."""
    kind: str
    try:
        input_file, output, jury = _files(args, 3, 4)[:3]
        kind, reason = _rule(args, input_file, output, jury)
    except (TilewrightError, OSError, MemoryError) as error:
        kind, reason = "failure", str(error)
    tell(_line(kind, reason))
    try:
        if len(args.more) == 2:
            write(args.more[1], [_line(kind, reason)])
    except OSError as error:
        say(f"{args.more[1]}: {error.strerror}")
        kind = "failure"
    return _TESTLIB_CODES[kind]


def _files(args: argparse.Namespace, *counts: int) -> list[str]:
    files = [args.input, args.answer, *args.more]
    if len(files) not in counts:
        raise InputError(f"expected {_USAGE[args.judge]}, but the number of files is {len(files)}")
    return files


def _line(kind: str, reason: str) -> str:
    return printable(f"{kind}: {reason}" if reason else kind) + "\n"


def _rule(args: argparse.Namespace, input_file: str, output: str, jury: str | None) -> _Ruling:
    """The ruling on `output`. A fault in the input or in the jury's answer is an `InputError`."""
    if [input_file, output, jury].count("-") > 1:
        raise InputError("only one file can be standard input")
    item = read_input(args, input_file)
    if args.problem == "jigsaw":
        judge: _Judge = partial(puzzles.judge_text, item)
    else:
        judge = partial(sheets.judge_text, [sheets.right_counts(sheet, args.pattern) for sheet in item])
    jury_solved = jury is not None and _jury_solved(judge, jury)
    try:
        verdict = judge(_text(output))
    except InputError as error:
        return "unreadable", str(error)
    if verdict is None:
        if jury is not None:
            return ("wrong", puzzles.NOT_IMPOSSIBLE) if jury_solved else ("right", "")
        verdict = puzzles.check(item, None, time_limit=args.time_limit)
    elif verdict and jury is not None and not jury_solved:
        raise InputError("the jury's answer is `impossible`, but the output is a solution", jury)
    return ("right", "") if verdict else ("wrong", verdict.reason)


def _jury_solved(judge: _Judge, jury: str) -> bool:
    try:
        verdict = judge(_text(jury))
    except InputError as error:
        raise InputError(f"the jury's answer is unreadable: {error.args[0]}", jury, error.line) from None
    if verdict is not None and not verdict:
        raise InputError(f"the jury's answer is wrong: {verdict.reason}", jury)
    return verdict is not None


def _text(file: str) -> str:
    return decode(*read_source(source(file), _MOST_BYTES))
