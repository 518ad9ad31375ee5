"""Counting solutions, and saying beforehand what that would take."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, SupportsIndex

from ..._base._arguments import whole
from ..._base._memory import memory_budget
from ..._base._run import OnProgress, run_terms, thread_count
from ..._native import jigsaw_count, jigsaw_estimate, jigsaw_least_class_size
from .._figures import Count, Estimate
from .._flat import to_engine
from .._model import Puzzle
from .._warning import warn_of_other_readings
from ._plan import Sum, Tally, engine_limit

if TYPE_CHECKING:
    from concurrent.futures import Executor

_WORKING_MEMORY = 8 << 20  # granted besides, so that a tiny `memory` still leaves the boards in hand some room


def count(
    puzzle: Puzzle,
    *,
    limit: SupportsIndex | None = None,
    journal: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    memory: SupportsIndex | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Count:
    """The pictures that solve the puzzle, and their classes under turns of the whole board.

    It stops when the classes reach `limit`, or after `time_limit` seconds, and then gives lower bounds. A
    `KeyboardInterrupt` or a `MemoryError` carries them as its `count`. With a `journal`, it records its work in that
    file and resumes from it. With an `executor`, the work runs there; otherwise on `threads` threads. `progress` is
    called now and then. Its tables take at most `memory` bytes (default: 1 GiB, or what the process's limits leave).

    >>> dominoes = jigsaw.Puzzle(8, 8, ["a000"], reuse=True)
    >>> jigsaw.count(dominoes).solutions
    12988816
    """
    notices: list[str] = []
    found = count_quietly(puzzle, limit, journal, executor, memory, time_limit, threads, progress, notices.append)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    if found.complete and not found.solutions:
        warn_of_other_readings(puzzle)
    return found


def count_quietly(
    puzzle: Puzzle,
    limit: SupportsIndex | None = None,
    journal: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    memory: SupportsIndex | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
    notify: Callable[[str], object] | None = None,
) -> Count:
    """`count`, with no warning. `notify` is told if the time limit came before the journal had gained anything."""
    found = Sum(None if limit is None else whole("limit", limit, 1))
    memory = _engine_memory(memory, thread_count(threads))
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

            stall = CountInUnits(puzzle, found, executor, memory, time_limit, threads, progress).run(journal)
            if stall and notify:
                notify(stall)
    except (KeyboardInterrupt, MemoryError) as stop:
        stop.count = Count(found.solutions, found.classes, False, found.nodes)  # type: ignore[union-attr]
        raise
    if found.limit is None or found.classes < found.limit:
        return Count(found.solutions, found.classes, found.finished, found.nodes)
    # How far past the limit the threads ran is chance, so report only what the limit itself guarantees.
    return Count(found.limit * jigsaw_least_class_size(engine), found.limit, False, found.nodes)


def estimate(puzzle: Puzzle, *, memory: SupportsIndex | None = None, threads: SupportsIndex | None = None) -> Estimate:
    """The placements, the seconds on this machine, and the solutions of a full count of the puzzle.

    Give it the `memory` and the `threads` that the count will have. It takes about a second. A figure that cannot be
    measured in that time is None.

    >>> jigsaw.estimate(jigsaw.Puzzle(4, 4, ["a000"], reuse=True)).solutions
    36.0
    """
    threads = thread_count(threads)
    found = jigsaw_estimate(to_engine(puzzle), _engine_memory(memory, threads), run_terms(threads=threads))
    nodes, seconds, solutions = (x if math.isfinite(x) else None for x in (found.nodes, found.seconds, found.solutions))
    return Estimate(nodes, seconds, solutions, found.method, found.reliable)


def _engine_memory(memory: SupportsIndex | None, threads: int) -> int:
    return memory_budget(memory, threads) + _WORKING_MEMORY
