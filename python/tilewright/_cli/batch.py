"""`batch`: solve files and folders, with a line of results for each."""

import argparse
import importlib
import os
import re
import sys
import time
from types import ModuleType

from .._base._errors import InputError
from .._base._run import seconds, thread_count
from .._batch._answering import Job
from .._batch._files import Batch
from .._batch._inputs import find_inputs
from .._batch._mirror import Mirror
from .._batch._results import STATUSES, Results
from .._io._records import RecordFile
from .._runners._scheduler import Scheduler
from ._cluster import add_scheduler, cluster
from ._progress import ProgressBar
from ._reading import add_reading, reading_options
from ._streams import BAD_INPUT, OUT_OF_TIME, json_line, printable, say, write

EXAMPLE = {
    "jigsaw": "puzzles/ --results results.jsonl --time-limit 10",
    "boards": "masks/ --glob '*.png' --pattern solid --results results.jsonl --out-dir answers",
}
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
    job = Job(solve.PROBLEM, reading_options(args), solve.answer_options(args))
    time_limit = seconds(args.time_limit)
    outputs = _outputs(args)
    with RecordFile(args.results, "a file of batch results") as file:
        results = Results(file, {"problem": args.problem, **job.options, **job.reading}, time_limit)
        inputs = find_inputs(args.paths, args.glob, outputs)
        mirror = None
        if args.out_dir is not None:
            mirror = Mirror(args.out_dir, args.paths, results)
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
    """It has `add_options`, `answer_options` and `PROBLEM`, so that both commands give one text."""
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


def _outputs(args: argparse.Namespace) -> list[str]:
    """The results and the summary, checked before any work is done."""
    if args.results == "-":
        raise InputError("the results are read back to resume, so --results must name a file")
    if args.output in (None, "-"):
        return [args.results]
    if _would_overwrite(
        os.path.realpath(args.output), [os.path.realpath(path) for path in (args.results, *args.paths)]
    ):
        raise InputError("the summary would overwrite the results or an input: give -o another file", args.output)
    return [args.results, args.output]


def _would_overwrite(output: str, paths: list[str]) -> bool:
    """A file within an input folder is an input, unless it is an earlier run's summary."""
    if not (os.path.isfile(output) and any(output.startswith(os.path.join(path, "")) for path in paths)):
        return output in paths
    with open(output, "rb") as file:
        return not re.match(rb'\Z|{"status": |[0-9,]+ inputs? in ', file.read(100))


def _summarise(batch: Batch, elapsed: float, args: argparse.Namespace) -> int:
    counts = {status: batch.statuses[status] for status in STATUSES}
    for message in batch.notices + batch.errors:
        say(message)
    status, code = (
        ("error", BAD_INPUT) if counts["error"] else ("timeout", OUT_OF_TIME) if counts["timeout"] else ("solved", 0)
    )
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    inputs = f"{batch.finished:,} input{'s' * (batch.finished != 1)}"
    sentence = f"{inputs} in {elapsed:.1f} s: {tally} ({batch.reused:,} reused); results in {args.results}"
    say(sentence)
    if args.json:
        fields = {"status": status, "seconds": round(elapsed, 6), "inputs": batch.finished, "reused": batch.reused}
        write(args.output, [json_line(fields | counts)])
    elif args.output is not None:
        write(args.output, [f"{printable(sentence)}\n"])
    return code
