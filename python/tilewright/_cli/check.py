"""`check`: judge an answer, by itself or as a contest judge's checker."""

import argparse
import contextlib
import io
from functools import partial
from typing import Any, NoReturn

from .._base._errors import InputError
from .._io._decoding import decode
from .._io._text import read_source
from .._judging._judges import USAGE, Referee, Ruling, cms_note, failed, reply
from ..boards import _rules as boards_rules
from ..boards._checker import right_answer
from ..boards._default_pattern import chosen_pattern
from ..jigsaw import _rules as jigsaw_rules
from ..jigsaw._board import answer_text, rules_of
from ..jigsaw._checker import check
from ._contests import parse_words
from ._options import duration
from ._reading import add_reading, read_input
from ._streams import FAULT, printable, say, source, tell, write

EXAMPLE = {"jigsaw": "puzzle.txt answer.txt", "boards": "sheets.txt answer.txt"}
parse = parse_words

_MOST_BYTES = 256 << 20


class _ChooseJudge(argparse.Action):
    """To testlib, argparse's exit code 2 blames the contestant."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, judge: Any, _: Any = None) -> None:
        def fail(message: str) -> NoReturn:
            code, _, text = failed(judge, InputError(message))
            parser.exit(code, text)

        args.judge = judge
        parser.error = fail  # type: ignore[method-assign]


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    ways = [
        "[options] INPUT ANSWER  (either may be -)",
        *(f"--judge {judge} {words}" for judge, words in USAGE.items()),
    ]
    parser.usage = "\n       ".join(f"%(prog)s {way}" for way in ways)
    parser.add_argument("--judge", choices=tuple(USAGE), action=_ChooseJudge, help="use its files and exit codes")
    if problem == "jigsaw":
        parser.add_argument(
            "--time-limit", type=duration, default=10, metavar="SECONDS", help="to settle `impossible` (default: 10)"
        )
    else:
        parser.add_argument("--pattern", choices=("checker", "solid"), help="default: solid for a map, else checker")
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    if args.judge is not None:
        return _as_checker(args)
    if len(args.words) != 2:
        raise InputError(f"expected INPUT ANSWER, but the number of files is {len(args.words)}")
    if args.words == ["-", "-"]:
        raise InputError("only one file can be standard input")
    kind, reason = _rule(args, *args.words)
    write(None, [printable(f"{kind}: {reason}" if reason else kind), "\n"])
    return 0 if kind == "right" else FAULT


def _as_checker(args: argparse.Namespace) -> int:
    """The input's notices come after the verdict, since a judge may show the first line to the contestant."""
    with contextlib.redirect_stderr(io.StringIO()) as notices:
        code, stdout, stderr = reply(args.judge, args.words, lambda file: _referee(args, read_input(args, file)))
    if stdout:
        write(None, [stdout])
    tell(stderr + (cms_note(notices.getvalue()) if args.judge == "cms" else notices.getvalue()))
    return code


def _referee(args: argparse.Namespace, item: Any) -> Referee:
    if args.problem == "jigsaw":
        return partial(jigsaw_rules.judge_text, rules_of(item))
    return partial(boards_rules.judge_text, right_answer(item, chosen_pattern(args.pattern, item, say)))


def _rule(args: argparse.Namespace, given: str, answer: str) -> Ruling:
    item = read_input(args, given)
    referee = _referee(args, item)
    try:
        text = decode(*read_source(source(answer), _MOST_BYTES))
        fault = referee(answer_text(item, text, say) if args.problem == "jigsaw" else text)
    except InputError as error:
        return Ruling("unreadable", str(error))
    if fault is None:
        fault = check(item, None, time_limit=args.time_limit).reason
    return Ruling("wrong", fault) if fault else Ruling("right")
