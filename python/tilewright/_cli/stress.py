"""`stress`: hunt for an input that a solver gets wrong, shrink it, save it and show it."""

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from .._base._errors import InputError
from .._base._run import seconds
from .._stress._hunt import Hunt, Shrinker
from .._stress._problem import SLOW, Fault
from .._stress._program import Program
from .._stress._system import command_line
from ._options import at_least_one, duration
from ._progress import ProgressBar
from ._streams import FAULT, INTERRUPTED, printable, say, write

EXAMPLE = {"jigsaw": "-- ./mine", "boards": "--seconds 60 -- python3 mine.py"}

_TIME_LIMIT = 2
_MOST_LINES, _MOST_COLUMNS, _MOST_BYTES = 101, 160, 4000  # shown; any jigsaw input fits


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.usage = "%(prog)s [options] [-- COMMAND...]"
    add = parser.add_argument
    add("command", nargs="*", metavar="COMMAND", help="your solver (default: the engine against the reference)")
    add("--runs", type=at_least_one, metavar="N", help="end the hunt after this many, if --seconds has not")
    add("--seconds", type=duration, default=10, metavar="S", help="to hunt, and as long again to shrink (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="another seed sends other inputs (default: 0)")
    shapes = _problem(problem).shapes
    add("--shape", choices=(*shapes, "all"), action="append", help="repeatable (default: what the contest allows)")
    add("--time-limit", type=duration, default=_TIME_LIMIT, metavar="SECONDS", help="for each run (default: 2)")
    add("--io", choices=("stdio", "files"), default="stdio", help=f"files: {problem}.in and {problem}.out")
    add("--save", metavar="DIR", help="for input.txt and output.txt (default: a new temporary folder)")
    add("--replay", metavar="FILE", help="run on this one input instead of hunting")


def run(args: argparse.Namespace) -> int:
    time_limit = seconds(args.time_limit)
    if not time_limit:
        raise InputError("--time-limit must be more than 0")
    if args.save is not None and os.path.exists(args.save) and not os.path.isdir(args.save):
        raise InputError("--save takes a folder, and this is a file", args.save)
    kind = _problem(args.problem)
    asked = args.shape or ()
    problem = kind([shape for shape in kind.shapes if shape in asked or "all" in asked])
    program = Program(args.command, time_limit, args.problem if args.io == "files" else None) if args.command else None
    with program or contextlib.nullcontext():
        hunt = Hunt(problem, program, time_limit, args.seed)
        return _hunt(args, hunt) if args.replay is None else _replay(args, hunt)


def _problem(name: str) -> Any:
    if name == "jigsaw":
        from .._stress._jigsaw import Jigsaw

        return Jigsaw
    from .._stress._boards import Boards

    return Boards


def _hunt(args: argparse.Namespace, hunt: Hunt[Any]) -> int:
    problem = hunt.problem
    started = time.monotonic()
    with ProgressBar("hunting", "runs") as progress:
        found = hunt.find(args.seconds, args.runs, progress)
    if hunt.excused is not None:
        say(
            f"time ran out on {problem.describe(hunt.excused)}, as it may for a plain, correct solver, "
            "so only lighter inputs followed; raise --time-limit to send them all"
        )
    if found is None:
        runs = f"{hunt.runs} run{'s' * (hunt.runs != 1)}"
        write(None, [f"no fault found in {runs} ({time.monotonic() - started:.1f} s)\n"])
        return 0
    shrinker = Shrinker(hunt, *found)
    code, steady = FAULT, True
    try:
        with ProgressBar("shrinking", "runs") as progress:
            shrinker.shrink(args.seconds, progress)
        steady = shrinker.fault.kind == SLOW or hunt.repeats(shrinker.case, shrinker.fault) is not None
    except KeyboardInterrupt:
        say("interrupted: this is the smallest input so far")
        code = INTERRUPTED
    data, fault = problem.text(shrinker.case), shrinker.fault
    try:
        saved = _save(args.save, data, fault.output)
    except OSError as error:
        say(f"cannot save in {args.save}: {error.strerror}")
        saved = _save(None, data, fault.output)
    lines = [*_report(data, fault), f"found on run {hunt.runs}, on {problem.describe(found[0])}"]
    if problem.size(shrinker.case) < problem.size(found[0]):
        lines[-1] += f", and shrunk to {problem.describe(shrinker.case)}"
    if not steady:
        lines.append(
            "the fault does not show on every run: look for chance, or for memory that is read before it is set"
        )
    _show([*lines, f"saved: {saved}", f"replay: {_replay_command(args, saved)}"])
    return code


def _replay(args: argparse.Namespace, hunt: Hunt[Any]) -> int:
    case = hunt.problem.read(args.replay)
    data = hunt.problem.text(case)
    fault = hunt.attempt(case)
    _show(["no fault"] if fault is None else list(_report(data, fault)))
    return 0 if fault is None else FAULT


def _save(folder: str | None, data: bytes, output: bytes) -> str:
    folder = tempfile.mkdtemp(prefix="tilewright-stress-") if folder is None else folder or os.curdir
    os.makedirs(folder, exist_ok=True)
    write(os.path.join(folder, "input.txt"), [data])
    write(os.path.join(folder, "output.txt"), [output])
    return os.path.join(folder, "input.txt")


def _report(data: bytes, fault: Fault) -> Iterator[str]:
    for title, content in (("input", data), ("output", fault.output), ("standard error", fault.messages)):
        if lines := content.decode(errors="replace").splitlines():
            yield f"{title}:"
            shown = lines if len(lines) <= _MOST_LINES and len(content) <= _MOST_BYTES else lines[:10]
            yield from (line if len(line) <= _MOST_COLUMNS else f"{line[:_MOST_COLUMNS]}..." for line in shown)
            if len(shown) < len(lines):
                yield f"... and {len(lines) - len(shown):,} more lines"
            yield ""
    yield f"{fault.kind}: {fault.reason}"


def _show(lines: list[str]) -> None:
    write(None, [printable("\n".join(lines).expandtabs() + "\n")])


def _replay_command(args: argparse.Namespace, saved: str) -> str:
    on_path = os.path.basename(sys.argv[0]).startswith("tilewright") and shutil.which("tilewright")
    words = ["tilewright"] if on_path else [sys.executable, "-m", "tilewright"]
    words += args.problem, "stress", "--replay", os.path.join(os.curdir, saved) if saved.startswith("-") else saved
    if args.time_limit != _TIME_LIMIT:
        words += "--time-limit", f"{args.time_limit:g}"
    if args.io != "stdio":
        words += "--io", args.io
    return command_line([*words, "--", *args.command] if args.command else words)
