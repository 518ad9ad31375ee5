"""How long the command takes to start, on the six-piece example."""

import sys

from harness import ROOT, TILEWRIGHT, Bench, agree, table


def run(bench: Bench) -> None:
    example = ROOT / "examples" / "jigsaw.txt"
    bare, _ = bench.process(40, [sys.executable, "-c", "pass"])
    ours, answer = bench.process(40, [*TILEWRIGHT, "jigsaw", "solve"], example)
    agree("the six-piece example", answer, bench.process(1, [bench.baseline("jigsaw_first")], example)[1])
    table(("Command", "ms"), [("python -c pass", bare * 1e3), ("tilewright jigsaw solve", ours * 1e3)])
    bench.target("Start, against a bare interpreter", ours / bare, at_most=4)
