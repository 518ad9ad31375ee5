"""Finding one solution, or each in turn."""

from collections.abc import Iterator
from typing import SupportsIndex, get_args

from .._base._arguments import instance, one_of, whole
from .._base._choices import Strategy
from .._base._clock import Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, Run, run_terms
from .._native import OutOfTime, jigsaw_laid, jigsaw_solutions, jigsaw_solve
from ._flat import to_engine
from ._model import Placement, Puzzle, Solution
from ._search import Search
from ._warning import warn_of_other_readings

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)


def solve(
    puzzle: Puzzle,
    *,
    strategy: Strategy = "auto",
    seed: SupportsIndex = 0,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Solution | None:
    """A solution of `puzzle`, or None, which is a proof that there is none.

    The `strategy` "canonical" gives the textbook search's first solution. "auto" gives that one too if it is within a
    million placements. Only beyond that, or with reusable tiles, does `seed` choose which solution is found.
    After `time_limit` seconds it raises `TimeLimitExceeded`, whose `best` is the fullest board reached. The answer does
    not depend on `threads` (default: every core). `progress` is called with a `Progress` while the search runs.

    >>> jigsaw.solve(jigsaw.Puzzle(1, 2, ["0a00", "a000"])).placements[1]
    Placement(row=0, col=1, serial=2, turns=3, edges=('0', '0', '0', 'a'))
    """
    strategy, seed = one_of("strategy", strategy, STRATEGIES), whole("seed", seed)
    solution = search(puzzle, strategy, seed, time_limit, threads, progress).result()
    if solution is None:
        warn_of_other_readings(puzzle)
    return solution


def search(
    puzzle: Puzzle,
    strategy: str,
    seed: int,
    time_limit: float | None,
    threads: SupportsIndex | None,
    progress: OnProgress | None,
) -> Search:
    terms = run_terms(time_limit, threads, progress)
    found = jigsaw_solve(to_engine(puzzle), strategy == "canonical", seed % 2**64, terms)
    if (status := found.status) == "timeout":
        fullest = _placements(puzzle, found.board)
        return Search(None, found.nodes, fullest, found.raised or TimeLimitExceeded(best=fullest), found.techniques)
    if found.raised:
        raise found.raised
    solution = solution_of(puzzle, found.board) if status == "solved" else None
    return Search(solution, found.nodes, (), None, found.techniques)


def solutions(
    puzzle: Puzzle,
    *,
    up_to_rotation: bool = False,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Iterator[Solution]:
    """Each picture that solves `puzzle` once, lazily and in no set order.

    With `up_to_rotation`, only one of those that turns of the whole board make of each other. `time_limit` counts from
    this call, and raises `TimeLimitExceeded`. `threads` and `progress` are those of `solve`.

    >>> puzzle = jigsaw.Puzzle(1, 3, ["0a00", "0b0a", "000b"])
    >>> len(list(jigsaw.solutions(puzzle))), len(list(jigsaw.solutions(puzzle, up_to_rotation=True)))
    (2, 1)
    """
    # The arguments are checked now, not at the first `next`.
    listed = searches(puzzle, instance("up_to_rotation", up_to_rotation, bool), time_limit, threads, progress)

    def each() -> Iterator[Solution]:
        found = None
        for found in listed:
            assert found.solution
            yield found.solution
        if found is None:
            warn_of_other_readings(puzzle)

    return each()


def searches(
    puzzle: Puzzle,
    up_to_rotation: bool,
    time_limit: float | None,
    threads: SupportsIndex | None,
    progress: OnProgress | None,
) -> Iterator[Search]:
    """Each solution, with the placements made since the one before."""
    engine, deadline, reporter = to_engine(puzzle), Deadline(time_limit), Reporter(progress)
    kernel, _, threads, report = run_terms(None, threads, progress and (lambda each: reporter.report(None, each.nodes)))

    def terms() -> Run:
        reporter.report(None, 0)  # the engine reports during a long wait for a solution, and this between short ones
        return kernel, deadline.left(), threads, report

    def each() -> Iterator[Search]:
        try:
            boards = jigsaw_solutions(engine, terms(), up_to_rotation)
            while boards and (found := boards.next(terms())):
                yield Search(solution_of(puzzle, found.board), found.nodes, (), None, found.techniques)
        except OutOfTime:
            raise TimeLimitExceeded from None

    return each()


def solution_of(puzzle: Puzzle, board: bytes) -> Solution:
    """`board` is the engine's: a 16-bit code for each cell."""
    laid = jigsaw_laid(board, puzzle._serials, puzzle._labels)
    return Solution._trusted(puzzle.rows, puzzle.cols, *laid, puzzle.outline)


def _placements(puzzle: Puzzle, board: bytes) -> tuple[Placement, ...]:
    serials, turns, labels = jigsaw_laid(board, puzzle._serials, puzzle._labels)
    filled = [place for place, code in zip(puzzle._places, memoryview(board).cast("h"), strict=True) if code >= 0]
    edges = zip(labels[0::4], labels[1::4], labels[2::4], labels[3::4], strict=True)
    return tuple(map(Placement, [row for row, _ in filled], [col for _, col in filled], serials, turns, edges))
