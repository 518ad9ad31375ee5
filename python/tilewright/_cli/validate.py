"""`validate`: is a file strictly a contest input?"""

import argparse
import contextlib
import importlib

from .._base._errors import InputError
from ._options import add_file
from ._streams import FAULT, printable, source, write

EXAMPLE = {"jigsaw": "puzzle.txt", "boards": "sheets.txt"}


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    add_file(parser)


def run(args: argparse.Namespace) -> int:
    validator = importlib.import_module(f"..{args.problem}._validator", __package__)
    given = source(args.file)
    with open(given, "rb") if isinstance(given, str) else contextlib.nullcontext(given) as stream:
        data = stream.read(validator.MOST_BYTES + 1)
    try:
        if len(data) > validator.MOST_BYTES:
            raise InputError(f"the file is longer than {validator.MOST_BYTES:,} bytes")
        validator.validate(data)
    except InputError as error:
        error.path = given if isinstance(given, str) else "standard input"
        write(None, [printable(f"invalid: {error}\n")])
        return FAULT
    write(None, ["valid\n"])
    return 0
