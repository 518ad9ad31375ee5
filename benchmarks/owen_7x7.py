"""Owen's 7x7, whose count is published, on every core."""

from functools import partial

from harness import Bench, agree, peak_memory, table
from tilewright import jigsaw

_COUNT = "from tilewright import jigsaw; assert jigsaw.count(jigsaw.read(sys.argv[1])).up_to_rotation == 6297"


def run(bench: Bench) -> None:
    if file := bench.public("owen/pieces_07x07.txt"):
        puzzle = jigsaw.read(file)
        estimate = jigsaw.estimate(puzzle)
        seconds, count = bench.best_of(1, partial(jigsaw.count, puzzle))
        agree(file.name, count.up_to_rotation, 6297)
        rows = [
            (f"Estimated, by {estimate.method}", estimate.solutions, estimate.nodes, estimate.seconds),
            ("Counted", count.solutions, count.nodes, seconds),
        ]
        table(["", "Solutions", "Placements", "Seconds"], rows)
        assert estimate.seconds
        bench.target(
            "estimate, the factor in time", max(estimate.seconds / seconds, seconds / estimate.seconds), at_most=2
        )
        if peak := peak_memory(_COUNT, file):
            print(f"- the whole process, peak MB: {peak / 1e6:.0f}")
