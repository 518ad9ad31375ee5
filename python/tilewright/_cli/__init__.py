"""The command line: find the command, run it, and turn whatever goes wrong into one message and an exit code.

Only the command that was asked for is imported.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from itertools import takewhile

from .._base._errors import TilewrightError, TimeLimitExceeded, describe, quoted
from .._base._signals import as_interrupts
from .._base._version import VERSION
from ._commands import COMMANDS, meant, module_of, overview, parser_of, values_attached
from ._files import check_files
from ._streams import (
    BAD_INPUT,
    INTERNAL_FAULT,
    INTERRUPTED,
    OUT_OF_TIME,
    drop,
    is_closed_pipe,
    say,
    write,
)


def main(argv: Sequence[str] | None = None) -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, as `>&-` does
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if sys.platform == "win32" and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # as the answers are
    with as_interrupts("SIGTERM", "SIGHUP") as signals:
        try:
            code = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
        except KeyboardInterrupt:
            say("interrupted")
            code = INTERRUPTED
        except SystemExit:
            raise
        except BaseException as error:  # a Rust panic is no `Exception`
            code = _failed(error)
    return 128 + signals[0] if signals else code


def _failed(error: BaseException) -> int:
    if is_closed_pipe(error):
        drop(sys.stdout)
        return 0
    say(describe(error))
    try:
        sys.stdout.flush()
    except OSError:
        drop(sys.stdout)
    if isinstance(error, TimeLimitExceeded):
        return OUT_OF_TIME
    return BAD_INPUT if isinstance(error, TilewrightError | OSError | MemoryError | ImportError) else INTERNAL_FAULT


def _run(argv: list[str]) -> int:
    if len(argv) < 2 or argv[1] not in COMMANDS.get(argv[0], ()):
        return _without_command(argv)
    problem, name, *rest = argv
    command = module_of(problem, name)
    parse = getattr(command, "parse", argparse.ArgumentParser.parse_args)
    args = parse(parser_of(problem, name), values_attached(rest), argparse.Namespace(problem=problem))
    check_files(name, args)
    code: int = command.run(args)
    return code


def _without_command(argv: list[str]) -> int:
    """Print the version, the completions, the help or what is missing."""
    parser, _ = overview()
    words = list(takewhile(lambda word: not word.startswith("-"), argv[:2]))
    if words and (guesses := meant(words)) and guesses != words:
        advice = " or ".join(f"`tilewright {guess}`" for guess in guesses)
        parser.error(f"{quoted(' '.join(words))} is not a command: did you mean {advice}?")
    args = parser.parse_args(argv)
    if args.completion:
        from ._completion import completion

        write(None, [completion(args.completion)])
    elif args.version:
        from .._base._run import kernel

        write(None, [f"tilewright {VERSION} (kernel: {kernel()})\n"])
    elif args.problem:
        parser.error(f"name a command for {args.problem}: {', '.join(COMMANDS[args.problem])}")
    else:
        parser.error("name a problem and a command, as in: tilewright jigsaw solve puzzle.txt")
    return 0
