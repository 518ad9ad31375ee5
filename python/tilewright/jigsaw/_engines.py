"""The one place that chooses between the Rust engine and its plain twin.

Each is imported only if it is chosen, so the twin runs even where the engine cannot be loaded.
"""

from collections.abc import Iterator
from typing import Any

from .._base._errors import InputError
from .._base._problem import Options
from .._base._run import OnProgress
from ._figures import Count
from ._model import Puzzle
from ._search import Search


def search(
    puzzle: Puzzle, options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Search:
    """`options` has `engine`, `strategy` and `seed`."""
    if options["engine"] == "python":
        from . import reference

        return next(reference._searches(puzzle, time_limit))
    from . import _solver

    return _solver.search(puzzle, options["strategy"], options["seed"], time_limit, threads, progress)


def searches(
    puzzle: Puzzle, options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Iterator[Search]:
    """Every solution, or one search that says `impossible`. The time limit is raised."""
    up_to_rotation = "up_to_rotation" in options
    if options["engine"] == "python":
        from . import reference

        each = reference._searches(puzzle, time_limit, up_to_rotation)
    else:
        from . import _solver

        each = _solver.searches(puzzle, up_to_rotation, time_limit, threads, progress)
    solved = False
    for found in each:
        if found.result():
            solved = True
            yield found
    if not solved:
        yield Search(None, 0)


def count(puzzle: Puzzle, engine: str, *, limit: int | None, time_limit: float | None, **terms: Any) -> Count:
    """`terms` are the other keywords of `jigsaw.count`. It is for the caller to say why a puzzle is impossible."""
    if engine == "python":
        from . import reference

        if terms.get("journal") or terms.get("executor"):
            raise InputError("--journal and --scheduler need the Rust engine")
        return reference._count(puzzle, limit, time_limit)
    from ._counting import _counter

    return _counter.count_quietly(puzzle, limit=limit, time_limit=time_limit, **terms)
