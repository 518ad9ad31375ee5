"""What the commands for contests share: finding a problem's parts, and taking a judge's own words."""

import argparse
import importlib
import os
from typing import Any

from .._base._errors import InputError


def part_of(problem: str, part: str) -> Any:
    """A module that both problems have. Only the one that was asked for is imported."""
    return importlib.import_module(f"..{problem}.{part}", __package__)


def contest_of(problem: str) -> Any:
    """The problem's class that follows the protocol `Contest`."""
    return part_of(problem, "_testing._contest").Contest


def make_folder(flag: str, folder: str) -> None:
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{flag} takes a folder, and this is a file", folder)
    os.makedirs(folder or os.curdir, exist_ok=True)


def take_words(parser: argparse.ArgumentParser) -> None:
    """Put all but our own flags in `args.words`, in order. With `--judge`, they may look like flags themselves."""

    def parse(argv: list[str], namespace: argparse.Namespace) -> argparse.Namespace:
        args, words = parser.parse_known_args(argv, namespace)
        end = words.index("--") if "--" in words else len(words)
        flags = [word for word in words[:end] if word.startswith("-") and word != "-"]
        if flags and args.judge is None:
            parser.error(f"unrecognized arguments: {' '.join(flags)}")
        args.words = words[:end] + words[end + 1 :]
        return args

    parser.parse_args = parse  # type: ignore[method-assign, assignment]
