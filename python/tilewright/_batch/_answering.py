"""The task of `batch`: from a file's bytes to the text that `solve` would print."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .._base._errors import InputError, TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Status

_LONGEST_ANSWER = 256 << 20  # it is held whole, and `--all` may never end


# From an input, the options and the terms of the run: the status, the text in parts, and why it is impossible if that
# is known. A timeout is raised, unless it has a text.
Answerer = Callable[
    [Any, dict[str, Any], float | None, int, OnProgress | None], tuple[Status, Iterable[str], str | None]
]


class Job(NamedTuple):
    """How to answer a file. The functions are a problem's own; the options are JSON's values, and are recorded."""

    load: Callable[..., Any]
    most_bytes: int
    reading: dict[str, Any]
    answer: Answerer
    options: dict[str, Any]


class OutOfTime(TimeLimitExceeded):
    """With the fullest board, as `--partial` prints it."""

    partial: str


Answer = tuple[Status, str, list[str]]  # with its notices


class AnswerFile:
    __slots__ = ("_data", "_job", "_loaded", "_notices", "_path", "weight")

    def __init__(self, job: Job, path: str, data: bytes) -> None:
        self._job, self._path, self._data = job, path, data
        self._loaded: Any = None  # kept for a second attempt
        self._notices: list[str] = []
        self.weight = len(data)

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Answer:
        job = self._job
        if self._loaded is None:
            self._loaded = job.load(self._data, path=self._path, notify=self._notices.append, **job.reading)
            self._data = b""
        status, texts, reason = job.answer(self._loaded, job.options, time_limit, threads, progress)
        text = _joined(texts)
        if status == "timeout":
            stopped = OutOfTime()
            stopped.partial = text
            raise stopped
        return status, text, [*self._notices, f"{self._path}: impossible: {reason}"] if reason else self._notices


def _joined(texts: Iterable[str]) -> str:
    kept, length = [], 0
    for text in texts:
        kept.append(text)
        if (length := length + len(text)) > _LONGEST_ANSWER:
            raise InputError(f"its answer is longer than {_LONGEST_ANSWER >> 20} MiB: use solve, which streams it")
    return "".join(kept)
