"""Counts with reusable tiles and with a spare piece."""

import random
from functools import partial
from pathlib import Path

from counts import QUICK_SIZES, SIZES
from harness import Bench, agree, table
from tilewright import _native, jigsaw
from tilewright._base._run import run_terms
from tilewright.jigsaw._flat import to_engine

_WALK_SECONDS = 1.0  # enough for a rate: most of these walks are longer


def run(bench: Bench) -> None:
    _dominoes(bench)
    if folder := bench.public("owen"):
        _spare(bench, [folder / f"pieces_{size}.txt" for size in (QUICK_SIZES if bench.quick else SIZES)])


def _dominoes(bench: Bench) -> None:
    side, published = (8, 12_988_816) if bench.quick else (16, 2_444_888_770_250_892_795_802_079_170_816)
    order = side // 2
    half = [("." * 2 * row).center(side, "#") for row in range(1, order + 1)]
    boards = {
        f"{side}x{side}": (["." * side] * side, published),
        f"the Aztec diamond of order {order}": (half + half[::-1], 2 ** (order * (order + 1) // 2)),
    }
    for name, (outline, expected) in boards.items():
        puzzle = jigsaw.Puzzle(side, side, ["a000"], outline=outline, reuse=True)
        seconds, count = bench.best_of(3, partial(jigsaw.count, puzzle, threads=1))
        agree(f"dominoes on {name}", count.solutions, expected)
        print(f"- {name}: {count.solutions:,} tilings, {count.up_to_rotation:,} up to rotation")
        bench.target(f"dominoes on {name}, in seconds", seconds, at_most=1)


def _with_a_spare(puzzle: jigsaw.Puzzle, seed: str) -> jigsaw.Puzzle:
    """One more inner piece, of the labels that the others have."""
    pieces = [piece.edges for piece in puzzle.pieces]
    labels = sorted({label for edges in pieces if puzzle.rim not in edges for label in edges})
    return jigsaw.Puzzle(puzzle.rows, puzzle.cols, [*pieces, random.Random(seed).choices(labels, k=4)], spare=True)


def _walk(bench: Bench, puzzle: jigsaw.Puzzle, time_limit: float | None) -> tuple[float, int | None]:
    """The placements a second, and the solutions if it ended."""
    engine, terms = to_engine(puzzle), run_terms(time_limit, threads=1)
    seconds, tally = bench.best_of(1, lambda: _native.jigsaw_count(engine, None, 1 << 30, terms, "walk"))
    return tally.nodes / seconds, tally.solutions if tally.complete else None


def _spare(bench: Bench, files: list[Path]) -> None:
    ratios = []

    def row(file: Path) -> list[object]:
        plain = jigsaw.read(file)
        spare = _with_a_spare(plain, bench.seed)
        (plain_rate, _), (spare_rate, walked) = _walk(bench, plain, _WALK_SECONDS), _walk(bench, spare, None)
        seconds, count = bench.best_of(2, lambda: jigsaw.count(spare, threads=1))
        agree(f"{file.name} with a spare piece", count.solutions, walked)
        ratios.append(spare_rate / plain_rate)
        return [file.stem, plain_rate / 1e6, spare_rate / 1e6, count.nodes / seconds / 1e6, seconds]

    print("\nOwen's puzzles with one more inner piece: millions of placements a second, on one thread.")
    table(["Puzzle", "The plain walk", "The walk with a spare", "Its count", "That count's seconds"], map(row, files))
    bench.target("a spare piece, the walk's rate over the plain one, the least", min(ratios), at_least=0.5)
