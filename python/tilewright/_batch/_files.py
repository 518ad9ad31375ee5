"""One run of `batch`: answer each input, and each item of a file of many, that the results do not answer already."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing
from functools import partial

from .._base._clock import Reporter
from .._base._errors import InputError, describe
from .._base._problem import Item
from .._base._run import OnProgress
from .._base._values import Status
from .._runners._scheduler import Scheduler
from .._runners._steps import Step, as_they_end
from .._runners._tasks import Result
from ._answering import AnswerEasy, Answered, AnswerOne, Holds, Job, Known, OutOfTime, Reused, digest_of, failure
from ._inputs import STANDARD_INPUT
from ._mirror import Mirror
from ._results import WHOLE, Results, text_in

_MOST_MESSAGES = 10
_CHUNK_BYTES = 1 << 17  # of the items that are answered together. One of half that size goes alone


class _File:
    """A file of many, which is finished when it has been read and all its items are."""

    def __init__(self, name: str) -> None:
        self.name, self.items, self.unfinished, self.is_read = name, 0, 0, False


class Batch:
    """`inputs` has each input's name and path."""

    def __init__(
        self, inputs: dict[str, str], job: Job, results: Results, mirror: Mirror | None, progress: OnProgress | None
    ) -> None:
        self._inputs, self._job, self._results, self._mirror = inputs, job, results, mirror
        self._reporter = Reporter(progress)
        self._with_workers = 0  # files that a worker has yet to open, which may turn out to hold many
        self._to_stream: deque[str] = deque()
        self._files_finished = 0
        self.statuses: Counter[Status] = Counter()
        self.finished = self.reused = self.unwritten = 0
        self.errors: list[str] = []  # the first few: the results have them all
        self.notices: list[str] = []

    def run(self, scheduler: Scheduler, read_here: Container[str] | None) -> None:
        """Workers read every file whose path is not in `read_here`. With None they read none, and need no disk."""
        with closing(as_they_end(self._steps(read_here), scheduler)) as run:
            for _ in run:
                self._report()

    def _report(self) -> None:
        share = self._files_finished / len(self._inputs) if len(self._inputs) > 1 else None
        self._reporter.report(share, self.finished)

    def _steps(self, read_here: Container[str] | None) -> Iterator[Step | None]:
        for name, path in self._inputs.items():
            if read_here is None or path in read_here:
                yield from self._steps_of_file(name)
            else:
                self._with_workers += 1
                task = AnswerOne(self._job, name, path, self._results.known(name, WHOLE))
                yield Step(task, partial(self._after_worker, name))
        while self._with_workers or self._to_stream:
            yield from self._steps_of_file(self._to_stream.popleft()) if self._to_stream else [None]

    def _after_worker(self, name: str, result: Result) -> tuple[()]:
        self._with_workers -= 1
        if result.value is not Holds.MANY:
            return self._after_file(name, result)
        self._to_stream.append(name)
        return ()

    def _open(self, name: str) -> bytes | Iterator[Item]:
        path = self._inputs[name]
        if path == STANDARD_INPUT and sys.stdin is None:
            raise InputError("standard input is closed")
        return self._job.problem.open(sys.stdin.buffer if path == STANDARD_INPUT else path, self._job.reading)

    def _steps_of_file(self, name: str) -> Iterator[Step]:
        try:
            found = self._open(name)
        except (InputError, MemoryError) as error:
            self._after_file(name, Result(None, error, 0.0))
            return
        if not isinstance(found, bytes):
            yield from self._steps_of_items(_File(name), found)
        elif _holds(known := self._results.known(name, WHOLE), found):
            self._after_file(name, Result(Reused(), None, 0.0))
        else:
            yield Step(AnswerOne(self._job, name, found, known), partial(self._after_file, name))

    def _steps_of_items(self, file: _File, items: Iterator[Item]) -> Iterator[Step]:
        chunk: list[tuple[int, Item]] = []
        weight = 0
        try:
            for file.items, item in enumerate(items, 1):
                if _holds(known := self._results.known(file.name, file.items), item.data):
                    self._record(file.name, file.items, Result(Reused(), None, 0.0))
                    self._report()
                    continue
                file.unfinished += 1
                if (known and known.answer) or 2 * len(item.data) > _CHUNK_BYTES:
                    yield self._alone(file, file.items, item, known)
                    continue
                chunk.append((file.items, item))
                if (weight := weight + len(item.data)) >= _CHUNK_BYTES:
                    yield self._together(file, chunk, weight)
                    chunk, weight = [], 0
        except (InputError, MemoryError) as error:  # the rest cannot be read, and counts as one more item
            file.items += 1
            self._record(file.name, file.items, Result(None, error, 0.0))
        if chunk:
            yield self._together(file, chunk, weight)
        file.is_read = True
        self._after_items(file, 0)

    def _alone(self, file: _File, number: int, item: Item, known: Known | None = None) -> Step:
        def then(result: Result) -> tuple[()]:
            self._record(file.name, number, result)
            self._after_items(file, 1)
            return ()

        return Step(AnswerOne(self._job, file.name, item, known), then)

    def _together(self, file: _File, chunk: list[tuple[int, Item]], weight: int) -> Step:
        def then(result: Result) -> list[Step]:
            # The time limit is for each item, and a fault may be one item's. So if the chunk fails, each goes alone.
            ended = list(zip(chunk, result.value or [None] * len(chunk), strict=True))
            if lines := [(number, answered) for (number, _), answered in ended if answered]:
                self._append(file.name, lines, result.seconds / len(chunk))
                self._after_items(file, len(lines))
            return [self._alone(file, number, item) for (number, item), answered in ended if not answered]

        return Step(AnswerEasy(self._job, file.name, [item for _, item in chunk], weight), then)

    def _after_items(self, file: _File, finished: int) -> None:
        file.unfinished -= finished
        if file.is_read and not file.unfinished:
            self._finish_file(lambda mirror: mirror.update_many(file.name, file.items))

    def _after_file(self, name: str, result: Result) -> tuple[()]:
        answered = self._record(name, WHOLE, result)

        def update(mirror: Mirror) -> None:
            """The run that wrote a reused line may have had no --out-dir, or have ended before it wrote the file."""
            earlier = {} if answered else self._results.last(name, WHOLE)
            status, text = (answered.status, answered.text) if answered else (earlier["status"], text_in(earlier))
            if text is None or status == "timeout":
                mirror.update_unanswered(name, self._inputs[name], text)
            else:
                mirror.update(name, text)

        self._finish_file(update)
        return ()

    def _finish_file(self, update: Callable[[Mirror], None]) -> None:
        self._files_finished += 1
        if self._mirror:
            try:
                update(self._mirror)
            except OSError as error:  # the results have the answer, and the next run tries again
                self.unwritten += 1
                self._tell(self.errors, [describe(error)])

    def _record(self, name: str, item: int, result: Result) -> Answered | None:
        """None where the earlier line holds."""
        value, error, seconds = result
        if isinstance(error, ImportError):
            raise error
        if isinstance(value, Reused):
            status, notices = self._results.reused(name, item)
            self.reused += 1
            self._count(status, notices if value.notices is None else value.notices)
            return None
        answered = error.answered if isinstance(error, OutOfTime) else failure(name, error) if error else value
        self._append(name, [(item, answered)], seconds)
        return answered

    def _append(self, name: str, lines: list[tuple[int, Answered]], seconds: float) -> None:
        self._results.append(name, lines, seconds, keep=self._mirror is not None and lines[0][0] != WHOLE)
        for _, answered in lines:
            self._count(answered.status, answered.notices)
            if answered.status == "error" and answered.error:
                self._tell(self.errors, [answered.error])

    def _count(self, status: Status, notices: Sequence[str]) -> None:
        self.statuses[status] += 1
        self.finished += 1
        if notices:
            self._tell(self.notices, notices)

    @staticmethod
    def _tell(messages: list[str], more: Sequence[str]) -> None:
        messages += more[: _MOST_MESSAGES - len(messages)]


def _holds(known: Known | None, data: bytes) -> bool:
    return known is not None and known.answer is None and known.is_of(digest_of(data))
