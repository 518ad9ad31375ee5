"""`batch`: answer each input file that the results do not answer already."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from typing import BinaryIO

from .._errors import InputError, TilewrightError
from .._run import OnProgress
from .._text import read_source
from .._values import Status
from ._answering import Answer, AnswerFile, Job, OutOfTime
from ._inputs import STANDARD_INPUT
from ._mirror import Mirror
from ._records import Record
from ._results import Results, text_of
from ._tasks import Reporter, Result, Runner, Task

_MOST_MESSAGES = 10


class Batch:
    """One run. `inputs` has each input's name and path."""

    def __init__(self, inputs: dict[str, str], job: Job, results: Results, mirror: Mirror | None) -> None:
        self._inputs, self._job, self._results, self._mirror = inputs, job, results, mirror
        self.statuses: Counter[Status] = Counter()
        self.finished = self.reused = 0
        self.errors: list[str] = []  # the first few: the results have them all
        self.notices: list[str] = []

    def run(self, runner: Runner, progress: OnProgress | None) -> None:
        reporter = Reporter(progress)
        with closing(runner.run(self._tasks(reporter))) as run:
            for ended in run:
                if ended:
                    (name, digest), result = ended
                    self._record(name, digest, result)
                self._report(reporter)

    def _report(self, reporter: Reporter) -> None:
        reporter.report(self.finished / len(self._inputs), self.finished)

    def _tasks(self, reporter: Reporter) -> Iterator[tuple[tuple[str, str], Task]]:
        most_bytes = self._job.most_bytes
        for name, path in self._inputs.items():
            try:
                data, _ = read_source(_standard_input() if path == STANDARD_INPUT else path, most_bytes)
            except InputError as error:
                error.path = name
                self._record(name, None, Result(None, error, 0.0))
            except MemoryError as error:
                self._record(name, None, Result(None, error, 0.0))
            else:
                digest = sha256(data).hexdigest()
                if status := self._results.reusable(name, digest):
                    self._reuse(name, status)
                else:
                    yield (name, digest), AnswerFile(self._job, name, data)
                    continue
            self._report(reporter)

    def _reuse(self, name: str, status: Status) -> None:
        self.statuses[status] += 1
        self.finished += 1
        self.reused += 1
        if self._mirror:  # the earlier run may have had no --out-dir, or ended between the line and the file
            self._mirror.update(name, self._results.earlier_text(name))

    def _record(self, name: str, digest: str | None, result: Result) -> None:
        status, fields = self._answered(result.value) if result.error is None else self._failed(name, result)
        self._results.append(name, digest, status, result.seconds, fields)
        self.statuses[status] += 1
        self.finished += 1
        if self._mirror:
            self._mirror.update(name, text_of(fields))

    def _answered(self, answer: Answer) -> tuple[Status, Record]:
        status, text, notices = answer
        if not notices:
            return status, {"answer": text}
        self.notices += notices[: _MOST_MESSAGES - len(self.notices)]
        return status, {"answer": text, "notices": notices}

    def _failed(self, name: str, result: Result) -> tuple[Status, Record]:
        error = result.error
        if isinstance(error, ImportError):
            raise error  # the installation's fault, which every input would meet
        message = str(error) if isinstance(error, InputError) and error.path else f"{name}: {_cause(error)}"
        if result.failure == "error" and len(self.errors) < _MOST_MESSAGES:
            self.errors.append(message)
        if isinstance(error, OutOfTime) and error.partial:
            return "timeout", {"error": message, "partial": error.partial}
        return result.failure, {"error": message}


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return sys.stdin.buffer


def _cause(error: Exception | None) -> str:
    if isinstance(error, MemoryError):
        return str(error) or "there is not enough memory for this input"
    return str(error) if isinstance(error, TilewrightError) else f"{type(error).__name__}: {error}"
