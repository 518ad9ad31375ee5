"""Small puzzles by the hundred thousand: arrays, files and `solve_many`, against the baseline looping over one file."""

import contextlib
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import workloads
from harness import TILEWRIGHT, Bench, Command, agree, peak_memory, table
from tilewright import jigsaw

# Making a puzzle takes longer than solving it, so the inputs repeat. This is far more than a branch predictor learns.
_DISTINCT = 10_000
_ITEMS = 200_000
_BASELINE_REPEATS = 4  # its time is in proportion to the file, and this is enough to hide its start
_SOLVE = """
from tilewright._cli import main
main(['jigsaw', 'solve', sys.argv[1], '-o', sys.argv[1] + '.out', '--threads=1'])
"""
_RATES = """
import sys, time
from tilewright import jigsaw
puzzles = [jigsaw.parse(text) for text in open(sys.argv[1]).read().split(";")]
def rate(work):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times) / len(puzzles)
print(rate(lambda: sum(1 for _ in jigsaw.solve_many(puzzles, threads=1))))
print(rate(lambda: sum(1 for puzzle in puzzles if jigsaw.solve(puzzle, threads=1))))
"""


class _Workload(NamedTuple):
    name: str
    texts: list[str]  # the distinct puzzles
    repeats: int
    answers: str  # the baseline's, to those
    baseline: float  # its seconds for each

    @property
    def items(self) -> int:
        return len(self.texts) * self.repeats


def run(bench: Bench) -> None:
    loads = [_workload(bench, *size) for size in workloads.SMALL if not bench.quick or size[0] == 5]
    _arrays(bench, loads)
    _files(bench, loads)
    _objects(bench, loads)
    _growth(bench, loads[0])


