"""`batch`: solve files and folders, with a line of results for each."""

import argparse
import importlib
import os
import re
import sys
import time
from types import ModuleType

from .._base._errors import InputError, counted
from .._base._run import seconds, thread_count
from .._batch._answering import Job
from .._batch._files import Batch
from .._batch._inputs import find_inputs
from .._batch._mirror import Mirror
from .._batch._results import STATUSES, Results
from .._io._records import RecordFile
from .._runners._scheduler import Scheduler
from ._cluster import add_scheduler, cluster
from ._files import same_file
from ._progress import ProgressBar
from ._reading import add_reading, reading_options
from ._streams import BAD_INPUT, OUT_OF_TIME, json_line, printable, say, write

EXAMPLE = {
    "jigsaw": "puzzles/ --results results.jsonl --time-limit 10",
    "boards": "masks/ --glob '*.png' --pattern solid --results results.jsonl --out-dir answers",
}
_PROBLEMS = {"jigsaw": "..jigsaw._problem", "boards": "..boards._answer"}
_FEWEST_FOR_PROCESSES = 256  # fewer easy files are solved in the time that processes take to start


def add_arguments(parser: argparse.ArgumentParser, problem: str) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder to walk")
    parser.add_argument("--results", required=True, metavar="FILE", help="JSON Lines: appended to, and resumed from")
    parser.add_argument(
        "--glob", action="append", default=[], metavar="PATTERN", help="in folders, only such files; repeatable"
    )
    parser.add_argument("--out-dir", metavar="DIR", help="also write each answer there, as INPUT.out")
    add_scheduler(parser)
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    parser.add_argument("-o", "--output", metavar="FILE", help="also write the summary here")
    _solve_command(problem).add_options(parser)
    add_reading(parser, problem)


def run(args: argparse.Namespace) -> int:
    started = time.perf_counter()
    args.paths = [path for given in args.paths for path in _expanded(given)]
    solve = _solve_command(args.problem)
    job = Job(
        importlib.import_module(_PROBLEMS[args.problem], __package__).PROBLEM,
        reading_options(args),
        solve.answer_options(args),
    )
    time_limit = seconds(args.time_limit)
    summary = None if args.output == "-" else args.output
    with RecordFile(args.results, "a file of batch results") as file:
        results = Results(file, {"problem": args.problem, **job.options, **job.reading}, time_limit)
        inputs = _inputs(args, summary)
        mirror = None
        if args.out_dir is not None:
            mirror = Mirror(args.out_dir, args.paths, results, job)
            inputs = mirror.without_answers(inputs, args.results)
        if not inputs:
            matching = f" that matches {' or '.join(args.glob)}" if args.glob else ""
            raise InputError(f"there is no input{matching} in {', '.join(args.paths)}")
        with cluster(args.scheduler) as executor, ProgressBar("solving", "inputs") as progress:
            batch = Batch(inputs, job, results, mirror, progress)
            if executor is None and args.engine == "python":
                batch.run(Scheduler(None, time_limit, 1, on="caller"), read_here=None)
            elif executor is None and len(inputs) >= _FEWEST_FOR_PROCESSES and thread_count(args.threads) > 1:
                pipes = set(filter(_reads_once, args.paths))
                batch.run(Scheduler(None, time_limit, args.threads, on="processes"), read_here=pipes)
            else:
                batch.run(Scheduler(executor, time_limit, args.threads), read_here=None)
    return _summarise(batch, time.perf_counter() - started, args)


def _solve_command(problem: str) -> ModuleType:
    """It has `add_options` and `answer_options`, so that both commands give one text."""
    return importlib.import_module(f".{problem}_solve", __package__)


def _expanded(path: str) -> list[str]:
    """The shells of Windows leave `*` and `?` to the program. No name there has either, but one may have `[`."""
    if sys.platform == "win32" and {"*", "?"} & set(path.removeprefix("\\\\?\\")):
        import glob

        return sorted(glob.glob(path.replace("[", "[[]"))) or [path]
    return [path]


def _reads_once(path: str) -> bool:
    """A pipe does, and a name such as /dev/stdin means another file to each process."""
    return path == "-" or path.startswith(("/dev/", "/proc/")) or not os.path.isfile(path)


def _inputs(args: argparse.Namespace, summary: str | None) -> dict[str, str]:
    """A file that `-o` names is an input like any other in its folder, unless it is empty or an earlier summary."""
    inputs = find_inputs(args.paths, args.glob, [args.results])
    if summary is None or not os.path.isfile(summary):
        return inputs
    others = {name: path for name, path in inputs.items() if not same_file(path, summary)}
    if len(others) < len(inputs):
        with open(summary, "rb") as file:
            if not re.match(rb'\Z|{"status": |[0-9,]+ inputs? in ', file.read(100)):
                raise InputError("the output would overwrite this input: name another file", summary)
    return others


def _summarise(batch: Batch, elapsed: float, args: argparse.Namespace) -> int:
    counts = {status: batch.statuses[status] for status in STATUSES}
    for message in batch.notices + batch.errors:
        say(message)
    status = "error" if counts["error"] or batch.unwritten else "timeout" if counts["timeout"] else "solved"
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    inputs = f"{batch.finished:,} input{'s' * (batch.finished != 1)}"
    sentence = f"{inputs} in {elapsed:.1f} s: {tally} ({batch.reused:,} reused); results in {args.results}"
    if batch.unwritten:
        sentence += f"; {counted(batch.unwritten, 'file')} in {args.out_dir} could not be written"
    say(sentence)
    if args.json:
        fields = {"status": status, "seconds": round(elapsed, 6), "inputs": batch.finished, "reused": batch.reused}
        write(args.output, [json_line(fields | counts)])
    elif args.output is not None:
        write(args.output, [f"{printable(sentence)}\n"])
    return {"error": BAD_INPUT, "timeout": OUT_OF_TIME}.get(status, 0)
