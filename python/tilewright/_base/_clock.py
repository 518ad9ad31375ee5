"""One time limit, and one stream of progress, over several steps."""

from time import monotonic

from ._errors import TimeLimitExceeded
from ._run import OnProgress, seconds
from ._values import Progress

TICK = 0.04  # seconds: the least time between two reports of progress


class Deadline:
    """It pickles as the time that is left, since another machine's clock may differ."""

    def __init__(self, time_limit: float | None) -> None:
        limit = seconds(time_limit)
        self._end = None if limit is None else monotonic() + limit

    def left(self) -> float | None:
        return None if self._end is None else max(0.0, self._end - monotonic())

    def passed(self, by: float = 0.0) -> bool:
        return self._end is not None and monotonic() >= self._end + by

    def check(self) -> None:
        if self.passed():
            raise TimeLimitExceeded

    def __reduce__(self) -> tuple[object, ...]:
        return Deadline, (self.left(),)


class Reporter:
    """Passes progress on to a callback, at most once a tick."""

    def __init__(self, progress: OnProgress | None) -> None:
        self._progress = progress
        self._started = self._last = monotonic()

    def report(self, done: float | None, nodes: int) -> None:
        if self._progress is not None and (now := monotonic()) - self._last >= TICK:
            self._last = now
            self._progress(Progress(now - self._started, done if done is None else min(done, 1.0), nodes))
