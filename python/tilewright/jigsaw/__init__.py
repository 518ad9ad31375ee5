"""Edge-matching puzzles: square pieces on a board, touching edges alike."""

from typing import TYPE_CHECKING

from .._base._lazy import lazy_exports
from .._base._pickling import formerly_in
from ._figures import Count, Estimate
from ._model import Hint, Piece, Placement, Puzzle, Scored, Solution

__all__ = [
    "Count",
    "CountedArray",
    "Estimate",
    "Hint",
    "Piece",
    "Placement",
    "Puzzle",
    "Scored",
    "Solution",
    "SolvedArray",
    "best",
    "check",
    "count",
    "count_array",
    "draw",
    "estimate",
    "format_answer",
    "format_input",
    "generate",
    "parse",
    "read",
    "read_many",
    "reference",
    "score",
    "solutions",
    "solve",
    "solve_array",
    "solve_many",
]

formerly_in(__name__, "_model")  # for `Count` and `Estimate`

if TYPE_CHECKING:
    from . import reference
    from ._arrays import CountedArray, SolvedArray, count_array, solve_array
    from ._best import best
    from ._checker import check
    from ._counting._counter import count, estimate
    from ._formats import format_answer, format_input, parse, read
    from ._formats._many import read_many
    from ._generator import generate
    from ._many import solve_many
    from ._pictures import draw
    from ._scoring import score
    from ._solver import solutions, solve
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "CountedArray": "_arrays",
            "SolvedArray": "_arrays",
            "best": "_best",
            "check": "_checker",
            "count": "_counting._counter",
            "count_array": "_arrays",
            "draw": "_pictures",
            "estimate": "_counting._counter",
            "format_answer": "_formats",
            "format_input": "_formats",
            "generate": "_generator",
            "parse": "_formats",
            "read": "_formats",
            "read_many": "_formats._many",
            "reference": "reference",
            "score": "_scoring",
            "solutions": "_solver",
            "solve": "_solver",
            "solve_array": "_arrays",
            "solve_many": "_many",
        },
    )
