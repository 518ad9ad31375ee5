"""One picture from reusable tiles: terrains beside a SAT solver, an aperiodic set, and the mutilated chessboard."""

import importlib
import importlib.util
import multiprocessing
import time
from collections import defaultdict
from functools import partial
from itertools import pairwise
from multiprocessing.connection import Connection
from statistics import geometric_mean

import wang_sets
import workloads
from harness import Bench, agree, table
from tilewright import TimeLimitExceeded, jigsaw
from tilewright.jigsaw import Puzzle

SEEDS = 5
LARGEST_SIDE = 64
PEER_SECONDS = 12  # for CaDiCaL's search


def run(bench: Bench) -> None:
    print("Each time is of `solve` on a parsed puzzle, on one thread. CaDiCaL's is of its search alone.")
    print(f"That is stopped at {PEER_SECONDS} s, which then counts as its time.")
    _terrains(bench)
    bench.target("Jeandel and Rao's tiles on 32x32, seconds", _seconds(wang_sets.aperiodic(32), 0), at_most=1)
    for side in range(LARGEST_SIDE, 32, -8):
        try:
            print(f"- the largest side in 10 s, of {LARGEST_SIDE} at most: {side},", end=" ")
            print(f"in {_seconds(wang_sets.aperiodic(side), 0, 10):.3g} s")
            break
        except TimeLimitExceeded:
            print("not reached")
    seconds, answer = bench.best_of(1, partial(jigsaw.solve, wang_sets.dominoes(wang_sets.mutilated_chessboard(8))))
    agree("the mutilated chessboard", answer, None)
    bench.target("the mutilated chessboard, seconds to `impossible`", seconds, at_most=1)


def _terrains(bench: Bench) -> None:
    has_peer = importlib.util.find_spec("pysat") is not None
    if not has_peer:
        print("Skipped: CaDiCaL, since python-sat is not installed.")
    slowest: list[float] = []
    ratios: list[float] = []

    def row(terrain: tuple[int, int, int]) -> list[object]:
        puzzle = jigsaw.parse(workloads.terrain(*terrain, bench.seed))
        times = sorted(_seconds(puzzle, seed) for seed in range(SEEDS))
        peer = _peer_seconds(puzzle) if has_peer and puzzle.rows == LARGEST_SIDE else None
        slowest.append(times[-1])
        ratios.extend([peer / times[SEEDS // 2]] if peer else [])
        return [*terrain, len(puzzle.pieces), 1e3 * times[SEEDS // 2], 1e3 * times[-1], 1e3 * peer if peer else ""]

    header = ["Side", "Terrains", "Hinted, %", "Tiles", f"Median of {SEEDS} seeds, ms", "Slowest", "CaDiCaL"]
    table(header, map(row, workloads.TERRAINS[:9:4] if bench.quick else workloads.TERRAINS))
    bench.target("terrains, the slowest, seconds", max(slowest), at_most=0.1)
    if ratios:
        print(f"- against CaDiCaL on 64x64, the geometric mean: {geometric_mean(ratios):.3g}")
        bench.target("terrains against CaDiCaL, the least ratio", min(ratios), at_least=10)


def _seconds(puzzle: Puzzle, seed: int, limit: float | None = None) -> float:
    started = time.perf_counter()
    solution = jigsaw.solve(puzzle, seed=seed, time_limit=limit, threads=1)
    seconds = time.perf_counter() - started
    agree("a map of Wang tiles", solution is not None and bool(jigsaw.check(puzzle, solution)), True)
    return seconds


def _peer_seconds(puzzle: Puzzle) -> float:
    """In a process of its own, since PySAT cannot interrupt CaDiCaL."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_cadical, args=(puzzle, sender))
    process.start()
    sender.close()
    receiver.recv()
    is_solved, seconds = receiver.recv() if receiver.poll(PEER_SECONDS) else (True, PEER_SECONDS)
    process.kill()
    process.join()
    agree("CaDiCaL on a map of Wang tiles", is_solved, True)
    return float(seconds)


def _cadical(puzzle: Puzzle, sender: Connection) -> None:
    """A variable for each cell and tile, and for each edge and label. Tiles do not turn, and there is no border."""
    variables: dict[object, int] = defaultdict(lambda: len(variables) + 1)
    solver = importlib.import_module("pysat.solvers").Cadical195()
    hinted = {(hint.row, hint.col): hint.serial for hint in puzzle.hints}
    labels: dict[object, set[int]] = defaultdict(set)
    for row in range(puzzle.rows):
        for col in range(puzzle.cols):
            edges = ("above", row, col), ("left", row, col + 1), ("above", row + 1, col), ("left", row, col)
            tiles = [piece for piece in puzzle.pieces if hinted.get((row, col), piece.serial) == piece.serial]
            solver.add_clause([variables[row, col, serial] for serial, _ in tiles])
            for serial, shown in tiles:
                for edge, label in zip(edges, shown, strict=True):
                    labels[edge].add(variables[edge, label])
                    solver.add_clause([-variables[row, col, serial], variables[edge, label]])
    # An edge has at most one label, by the sequential encoding.
    for each in map(sorted, labels.values()):
        for earlier, later in pairwise(each):
            seen, next_seen = variables["seen", earlier], variables["seen", later]
            solver.append_formula([[-earlier, seen], [-seen, next_seen], [-seen, -later]])
    sender.send("encoded")
    started = time.perf_counter()
    sender.send((solver.solve(), time.perf_counter() - started))
