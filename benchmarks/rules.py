"""Finding one solution to the puzzles that people make by hand: scattered hints, no border, strips and huge boards."""

import time

import workloads
from harness import Bench, agree, table
from tilewright import TimeLimitExceeded, jigsaw

THREADS = 2


def run(bench: Bench) -> None:
    limit, rungs = (0.1, workloads.RULES[1::5]) if bench.quick else (2.0, workloads.RULES)
    print(f"The seed is {bench.seed!r}. Each puzzle has {limit:g} s on {THREADS} threads, inside a running Python.")
    times = {rung: _seconds(workloads.ruled(*rung, bench.seed), limit) for rung in rungs}
    rows = (
        [f"{rows}x{cols}", labels, rule, "unsolved" if took is None else took]
        for (rows, cols, labels, rule), took in times.items()
    )
    table(["Board", "Labels", "Rule", "Seconds"], rows)
    solved = sum(took is not None for took in times.values())
    bench.target(f"rules, solved of {len(rungs)}", solved, at_least=28)


def _seconds(text: str, limit: float) -> float | None:
    """From the text to a solution, which is then checked. None if that takes longer than the limit."""
    started = time.perf_counter()
    puzzle = jigsaw.parse(text)
    try:
        solution = jigsaw.solve(puzzle, time_limit=limit, threads=THREADS)
    except TimeLimitExceeded:
        return None
    took = time.perf_counter() - started
    verdict = jigsaw.check(puzzle, jigsaw.format_answer(solution))
    agree(f"a {puzzle.rows}x{puzzle.cols} of the rules", "right" if verdict else verdict.reason, "right")
    return took if took <= limit else None
