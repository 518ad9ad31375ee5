"""The best score: on Eternity II's public instances and Owen's 16x16, with a second thread, and on the ladder.

Each instance takes a minute of one core. `TILEWRIGHT_BENCH_JOBS=2` runs two at a time.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean

import scores_picture
import workloads
from harness import ROOT, Bench, agree, table
from tilewright import TimeLimitExceeded, jigsaw

Climb = list[tuple[float, int]]  # the seconds at which each better board came, and its score

TEN, OWEN = "The ten instances", "Owen's 16x16"
TARGETS = {TEN: (458, 461), OWEN: (461, 464)}  # in 2 s and in 60 s


def run(bench: Bench) -> None:
    _public(bench)
    _second_thread(bench)
    _ladder(bench)


def _climb(puzzle: jigsaw.Puzzle, seed: int, limit: float, threads: int = 1) -> Climb:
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


def _score_at(climb: Climb, seconds: float) -> int:
    """The first board comes whatever the time limit."""
    return max(score for at, score in climb if at <= max(seconds, climb[0][0]))


def _public(bench: Bench) -> None:
    runs: list[tuple[str, jigsaw.Puzzle, int]] = []
    if files := sorted((bench.data / "eternity2").glob("e2-16x16-v*.json")):
        runs += [(TEN, jigsaw.read(file), 0) for file in files]
    else:
        print(
            f"Skipped: no e2-16x16-v*.json in {bench.data / 'eternity2'}. Their pieces are under copyright; they are "
            "in research/datasets/instances of raphael-anjou/eternity2 on GitHub.\n"
        )
    if owen := bench.public("owen/pieces_16x16.txt"):
        runs += [(OWEN, jigsaw.read(owen), seed) for seed in range(2)]
    if not runs:
        return
    limit = 0.1 if bench.quick else 60.0
    with ThreadPoolExecutor(int(os.environ.get("TILEWRIGHT_BENCH_JOBS", "1"))) as pool:
        done = list(pool.map(lambda each: (each[0], _climb(each[1], each[2], limit)), runs))
    climbs = {name: [climb for each, climb in done if each == name] for name, _ in done}

    def mean_at(name: str, seconds: float) -> float:
        return mean(_score_at(climb, seconds) for climb in climbs[name])

    print("Matched joints of 480, on one thread: the mean over the instances, or for Owen's over two seeds.")
    times = [limit / 300, limit / 30, limit / 6, limit]
    rows = (
        [name, *(f"{mean_at(name, at):.1f}" for at in times), " ".join(str(_score_at(one, limit)) for one in each)]
        for name, each in climbs.items()
    )
    table(["Puzzle", *(f"In {at:.2g} s" for at in times), "Each, at the end"], rows)
    steps = [limit * 600 ** (step / 120 - 1) for step in range(121)]
    picture = ROOT / "build" / ("scores-quick.svg" if bench.quick else "scores.svg")
    picture.parent.mkdir(exist_ok=True)
    curves = {name: [(at, mean_at(name, at)) for at in steps] for name in climbs}
    picture.write_text(scores_picture.draw(curves), encoding="utf-8")
    print(f"The picture is in {picture.relative_to(ROOT)}.\n")
    for name in climbs:
        for seconds, goal in zip((limit / 30, limit), TARGETS[name], strict=True):
            bench.target(f"{name}, joints above {goal} in {seconds:.2g} s", mean_at(name, seconds) - goal, at_least=0)


def _second_thread(bench: Bench) -> None:
    """The boards are the same on any number of threads, so the gain is how much sooner they come."""
    limit, rows = 0.1 if bench.quick else 4.0, []
    for seed in range(1 if bench.quick else 3):
        puzzle = jigsaw.parse(workloads.jigsaw(16, 16, 17, f"{bench.seed}{seed}"))
        one, two = (_climb(puzzle, seed, limit, threads) for threads in (1, 2))
        common = min(len(one), len(two))
        agree("one thread and two", [score for _, score in two[:common]], [score for _, score in one[:common]])
        (slow, score), (quick, _) = one[common - 1], two[common - 1]
        rows.append([seed, one[-1][1], two[-1][1], score, slow, quick, slow / quick])
    print(f"\nA second thread, on 16x16 puzzles with 17 labels, for {limit:g} s:")
    table(["Seed", "Score, one", "Score, two", "Time to", "Seconds, one", "Seconds, two", "Times sooner"], rows)


def _ladder(bench: Bench) -> None:
    limit, rungs = (0.1, workloads.LADDER[::9]) if bench.quick else (2.0, workloads.LADDER)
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
