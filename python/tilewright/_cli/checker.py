"""`checker`: write a checker that a contest judge can run without Tilewright."""

import argparse

from .._judging._export import checker_files
from .._judging._judges import USAGE
from ._contests import add_folder, check_folder, fill_folder, part_of

EXAMPLE = {"jigsaw": "--judge kattis --out output_validator", "boards": "--judge cms --out check"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("--judge", choices=tuple(USAGE), required=True, help="the system that will call it")
    add_folder(parser, "for run and build (kattis), or else checker")


def run(args: argparse.Namespace) -> int:
    check_folder("--out", args.out)
    command = f"tilewright {args.problem} checker --judge {args.judge}"
    files = checker_files(args.judge, part_of(args.problem, "_rules").__name__, command)
    fill_folder(args, [{name: text.encode() for name, text in files.items()}], executable=True)
    return 0
