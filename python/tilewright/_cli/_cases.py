"""A file's cases, read as they are needed, and the lists of squares or rectangles that commands make of them."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import Any, NamedTuple

from .._base._clock import Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Progress
from ..boards._formats import open_sheets
from ..boards._listing import Listing
from ..boards._model import Stack
from ._progress import ProgressBar
from ._reading import reading_options
from ._streams import json_line_in_parts, say, source, write

_READ_AHEAD = 1 << 22  # bytes of sheets. A fault in a shorter file is found before any of the answer is written
_BYTES_A_STACK = 200  # beside its sheets


class Cases(NamedTuple):
    format: str
    early: list[Stack]  # those that were read ahead
    stacks: Iterator[Stack]  # all of them


@contextmanager
def open_cases(args: argparse.Namespace, deadline: Deadline) -> Iterator[Cases]:
    with open_sheets(source(args.file), notify=say, deadline=deadline, **reading_options(args)) as file:
        stacks, early, held = iter(file), [], 0
        while held < _READ_AHEAD and (stack := next(stacks, None)):
            early.append(stack)
            held += _BYTES_A_STACK + len(stack.bits)
        if stack := next(stacks, None):  # so that one sheet, however large, is read to the end of its file
            early.append(stack)
        yield Cases(file.format, early, chain(early, stacks))


class Clock:
    """One time limit and one progress bar, for all the calls that a file takes."""

    def __init__(self, args: argparse.Namespace, doing: str) -> None:
        self.deadline, self._args, self._bar = Deadline(args.time_limit), args, ProgressBar(doing, "cases")
        self._open = ExitStack()
        self._show = self._open.enter_context(self._bar)
        self._reporter = Reporter(self._show)

    def close(self) -> None:
        """Take the bar away for good."""
        self._open.close()
        self._reporter = Reporter(None)

    def run(self, case: int) -> tuple[float | None, int | None, OnProgress | None]:
        """The time limit, the threads and the callback for a call that starts at this case."""
        self._bar.note = f"case {case:,}"
        self.tick()

        def relay(now: Progress) -> None:
            self._reporter.report(now.done if case == 1 else None, 0)

        return self.deadline.left(), self._args.threads, self._show and relay

    def tick(self) -> None:
        self.deadline.check()
        self._reporter.report(None, 0)

    def write(self, chunks: Iterable[str | bytes]) -> None:
        """Write the answer as it is made. On the screen, the bar gives way to its first line."""
        on_screen = self._args.output in (None, "-") and sys.stdout.isatty()

        def after_bar() -> Iterator[str | bytes]:
            for chunk in chunks:
                self.close()
                yield chunk

        with closing(self):
            write(self._args.output, after_bar() if on_screen else chunks)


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
