"""The score matrix: whole sheets beside the baseline, single edits beside solving again, and its memory."""

import random
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial

import shapes
import workloads
from harness import TILEWRIGHT, Bench, agree, peak_memory, table
from tilewright import boards

_HOLD_A_MATRIX = """
from tilewright import boards
rows, cols = {}, {}
sheet = boards.Sheet._trusted(rows, cols, b"\\x80" * (rows * ((cols + 7) // 8)))
boards.ScoreMatrix([[1]])
"""


def run(bench: Bench) -> None:
    side = 256 if bench.quick else 4096
    _whole_sheets(bench, side)
    _edits(bench, side)
    _memory(bench, 1024 if bench.quick else side)
    _the_contest(bench)


def _text_to_text(text: bytes) -> str:
    return boards.format_answer([boards.ScoreMatrix(sheet).cut_all() for sheet in boards.parse(text)])


def _odd_shapes(side: int) -> Iterator[tuple[str, str]]:
    for name, shape in shapes.SHAPES.items():
        yield name, workloads.sheet(shape(side, side), side)
    cells = side * side // 4
    for rows, cols in (1, cells), (4, cells // 4), (cells // 4, 4), (64, cells // 64), (cells // 64, 64):
        yield f"{rows:,} x {cols:,}", workloads.sheet(shapes.tiles(50)(rows, cols), cols)


def _whole_sheets(bench: Bench, side: int) -> None:
    def compare(name: str, text: str) -> tuple[str, float, float, float]:
        file = bench.scratch / "matrix.in"
        file.write_bytes(text.encode())
        theirs, expected = bench.process(2, [bench.baseline("boards")], file)
        ours, answer = bench.best_of(5, partial(_text_to_text, text.encode()))
        agree(name, answer, expected)
        return name, 1e3 * theirs, 1e3 * ours, theirs / ours

    print(f"`cut_all`, text to text at {side} x {side} on one thread: a call in Python against the baseline's process.")
    families = [compare(family, workloads.boards(family, side, side, bench.seed)) for family in workloads.FAMILIES]
    others = [compare(*shape) for shape in _odd_shapes(side)]
    table(["Input", "Baseline, ms", "Matrix, ms", "Ratio"], families + others)
    mean = statistics.geometric_mean(row[-1] for row in families)
    bench.target("matrix, geometric mean of the families", mean, at_least=8)
    bench.target("matrix, the worst family or odd shape", min(row[-1] for row in families + others), at_least=2)


def _edits(bench: Bench, side: int) -> None:
    def measure(side: int, family: str = "defects-1e-3", cells: int = 2000) -> tuple[float, float]:
        """The microseconds for an edit and for `solve`. Each round has new cells, so that the caches do not flatter."""
        rng = random.Random(f"edits{bench.seed}")
        sheet = shapes.sheet(workloads.FAMILIES[family](rng, side, side), side, "checker")
        matrix = boards.ScoreMatrix(sheet)
        rounds = iter([[divmod(at, side) for at in rng.sample(range(side * side), cells)] for _ in range(7)])

        def edit() -> None:
            for row, col in next(rounds):
                matrix.remove(row, col)
                matrix.largest()
                matrix.restore(row, col)

        editing, _ = bench.best_of(7, edit)
        solving, counts = bench.best_of(5, partial(boards.solve, sheet))
        agree(f"the edited matrix of side {side}", matrix.cut_all(), counts)
        return 1e6 * editing / cells, 1e6 * solving

    print("\nRemove a random cell, find the largest board and restore the cell, all from Python.")
    print("A repair follows the boards round the cell, so it is slowest on a sheet that is one open board.")
    times = {each: measure(each) for each in (side // 4, side, 2 * side)}
    rows = [["defects-1e-3", each, *both] for each, both in times.items()]
    rows.append(["perfect", side, *measure(side, "perfect", 50)])
    table(["Family", "Side", "The three calls, microseconds", "`boards.solve`"], rows)
    bench.target(f"an edit against solving again, at {side}", times[side][1] / times[side][0], at_least=500)
    bench.target(f"an edit at {2 * side} against {side // 4}", times[2 * side][0] / times[side // 4][0], at_most=4)


def _memory(bench: Bench, side: int) -> None:
    def bytes_a_cell(rows: int, cols: int) -> float:
        code = _HOLD_A_MATRIX.format(rows, cols)
        busy = peak_memory(code + "matrix = boards.ScoreMatrix(sheet)\nmatrix.scores\nmatrix.cut_all()")
        return ((busy or 0) - (peak_memory(code) or 0)) / (rows * cols)

    if peak_memory(""):
        cells = side * side
        sizes = (side, side), (cells, 1), (1, cells), (cells // 513, 513)  # the last has the most padding
        peaks = [(f"{rows:,} x {cols:,}", bytes_a_cell(rows, cols)) for rows, cols in sizes]
        table(["Matrix", "Peak memory, bytes a cell"], peaks)
        bench.target("peak memory of a matrix, bytes a cell", max(peak for _, peak in peaks), at_most=3)


def _the_contest(bench: Bench) -> None:
    if folder := bench.public("codejam"):
        for name in "small", "large":
            answer = subprocess.check_output(
                [*TILEWRIGHT, "boards", "solve", "--engine", "matrix", folder / f"{name}.in"]
            )
            agree(f"{name}.in", answer, (folder / f"{name}.ans").read_bytes())
        print("- `boards solve --engine matrix` prints the jury's answers to small.in and large.in")
