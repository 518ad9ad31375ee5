"""The text that answers a file of sheets, which `solve` prints and `batch` records."""

from typing import Any

from .._base._problem import Answer, Options, Problem
from .._base._run import OnProgress
from ._formats import MOST_BYTES, format_answer, load
from ._model import Sheet
from ._solver import solve_cases, square_lines


def answer(
    sheets: list[Sheet], options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Answer:
    """The contest's answer, or with the option `squares`, a line for each cut, made as it is read."""
    keywords = solver_keywords(options, time_limit, threads, progress)
    if "squares" in options:
        return Answer("solved", map(bytes.decode, square_lines(sheets, **keywords)))
    return Answer("solved", [format_answer(solve_cases(sheets, **keywords))])


def solver_keywords(
    options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> dict[str, Any]:
    keywords = options | {"time_limit": time_limit, "threads": threads, "progress": progress}
    keywords.pop("squares", None)
    return keywords


PROBLEM = Problem(load, MOST_BYTES, answer)
