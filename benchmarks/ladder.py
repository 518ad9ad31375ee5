"""Finding one solution: the ladder of 80 puzzles beside the textbook search, an impossible puzzle and a huge one."""

import random
import subprocess
import time
from collections.abc import Callable
from functools import partial

import ladder_picture
import workloads
from harness import ROOT, Bench, Command, agree, peak_memory, table
from ladder_picture import Rung, Times
from tilewright import TimeLimitExceeded, jigsaw

THREADS = 2


def run(bench: Bench) -> None:
    _ladder(bench)
    _unpaired_label(bench)
    _huge(bench)


def _ours(text: str, limit: float) -> float | None:
    started = time.perf_counter()
    try:
        answer = jigsaw.format_answer(jigsaw.solve(jigsaw.parse(text), time_limit=limit, threads=THREADS))
    except TimeLimitExceeded:
        return None
    return _checked(text, answer, time.perf_counter() - started)


def _program(command: Command, text: str, limit: float) -> float | None:
    started = time.perf_counter()
    try:
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, timeout=limit, check=True)
    except subprocess.TimeoutExpired:
        return None
    return _checked(text, done.stdout, time.perf_counter() - started)


def _checked(text: str, answer: str, seconds: float) -> float:
    puzzle = jigsaw.parse(text)
    verdict = jigsaw.check(puzzle, answer)
    agree(f"a {puzzle.rows}x{puzzle.cols} of the ladder", "right" if verdict else verdict.reason, "right")
    return seconds


def _ladder(bench: Bench) -> None:
    limit, rungs = (0.1, workloads.LADDER[::9]) if bench.quick else (2.0, workloads.LADDER)
    solvers: dict[str, Callable[[str, float], float | None]] = {"Tilewright": _ours}
    solvers["Baseline"] = partial(_program, [bench.baseline("jigsaw_first")])
    if bench.other:
        solvers["Other"] = partial(_program, bench.other)
    texts: dict[Rung, str] = {rung: workloads.jigsaw(*rung, bench.seed) for rung in rungs}
    times: dict[str, Times] = {
        name: {rung: solve(text, limit) for rung, text in texts.items()} for name, solve in solvers.items()
    }

    def within(name: str, seconds: float) -> set[Rung]:
        return {rung for rung, took in times[name].items() if took is not None and took <= seconds}

    print(f"Puzzles solved, of {len(rungs)}, with the seed {bench.seed!r}.")
    print(f"Tilewright has {THREADS} threads, inside a running Python. The baseline has one, and is a whole process.")
    bounds = [limit / 100, limit / 10, limit]
    rows = ([name, *(len(within(name, bound)) for bound in bounds)] for name in times)
    table(["Solver", *(f"In {bound:g} s" for bound in bounds)], rows)
    solved = within("Tilewright", limit)
    print("Unsolved:", ", ".join(f"{r}x{c} with {k}" for r, c, k in rungs if (r, c, k) not in solved) or "none")
    picture = ROOT / "build" / ("ladder-quick.svg" if bench.quick else "ladder.svg")
    picture.parent.mkdir(exist_ok=True)
    picture.write_text(ladder_picture.draw(times, limit), encoding="utf-8")
    print(f"The picture is in {picture.relative_to(ROOT)}.\n")
    bench.target("ladder, solved", len(solved), at_least=77)
    bench.target("ladder, solved by the baseline alone", len(within("Baseline", limit) - solved), at_most=0)


def _unpaired_label(bench: Bench) -> None:
    text = workloads.jigsaw(10, 10, 8, bench.seed).replace("a", "b", 1)
    seconds, answer = bench.best_of(1, lambda: jigsaw.solve(jigsaw.parse(text), time_limit=10))
    agree("a 10x10 with one label changed", answer, None)
    bench.target("a 10x10 with one label changed, ms to `impossible`", 1e3 * seconds, at_most=10)


def _huge(bench: Bench) -> None:
    puzzle = jigsaw.generate(50, 50, labels=2000, seed=random.Random(bench.seed).getrandbits(32))
    file = bench.scratch / "50x50.txt"
    file.write_text(jigsaw.format_input(puzzle))
    seconds = _ours(file.read_text(), 60)
    agree("the 50x50", seconds is not None, True)
    print(f"- a 50x50 with 2,000 labels, seconds: {seconds:.3g}")
    if peak := peak_memory("from tilewright import jigsaw; jigsaw.solve(jigsaw.read(sys.argv[1]))", file):
        bench.target("a 50x50 with 2,000 labels, peak MB", peak / 1e6, at_most=200)
