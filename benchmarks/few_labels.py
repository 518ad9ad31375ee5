"""Counts that are too large to list, and the memory that they take."""

import workloads
from harness import Bench, agree, peak_memory, table
from tilewright import jigsaw

SHAPES = ((6, 6, 2), (4, 10, 2), (3, 10, 2))
_COUNT = "from tilewright import jigsaw; jigsaw.count(jigsaw.read(sys.argv[1]), memory={}, time_limit={})"


def run(bench: Bench) -> None:
    seeds = [bench.seed, *(f"{bench.seed}{number}" for number in range(0 if bench.quick else 9))]
    shapes = SHAPES[2:] if bench.quick else SHAPES
    counts = {shape: [_count(bench, shape, seed) for seed in seeds] for shape in shapes}
    print(f"On one thread, with the seed {bench.seed!r}; and the longest with any of {len(seeds)} seeds.")
    rows = (
        [" ".join(map(str, shape)), each[0][1].up_to_rotation, each[0][0], max(seconds for seconds, _ in each)]
        for shape, each in counts.items()
    )
    table(["Rows, columns, labels", "Up to rotation", "Seconds", "Longest"], rows)
    longest = max(seconds for each in counts.values() for seconds, _ in each)
    bench.target("few labels, the longest, in seconds", longest, at_most=30)
    _memory(bench)


def _count(bench: Bench, shape: tuple[int, int, int], seed: str) -> tuple[float, jigsaw.Count]:
    """No baseline can count these. So the count is made again in little memory, which takes another course."""
    puzzle = jigsaw.parse(workloads.jigsaw(*shape, seed))
    seconds, count = bench.best_of(1, lambda: jigsaw.count(puzzle, threads=1))
    if seed == bench.seed:
        agree(f"{shape}, in little memory", jigsaw.count(puzzle, memory=1).solutions, count.solutions)
    return seconds, count


def _memory(bench: Bench) -> None:
    """Each puzzle would take more than it is allowed."""
    file, rows = bench.scratch / "hungry.txt", []
    for shape, megabytes in ((7, 7, 2), 50), ((8, 8, 2), 300), ((6, 7, 4), 50), ((6, 8, 5), 300):
        file.write_text(workloads.jigsaw(*shape, bench.seed))
        peak = peak_memory(_COUNT.format(megabytes * 10**6, 0.1 if bench.quick else 6), file)
        if peak is None:
            return
        rows.append((" ".join(map(str, shape)), megabytes, peak / 1e6))
    table(["Rows, columns, labels", "Allowed, MB", "The process's peak, MB"], rows)
    bench.target("peak MB above `memory`, at most", max(peak - allowed for _, allowed, peak in rows), at_most=40)
