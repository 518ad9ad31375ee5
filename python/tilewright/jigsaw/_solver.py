"""Finding one solution, or each in turn."""

from collections.abc import Iterator
from operator import itemgetter

from .._base._arguments import one_of, whole
from .._base._clock import Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, Run, run_terms
from .._native import JigsawFound, OutOfTime, jigsaw_solutions, jigsaw_solve
from ._flat import to_engine
from ._model import Placement, Puzzle, Solution
from ._search import Search
from ._warning import warn_of_other_readings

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
    strategy, seed = one_of("strategy", strategy, STRATEGIES), whole("seed", seed)
    solution = search(puzzle, strategy, seed, time_limit, threads, progress).result()
    if solution is None:
        warn_of_other_readings(puzzle)
    return solution


def search(
    puzzle: Puzzle, strategy: str, seed: int, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Search:
    terms = run_terms(time_limit, threads, progress)
    found = jigsaw_solve(to_engine(puzzle), strategy == "canonical", seed % 2**64, terms)
    if found.status == "timeout":
        fullest = _placements(puzzle, found)
        return Search(None, found.nodes, fullest, found.raised or TimeLimitExceeded(best=fullest))
    if found.raised:
        raise found.raised
    return Search(_solution(puzzle, found) if found.status == "solved" else None, found.nodes)


def solutions(
    puzzle: Puzzle,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Iterator[Solution]:
    """Each picture once, lazily and in no set order. The time limit counts from this call."""
    listed = searches(puzzle, time_limit, threads, progress)  # the arguments are checked now, not at the first `next`

    def each() -> Iterator[Solution]:
        found = None
        for found in listed:
            assert found.solution
            yield found.solution
        if found is None:
            warn_of_other_readings(puzzle)

    return each()


def searches(
    puzzle: Puzzle, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Iterator[Search]:
    """Each solution, with the placements made since the one before."""
    engine, deadline, reporter = to_engine(puzzle), Deadline(time_limit), Reporter(progress)
    kernel, _, threads, report = run_terms(None, threads, progress and (lambda each: reporter.report(None, each.nodes)))

    def terms() -> Run:
        reporter.report(None, 0)  # the engine reports during a long wait for a solution, and this between short ones
        return kernel, deadline.left(), threads, report

    def each() -> Iterator[Search]:
        try:
            boards = jigsaw_solutions(engine, terms())
            while boards and (found := boards.next(terms())):
                yield Search(_solution(puzzle, found), found.nodes)
        except OutOfTime:
            raise TimeLimitExceeded from None

    return each()


def _solution(puzzle: Puzzle, found: JigsawFound) -> Solution:
    serials, labels = puzzle._serials, itemgetter(*found.labels)(puzzle._labels)
    placed = tuple([serials[piece] for piece in found.pieces])
    return Solution._trusted(puzzle.rows, puzzle.cols, placed, tuple(found.turns), labels)


def _placements(puzzle: Puzzle, found: JigsawFound) -> tuple[Placement, ...]:
    labels = map(puzzle._labels.__getitem__, found.labels)
    lying = zip(found.cells, found.pieces, found.turns, zip(labels, labels, labels, labels, strict=True), strict=True)
    return tuple(
        Placement(*divmod(cell, puzzle.cols), puzzle._serials[piece], turns, edges)
        for cell, piece, turns, edges in lying
    )
