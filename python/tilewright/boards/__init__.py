"""Cutting a black and white sheet into chessboards, the largest first, and finding rectangles in a mask."""

from typing import TYPE_CHECKING

from .._base._lazy import lazy_exports
from ._model import Rectangle, Sheet, Square

__all__ = [
    "Rectangle",
    "Rectangles",
    "ScoreMatrix",
    "Sheet",
    "Square",
    "Squares",
    "check",
    "draw",
    "format_answer",
    "format_input",
    "generate",
    "largest_rectangle",
    "parse",
    "read",
    "rectangles",
    "reference",
    "solve",
    "solve_array",
    "solve_many",
    "squares",
    "squares_array",
]

if TYPE_CHECKING:
    from . import reference
    from ._checker import check
    from ._draw import draw
    from ._formats import format_answer, format_input, parse, read
    from ._generator import generate
    from ._many import solve_many
    from ._matrix import ScoreMatrix
    from ._rectangles import largest_rectangle, rectangles
    from ._solver import solve, squares
    from ._squares import Rectangles, Squares
    from ._stacked import solve_array, squares_array
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        {
            "Rectangles": "_squares",
            "ScoreMatrix": "_matrix",
            "Squares": "_squares",
            "check": "_checker",
            "draw": "_draw",
            "format_answer": "_formats",
            "format_input": "_formats",
            "generate": "_generator",
            "largest_rectangle": "_rectangles",
            "parse": "_formats",
            "read": "_formats",
            "rectangles": "_rectangles",
            "reference": "reference",
            "solve": "_solver",
            "solve_array": "_stacked",
            "solve_many": "_many",
            "squares": "_solver",
            "squares_array": "_stacked",
        },
    )
