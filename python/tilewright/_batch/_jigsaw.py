"""The shortest way from a puzzle to its answer's text, for batches of easy files."""

from functools import cache
from typing import Any

from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, run_terms
from .._base._values import Status
from .._native import OutOfTime, jigsaw_solve
from ..jigsaw._engine import to_engine
from ..jigsaw._formats import format_answer
from ..jigsaw._model import Puzzle
from ..jigsaw._obstacles import explain


def contest_answer(
    puzzle: Puzzle, options: dict[str, Any], time_limit: float | None, threads: int, progress: OnProgress | None
) -> tuple[Status, list[str], str | None]:
    """`format_answer(solve(puzzle))` with no `Solution` between, which for an easy file is a third of the time."""
    canonical, seed = options["strategy"] == "canonical", options["seed"] % 2**64
    try:
        board = jigsaw_solve(to_engine(puzzle), canonical, seed, run_terms(time_limit, threads, progress))
    except OutOfTime:
        raise TimeLimitExceeded from None
    if board is None:
        return "impossible", [format_answer(None)], explain(puzzle)
    serials, labels = puzzle._serials, puzzle._labels
    lines = [
        f"{serials[piece]} {labels[top]} {labels[right]} {labels[bottom]} {labels[left]}\n"
        for piece, top, right, bottom, left in map(_places(len(board).bit_length()).__getitem__, board)
    ]
    return "solved", ["".join(lines)], None


@cache
def _places(bits: int) -> list[tuple[int, ...]]:
    """For each `piece * 4 + turns`: the piece, and where the puzzle keeps the labels that then lie on each side."""
    return [(code >> 2, *((code & ~3) + (side - code) % 4 for side in range(4))) for code in range(4 << bits)]
