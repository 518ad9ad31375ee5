"""Owen's 7x7, whose count is published, on every core."""

from functools import partial

from harness import Bench, agree, table
from tilewright import jigsaw


def run(bench: Bench) -> None:
    if file := bench.public("owen/pieces_07x07.txt"):
        puzzle = jigsaw.read(file)
        estimate = jigsaw.estimate(puzzle)
        seconds, count = bench.best_of(1, partial(jigsaw.count, puzzle))
        agree(file.name, count.up_to_rotation, 6297)
        rows = [
            ("Estimated", estimate.solutions, estimate.nodes, estimate.seconds),
            ("Counted", count.solutions, count.nodes, seconds),
        ]
        table(["", "Solutions", "Placements", "Seconds"], rows)
