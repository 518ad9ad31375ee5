"""The best score: on Eternity II with five clues and with one, with a second thread, and on the ladder.

The targets are for six seeds of a minute each, and the default is shorter. `TILEWRIGHT_BENCH_SECONDS=60` and
`TILEWRIGHT_BENCH_SEEDS=6` give the whole run. Seeds run side by side, in `TILEWRIGHT_BENCH_JOBS` processes (default:
one for each core). `scores_long` has the run of half an hour.
"""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean

import scores_picture
import workloads
from harness import ROOT, Bench, agree, table
from tilewright import Progress, TimeLimitExceeded, jigsaw

Climb = list[tuple[float, int]]  # the seconds at which each better board came, and its score

TARGETS = {"Five clues": (5, 463), "One clue": (1, 465.5)}  # the clues, and the mean score in 60 s


def run(bench: Bench) -> None:
    _eternity(bench)
    _second_thread(bench)
    _ladder(bench)


def with_clues(bench: Bench, clues: int) -> jigsaw.Puzzle | None:
    """Eternity II. Each public instance lists the starter piece, then the four clues, and then pins of its own."""
    file = bench.data / "eternity2" / "e2-16x16-v00.json"
    if not file.exists():
        print(
            f"Skipped: no {file}. Its pieces are under copyright; it is in research/datasets/instances of "
            "raphael-anjou/eternity2 on GitHub.\n"
        )
        return None
    pinned = jigsaw.read(file)
    return jigsaw.Puzzle(pinned.rows, pinned.cols, pinned.pieces, hints=pinned.hints[:clues])


def climb(puzzle: jigsaw.Puzzle, seed: int, limit: float, threads: int = 1) -> Climb:
    """Every board is scored afresh, from its placements."""
    boards: list[tuple[float, jigsaw.Scored]] = []
    started = time.perf_counter()

    def note(board: jigsaw.Scored) -> None:
        boards.append((time.perf_counter() - started, board))

    jigsaw.best(puzzle, time_limit=limit, seed=seed, threads=threads, on_best=note)
    for _, board in boards:
        afresh = jigsaw.score(puzzle, board.placements)
        agree("a board's score", (board.matched, len(puzzle.pieces)), (afresh.matched, len(afresh.placements)))
    return [(seconds, board.matched) for seconds, board in boards]


def score_at(boards: Climb, seconds: float) -> int:
    """The first board comes whatever the time limit."""
    return max(score for at, score in boards if at <= max(seconds, boards[0][0]))


def _eternity(bench: Bench) -> None:
    limit = 0.1 if bench.quick else float(os.environ.get("TILEWRIGHT_BENCH_SECONDS", "6"))
    seeds = 1 if bench.quick else int(os.environ.get("TILEWRIGHT_BENCH_SEEDS", "4"))
    puzzles = {}
    for name, (clues, _) in TARGETS.items():
        if (puzzle := with_clues(bench, clues)) is None:
            return
        puzzles[name] = puzzle
    with ProcessPoolExecutor(int(os.environ.get("TILEWRIGHT_BENCH_JOBS", os.cpu_count() or 1))) as pool:
        sent = {name: [pool.submit(climb, puzzles[name], seed, limit) for seed in range(seeds)] for name in puzzles}
        climbs = {name: [each.result() for each in futures] for name, futures in sent.items()}

    def mean_at(name: str, seconds: float) -> float:
        return mean(score_at(each, seconds) for each in climbs[name])

    print(f"Eternity II: matched joints of 480, on one thread. Each is the mean of {seeds} seeds.")
    times = [limit / 300, limit / 30, limit / 6, limit]
    rows = (
        [name, *(f"{mean_at(name, at):.1f}" for at in times), " ".join(str(score_at(one, limit)) for one in each)]
        for name, each in climbs.items()
    )
    table(["Puzzle", *(f"In {at:.2g} s" for at in times), "Each, at the end"], rows)
    steps = [limit * 600 ** (step / 120 - 1) for step in range(121)]
    picture = ROOT / "build" / ("scores-quick.svg" if bench.quick else "scores.svg")
    picture.parent.mkdir(exist_ok=True)
    curves = {name: [(at, mean_at(name, at)) for at in steps] for name in climbs}
    picture.write_text(scores_picture.draw(curves), encoding="utf-8")
    print(f"The picture is in {picture.relative_to(ROOT)}.\n")
    for name, (_, goal) in TARGETS.items():
        what = f"{name.lower()}, joints above {goal:g} (the target for 60 s) in {limit:g} s"
        bench.target(what, mean_at(name, limit) - goal, at_least=0)


def _second_thread(bench: Bench) -> None:
    """The boards are the same on any number of threads, so the gain is how much sooner the same work is done."""
    limit, puzzle = 0.2 if bench.quick else 8.0, jigsaw.parse(workloads.jigsaw(16, 16, 17, bench.seed))
    reports: dict[int, list[Progress]] = {1: [], 2: []}
    boards: dict[int, list[jigsaw.Scored]] = {1: [], 2: []}
    for threads in 1, 2:
        jigsaw.best(
            puzzle, time_limit=limit, threads=threads, on_best=boards[threads].append, progress=reports[threads].append
        )
    common = min(map(len, boards.values()))
    agree("one thread and two", boards[2][:common], boards[1][:common])
    work = min(max((report.nodes for report in each), default=0) for each in reports.values())
    slow, quick = (next((each.seconds for each in reports[threads] if each.nodes >= work), limit) for threads in (1, 2))
    print("\nA second thread, on a 16x16 with 17 labels:")
    table(
        ["Placements", "Seconds, one thread", "Seconds, two", "ns a placement, one"],
        [[work, slow, quick, 1e9 * slow / max(work, 1)]],
    )
    bench.target("a second thread in best, times sooner", slow / quick, at_least=1.7)


def _ladder(bench: Bench) -> None:
    limit, rungs = (0.1, workloads.LADDER[::9]) if bench.quick else (1.0, workloads.LADDER)
    times: dict[str, tuple[float, float]] = {}
    for rows, cols, labels in rungs:
        puzzle = jigsaw.parse(workloads.jigsaw(rows, cols, labels, bench.seed))
        solve = partial(jigsaw.solve, puzzle, time_limit=limit, threads=1)
        try:
            solving, _ = bench.best_of(1, solve)
        except TimeLimitExceeded:
            continue
        repeats = 5 if solving < 0.02 else 1
        solving = bench.best_of(repeats, partial(solve, time_limit=None))[0] if repeats > 1 else solving
        seeking, board = bench.best_of(repeats, partial(jigsaw.best, puzzle, time_limit=None, threads=1))
        agree(f"a {rows}x{cols} of the ladder", jigsaw.score(puzzle, board.placements).matched, board.joints)
        times[f"{rows}x{cols} with {labels}"] = solving, seeking
    if not times:
        return
    ratios = sorted((seeking / solving, name) for name, (solving, seeking) in times.items())
    print(f"The {len(times)} puzzles of the ladder that `solve` answers in {limit:g} s, on one thread:")
    solving, seeking = map(sum, zip(*times.values(), strict=True))
    row = [solving, seeking, ratios[len(ratios) // 2][0], ratios[-1][1]]
    table(["Seconds, solve", "Seconds, best", "Median ratio", "Worst puzzle"], [row])
    bench.target("ladder, best's time to a perfect board over solve's, at worst", ratios[-1][0], at_most=2)
