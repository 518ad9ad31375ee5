"""`batch`: answer each input file that the results do not answer already.

Among many inputs, a first sweep answers the easy ones in child processes. A runner takes whatever the sweep leaves:
slow files, large files, bad files, or all of them.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from time import perf_counter

from .._base._clock import Reporter
from .._base._errors import InputError, TilewrightError
from .._base._run import OnProgress
from .._base._values import Status
from .._io._text import read_source
from .._runners._tasks import Result, Runner, Task, attempt_within
from ._answering import Answer, AnswerFile, Job, OutOfTime
from ._inputs import STANDARD_INPUT, read_small
from ._mirror import Mirror
from ._results import Results

_MOST_MESSAGES = 10
_FEWEST_TO_SWEEP = 256
_SWEEP_SECONDS = 0.005  # the most for a file, and about the most between a file's end and its line

_Swept = tuple[str, Status, str | None, str | None, list[str]]  # name, status, line unless reused, text, notices


class Batch:
    """One run. `inputs` has each input's name and path."""

    def __init__(
        self, inputs: dict[str, str], job: Job, results: Results, mirror: Mirror | None, progress: OnProgress | None
    ) -> None:
        self._left, self._total = dict(inputs), len(inputs)
        self._job, self._results, self._mirror = job, results, mirror
        self._reporter = Reporter(progress)
        self.statuses: Counter[Status] = Counter()
        self.finished = self.reused = 0
        self.errors: list[str] = []  # the first few: the results have them all
        self.notices: list[str] = []

    def sweep(self, time_limit: float | None, cores: int) -> None:
        if cores == 1 or self._total < _FEWEST_TO_SWEEP:
            return
        from ._forks import in_children

        inputs = list(self._left.items())

        def work(numbers: Iterator[int]) -> Iterator[list[_Swept]]:
            return self._sweep(map(inputs.__getitem__, numbers), time_limit)

        with closing(in_children(work, len(inputs), cores)) as groups:
            for group in groups:
                self._results.append("".join([line for _, _, line, _, _ in group if line]))
                for name, status, line, text, notices in group:
                    del self._left[name]
                    if line is None:
                        self._reuse(name, status)
                    else:
                        self._finish(name, status, text, notices)
                self._report()

    def _sweep(self, inputs: Iterator[tuple[str, str]], time_limit: float | None) -> Iterator[list[_Swept]]:
        """In a child. It gives up once too much of its time has gone on files that the runner must start again."""
        group: list[_Swept] = []
        started = sent = perf_counter()
        wasted = 0.0
        for name, path in inputs:
            began = perf_counter()
            if began - sent > _SWEEP_SECONDS:
                yield group
                group, sent = [], began
            if swept := self._answer_if_easy(name, path, time_limit):
                group.append(swept)
            elif (wasted := wasted + perf_counter() - began) > 10 * _SWEEP_SECONDS + (began - started) / 4:
                break
        yield group

    def _answer_if_easy(self, name: str, path: str, time_limit: float | None) -> _Swept | None:
        if (data := read_small(path)) is None:
            return None
        digest = sha256(data).hexdigest()
        if reused := self._results.reusable(name, digest):
            return name, reused, None, None, []
        result = attempt_within(_SWEEP_SECONDS, AnswerFile(self._job, name, data), time_limit, 1, None)
        if result is None or result.error is not None:
            return None
        status, text, notices = result.value
        line = self._results.answer_line(name, digest, result.seconds, result.value)
        return name, status, line, text if self._mirror else None, notices

    def run(self, runner: Runner) -> None:
        with closing(runner.run(self._tasks())) as run:
            for ended in run:
                if ended:
                    (name, digest), result = ended
                    self._record(name, digest, result)
                self._report()

    def _tasks(self) -> Iterator[tuple[tuple[str, str], Task]]:
        for name, path in self._left.items():
            try:
                data = read_small(path) or self._read(name, path)
            except (InputError, MemoryError) as error:
                self._record(name, None, Result(None, error, 0.0))
            else:
                digest = sha256(data).hexdigest()
                if status := self._results.reusable(name, digest):
                    self._reuse(name, status)
                else:
                    yield (name, digest), AnswerFile(self._job, name, data)
                    continue
            self._report()

    def _read(self, name: str, path: str) -> bytes:
        if path == STANDARD_INPUT and sys.stdin is None:
            raise InputError("standard input is closed", name)
        try:
            return read_source(sys.stdin.buffer if path == STANDARD_INPUT else path, self._job.most_bytes)[0]
        except InputError as error:
            error.path = name
            raise

    def _record(self, name: str, digest: str | None, result: Result) -> None:
        error = result.error
        if error is None:
            answer: Answer = result.value
            self._results.append(self._results.answer_line(name, digest, result.seconds, answer))
            return self._finish(name, *answer)
        if isinstance(error, ImportError):
            raise error  # the installation's fault, which every input would meet
        message = str(error) if isinstance(error, InputError) and error.path else f"{name}: {_cause(error)}"
        if result.failure == "error" and len(self.errors) < _MOST_MESSAGES:
            self.errors.append(message)
        partial = error.partial if isinstance(error, OutOfTime) else None
        self._results.append(self._results.error_line(name, digest, result.seconds, result.failure, message, partial))
        self._finish(name, result.failure, partial, [])

    def _reuse(self, name: str, status: Status) -> None:
        """The earlier run may have had no --out-dir, or have ended between the line and the file."""
        self.reused += 1
        self._finish(name, status, self._results.earlier_text(name) if self._mirror else None, [])

    def _finish(self, name: str, status: Status, text: str | None, notices: list[str]) -> None:
        self.statuses[status] += 1
        self.finished += 1
        if notices:
            self.notices += notices[: _MOST_MESSAGES - len(self.notices)]
        if self._mirror:
            self._mirror.update(name, text)

    def _report(self) -> None:
        self._reporter.report(self.finished / self._total, self.finished)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return str(error) or "there is not enough memory for this input"
    return str(error) if isinstance(error, TilewrightError) else f"{type(error).__name__}: {error}"