def _workload(bench: Bench, rows: int, cols: int, labels: int) -> _Workload:
    distinct, repeats = (200, 10) if bench.quick else (_DISTINCT, _ITEMS // _DISTINCT)
    texts = [workloads.jigsaw(rows, cols, labels, f"{bench.seed}{number}") for number in range(distinct)]
    seconds, answers = bench.process(
        2, [bench.baseline("jigsaw_first")], _file(bench, "".join(texts), _BASELINE_REPEATS)
    )
    once = answers[: len(answers) // _BASELINE_REPEATS]
    return _Workload(f"{rows}x{cols}, {labels} labels", texts, repeats, once, seconds / distinct / _BASELINE_REPEATS)


def _file(bench: Bench, text: str, repeats: int = 1) -> Path:
    with open(path := bench.scratch / "small.txt", "w", newline="\n") as file:
        file.writelines([text] * repeats)
    return path


@contextlib.contextmanager
def _one_core() -> Iterator[None]:
    """With one thread searching, another still reads and writes. It gets no core of its own."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _labels(load: _Workload, kind: type = np.int64) -> NDArray[Any]:
    rows, cols = map(int, load.texts[0].split()[:2])
    letters = "".join(line[-7::2] for text in load.texts for line in text.splitlines()[1:])
    labels = np.maximum(np.frombuffer(letters.encode(), np.uint8).astype(np.int64) - ord("a") + 1, 0)
    return np.tile(labels.reshape(-1, rows, cols, 4).astype(kind), (load.repeats, 1, 1, 1))


def _as_text(labels: NDArray[np.int64], found: jigsaw.SolvedArray) -> str:
    pieces, turns = (each.reshape(len(labels), -1, 1).astype(int) for each in (found.pieces, found.turns))
    placed = np.take_along_axis(labels.reshape(len(labels), -1, 4), pieces, 1)
    lying = np.take_along_axis(placed, (np.arange(4) - turns) % 4, 2)
    cells = np.concatenate([pieces + 1, np.where(lying, lying + ord("a") - 1, ord("0"))], 2)
    return "\n".join(["%d %c %c %c %c\n" * cells.shape[1]] * len(cells)) % tuple(cells.ravel().tolist())


def _report(bench: Bench, what: str, loads: list[_Workload], times: list[tuple[float, float]], target: float) -> None:
    rows = [
        (load.name, 1e6 * load.baseline, 1e6 * one / load.items, load.baseline * load.items / one, one / two)
        for load, (one, two) in zip(loads, times, strict=True)
    ]
    header = f"{what}, {loads[0].items:,} puzzles", "Baseline, µs each", "µs each", "Times the baseline", "Two threads"
    table(header, rows)
    bench.target(f"{what} over the baseline", geometric_mean(row[3] for row in rows), at_least=target)
    bench.target(f"{what} on two threads over one", geometric_mean(row[4] for row in rows), at_least=1.7)


def _arrays(bench: Bench, loads: list[_Workload]) -> None:
    def timed(load: _Workload) -> tuple[float, float]:
        labels, distinct = _labels(load), len(load.texts)
        with _one_core():
            one, found = bench.best_of(3, lambda: jigsaw.solve_array(labels, threads=1))
        two, again = bench.best_of(3, lambda: jigsaw.solve_array(labels, threads=2))
        last = jigsaw.SolvedArray._make(each[-distinct:] for each in found)
        agree(load.name, _as_text(labels[-distinct:], last), load.answers)
        agree(f"{load.name} on two threads", np.array_equal(found.pieces, again.pieces), True)
        return one, two

    _report(bench, "`solve_array`", loads, list(map(timed, loads)), 10)


def _solve_file(bench: Bench, file: Path, threads: int, repeats: int = 2) -> tuple[float, bytes]:
    """The best time of a whole process that writes to a file, and the digest of what it wrote."""
    command: Command = [*TILEWRIGHT, "jigsaw", "solve", file, "--threads", str(threads)]
    times = []
    for _ in range(1 if bench.quick else repeats):
        with open(bench.scratch / "small.out", "wb+") as output:
            started = time.perf_counter()
            subprocess.run(command, stdout=output, check=True)
            times.append(time.perf_counter() - started)
    with open(bench.scratch / "small.out", "rb") as written:
        return min(times), hashlib.file_digest(written, "sha256").digest()


def _files(bench: Bench, loads: list[_Workload]) -> None:
    def timed(load: _Workload) -> tuple[float, float]:
        file = _file(bench, "".join(load.texts), load.repeats)
        with _one_core():
            one, digest = _solve_file(bench, file, 1)
        two, again = _solve_file(bench, file, 2)
        expected = hashlib.sha256("\n".join([load.answers] * load.repeats).encode()).digest()
        agree(f"the file of {load.name}", [digest, again], [expected] * 2)
        return one, two

    _report(bench, "`jigsaw solve` as a process", loads, list(map(timed, loads)), 1.2)


def _objects(bench: Bench, loads: list[_Workload]) -> None:
    """The targets are against release 0.2. `TILEWRIGHT_BENCH_RELEASE` names an interpreter that has it."""
    old = os.environ.get("TILEWRIGHT_BENCH_RELEASE")
    rows: list[list[Any]] = []
    for load in loads:
        texts = load.texts[:2000]
        ours = [jigsaw.format_answer(each.value) for each in jigsaw.solve_many(map(jigsaw.parse, texts))]
        agree(f"solve_many on {load.name}", "\n".join(ours), load.answers[: len("\n".join(ours))])
        file = _file(bench, ";".join(texts))
        with _one_core():
            outputs = [
                subprocess.check_output([each, "-c", _RATES, file]) for each in filter(None, [sys.executable, old])
            ]
        rows.append([load.name, *(1e6 * float(word) for output in outputs for word in output.split())])
    table(("µs each", "`solve_many`", "`solve`", *(["`solve_many` in 0.2", "`solve` in 0.2"] if old else [])), rows)
    if not old:
        print("Skipped: the targets against release 0.2 need TILEWRIGHT_BENCH_RELEASE, an interpreter that has it.")
        return
    bench.target("solve_many over release 0.2", geometric_mean(row[3] / row[1] for row in rows), at_least=4)
    five = next(row for row in rows if row[0].startswith("5x5"))
    bench.target("one solve of a 5x5 over release 0.2", five[4] / five[2], at_least=2)


def _growth(bench: Bench, load: _Workload) -> None:
    rows = []
    for each in load, load._replace(repeats=10 * load.repeats):
        labels, file = _labels(each, np.uint8), _file(bench, "".join(each.texts), each.repeats)
        with _one_core():
            array, _ = bench.best_of(3, lambda: jigsaw.solve_array(labels, threads=1))  # noqa: B023
            process, _ = _solve_file(bench, file, 1)
        peak, (two, _) = (peak_memory(_SOLVE, file) or 1) / 2**20, _solve_file(bench, file, 2)
        rows.append((each.items, array, process, peak, process / two))
    table((f"Puzzles of {load.name}", "`solve_array`, s", "`jigsaw solve`, s", "Its peak MiB", "Two threads"), rows)
    bench.target("the longer file on two threads over one", rows[1][4], at_least=1.7)
    for column, what, most in (1, "solve_array's time", 11), (2, "a file's time", 11), (3, "a file's memory", 1.2):
        bench.target(f"{what} on ten times the puzzles", rows[1][column] / rows[0][column], at_most=most)
