"""A file's cases, read as they are needed, and the lists of squares or rectangles that commands make of them."""

import argparse
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import chain, islice
from typing import Any, TypeVar

from .._base._clock import TICK, Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Progress
from ..boards._formats import SheetFile, open_sheets
from ..boards._listing import Listing
from ._progress import ProgressBar
from ._reading import reading_options
from ._streams import json_line_in_parts, say, source, write

_T = TypeVar("_T")
_HELD_BACK = 1 << 22  # bytes of an answer. Until it is longer, a fault later in the file leaves none of it written


def open_cases(args: argparse.Namespace, deadline: Deadline) -> AbstractContextManager[SheetFile]:
    return open_sheets(source(args.file), notify=say, deadline=deadline, **reading_options(args))


class Clock:
    """One time limit and one progress bar, for all the calls that a file takes."""

    def __init__(self, args: argparse.Namespace, doing: str) -> None:
        self.deadline, self._args, self._bar = Deadline(args.time_limit), args, ProgressBar(doing, "cases")
        self._open = ExitStack()
        self._reporter, self._abandoned = Reporter(self._open.enter_context(self._bar)), False

    def close(self) -> None:
        """Take the bar away for good."""
        self._open.close()
        self._reporter = Reporter(None)

    def run(self, case: int) -> tuple[float | None, int | None, OnProgress]:
        """The time limit, the threads and the callback for a call that starts at this case."""
        self._bar.note = f"case {case:,}"
        self.tick()

        def relay(now: Progress) -> None:
            if self._abandoned:
                raise TimeLimitExceeded  # which ends the call. Nobody is waiting for it
            self._reporter.report(now.done if case == 1 else None, 0)

        return self.deadline.left(), self._args.threads, relay

    def overlapped(self, calls: Iterator[Callable[[], _T]]) -> Generator[_T, None, None]:
        """Their results. Each call but the first runs on another thread, while this one reads the cases of the next."""
        yield from (call() for call in islice(calls, 1))
        if (call := next(calls, None)) is None:
            return
        from concurrent.futures import ThreadPoolExecutor, wait

        with ThreadPoolExecutor(1) as pool:
            try:
                running = pool.submit(call)
            except RuntimeError:  # the system refuses another thread
                yield from (call() for call in chain([call], calls))
                return
            try:
                for following in chain(map(pool.submit, calls), [None]):
                    while not wait([running], TICK).done:  # on Windows, an endless wait would not see Ctrl-C
                        pass
                    yield running.result()
                    running = following or running
            finally:
                self._abandoned = True

    def tick(self) -> None:
        self.deadline.check()
        self._reporter.report(None, 0)

    def write(self, chunks: Iterable[str | bytes]) -> None:
        """Write the answer as it is made, once it proves long. On the screen, the bar gives way to it."""
        rest, held, length = iter(chunks), deque[str | bytes](), 0
        with closing(self):
            while length < _HELD_BACK and (chunk := next(rest, None)) is not None:
                held.append(chunk)
                length += len(chunk)
            if self._args.output in (None, "-") and sys.stdout.isatty():
                self.close()
            write(self._args.output, chain((held.popleft() for _ in range(len(held))), rest))


class Timing:
    """The `status` and `seconds` of a JSON answer, which is written even when time runs out."""

    def __init__(self) -> None:
        self._started = time.perf_counter()
        self.timeout: TimeLimitExceeded | None = None

    def until_timeout(self, parts: Iterable[Any]) -> Iterator[Any]:
        try:
            yield from parts
        except TimeLimitExceeded as error:
            self.timeout = error

    def fields(self) -> dict[str, object]:
        return {"status": "timeout" if self.timeout else "solved", "seconds": time.perf_counter() - self._started}

    def finish(self) -> None:
        if self.timeout:
            raise self.timeout


def write_listings(
    args: argparse.Namespace, name: str, fields: Sequence[str], clock: Clock, listings: Iterable[tuple[int, Listing]]
) -> None:
    """As text, JSON, CSV or NumPy's format. Each listing comes with its first case, and `name` is JSON's key."""
    columns = ("case", *fields)

    def chunks(take: Callable[[Listing, int], bytes]) -> Iterator[bytes]:
        for case, listing in listings:
            while chunk := take(listing, case):
                clock.tick()
                yield chunk

    lines = chunks(lambda listing, case: listing.take_lines(case))
    if args.json:
        timing = Timing()
        rows = (list(zip(*[map(int, some.split())] * len(columns), strict=True)) for some in lines)
        clock.write(json_line_in_parts(name, timing.until_timeout(rows), timing.fields))
        timing.finish()
    elif args.ending == ".npy":
        with closing(clock):
            numbers = list(chunks(lambda listing, case: listing.take(case, True)))
        clock.write([_npy_header(sum(map(len, numbers)) // (8 * len(columns)), len(columns)), *numbers])
    elif args.ending == ".csv":
        clock.write(chain([f"{','.join(columns)}\n"], (some.replace(b" ", b",") for some in lines)))
    else:
        clock.write(lines)


def _npy_header(*shape: int) -> bytes:
    import io

    from numpy.lib.format import write_array_header_1_0

    write_array_header_1_0(header := io.BytesIO(), {"descr": "<i8", "fortran_order": False, "shape": shape})
    return header.getvalue()
