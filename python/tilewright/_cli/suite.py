"""`suite`: write a test set for a contest problem."""

import argparse
import os

from .._base._errors import counted
from .._stress._suite import suite
from ._contests import add_folder, check_folder, contest_of, fill_folder
from ._options import at_least_one
from ._streams import say

EXAMPLE = {"jigsaw": "--out data/secret", "boards": "--out tests --tests 50 --seed 7"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_folder(parser, "for 01.in and 01.ans onward")
    parser.add_argument("--tests", type=at_least_one, default=30, metavar="N", help="default: 30")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same bytes")


def run(args: argparse.Namespace) -> int:
    check_folder("--out", args.out)
    digits = max(2, len(str(args.tests)))
    tests = [
        {f"{number:0{digits}}.in": given, f"{number:0{digits}}.ans": answer}
        for number, (given, answer) in enumerate(suite(contest_of(args.problem)(), args.tests, args.seed), 1)
    ]
    fill_folder(args, tests)
    others = {name for name in os.listdir(args.out or os.curdir) if name.endswith(".in")}.difference(*tests)
    if others:
        say(f"{args.out} still holds {counted(len(others), 'other input')}, such as {min(others)}")
    return 0
