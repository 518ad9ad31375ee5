"""Counting solutions, and saying beforehand what that would take."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from ..._base._arguments import whole
from ..._base._run import OnProgress, run_terms
from ..._native import jigsaw_count, jigsaw_estimate, jigsaw_least_class_size
from .._figures import Count, Estimate
from .._flat import to_engine
from .._model import Puzzle
from .._warning import warn_of_other_readings
from ._plan import Sum, Tally, engine_limit

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MEMORY = 1 << 30
_WORKING_MEMORY = 8 << 20  # granted besides, so that a tiny `memory` still leaves the boards in hand some room


def count(
    puzzle: Puzzle,
    *,
    limit: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    memory: int | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Count:
    """The pictures that solve the puzzle, and their classes under turns of the whole board.

    It stops when the classes reach `limit`, or at the time limit, and then gives lower bounds. A `KeyboardInterrupt`
    carries them as its `count`. With a `journal`, it records its work in that file and resumes from it. With an
    `executor`, the work runs there. Its tables take at most `memory` bytes (default: 1 GiB); with less it is slower.
    """
    found = count_quietly(puzzle, limit, journal, executor, memory, time_limit, threads, progress)
    if found.complete and not found.solutions:
        warn_of_other_readings(puzzle)
    return found


def count_quietly(
    puzzle: Puzzle,
    limit: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    memory: int | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Count:
    """`count`, with no warning."""
    found, memory = Sum(None if limit is None else whole("limit", limit, 1)), _engine_memory(memory)
    engine, terms = to_engine(puzzle), run_terms(time_limit, threads, progress)
    try:
        if journal is None and executor is None:
            tally = jigsaw_count(engine, engine_limit(found.limit), memory, terms)
            found.add(Tally(tally.solutions, tally.twelfths, tally.nodes, tally.complete))
            found.finished = tally.complete
            if tally.raised:
                raise tally.raised
        else:
            from ._units import CountInUnits

            CountInUnits(puzzle, found, executor, memory, time_limit, threads, progress).run(journal)
    except KeyboardInterrupt as interrupt:
        interrupt.count = Count(found.solutions, found.classes, False, found.nodes)  # type: ignore[attr-defined]
        raise
    if found.limit is None or found.classes < found.limit:
        return Count(found.solutions, found.classes, found.finished, found.nodes)
    # How far past the limit the threads ran is chance, so report only what the limit itself guarantees.
    return Count(found.limit * jigsaw_least_class_size(engine), found.limit, False, found.nodes)


def estimate(puzzle: Puzzle, *, memory: int | None = None, threads: int | None = None) -> Estimate:
    """The placements, the seconds on this machine, and the solutions of a full count. It takes under a second."""
    found = jigsaw_estimate(to_engine(puzzle), _engine_memory(memory), run_terms(threads=threads))
    nodes, seconds, solutions = (x if math.isfinite(x) else None for x in (found.nodes, found.seconds, found.solutions))
    return Estimate(nodes, seconds, solutions, found.method, found.reliable)


def _engine_memory(memory: int | None) -> int:
    return min(_MEMORY if memory is None else whole("memory", memory, 1), 1 << 60) + _WORKING_MEMORY
