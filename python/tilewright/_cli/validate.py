"""`validate`: is a file strictly a contest input?"""

import argparse
import contextlib

from .._base._errors import InputError
from .._judging._judges import KATTIS_ACCEPTED, KATTIS_REJECTED
from ._contests import parse_words, part_of
from ._streams import FAULT, printable, source, write

EXAMPLE = {"jigsaw": "puzzle.txt", "boards": "sheets.txt"}
parse = parse_words


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.usage = "%(prog)s [FILE]  (default: standard input)\n       %(prog)s --judge kattis [FLAG...] < INPUT"
    parser.add_argument("--judge", choices=("kattis",), help="read standard input, and exit with 42 if valid, else 43")


def run(args: argparse.Namespace) -> int:
    if args.judge is not None:  # the words are the problem's own flags, and none applies
        return KATTIS_ACCEPTED if _report(args.problem, "-") else KATTIS_REJECTED
    if len(args.words) > 1:
        raise InputError(f"expected one FILE, not {len(args.words)}")
    return 0 if _report(args.problem, args.words[0] if args.words else "-") else FAULT


def _report(problem: str, file: str) -> bool:
    """Print the verdict, and say whether the file is valid."""
    validator = part_of(problem, "_validator")
    given = source(file)
    with open(given, "rb") if isinstance(given, str) else contextlib.nullcontext(given) as stream:
        data = stream.read(validator.MOST_BYTES + 1)
    try:
        if len(data) > validator.MOST_BYTES:
            raise InputError(f"the file is longer than {validator.MOST_BYTES:,} bytes")
        validator.validate(data)
    except InputError as error:
        error.path = given if isinstance(given, str) else "standard input"
        write(None, [printable(f"invalid: {error}"), "\n"])
        return False
    write(None, ["valid\n"])
    return True
