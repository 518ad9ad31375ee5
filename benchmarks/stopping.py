"""How long after its time limit each search returns, on the largest inputs. Ctrl-C is seen by the same checks."""

import contextlib
import time
from collections.abc import Callable
from functools import partial

import shapes
import workloads
from harness import Bench, table
from tilewright import TimeLimitExceeded, boards, jigsaw


def run(bench: Bench) -> None:
    limits = [0.02] if bench.quick else [0.005 * 1.5**step for step in range(11)]
    searches: dict[str, Callable[..., object]] = {}
    for side, labels in [(10, 9)] if bench.quick else [(10, 9), (20, 12), (32, 5), (64, 5), (64, 40)]:
        puzzle, name = jigsaw.generate(side, side, labels=labels), f"{side}x{side} with {labels} labels"
        searches[f"solve, {name}"] = partial(jigsaw.solve, puzzle)
        searches[f"solve canonical, {name}"] = partial(jigsaw.solve, puzzle, strategy="canonical")
        searches[f"count, {name}"] = partial(jigsaw.count, puzzle)
    for rung in (
        [] if bench.quick else [(64, 64, 14, "hints-25"), (64, 64, 60, "no-border"), (1, 4096, 2500, "no-border")]
    ):
        name = "{}x{} with {} labels, {}".format(*rung)
        searches[f"solve, {name}"] = partial(jigsaw.solve, jigsaw.parse(workloads.ruled(*rung)))
    side = 512 if bench.quick else 16384
    sheets = {family: boards.parse(workloads.boards(family, side, side))[0] for family in ("defects-1e-3", "perfect")}
    sheets["tiles"] = shapes.sheet(shapes.tiles(70)(side, side), side, "checker")
    for name, sheet in sheets.items():
        searches[f"boards squares, {name}"] = partial(boards.squares, sheet)
    delays = {name: max(_delay(search, limit) for limit in limits) for name, search in searches.items()}
    table(["Search", "The longest delay, ms"], ([name, 1e3 * delay] for name, delay in delays.items()))
    bench.target("the longest delay after a time limit, in seconds", max(delays.values()), at_most=0.2)


def _delay(search: Callable[..., object], limit: float) -> float:
    started = time.perf_counter()
    with contextlib.suppress(TimeLimitExceeded):
        search(time_limit=limit)
    return max(0.0, time.perf_counter() - started - limit)
