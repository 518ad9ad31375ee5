"""Listing solutions on a worker's thread, which no signal reaches: only a progress callback can stop it."""

from collections.abc import Iterator

from .._errors import TimeLimitExceeded
from .._native import OutOfTime
from .._run import OnProgress, run_terms
from ..jigsaw._engine import to_engine, to_solution
from ..jigsaw._model import Puzzle, Solution
from ._tasks import Deadline, Reporter


def watched_solutions(
    puzzle: Puzzle, time_limit: float | None, threads: int | None, progress: OnProgress
) -> Iterator[Solution]:
    """As `jigsaw.solutions`. The engine reports during a long wait for a solution, and this between short ones."""
    deadline, reporter = Deadline(time_limit), Reporter(progress)
    try:
        boards = to_engine(puzzle).solutions(run_terms(deadline.left(), threads, progress))
        while boards and (board := boards.next(run_terms(deadline.left(), threads, progress))):
            reporter.report(None, 0)
            yield to_solution(puzzle, board)
    except OutOfTime:
        raise TimeLimitExceeded from None
