"""Cutting sheets: the eight families beside the baseline, then memory, scaling, shapes and the contest's file."""

import mmap
import random
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import shapes
import workloads
from harness import TILEWRIGHT, Bench, Command, agree, kernel, peak_memory, table
from tilewright import _native, boards
from tilewright._base._choices import Pattern

_SOLVE: Command = [*TILEWRIGHT, "boards", "solve", "--threads", "1"]
_CUT_FILES = """
from tilewright import boards
for file in sys.argv[1:]:
    boards.format_answer([boards.solve(sheet) for sheet in boards.read(file)])
"""


def run(bench: Bench) -> None:
    side = 512 if bench.quick else 8192
    files = {family: bench.scratch / f"{family}.in" for family in workloads.FAMILIES}
    for family, file in files.items():
        file.write_bytes(workloads.boards(family, side, side, bench.seed).encode())
    _beside_the_baseline(bench, files, side)
    _solve_alone(bench, files, side)
    _memory(bench, files, side)
    _scaling(bench, side // 2)
    _shapes(bench, side)
    _small_sheets(bench)


def _text_to_text(text: bytes) -> str:
    return boards.format_answer([boards.solve(sheet, threads=1) for sheet in boards.parse(text)])


def _compare(bench: Bench, file: Path, repeats: int) -> tuple[float, float, list[object]]:
    """Our ratios to the baseline, in process and as a whole process, and a table's row."""
    theirs, expected = bench.process(repeats, [bench.baseline("boards")], file)
    ours, answer = bench.best_of(5 * repeats, partial(_text_to_text, file.read_bytes()))
    agree(file.name, answer, expected)
    whole, answer = bench.process(3, [*_SOLVE, file])
    agree(file.name, answer, expected)
    row: list[object] = [file.stem, 1e3 * theirs, 1e3 * ours, theirs / ours, 1e3 * whole, theirs / whole]
    if bench.other:
        other, answer = bench.process(repeats, bench.other, file)
        agree(f"{file.name}, from the other solver", answer.split(), expected.split())
        row += [1e3 * other, other / whole]
    return theirs / ours, theirs / whole, row


def _comparison(bench: Bench, rows: list[list[object]]) -> None:
    header = ["Input", "Baseline, ms", "A call in Python, ms", "Ratio", "Our whole process, ms", "Ratio"]
    table(header + (["Other, ms", "Other / whole process"] if bench.other else []), rows)


def _beside_the_baseline(bench: Bench, files: dict[str, Path], side: int) -> None:
    print(
        f"Text to text at {side} x {side}, on one thread. The baseline is always timed as a whole process. The first "
        "ratio sets a call inside a running Python against it (in process); the second, `tilewright boards solve` with "
        "Python's start (process against process)."
    )
    inside, whole, rows = zip(*(_compare(bench, file, 2) for file in files.values()), strict=True)
    _comparison(bench, list(rows))
    bench.target("sheets, in process, geometric mean", statistics.geometric_mean(inside), at_least=60)
    bench.target("sheets, in process, the worst family", min(inside), at_least=5)
    print(f"- sheets, process against process, geometric mean: {statistics.geometric_mean(whole):.3g}\n")
    if file := bench.public("codejam/large.in"):
        ratio, whole_ratio, row = _compare(bench, file, 10)
        _comparison(bench, [row])
        bench.target("large.in, in process", ratio, at_least=3)
        print(f"- large.in, process against process: {whole_ratio:.3g}")


def _nanoseconds(bench: Bench, sheet: boards.Sheet, pattern: Pattern = "checker") -> float:
    """For each cell."""
    seconds, _ = bench.best_of(5, partial(boards.solve, sheet, pattern=pattern, threads=1))
    return 1e9 * seconds / (sheet.rows * sheet.cols)


def _solve_alone(bench: Bench, files: dict[str, Path], side: int) -> None:
    def write_fresh() -> None:
        with mmap.mmap(-1, 2 * side * side) as memory:
            for _ in range(side):
                memory.write(line)

    def on_each_kernel(file: Path) -> Iterator[float]:
        (sheet,) = boards.read(file)
        for name in _native.kernels():
            with kernel(name):
                yield _nanoseconds(bench, sheet)

    line = b"\1" * (2 * side)
    fresh = 1e9 * bench.best_of(5, write_fresh)[0] / side**2
    print(f"\n`boards.solve` alone, in ns a cell. Writing two bytes a cell to fresh memory takes {fresh:.3g}.")
    table(["Family", *_native.kernels()], ([family, *on_each_kernel(file)] for family, file in files.items()))


def _memory(bench: Bench, files: dict[str, Path], side: int) -> None:
    if idle := peak_memory(_CUT_FILES):
        most = max(peak_memory(_CUT_FILES, file) or 0 for file in files.values()) - idle
        bench.target("peak memory from text to text, bytes a cell", most / side**2, at_most=3)


def _family(bench: Bench, family: str, rows: int, cols: int) -> boards.Sheet:
    return shapes.sheet(workloads.FAMILIES[family](random.Random(family + bench.seed), rows, cols), cols, "checker")


def _growth(bench: Bench, *small_and_large: Callable[[], object]) -> float:
    """They take turns, so that a slow spell of the machine meets both."""
    rounds = [[bench.best_of(2, work)[0] for work in small_and_large] for _ in range(1 if bench.quick else 7)]
    return statistics.median(large / small for small, large in rounds)


def _scaling(bench: Bench, side: int) -> None:
    def measure(family: str) -> tuple[float, float]:
        """The growth in time from text to text, and in `solve` alone."""
        sheets = [_family(bench, family, each, each) for each in (side, 4 * side)]
        texts = [boards.format_input([sheet]).encode() for sheet in sheets]
        return (
            _growth(bench, *(partial(_text_to_text, text) for text in texts)),
            _growth(bench, *(partial(boards.solve, sheet, threads=1) for sheet in sheets)),
        )

    print(f"\nHow many times longer 16 times the cells take ({side} to {4 * side} a side).")
    growth = {family: measure(family) for family in workloads.FAMILIES}
    table(["Family", "Text to text", "`boards.solve`"], ([family, *both] for family, both in growth.items()))
    bench.target("16 times the cells, text to text, the worst", max(text for text, _ in growth.values()), at_most=24)
    bench.target("16 times the cells, solve alone, the worst", max(alone for _, alone in growth.values()), at_most=24)


def _shapes(bench: Bench, side: int) -> None:
    def rows() -> Iterator[list[object]]:
        patterns: tuple[Pattern, ...] = ("checker", "solid")
        for name, shape in shapes.SHAPES.items():
            mask = shape(side, side)
            yield [name, *(_nanoseconds(bench, shapes.sheet(mask, side, each), each) for each in patterns)]
        cells = side * side // 16
        for short in (1, 4, 64):
            for height, width in (short, cells // short), (cells // short, short):
                mask = shapes.tiles(50)(height, width)
                times = (_nanoseconds(bench, shapes.sheet(mask, width, each), each) for each in patterns)
                yield [f"{height:,} x {width:,}", *times]

    print("\nOther shapes: `boards.solve` in ns a cell, with each pattern.")
    table(["Shape", "checker", "solid"], rows())


def _small_sheets(bench: Bench) -> None:
    def microseconds(side: int) -> float:
        sheets = [_family(bench, "defects-1e-2", side, side)] * 1000
        return 1e6 * bench.best_of(5, lambda: list(map(boards.solve, sheets)))[0] / len(sheets)

    table(["Side", "Microseconds a call of `boards.solve`"], ([side, microseconds(side)] for side in (4, 16, 64, 256)))
