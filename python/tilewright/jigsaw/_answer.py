"""The text that `solve` prints and `batch` records."""

from collections.abc import Iterator
from itertools import chain

from .._base._errors import TimeLimitExceeded
from .._base._problem import Answer, Options, Problem
from .._base._run import OnProgress
from ._engines import search, searches
from ._formats import MOST_BYTES, format_answer, format_placements, format_url, load
from ._model import Puzzle
from ._search import Search
from ._warning import why_impossible


def found_for(
    puzzle: Puzzle, options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Iterator[Search]:
    """The one search, or under `all` one for each solution."""
    if "to" in options:
        format_url(puzzle.rows, puzzle.cols, ())  # a board that no link can show is refused before the search
    if "all" in options:
        return searches(puzzle, options, time_limit, threads, progress)
    return iter([search(puzzle, options, time_limit, threads, progress)])


def text_of(puzzle: Puzzle, options: Options, found: Search, *, later: bool = False) -> str:
    """A search that was stopped has a text only under `partial`. A `later` solution follows a blank line."""
    if found.stopped:
        writer = format_url if "to" in options else format_placements
        return writer(puzzle.rows, puzzle.cols, found.fullest) if "partial" in options else ""
    if found.solution and "to" in options:
        return format_url(puzzle.rows, puzzle.cols, found.solution.placements)
    return "\n" * later + format_answer(found.solution)


def answer(
    puzzle: Puzzle, options: Options, time_limit: float | None, threads: int, progress: OnProgress | None
) -> Answer:
    rest = found_for(puzzle, options, time_limit, threads, progress)
    found = next(rest)
    if found.stopped and not isinstance(found.stopped, TimeLimitExceeded):
        raise found.stopped
    status = found.status
    texts = chain([text_of(puzzle, options, found)], (text_of(puzzle, options, each, later=True) for each in rest))
    notices = why_impossible(puzzle) if status == "impossible" else ()
    return Answer(status, texts, notices, None if "all" in options else found.nodes)


PROBLEM = Problem(load, MOST_BYTES, answer)
