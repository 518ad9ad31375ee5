"""`checker`: write a checker that a contest judge can run without Tilewright."""

import argparse
import os

from .._judging._export import checker_files
from .._judging._judges import USAGE
from ._contests import make_folder, part_of
from ._streams import write

EXAMPLE = {"jigsaw": "--judge kattis --out output_validators/jigsaw", "boards": "--judge cms --out check"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("--judge", choices=USAGE, required=True, help="the system that will call it")
    parser.add_argument("--out", metavar="DIR", required=True, help="for run and build (kattis), or else checker")


def run(args: argparse.Namespace) -> int:
    make_folder("--out", args.out)
    command = f"tilewright {args.problem} checker --judge {args.judge}"
    for name, text in checker_files(args.judge, part_of(args.problem, "_rules").__name__, command).items():
        file = os.path.join(args.out, name)
        write(file, [text])
        mode = os.stat(file).st_mode
        os.chmod(file, mode | (mode & 0o444) >> 2)  # whoever may read it may run it
    return 0
