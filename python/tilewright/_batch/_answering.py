"""The task of `batch`: from a file's bytes to the text that `solve` would print."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from .._errors import TimeLimitExceeded
from .._run import OnProgress
from .._values import Status

if TYPE_CHECKING:
    from ..boards import Sheet
    from ..jigsaw import Puzzle


class Options(NamedTuple):
    """Everything but the file that decides an answer. The values are JSON's, and go into the results as they are."""

    problem: str
    reading: dict[str, Any]
    solving: dict[str, Any]
    listing: dict[str, Any]  # those of all, partial, to, squares and min_size that were given

    def flat(self) -> dict[str, Any]:
        return {"problem": self.problem, **self.solving, **self.reading, **self.listing}


class Answer(NamedTuple):
    status: Status
    text: str
    notices: list[str]


class OutOfTime(TimeLimitExceeded):
    """With the fullest board, as `--partial` prints it."""

    partial: str


@cache
def formats(problem: str) -> Any:
    return importlib.import_module(f"..{problem}._formats", __package__)


class AnswerFile:
    __slots__ = ("_data", "_loaded", "_notices", "_options", "_path", "weight")

    def __init__(self, options: Options, path: str, data: bytes) -> None:
        self._options, self._path, self._data = options, path, data
        self._loaded: Any = None  # kept for a second attempt
        self._notices: list[str] = []
        self.weight = len(data)

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Answer:
        options = self._options
        if self._loaded is None:
            load = formats(options.problem).load
            self._loaded = load(self._data, path=self._path, notify=self._notices.append, **options.reading)
            self._data = b""
        run = {"time_limit": time_limit, "threads": threads, "progress": progress}
        return Answer(*_answerer(options.problem)(self._loaded, options, run), self._notices)


@cache
def _answerer(problem: str) -> Callable[[Any, Options, dict[str, Any]], tuple[Status, str]]:
    """The imports are made once: for an easy file they would cost as much as the solving."""
    if problem == "boards":
        from ..boards._formats import format_answer as format_counts
        from ..boards._solver import solve_cases, square_lines

        def cut(sheets: list[Sheet], options: Options, run: dict[str, Any]) -> tuple[Status, str]:
            if "squares" not in options.listing:
                return "solved", format_counts(solve_cases(sheets, **options.solving, **run))
            lines = square_lines(sheets, min_size=options.listing.get("min_size", 1), **options.solving, **run)
            return "solved", b"".join(lines).decode()

        return cut

    from ..jigsaw._formats import format_answer

    def fit(puzzle: Puzzle, options: Options, run: dict[str, Any]) -> tuple[Status, str]:
        raise NotImplementedError

    return fit
