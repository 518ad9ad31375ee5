"""Counting beside the baseline, on each kernel and on two threads; and how well `estimate` does."""

import itertools
import statistics
import sys
from functools import partial
from pathlib import Path

import distinct_pieces
from harness import TILEWRIGHT, Bench, agree, kernel, table
from tilewright import _native, jigsaw
from tilewright._base._run import run_terms
from tilewright.jigsaw._flat import to_engine

SIZES = ("07x06", "08x05", "09x05", "10x04", "11x04")
QUICK_SIZES = ("07x04",)
GENERATED = ((6, 7, 3, 6), (5, 8, 4, 5), (4, 11, 4, 5))  # rows, columns, both labels
_FIRST_CALL = """if True:
    import sys, time
    from tilewright.jigsaw import count, parse
    text = sys.stdin.buffer.read()
    started = time.perf_counter()
    found = count(parse(text), threads=1)
    print(time.perf_counter() - started, found.up_to_rotation, found.nodes)
"""
_WEIGHT = (1e8, 4e8)  # the placements of a walk, for a puzzle as heavy as Owen's


def run(bench: Bench) -> None:
    if folder := bench.public("owen"):
        files = [folder / f"pieces_{size}.txt" for size in (QUICK_SIZES if bench.quick else SIZES)]
        _beside_the_baseline(bench, "Owen's puzzles", files, {"avx512": 25, "avx2": 20, "portable": 7})
        _two_threads(bench, files)
        _estimates(bench, files)
    files = [_generated(bench, *shape) for shape in (((4, 6, 3, 4),) if bench.quick else GENERATED)]
    _beside_the_baseline(bench, "generated puzzles", files, {"avx2": 10})


def _generated(bench: Bench, rows: int, cols: int, frame_labels: int, inner_labels: int) -> Path:
    """The first of that shape whose weight is right. Weights differ a hundredfold from seed to seed."""
    file = bench.scratch / f"{rows}x{cols}.txt"
    for attempt in itertools.count():
        file.write_text(distinct_pieces.puzzle(rows, cols, frame_labels, inner_labels, f"{bench.seed}{attempt}"))
        terms = run_terms(time_limit=1)
        walk = _native.jigsaw_count(to_engine(jigsaw.read(file)), None, 1 << 30, terms, "walk")
        if bench.quick or (walk.complete and _WEIGHT[0] <= walk.nodes <= _WEIGHT[1]):
            break
    return file


def _count(bench: Bench, file: Path, threads: int = 1) -> tuple[float, jigsaw.Count]:
    """From text to answer."""
    text = file.read_bytes()
    return bench.best_of(2, lambda: jigsaw.count(jigsaw.parse(text), threads=threads))


def _first_call(bench: Bench, file: Path) -> tuple[float, int, int]:
    """The seconds, the classes and the placements. A first call pays for its fresh pages of memory."""
    seconds, classes, nodes = bench.process(1, [sys.executable, "-c", _FIRST_CALL], file)[1].split()
    return float(seconds), int(classes), int(nodes)


def _beside_the_baseline(bench: Bench, title: str, files: list[Path], targets: dict[str, int]) -> None:
    ratios: dict[str, list[float]] = {name: [] for name in (*_native.kernels(), "whole process")}

    def row(file: Path) -> list[object]:
        theirs, output = bench.process(1, [bench.baseline("jigsaw_count")], file)
        classes, their_nodes = map(int, output.split())
        times = {}
        for name in _native.kernels():
            with kernel(name):
                times[name], found, nodes = min(_first_call(bench, file) for _ in range(1 if bench.quick else 2))
            agree(f"{file.name}, on {name}", found, classes)
        times["whole process"], output = bench.process(2, [*TILEWRIGHT, "jigsaw", "count", "--threads", "1"], file)
        agree(file.name, output.split(", ")[1], f"{classes} up to rotation\n")
        for name, seconds in times.items():
            ratios[name].append(theirs / seconds)
        cells: list[object] = [file.stem, their_nodes, nodes, theirs, *times.values()]
        if bench.other:
            other, output = bench.process(2, bench.other, file)
            agree(f"{file.name}, from the other solver", output.split()[:1], [str(classes)])
            cells.append(other)
        return cells

    print(f"\nSeconds from text to answer, on one thread, as the first call in a process: {title}.")
    header = ["Puzzle", "Baseline's placements", "Ours", "Baseline", *ratios, *(["Other"] if bench.other else [])]
    table(header, map(row, files))
    for name, each in ratios.items():
        what, mean = f"counts, {title}, {name}, geometric mean", statistics.geometric_mean(each)
        if name in targets:
            bench.target(what, mean, at_least=targets[name])
        else:
            print(f"- {what}: {mean:.3g}")


def _two_threads(bench: Bench, files: list[Path]) -> None:
    def gain(file: Path) -> float:
        (one, count), (two, shared) = _count(bench, file), _count(bench, file, 2)
        agree(f"{file.name}, on two threads", shared.solutions, count.solutions)
        return one / two

    bench.target("counts, two threads against one", statistics.geometric_mean(map(gain, files)), at_least=1.7)
    longer = bench.scratch / "longer.txt"
    longer.write_text(distinct_pieces.puzzle(*((4, 6, 3, 4) if bench.quick else (5, 8, 3, 5)), bench.seed))
    print(f"- the same for a count of {_count(bench, longer)[0]:.2g} s: {gain(longer):.3g}")


def _estimates(bench: Bench, files: list[Path]) -> None:
    def measure(file: Path) -> tuple[float, float, float, float]:
        seconds, count = _count(bench, file)
        took, estimate = bench.best_of(1, partial(jigsaw.estimate, jigsaw.read(file), threads=1))
        assert estimate.nodes and estimate.solutions and estimate.seconds
        return estimate.nodes / count.nodes, estimate.solutions / count.solutions, estimate.seconds / seconds, took

    print("\n`estimate`: each figure over the true one.")
    figures = {file.stem: measure(file) for file in files}
    table(["Puzzle", "Placements", "Solutions", "Time", "Its own seconds"], ([k, *v] for k, v in figures.items()))
    nodes, solutions, _, took = zip(*figures.values(), strict=True)
    bench.target("estimate, the worst factor in placements", max(max(each, 1 / each) for each in nodes), at_most=2)
    bench.target("estimate, the worst factor in solutions", max(max(each, 1 / each) for each in solutions), at_most=10)
    bench.target("estimate, the longest, in seconds", max(took), at_most=1)
