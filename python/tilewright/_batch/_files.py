"""One run of `batch`: answer each input that the results do not answer already."""

import sys
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from hashlib import sha256

from .._base._clock import Reporter
from .._base._errors import InputError
from .._base._run import OnProgress
from .._base._values import Status
from .._io._text import read_source
from .._runners._scheduler import Scheduler
from .._runners._tasks import Result, Task
from ._answering import Answered, AnswerFile, Job, OutOfTime, failure
from ._inputs import STANDARD_INPUT
from ._mirror import Mirror
from ._results import Results

_MOST_MESSAGES = 10


class Batch:
    """`inputs` has each input's name and path."""

    def __init__(
        self, inputs: dict[str, str], job: Job, results: Results, mirror: Mirror | None, progress: OnProgress | None
    ) -> None:
        self._inputs, self._job, self._results, self._mirror = inputs, job, results, mirror
        self._reporter = Reporter(progress)
        self.statuses: Counter[Status] = Counter()
        self.finished = self.reused = 0
        self.errors: list[str] = []  # the first few: the results have them all
        self.notices: list[str] = []

    def run(self, scheduler: Scheduler, read_here: Container[str] | None) -> None:
        """Workers read every file whose path is not in `read_here`. With None they read none, and need no disk."""
        with closing(scheduler.run(self._tasks(read_here))) as run:
            for ended in run:
                if ended:
                    self._end(*ended)
                self._reporter.report(self.finished / len(self._inputs), self.finished)

    def _tasks(self, read_here: Container[str] | None) -> Iterator[tuple[str, Task]]:
        for name, path in self._inputs.items():
            known = self._results.reusable_digest(name)
            try:
                data = self._read(path) if read_here is None or path in read_here else None
            except (InputError, MemoryError) as error:
                self._end(name, Result(None, error, 0.0))
                continue
            if data is not None and known == sha256(data).hexdigest():
                self._reuse(name)
            else:
                yield name, AnswerFile(self._job, name, path, known, data)

    def _read(self, path: str) -> bytes:
        if path == STANDARD_INPUT and sys.stdin is None:
            raise InputError("standard input is closed")
        return read_source(sys.stdin.buffer if path == STANDARD_INPUT else path, self._job.problem.most_bytes)[0]

    def _end(self, name: str, result: Result) -> None:
        answered, error, seconds = result
        if isinstance(error, ImportError):
            raise error
        if error is not None:
            answered = error.answered if isinstance(error, OutOfTime) else failure(name, error)
        if answered is None:
            return self._reuse(name)
        self._results.append(name, answered, seconds)
        self._finish(name, answered)

    def _reuse(self, name: str) -> None:
        """The earlier run may have had no --out-dir, or have ended between the line and the file."""
        self.reused += 1
        text = self._results.earlier_text(name) if self._mirror else None
        self._finish(name, Answered(self._results.earlier_status(name), None, text))

    def _finish(self, name: str, answered: Answered) -> None:
        self.statuses[answered.status] += 1
        self.finished += 1
        if answered.notices:
            self.notices += answered.notices[: _MOST_MESSAGES - len(self.notices)]
        if answered.status == "error" and answered.error and len(self.errors) < _MOST_MESSAGES:
            self.errors.append(answered.error)
        if self._mirror:
            self._mirror.update(name, answered.text)
