"""What the commands for contests share: finding a problem's parts, filling a folder, and taking a judge's own words."""

import argparse
import importlib
import os
from typing import Any

from .._base._errors import InputError, counted
from .._io._writing import differs, write_together
from ._files import check_output


def part_of(problem: str, part: str) -> Any:
    """A module that both problems have. Only the one that was asked for is imported."""
    return importlib.import_module(f"..{problem}.{part}", __package__)


def contest_of(problem: str) -> Any:
    """The problem's class that follows the protocol `Contest`."""
    return part_of(problem, "_testing._contest").Contest


def add_folder(parser: argparse.ArgumentParser, holds: str) -> None:
    parser.add_argument("--out", metavar="DIR", required=True, help=holds)
    parser.add_argument("--force", action="store_true", help="replace files that have other contents")


def check_folder(flag: str, folder: str | None) -> None:
    if folder is not None and os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{flag} takes a folder, and this is a file", folder)


def fill_folder(args: argparse.Namespace, groups: list[dict[str, bytes]], *, executable: bool = False) -> None:
    """Write the files into `--out`, unless one of them is refused. Those of a group belong together."""
    os.makedirs(args.out or os.curdir, exist_ok=True)
    groups = [{os.path.join(args.out, name): data for name, data in group.items()} for group in groups]
    in_the_way = [file for group in groups for file, data in group.items() if differs(file, data)]
    if in_the_way and not args.force:
        more = f", as for {counted(len(in_the_way) - 1, 'more file')}" if in_the_way[1:] else ""
        advice = "nothing was written: name another folder, or give --force"
        raise InputError(f"this is there with other contents{more}, so {advice}", in_the_way[0])
    for file in in_the_way:
        check_output(file)
    for group in groups:
        write_together(group, executable=executable)


def parse_words(parser: argparse.ArgumentParser, argv: list[str], namespace: argparse.Namespace) -> argparse.Namespace:
    """Put all but our own flags in `args.words`, in order. With `--judge`, they may look like flags themselves."""
    args, words = parser.parse_known_args(argv, namespace)
    end = words.index("--") if "--" in words else len(words)
    flags = [word for word in words[:end] if word.startswith("-") and word != "-"]
    if flags and args.judge is None:
        parser.error(f"unrecognized arguments: {' '.join(flags)}")
    args.words = words[:end] + words[end + 1 :]
    return args
