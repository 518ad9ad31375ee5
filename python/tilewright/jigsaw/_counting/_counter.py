"""Counting solutions, and saying beforehand what that would take."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from ..._base._arguments import whole
from ..._base._run import OnProgress, run_terms
from ..._native import jigsaw_count, jigsaw_estimate, jigsaw_least_class_size
from .._engine import to_engine
from .._figures import Count, Estimate
from .._model import Puzzle
from ._plan import Tally, engine_limit, total

if TYPE_CHECKING:
    from concurrent.futures import Executor


def count(
    puzzle: Puzzle,
    *,
    limit: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Count:
    """The pictures that solve the puzzle, and their classes under turns of the whole board.

    It stops when the classes reach `limit`, or at the time limit, and then gives lower bounds. With a `journal`, it
    records its work in that file and resumes from it. With an `executor`, the work runs there.
    """
    limit = None if limit is None else whole("limit", limit, 1)
    engine, terms = to_engine(puzzle), run_terms(time_limit, threads, progress)
    if journal is None and executor is None:
        found = total([Tally(*jigsaw_count(engine, engine_limit(limit), terms))], finished=True, limit=limit)
    else:
        from ._units import count_in_units

        found = count_in_units(
            puzzle,
            limit=limit,
            journal=journal,
            executor=executor,
            time_limit=time_limit,
            threads=threads,
            progress=progress,
        )
    if limit is None or found.up_to_rotation < limit:
        return found
    # How far past the limit the threads ran is chance, so report only what the limit itself guarantees.
    return Count(limit * jigsaw_least_class_size(engine), limit, False, found.nodes)


def estimate(puzzle: Puzzle, *, threads: int | None = None) -> Estimate:
    """The placements, the seconds on this machine, and the solutions of a full count. It takes under a second."""
    figures = jigsaw_estimate(to_engine(puzzle), run_terms(threads=threads))
    return Estimate(*(figure if math.isfinite(figure) else None for figure in figures))
