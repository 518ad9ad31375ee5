"""The files that a command names, checked before it starts: what it writes must lose nothing, and suit its name.

Every command passes through `check_files`, which knows a file by its argument's name.
"""

import argparse
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from .._base._errors import InputError
from ._streams import stream_of

READ = ("file", "board", "answer", "start", "outline", "paths", "replay", "words")
RESUMED = ("journal", "results")  # read, and then appended to

# A command, what it writes, and an input that this may be. `batch *` names its own results, and passes over them.
_MAY_BE_ONE = {("convert", "output", "file"), ("best", "output", "start"), ("batch", "results", "paths")}

_JSON = (".json", ".jsonl")
_OF_STYLE: dict[str | None, tuple[str, ...]] = {"json": (".json",), "binary-csv": (".csv",)}
_ARRAYS = (".npy", ".npz", ".csv", ".tsv", ".xlsx", ".parquet")
_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".pdf")
_NOT_PLAIN_TEXT = (*_JSON, *_ARRAYS, *_PICTURES, ".gz", ".xz", ".zip")

_Identity = tuple[int, int] | str


def check_files(command: str, args: argparse.Namespace) -> None:
    """Also sets `args.ending`: the one of the command's endings that `-o` names, or None for its usual text."""
    output = getattr(args, "output", None)
    if output is not None:
        check_output(output)
    written = {"output": _standard(sys.stdout) if output in (None, "-") else _identity(output)}
    for name, file in _named(args, RESUMED):
        if file in ("-", ""):
            raise InputError(f"--{name} is read back to resume, so it must name a file")
        written[name] = _identity(file)
        if written[name] is not None and written[name] == written["output"]:
            raise InputError(f"the output would overwrite the {name}: name another file", file)
    for name, identity in written.items():
        is_there = os.path.exists(identity) if isinstance(identity, str) else identity is not None
        for role, file in _named(args, READ) if is_there else ():
            if identity == (_standard(sys.stdin) if file == "-" else _identity(file)):
                streamed = stream_of(output) is not None if name == "output" else file == "-"
                if streamed or (command, name, role) not in _MAY_BE_ONE:
                    place = "standard input" if file == "-" else file
                    raise InputError(f"the {name} would overwrite this input: name another file", place)
    args.ending = _ending(output, args)


def check_output(file: str) -> None:
    """Refuse before the work what `write` would refuse after it."""
    if stream_of(file) is not None:
        return
    from .._io._writing import check_writable

    folder = os.path.dirname(os.path.realpath(file))
    if os.path.isdir(file or os.curdir) or file.endswith(("/", os.sep)):
        raise InputError("a file is to be written, and this is a folder", file)
    is_device = os.path.exists(file) and not os.path.isfile(file)  # NUL, on Windows, is in no folder
    if not (is_device or os.path.isdir(folder)):
        raise InputError("there is no such folder to write in", file)
    if sys.platform != "win32" and not os.access(file if is_device else folder, os.W_OK):  # Windows cannot say
        raise InputError("there is no permission to write there", file)
    with suppress(FileNotFoundError):
        os.stat(file)  # which refuses too long a name, and links that go in a circle
    check_writable(file)


def same_file(first: str, second: str) -> bool:
    """Whether two names are of one ordinary file, through links of either kind, or would be once it is written."""
    return (identity := _identity(first)) is not None and identity == _identity(second)


def _named(args: argparse.Namespace, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for name in names:
        value = getattr(args, name, None)
        yield from ((name, file) for file in (value if isinstance(value, list) else [value]) if isinstance(file, str))


def _identity(file: str) -> _Identity | None:
    """None for a pipe or a device, which may well be both read and written."""
    try:
        status = os.stat(file)
        if status.st_ino or not stat.S_ISREG(status.st_mode):  # some network drives give every file the number 0
            return _of_status(status)
    except FileNotFoundError:
        pass
    except (OSError, ValueError):
        return None
    return os.path.normcase(os.path.realpath(file))


def _standard(stream: IO[Any] | None) -> _Identity | None:
    try:
        return None if stream is None else _of_status(os.fstat(stream.fileno()))
    except (OSError, ValueError):
        return None


def _of_status(status: os.stat_result) -> _Identity | None:
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _ending(output: str | None, args: argparse.Namespace) -> str | None:
    """A name that ends in .json turns `--json` on. `--to` honours the ending that it names."""
    ending = os.path.splitext(output or "")[1].lower()
    endings, style = getattr(args, "endings", ()), getattr(args, "to", None)
    if getattr(args, "is_picture", False) and output not in (None, "-") and ending not in endings:
        raise InputError(f"the picture's name must end in {' or '.join(endings)}", output)
    if ending not in _NOT_PLAIN_TEXT or ending in _OF_STYLE.get(style, ()):
        return None
    if ending in _JSON and hasattr(args, "json") and style in (None, "contest"):
        args.json = True
        return None
    if getattr(args, "json", False):
        raise InputError(f"--json writes no {ending} file: end the name in .json", output)
    if ending not in endings:
        cause = f"--to {style}" if style not in (None, "contest") else "this command"
        advice = " or ".join(_OF_STYLE.get(style) or [*endings, ".txt"])
        raise InputError(f"{cause} writes no {ending} file: end the name in {advice}", output)
    return ending
