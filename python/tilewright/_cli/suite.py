"""`suite`: write a test set for a contest problem."""

import argparse
import os

from .._base._errors import counted
from .._stress._suite import suite
from ._contests import contest_of, make_folder
from ._options import at_least_one
from ._streams import say, write

EXAMPLE = {"jigsaw": "--out data/secret", "boards": "--out tests --tests 50 --seed 7"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("--out", metavar="DIR", required=True, help="for 01.in and 01.ans onward")
    parser.add_argument("--tests", type=at_least_one, default=30, metavar="N", help="default: 30")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same bytes")


def run(args: argparse.Namespace) -> int:
    make_folder("--out", args.out)
    others = {name for name in os.listdir(args.out or os.curdir) if name.endswith(".in")}
    digits = max(2, len(str(args.tests)))
    for number, (given, answer) in enumerate(suite(contest_of(args.problem)(), args.tests, args.seed), 1):
        stem = f"{number:0{digits}}"
        write(os.path.join(args.out, f"{stem}.in"), [given])
        write(os.path.join(args.out, f"{stem}.ans"), [answer])
        others.discard(f"{stem}.in")
    if others:
        say(f"{args.out} still holds {counted(len(others), 'other input')}, such as {min(others)}")
    return 0
