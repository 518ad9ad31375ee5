"""`stress`: hunt for an input that a solver gets wrong, shrink it, save it and show it."""

import argparse
import contextlib
import itertools
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._base._errors import InputError, TimeLimitExceeded
from .._base._run import seconds
from .._io._writing import differs, write_together
from .._judging._contest import SLOW, WRONG, Fault
from .._stress._hunt import Hunt, Shrinker
from .._stress._program import Program
from .._stress._system import command_line
from ._contests import check_folder, contest_of
from ._options import at_least_one, duration
from ._progress import ProgressBar
from ._streams import FAULT, INTERRUPTED, printable, say, write

EXAMPLE = {"jigsaw": "-- ./mine", "boards": "--seconds 60 -- python3 mine.py"}

_TIME_LIMIT = 2
_TO_ANSWER = 5  # seconds for our own answer: a replayed puzzle may be hard
_MOST_LINES, _MOST_COLUMNS, _MOST_BYTES = 101, 160, 4000  # shown; any jigsaw input fits


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.usage = "%(prog)s [options] [-- COMMAND...]"
    add = parser.add_argument
    add("command", nargs="*", metavar="COMMAND", help="your solver (default: the engine against the reference)")
    add("--runs", type=at_least_one, metavar="N", help="end the hunt after this many, if --seconds has not")
    add("--seconds", type=duration, default=10, metavar="S", help="to hunt, and as long again to shrink (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="another seed sends other inputs (default: 0)")
    shapes = contest_of(problem).shapes
    add("--shape", choices=(*shapes, "all"), action="append", help="repeatable (default: what the contest allows)")
    add("--time-limit", type=duration, default=_TIME_LIMIT, metavar="SECONDS", help="for each run (default: 2)")
    add("--io", choices=("stdio", "files"), default="stdio", help=f"files: {problem}.in and {problem}.out")
    add("--save", metavar="DIR", help="for the input and both answers (default: a new temporary folder)")
    add("--replay", metavar="PATH", help="instead of hunting, run on this file, or on each .in in this folder")


def parse(parser: argparse.ArgumentParser, argv: list[str], namespace: argparse.Namespace) -> argparse.Namespace:
    """Only `--` can tell the solver's flags from ours."""
    end = argv.index("--") if "--" in argv else len(argv)
    for at, word in enumerate(argv[:end]):  # each of our options takes one value
        if not word.startswith("-") and not (at and argv[at - 1].startswith("-") and "=" not in argv[at - 1]):
            parser.error(f"put -- between the options and your solver's command, as in: -- {word} ...")
    args = parser.parse_args(argv[:end], namespace)
    args.command = argv[end + 1 :]
    if "--" in argv and not args.command:  # as an unset $SOLVER leaves it, which must not pass for a right solver
        parser.error("no command follows --")
    return args


def run(args: argparse.Namespace) -> int:
    time_limit = seconds(args.time_limit)
    if not time_limit:
        raise InputError("--time-limit must be more than 0")
    check_folder("--save", args.save)
    kind = contest_of(args.problem)
    asked = args.shape or ()
    contest = kind([shape for shape in kind.shapes if shape in asked or "all" in asked])
    program = Program(args.command, time_limit, args.problem, files=args.io == "files") if args.command else None
    with program or contextlib.nullcontext():
        hunt = Hunt(contest, program, time_limit, args.seed)
        if args.replay is None:
            return _hunt(args, hunt)
        return _replay_folder(args, hunt) if os.path.isdir(args.replay) else _replay(args, hunt)


def _hunt(args: argparse.Namespace, hunt: Hunt[Any]) -> int:
    contest = hunt.contest
    started = time.monotonic()
    with ProgressBar("hunting", "runs") as progress:
        found = hunt.find(args.seconds, args.runs, progress)
    if hunt.excused:
        _tell_of_time_out(args, hunt)
    if found is None:
        runs = f"{hunt.runs} run{'s' * (hunt.runs != 1)}"
        write(None, [f"no fault found in {runs} ({time.monotonic() - started:.1f} s)\n"])
        return 0
    shrinker = Shrinker(hunt, *found)
    advice = _io_advice(args, hunt, *found)
    code, steady = FAULT, True
    try:
        with ProgressBar("shrinking", "runs") as progress:
            shrinker.shrink(0 if advice else args.seconds, progress)
        steady = shrinker.fault.kind == SLOW or hunt.repeats(shrinker.case, shrinker.fault) is not None
    except KeyboardInterrupt:
        say("interrupted: this is the smallest input so far")
        code = INTERRUPTED
    data, fault = contest.text(shrinker.case), shrinker.fault
    right = _right_answer(hunt, shrinker.case)
    saved = _save(args.save, {"input": data, "output": fault.output} | ({"answer": right} if right else {}))
    lines = [*_report(data, fault, right), *advice, f"found on run {hunt.runs}, on {contest.describe(found[0])}"]
    if contest.size(shrinker.case) < contest.size(found[0]):
        lines[-1] += f", and shrunk to {contest.describe(shrinker.case)}"
    if not steady:
        lines.append(
            "the fault does not show on every run: look for chance, or for memory that is read before it is set"
        )
    _show([*lines, f"saved: {saved}", f"replay: {_replay_command(args, saved)}"])
    return code


def _tell_of_time_out(args: argparse.Namespace, hunt: Hunt[Any]) -> None:
    case, excuse = min(hunt.excused, key=lambda each: hunt.contest.size(each[0]))
    say(f"time ran out on {hunt.contest.describe(case)}, and stress cannot tell slow from hung: {excuse.reason}")
    say("only lighter inputs followed; raise --time-limit to send them all")
    if hunt.program is not None:
        say(f"replay: {_replay_command(args, _save(args.save, {'slow': hunt.contest.text(case)}))}")


def _io_advice(args: argparse.Namespace, hunt: Hunt[Any], case: Any, fault: Fault) -> list[str]:
    if not hunt.wants_other_io(case, fault):
        return []
    if args.io == "stdio":
        return [f"it seems to open {args.problem}.in or {args.problem}.out: use --io files, which expects both"]
    return ["it seems to read standard input or to answer on standard output: use --io stdio, which expects both"]


def _replay(args: argparse.Namespace, hunt: Hunt[Any]) -> int:
    case = hunt.contest.read(args.replay)
    fault = hunt.attempt(case)
    if fault is None:
        _show(["no fault"])
        return 0
    _show([*_report(hunt.contest.text(case), fault, _right_answer(hunt, case)), *_io_advice(args, hunt, case, fault)])
    return FAULT


def _replay_folder(args: argparse.Namespace, hunt: Hunt[Any]) -> int:
    """As a judge would: each file's own bytes are sent, and running out of time has no excuse."""
    folder = Path(args.replay)
    files = sorted(file for file in folder.rglob("*.in") if not file.is_dir())
    if not files:
        raise InputError("there is no file named *.in in this folder", args.replay)
    tests = {file.relative_to(folder).as_posix(): (hunt.contest.read(str(file)), file) for file in files}
    failures = []
    for name, (case, file) in tests.items():
        fault, taken = hunt.timed_attempt(case, file.read_bytes())
        verdict = "ok" if fault is None else f"{fault.kind}: {fault.reason}"
        _show([f"{name:{max(map(len, tests))}}  {taken:6.3f} s  {verdict}"])
        if fault is not None:
            failures.append((case, fault))
    advice = _io_advice(args, hunt, *failures[0]) if failures else []
    _show([*advice, f"{len(tests) - len(failures)} of {len(tests)} passed"])
    return FAULT if failures else 0


def _right_answer(hunt: Hunt[Any], case: Any) -> bytes:
    """Empty where it takes too long, or where the engine that would give it is itself on trial."""
    with contextlib.suppress(TimeLimitExceeded):
        if hunt.program is not None:
            return hunt.contest.answer(case, _TO_ANSWER)
    return b""


def _save(folder: str | None, contents: dict[str, bytes]) -> str:
    """Write each as STEM.txt, or as STEM-2.txt and so on where that would replace another file. Gives the first's path.

    Where they cannot go in `folder`, they go in a temporary one.
    """
    place = tempfile.mkdtemp(prefix="tilewright-stress-") if folder is None else folder or os.curdir
    try:
        os.makedirs(place, exist_ok=True)
        for number in itertools.count(1):
            ending = ".txt" if number == 1 else f"-{number}.txt"
            files = {os.path.join(place, stem + ending): data for stem, data in contents.items()}
            if not any(itertools.starmap(differs, files.items())):
                break
        write_together(files)
    except OSError as error:
        if folder is None:
            raise
        say(f"cannot save in {folder}: {error.strerror}")
        return _save(None, contents)
    return next(iter(files))


def _report(data: bytes, fault: Fault, right: bytes) -> Iterator[str]:
    parts = {"input": data, "output": fault.output, "a right answer": right if fault.kind == WRONG else b""}
    for title, content in (*parts.items(), ("standard error", fault.messages)):
        if lines := content.decode(errors="replace").splitlines():
            yield f"{title}:"
            shown = lines if len(lines) <= _MOST_LINES and len(content) <= _MOST_BYTES else lines[:10]
            yield from (line if len(line) <= _MOST_COLUMNS else f"{line[:_MOST_COLUMNS]}..." for line in shown)
            if len(shown) < len(lines):
                yield f"... and {len(lines) - len(shown):,} more lines"
            yield ""
    yield f"{fault.kind}: {fault.reason}"


def _show(lines: list[str]) -> None:
    write(None, [f"{printable(line.expandtabs())}\n" for line in lines])


def _replay_command(args: argparse.Namespace, saved: str) -> str:
    on_path = os.path.basename(sys.argv[0]).startswith("tilewright") and shutil.which("tilewright")
    words = ["tilewright"] if on_path else [sys.executable, "-m", "tilewright"]
    words += args.problem, "stress", "--replay", os.path.join(os.curdir, saved) if saved.startswith("-") else saved
    if args.time_limit != _TIME_LIMIT:
        words += "--time-limit", f"{args.time_limit:g}"
    if args.io != "stdio":
        words += "--io", args.io
    return command_line([*words, "--", *args.command] if args.command else words)
