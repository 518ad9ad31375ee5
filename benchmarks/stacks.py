"""Many small sheets, as an array and as a file, beside one process of the baseline that loops over them."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import TILEWRIGHT, Bench, Command, agree, peak_memory, table
from tilewright import boards

_SHEETS = {8: 100_000, 32: 10_000, 128: 1_000}  # by their side
_SOLVE: Command = [*TILEWRIGHT, "boards", "solve", "--threads"]
_SOLVE_A_FILE = """
import os
from tilewright._cli import main
main(["boards", "solve", sys.argv[1], "--threads", "1", "-o", os.devnull])
"""


def run(bench: Bench) -> None:
    stacks = {side: _stack(bench, length // (50 if bench.quick else 1), side) for side, length in _SHEETS.items()}
    files = {side: _file(bench, stack) for side, stack in stacks.items()}
    baseline = {side: bench.process(3, [bench.baseline("boards")], file) for side, file in files.items()}
    _arrays(bench, stacks, baseline)
    _files(bench, stacks, files, baseline)


def _stack(bench: Bench, length: int, side: int) -> NDArray[np.bool_]:
    """Chessboards, with 3% of their cells flipped."""
    flips = np.random.default_rng([side, *bench.seed.encode()]).random((length, side, side), np.float32) < 0.03
    return np.asarray(flips ^ (np.add.outer(range(side), range(side)) % 2 == 0))


def _file(bench: Bench, stack: NDArray[np.bool_], copies: int = 1) -> Path:
    length, side, _ = stack.shape
    rows = np.packbits(stack).tobytes().hex("\n", side // 8).upper().encode() + b"\n"
    header, each = b"%d %d\n" % (side, side), len(rows) // length
    cases = b"".join(header + rows[at : at + each] for at in range(0, len(rows), each))
    file = bench.scratch / f"stack-{side}-{copies}.in"
    file.write_bytes(b"%d\n" % (length * copies) + cases * copies)
    return file


def _arrays(bench: Bench, stacks: dict[int, NDArray[np.bool_]], baseline: dict[int, tuple[float, str]]) -> None:
    rows = []
    for side, stack in stacks.items():
        theirs, expected = baseline[side]
        ours, counts = bench.best_of(9, partial(boards.solve_array, stack, threads=1))
        cases = ({size: count for size, count in enumerate(row) if count} for row in counts.tolist())
        agree(f"the stack of side {side}", boards.format_answer(cases), expected)
        longer = np.concatenate([stack] * 10)
        one, many = bench.best_of(4, partial(boards.solve_array, longer, threads=1))
        two, shared = bench.best_of(4, partial(boards.solve_array, longer, threads=2))
        agree(
            f"two threads at side {side}",
            np.array_equal(many, shared) and np.array_equal(many[-len(stack) :], counts),
            True,
        )
        rows.append(
            (side, len(stack), 1e6 * theirs / len(stack), 1e6 * ours / len(stack), theirs / ours, one / ours, one / two)
        )
    print("`boards.solve_array` on one thread, in microseconds a sheet. The last two columns are on ten times as many.")
    table(["Side", "Sheets", "Baseline", "Ours", "Ratio", "Times as long", "Gain from a second thread"], rows)
    bench.target("solve_array, geometric mean", statistics.geometric_mean(row[4] for row in rows), at_least=10)
    bench.target("solve_array, the worst size", min(row[4] for row in rows), at_least=3)
    bench.target("solve_array, ten times the sheets", statistics.geometric_mean(row[5] for row in rows), at_most=11)
    bench.target("solve_array, two threads", statistics.geometric_mean(row[6] for row in rows), at_least=1.7)


def _files(
    bench: Bench, stacks: dict[int, NDArray[np.bool_]], files: dict[int, Path], baseline: dict[int, tuple[float, str]]
) -> None:
    rows, longer = [], {side: _file(bench, stack, 10) for side, stack in stacks.items()}
    for side, file in files.items():
        theirs, expected = baseline[side]
        ours, answer = bench.process(5, [*_SOLVE, "1", file])
        agree(file.name, answer, expected)
        one, alone = bench.process(3, [*_SOLVE, "1", longer[side]])
        two, shared = bench.process(3, [*_SOLVE, "2", longer[side]])
        agree(f"two threads on {longer[side].name}", (shared, alone[: len(expected)]), (alone, expected))
        rows.append((side, len(stacks[side]), 1e3 * theirs, 1e3 * ours, theirs / ours, one / ours, one / two))
    print("\n`boards solve` on a contest file, as a whole process, in ms.")
    table(["Side", "Sheets", "Baseline", "Ours", "Ratio", "Times as long", "Gain from a second thread"], rows)
    bench.target("boards solve, a file of 8x8 sheets", rows[0][4], at_least=1)
    bench.target("boards solve, ten times the sheets", statistics.geometric_mean(row[5] for row in rows), at_most=11)
    bench.target("boards solve, two threads", statistics.geometric_mean(row[6] for row in rows), at_least=1.7)
    if few := peak_memory(_SOLVE_A_FILE, files[8]):
        many = peak_memory(_SOLVE_A_FILE, longer[8]) or 0
        print(
            f"- peak memory: {few / 1e6:.3g} MB for {len(stacks[8]):,} sheets, {many / 1e6:.3g} MB for ten times that"
        )
        bench.target("boards solve, the memory for ten times the sheets", many / few, at_most=1.1)
