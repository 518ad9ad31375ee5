"""Finding one solution, or each in turn."""

from collections.abc import Iterator

from .._base._arguments import one_of, whole
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, Run, run_terms
from .._native import OutOfTime, jigsaw_solutions, jigsaw_solve
from ._engine import to_engine, to_placements, to_solution
from ._model import Puzzle, Solution

STRATEGIES = ("auto", "canonical")


def solve(
    puzzle: Puzzle,
    *,
    strategy: str = "auto",
    seed: int = 0,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Solution | None:
    """A solution, or None, which is a proof that there is none.

    `canonical` gives the textbook search's first solution. `auto` gives that one where it is within a million
    placements, and otherwise one that depends only on the puzzle and `seed`. At the time limit it raises
    `TimeLimitExceeded`, whose `best` is the fullest board reached.
    """
    canonical = one_of("strategy", strategy, STRATEGIES) == "canonical"
    seed, terms = whole("seed", seed) % 2**64, run_terms(time_limit, threads, progress)
    try:
        board = jigsaw_solve(to_engine(puzzle), canonical, seed, terms)
    except OutOfTime as stopped:
        raise TimeLimitExceeded(best=to_placements(puzzle, *stopped.args)) from None
    return None if board is None else to_solution(puzzle, board)


def solutions(
    puzzle: Puzzle,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Iterator[Solution]:
    """Each picture once, lazily and in no set order. The time limit counts from this call."""
    from .._base._clock import Deadline, Reporter

    engine, deadline, reporter = to_engine(puzzle), Deadline(time_limit), Reporter(progress)
    kernel, _, threads, report = run_terms(None, threads, progress and (lambda each: reporter.report(None, each.nodes)))

    def terms() -> Run:
        reporter.report(None, 0)  # the engine reports during a long wait for a solution, and this between short ones
        return kernel, deadline.left(), threads, report

    def each() -> Iterator[Solution]:
        try:
            boards = jigsaw_solutions(engine, terms())
            while boards and (board := boards.next(terms())):
                yield to_solution(puzzle, board)
        except OutOfTime:
            raise TimeLimitExceeded from None

    return each()
