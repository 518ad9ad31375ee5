"""Many inputs and long counts: the rate of `batch`, a second thread, memory, and what a journal or a cluster costs."""

import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import workloads
from harness import TILEWRIGHT, Bench, Command, agree, peak_memory, table
from tilewright import TimeLimitExceeded, jigsaw

_SOLVE_MANY = """
import itertools
from tilewright import jigsaw
texts = itertools.islice(itertools.cycle(open(sys.argv[1]).read().split(";")), {count})
assert sum(outcome.status == "solved" for outcome in jigsaw.solve_many(map(jigsaw.parse, texts))) == {count}
"""


def run(bench: Bench) -> None:
    easy = [workloads.jigsaw(5, 5, 26, f"{bench.seed}{number}") for number in range(300 if bench.quick else 20_000)]
    _easy_files(bench, easy)
    _second_thread(bench)
    if sys.platform == "linux":
        _memory(bench, easy)
    _long_count(bench)


def _folder(bench: Bench, name: str, texts: Iterable[str]) -> Path:
    folder = bench.scratch / name
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:06}.txt").write_text(text)
    return folder


def _afresh(bench: Bench, repeats: int, *commands: Command) -> list[tuple[float, str]]:
    """The best time and the output of each command, run in turns, with no results or journal to resume from."""
    runs = []
    for _ in range(1 if bench.quick else repeats):
        for command in commands:
            (bench.scratch / "record").unlink(missing_ok=True)
            runs.append(_timed(bench, command))
    return [min(runs[number :: len(commands)]) for number in range(len(commands))]


def _timed(bench: Bench, command: Command) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=bench.scratch, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done.stdout


def _batch(folder: Path, *flags: str) -> Command:
    return [*TILEWRIGHT, "jigsaw", "batch", folder.name, "--results", "record", *flags]


def _recorded_answers(bench: Bench) -> str:
    lines = map(json.loads, (bench.scratch / "record").read_text().splitlines())
    return "".join(line["answer"] for line in sorted(lines, key=lambda line: line["input"]))


def _once_a_file(program: Path, folder: Path, output: Path) -> str:
    """The cheapest way to start it: no shell, no pipe and no `subprocess`."""
    with open(output, "wb") as answers:
        for file in sorted(folder.iterdir()):
            streams = [(os.POSIX_SPAWN_OPEN, 0, file, os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, answers.fileno(), 1)]
            os.waitpid(os.posix_spawn(program, (program,), {}, file_actions=streams), 0)
    return output.read_text()


def _easy_files(bench: Bench, texts: list[str]) -> None:
    folder, program = _folder(bench, "easy", texts), bench.baseline("jigsaw_first")
    theirs, answers = bench.best_of(2, lambda: _once_a_file(program, folder, bench.scratch / "answers"))
    [(ours, _)] = _afresh(bench, 5, _batch(folder))
    agree("the easy files", _recorded_answers(bench), answers)
    again, _ = _timed(bench, _batch(folder))
    [(alone, _)] = _afresh(bench, 3, _batch(folder, "--threads", "1"))
    agree("the easy files on one thread", _recorded_answers(bench), answers)
    times = {
        "The baseline, started once a file": theirs,
        "`batch`": ours,
        "`batch --threads 1`": alone,
        "`batch` again, every line reused": again,
    }
    header = (f"{len(texts):,} easy 5x5 files", "Seconds", "Files a second")
    table(header, ((way, seconds, len(texts) / seconds) for way, seconds in times.items()))
    bench.target("batch over the baseline's rate", theirs / ours, at_least=15)


def _takes_10_to_100_ms(text: str) -> bool:
    puzzle, started = jigsaw.parse(text), time.perf_counter()
    try:
        jigsaw.solve(puzzle, threads=1, time_limit=0.1)
    except TimeLimitExceeded:
        return False
    return time.perf_counter() - started >= 0.01


def _second_thread(bench: Bench) -> None:
    """Some puzzles of that weight, each in several files."""
    candidates = (workloads.jigsaw(7, 7, 4 + number % 5, f"{bench.seed}{number}") for number in itertools.count())
    chosen = list(itertools.islice(filter(_takes_10_to_100_ms, candidates), 2 if bench.quick else 40))
    folder = _folder(bench, "slower", chosen * 6)
    (one, _), (two, _) = _afresh(bench, 3, _batch(folder, "--threads", "1"), _batch(folder, "--threads", "2"))
    answers = "".join(jigsaw.format_answer(jigsaw.solve(jigsaw.parse(text), threads=1)) for text in chosen)
    agree("the slower files", _recorded_answers(bench), answers * 6)
    table((f"{6 * len(chosen)} files of 10 to 100 ms", "Seconds"), [("One thread", one), ("Two threads", two)])
    bench.target("batch on two threads over one", one / two, at_least=1.8)


def _memory(bench: Bench, texts: list[str]) -> None:
    file = bench.scratch / "texts"
    file.write_text(";".join(texts[:200]))
    counts = len(texts), 10 * len(texts)
    peaks = {count: (peak_memory(_SOLVE_MANY.format(count=count), file) or 0) / 2**20 for count in counts}
    table(("Inputs to `solve_many`", "Peak MiB"), peaks.items())
    few, many = peaks.values()
    bench.target("solve_many's peak memory on ten times the inputs", many / few, at_most=1.2)


def _takes_30_to_60_s(text: str) -> bool:
    return 30 <= (jigsaw.estimate(jigsaw.parse(text), threads=2).seconds or 0) <= 60


def _long_count(bench: Bench) -> None:
    from loopback_cluster import LoopbackCluster

    candidates = (workloads.jigsaw(7, 7, 5, f"{bench.seed}{number}") for number in itertools.count())
    text = workloads.jigsaw(5, 5, 3, bench.seed) if bench.quick else next(filter(_takes_30_to_60_s, candidates))
    puzzle = _folder(bench, "count", [text]) / "000000.txt"
    count: Command = [*TILEWRIGHT, "jigsaw", "count", puzzle.resolve(), "--json"]
    with LoopbackCluster(_folder(bench, "cluster", [])) as cluster:
        cluster.add_workers("first", "second")
        ways = {
            "two threads": ("--threads", "2"),
            "a journal": ("--threads", "2", "--journal", "record"),
            "two Dask workers": ("--scheduler", cluster.address),
        }
        runs = dict(zip(ways, _afresh(bench, 1, *([*count, *flags] for flags in ways.values())), strict=True))
    plain, expected = runs["two threads"]
    table(("One count with", "Seconds"), ((way, seconds) for way, (seconds, _) in runs.items()))
    for way, (seconds, output) in list(runs.items())[1:]:
        for figure in ("solutions", "up_to_rotation", "complete"):
            agree(f"the count with {way}", json.loads(output)[figure], json.loads(expected)[figure])
        bench.target(f"a count's time with {way} over two threads", seconds / plain, at_most=1.15)
