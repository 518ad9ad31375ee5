"""Cutting a black and white sheet into chessboards, the largest first."""

from typing import TYPE_CHECKING

from .._base._lazy import lazy_exports
from ._model import Sheet, Square

__all__ = [
    "ScoreMatrix",
    "Sheet",
    "Square",
    "check",
    "draw",
    "format_answer",
    "format_input",
    "generate",
    "parse",
    "read",
    "reference",
    "solve",
    "solve_many",
    "squares",
]

if TYPE_CHECKING:
    from . import reference
    from ._checker import check
    from ._draw import draw
    from ._formats import format_answer, format_input, parse, read
    from ._generator import generate
    from ._many import solve_many
    from ._matrix import ScoreMatrix
    from ._solver import solve, squares
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "ScoreMatrix": "_matrix",
            "check": "_checker",
            "draw": "_draw",
            "format_answer": "_formats",
            "format_input": "_formats",
            "generate": "_generator",
            "parse": "_formats",
            "read": "_formats",
            "reference": "reference",
            "solve": "_solver",
            "solve_many": "_many",
            "squares": "_solver",
        },
    )
