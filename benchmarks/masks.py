"""Rectangles in masks, on one thread: the largest, the fewest, and the nearest fit after an edit."""

import importlib
import random
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import workloads
from harness import TILEWRIGHT, Bench, agree, peak_memory, table
from tilewright import boards

_SMOOTH = ("blobs", "panorama", "rooms")
_SEARCH_FILES = """
from tilewright import boards
boards.largest_rectangle(boards.parse("1\\n1 4\\nF\\n")[0])
for file in sys.argv[1:]:
    boards.largest_rectangle(boards.read(file)[0])
"""


def run(bench: Bench) -> None:
    side = 512 if bench.quick else 4096
    files = {family: bench.scratch / f"{family}.mask" for family in workloads.MASKS}
    for family, file in files.items():
        file.write_bytes(workloads.mask(family, side, side, bench.seed).encode())
    sheets = {family: boards.read(file)[0] for family, file in files.items()}
    baseline = _largest(bench, files, side)
    _beside_the_package(bench, side // 2)
    _fewest(bench, sheets, baseline)
    _scaling(bench, sheets, side)
    if idle := peak_memory(_SEARCH_FILES):
        most = max(peak_memory(_SEARCH_FILES, file) or 0 for file in files.values()) - idle
        bench.target("the largest, peak memory from the file on, bytes a cell", most / side**2, at_most=1)
    _nearest(bench, sheets["pinholes-1e-2"], baseline["pinholes-1e-2"])


def _text_to_answer(text: bytes) -> list[str]:
    return list(map(str, boards.largest_rectangle(boards.parse(text)[0], threads=1) or ["none"]))


def _largest(bench: Bench, files: dict[str, Path], side: int) -> dict[str, float]:
    """It returns the baseline's seconds."""
    rows = []
    for family, file in files.items():
        theirs, expected = bench.process(3, [bench.baseline("rectangle")], file)
        ours, answer = bench.best_of(9, partial(_text_to_answer, file.read_bytes()))
        agree(family, answer, expected.split())
        whole, printed = bench.process(3, [*TILEWRIGHT, "boards", "largest", "--threads", "1", file])
        agree(f"{family}, from the command", printed, f"1 {expected}")
        alone, _ = bench.best_of(9, partial(boards.largest_rectangle, boards.read(file)[0]))
        rows.append((family, 1e3 * theirs, 1e3 * ours, theirs / ours, 1e3 * alone, 1e3 * whole, theirs / whole))
    print(f"`largest_rectangle` at {side} x {side}, from text to answer. The baseline is timed as a whole process.")
    header = [
        "Family",
        "Baseline, ms",
        "A call in Python, ms",
        "Ratio",
        "Without parsing, ms",
        "Our process, ms",
        "Ratio",
    ]
    table(header, rows)
    bench.target("the largest, geometric mean", statistics.geometric_mean(row[3] for row in rows), at_least=20)
    bench.target("the largest, the worst family", min(row[3] for row in rows), at_least=4)
    print(f"- the largest, process against process: {statistics.geometric_mean(row[-1] for row in rows):.3g}")
    return {row[0]: row[1] / 1e3 for row in rows}


def _beside_the_package(bench: Bench, side: int) -> None:
    """With the mask's contour from OpenCV, the quick way that its README gives. At the full size it takes minutes."""
    try:
        importing, package = bench.best_of(1, partial(importlib.import_module, "largestinteriorrectangle"))
        opencv = importlib.import_module("cv2")
    except ImportError:
        print("- Skipped: largestinteriorrectangle and opencv-python-headless are not both installed")
        return
    importlib.import_module("numba").set_num_threads(1)
    mask = np.asarray(boards.parse(workloads.mask("panorama", side, side, bench.seed))[0])
    contours, _ = opencv.findContours(mask.astype(np.uint8), opencv.RETR_EXTERNAL, opencv.CHAIN_APPROX_NONE)
    theirs, (_, _, cols, rows) = bench.best_of(1, partial(package.lir, mask, max(contours, key=len)[:, 0, :]))
    ours, found = bench.best_of(9, partial(boards.largest_rectangle, mask, threads=1))
    agree("the panorama's area", found and found.rows * found.cols, int(rows) * int(cols))
    print(
        f"- `panorama`, an array of side {side}: {1e3 * ours:.3g} ms, and largestinteriorrectangle {theirs:.3g} s "
        f"({theirs / ours:,.0f} times), after {importing:.3g} s to import and compile"
    )


def _merged_rows(mask: NDArray[np.bool_]) -> int:
    """The rectangles of a greedy merge: each run of 1s starts one, unless the row above has the very same run."""
    count, above = 0, np.zeros(0, int)
    for row in np.diff(np.pad(mask, ((0, 0), (1, 1)))):
        runs = np.flatnonzero(row).reshape(-1, 2) @ [len(row), 1]
        count, above = count + len(np.setdiff1d(runs, above, assume_unique=True)), runs
    return count


def _cover(found: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """How many rectangles lie on each cell."""
    corners, (row, col, rows, cols) = np.zeros(np.add(shape, 1), np.int32), found.T
    for y, x, sign in (row, col, 1), (row, col + cols, -1), (row + rows, col, -1), (row + rows, col + cols, 1):
        np.add.at(corners, (y, x), np.int32(sign))
    return corners.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1]


def _fewest(bench: Bench, sheets: dict[str, boards.Sheet], baseline: dict[str, float]) -> None:
    rows = []
    for family, sheet in sheets.items():
        seconds, found = bench.best_of(3, partial(boards.rectangles, sheet, threads=1))
        mask = np.asarray(sheet)
        agree(f"the cover of {family}", np.array_equal(_cover(np.asarray(found), mask.shape), mask), True)
        middle = mask[len(mask) // 2 :, len(mask) // 2 :][:128, :128]
        agree(f"the middle of {family}", boards.rectangles(middle), boards.reference.rectangles(middle))
        merged = _merged_rows(mask)
        rows.append(
            (family, 1e3 * seconds, seconds / baseline[family], len(found), merged, f"{1 - len(found) / merged:.1%}")
        )
    print("\n`rectangles`, beside the baseline's time for the largest.")
    table(["Family", "ms", "Times the baseline's", "Rectangles", "From a greedy merge of rows", "Fewer by"], rows)
    for name, smooth, most in ("blobs, panorama and rooms", True, 1), ("the others", False, 20):
        worst = max(row[2] for row in rows if (row[0] in _SMOOTH) == smooth)
        bench.target(f"the fewest against the baseline's time, {name}", worst, at_most=most)


def _scaling(bench: Bench, sheets: dict[str, boards.Sheet], side: int) -> None:
    def growth(function: Callable[[Any], object], small: object, large: object) -> float:
        """They take turns, so that a slow spell of the machine meets both."""
        rounds = [[bench.best_of(1, partial(function, each))[0] for each in (small, large)] for _ in range(3)]
        return min(large for _, large in rounds) / min(small for small, _ in rounds)

    rows = []
    for family, large in sheets.items():
        (small,) = boards.parse(workloads.mask(family, side // 4, side // 4, bench.seed))
        texts = (boards.format_input([sheet]).encode() for sheet in (small, large))
        alone = (growth(function, small, large) for function in (boards.largest_rectangle, boards.rectangles))
        rows.append((growth(_text_to_answer, *texts), *alone))
    print(f"\nHow many times longer 16 times the cells take ({side // 4} to {side} a side).")
    header = ["Family", "The largest, from text", "The largest alone", "The fewest"]
    table(header, ([family, *row] for family, row in zip(sheets, rows, strict=True)))
    bench.target("16 times the cells, the largest, the worst", max(max(row[:2]) for row in rows), at_most=24)
    bench.target("16 times the cells, the fewest, the worst", max(row[2] for row in rows), at_most=40)


def _nearest(bench: Bench, sheet: boards.Sheet, baseline: float) -> None:
    """Each round has new cells, so that the caches do not flatter."""
    rng, matrix, edits = random.Random(f"near{bench.seed}"), boards.ScoreMatrix(sheet, pattern="solid"), 2000
    rounds = iter(
        [[divmod(at, sheet.cols) for at in rng.sample(range(sheet.rows * sheet.cols), edits)] for _ in range(7)]
    )

    def edit_and_find() -> tuple[tuple[int, int], boards.Rectangle | None]:
        for cell in next(rounds):
            matrix.remove(*cell)
            found = matrix.find((2, 3), near=cell)
        return cell, found

    seconds, (cell, found) = bench.best_of(7, edit_and_find)
    free = np.asarray(matrix) > 0
    both = free[:-1] & free[1:]
    rows, cols = np.nonzero(both[:, :-2] & both[:, 1:-1] & both[:, 2:])
    nearest = ((rows - cell[0]) ** 2 + (cols - cell[1]) ** 2).argmin()
    agree("the nearest fit", found, (rows[nearest], cols[nearest], 2, 3))
    print(f"- removing a cell and then `find((2, 3), near=...)` from it: {1e6 * seconds / edits:.3g} microseconds")
    bench.target("an edit and a find, against the baseline's scan", baseline * edits / seconds, at_least=20_000)
