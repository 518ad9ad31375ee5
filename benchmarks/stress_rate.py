"""Runs a second of `stress` on the baselines, against a loop that merely starts them on the smallest example."""

import re
import subprocess
from pathlib import Path

from harness import ROOT, TILEWRIGHT, Bench, agree, table


def run(bench: Bench) -> None:
    runs = 300 if bench.quick else 5000
    rates = {
        problem: _rates(bench, problem, bench.baseline(name), runs)
        for problem, name in (("jigsaw", "jigsaw_first"), ("boards", "boards"))
    }
    table(
        ("Problem", "Starts a second", "stress, runs a second", "Share"),
        [(problem, bare, ours, ours / bare) for problem, (bare, ours) in rates.items()],
    )
    for problem, (bare, ours) in rates.items():
        bench.target(f"{problem} stress, against merely starting the baseline", ours / bare, at_least=0.7)


def _rates(bench: Bench, problem: str, program: Path, runs: int) -> tuple[float, float]:
    """Ours is the whole process, its own start included. A run is one file, however many cases it has."""
    example = (ROOT / "examples" / f"{problem}.txt").read_bytes()

    def start() -> None:
        for _ in range(runs):
            subprocess.run([program], input=example, stdout=subprocess.PIPE, check=True)

    bare, _ = bench.best_of(3, start)
    ours, report = bench.process(3, [*TILEWRIGHT, problem, "stress", f"--runs={runs}", "--seconds=600", "--", program])
    agree(f"the runs of {problem} stress", re.findall(r"no fault found in (\d+) runs", report), [str(runs)])
    return runs / bare, runs / ours
