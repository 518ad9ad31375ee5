"""`solve` and `count` on a file of many puzzles.

Each block of the file is one task, from its bytes to its answers, so the threads share the parsing too. A puzzle that
the light search leaves open becomes a task of its own. The answers are written in the file's order.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from time import perf_counter
from typing import Any, NamedTuple

from .._base._clock import Reporter
from .._base._errors import InputError, counted
from .._base._memory import memory_budget
from .._base._problem import Options
from .._base._run import OnProgress
from .._runners._scheduler import MOST_WEIGHT, Scheduler
from .._runners._steps import Step, in_order
from .._runners._tasks import Result, Task
from ..jigsaw._answer import check_style, json_fields, text_of
from ..jigsaw._figures import Count
from ..jigsaw._formats._many import Entry, TidyEntries, entries_of, place
from ..jigsaw._formats._options import Reading
from ..jigsaw._formats._splitting import Block
from ..jigsaw._model import Puzzle
from ..jigsaw._search import Search
from ..jigsaw._tasks import CountOne, SearchOne, reached
from ..jigsaw._warning import why_impossible
from ._cluster import cluster
from ._progress import ProgressBar
from ._puzzles import ManyPuzzles
from ._streams import OUT_OF_TIME, json_line, say, write

_MOST_NOTICES = 10
_BLOCK_SHARE = 32  # of the look-ahead, which then allows some tens of blocks past a hard puzzle


class _Part(NamedTuple):
    """The answers to some neighbouring puzzles."""

    text: str | bytes
    puzzles: int
    notices: Sequence[str] = ()
    timeouts: int = 0


def solve_each(file: ManyPuzzles, args: argparse.Namespace, options: Options) -> int:
    if args.all:
        raise InputError("--all takes one puzzle, and this file holds many: batch --all lists each one's solutions")
    scheduler = _scheduler(args, None)
    return _run(file, args, _Solving(options, args.json), scheduler, "solving", skip=0 if args.json else 1)


def count_each(file: ManyPuzzles, args: argparse.Namespace, line: Callable[[Count, str, float], str]) -> int:
    """`line` gives the text for a count, its status and its seconds. It is pickled for a cluster."""
    if args.journal:
        raise InputError("--journal records the count of one puzzle, and this file holds many")
    with cluster(args.scheduler) as executor:
        scheduler = _scheduler(args, executor)
        options, workers = {"engine": args.engine, "limit": args.limit}, scheduler.workers
        job = _Counting(options, memory_budget(args.memory, 1 if executor else workers), workers, line)
        return _run(file, args, job, scheduler, "counting")


def _scheduler(args: argparse.Namespace, executor: Any) -> Scheduler:
    if args.engine == "rust":
        return Scheduler(executor, args.time_limit, args.threads)
    if executor:
        raise InputError("--scheduler needs the Rust engine")
    return Scheduler(None, args.time_limit, 1, on="caller")


class _Solving(NamedTuple):
    """As text, each answer follows a blank line."""

    options: Options
    is_json: bool

    def together(
        self, reader: _Reader, entries: Sequence[Entry], progress: OnProgress | None
    ) -> Iterable[_Part | None]:
        from ..jigsaw._blocks import Searched
        from ..jigsaw._chunks import IMPOSSIBLE

        started = perf_counter()
        searched = Searched(entries, self.options, progress)
        if self.is_json or "to" in self.options:
            seconds = (perf_counter() - started) / len(entries)
            pairs = zip(entries, searched.searches(), strict=True)
            return [found and self.part(reader, entry, found, seconds) for entry, found in pairs]
        if whole := searched.whole_text():
            states, text = whole
            impossible = (at for at, state in enumerate(states) if state == IMPOSSIBLE) if IMPOSSIBLE in states else ()
            notices = [each for at in islice(impossible, _MOST_NOTICES) for each in reader.notices(entries, at, True)]
            return [_Part(text, len(entries), notices)]
        return [
            found and _Part(f"\n{found[2]}", 1, reader.notices(entries, at, found[0] == IMPOSSIBLE))
            for at, found in enumerate(searched.texts())
        ]

    def alone(self, puzzle: Puzzle) -> Task:
        return SearchOne(puzzle, self.options)

    def part(self, reader: _Reader, entry: Entry, found: Search, seconds: float) -> _Part:
        line, puzzle, _ = entry
        assert isinstance(puzzle, Puzzle)
        try:
            about_link = [f"{place(reader.path, line)}: {notice}" for notice in check_style(puzzle, self.options)]
        except InputError as error:
            raise InputError(error.args[0], reader.path, line) from None
        if self.is_json:
            text = json_line(json_fields(puzzle, found, seconds))
        else:
            text = "\n" + (text_of(puzzle, self.options, found) or "timeout\n")
        notices = [*reader.notices([entry], 0, found.status == "impossible"), *about_link]
        return _Part(text, 1, notices, found.status == "timeout")


class _Counting(NamedTuple):
    options: Options
    memory: int
    workers: int
    line: Callable[[Count, str, float], str]

    def together(
        self, reader: _Reader, entries: Sequence[Entry], progress: OnProgress | None
    ) -> Iterable[_Part | None]:
        from ..jigsaw._blocks import counted

        started = perf_counter()
        counts = counted(entries, self.options["limit"], progress)
        seconds = (perf_counter() - started) / len(entries)
        return [self._part(reader, entries, at, each, seconds) if each else None for at, each in enumerate(counts)]

    def alone(self, puzzle: Puzzle) -> Task:
        return CountOne(puzzle, self.options, self.memory, self.workers)

    def part(self, reader: _Reader, entry: Entry, count: Count, seconds: float) -> _Part:
        return self._part(reader, [entry], 0, count, seconds)

    def _part(self, reader: _Reader, entries: Sequence[Entry], at: int, count: Count, seconds: float) -> _Part:
        is_late = not count.complete and count.up_to_rotation != self.options["limit"]
        status = "timeout" if is_late else "solved" if count.solutions else "impossible"
        return _Part(self.line(count, status, seconds), 1, reader.notices(entries, at, status == "impossible"), is_late)


class _Reader:
    """`room` is for further notices. Saying why a puzzle is impossible takes longer than finding that it is."""

    def __init__(self, path: str | None, reading: Reading, room: int) -> None:
        self.path, self.reading, self.room = path, reading, room

    def notices(self, entries: Sequence[Entry], at: int, is_impossible: bool) -> Sequence[str]:
        if self.room <= 0 or (isinstance(entries, TidyEntries) and not is_impossible):
            return ()
        line, puzzle, notices = entries[at]
        self.room -= is_impossible
        why = why_impossible(puzzle) if is_impossible and isinstance(puzzle, Puzzle) else ()
        return [*notices, *(f"{place(self.path, line)}: {notice}" for notice in why)]


class _AnswerBlock(NamedTuple):
    """Gives parts, and in their places the entries that are open or are errors."""

    block: Block
    reader: _Reader
    job: _Solving | _Counting
    weight: int = MOST_WEIGHT

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> list[_Part | Entry]:
        entries = entries_of(self.block, self.reader.path, self.reader.reading)
        if not entries or self.job.options["engine"] != "rust":
            return list(entries)
        found: list[_Part | Entry] = []
        parts = enumerate(self.job.together(self.reader, entries, progress))
        for is_open, group in groupby(parts, lambda each: each[1] is None):
            run = list(group)
            found += [entries[at] for at, _ in run] if is_open else [_joined([part for _, part in run if part])]
        return found


def _joined(parts: list[_Part]) -> _Part:
    if len(parts) == 1:
        return parts[0]
    texts, puzzles, notices, timeouts = zip(*parts, strict=True)
    return _Part("".join(texts), sum(puzzles), [each for some in notices for each in some], sum(timeouts))


def _run(
    file: ManyPuzzles,
    args: argparse.Namespace,
    job: _Solving | _Counting,
    scheduler: Scheduler,
    doing: str,
    skip: int = 0,
) -> int:
    """`skip` is the characters to leave out before the first answer."""
    blocks, path, reading = file.blocks, file.path, Reading(**file.reading).checked()
    puzzles = timeouts = notices = 0

    def reader() -> _Reader:
        return _Reader(path, reading, _MOST_NOTICES + 1 - notices)

    def after_block(result: Result) -> Iterator[Any]:
        for part in [result.error] if result.error else result.value:
            if not isinstance(part, Entry):
                yield part
            elif isinstance(part.puzzle, Puzzle):
                yield Step(job.alone(part.puzzle), partial(after_one, part))
            else:
                yield part.puzzle
                return

    def after_one(entry: Entry, result: Result) -> list[Any]:
        found = reached(result)
        return [result.error if found is None else job.part(reader(), entry, found, result.seconds)]

    def texts(parts: Iterable[_Part | Exception]) -> Iterator[str | bytes]:
        nonlocal puzzles, timeouts, notices
        for part in parts:
            if isinstance(part, Exception):
                raise part
            for notice in part.notices[: max(0, _MOST_NOTICES + 1 - notices)]:
                notices += 1
                say(notice if notices <= _MOST_NOTICES else "further notices are left out: batch records them all")
            yield part.text if puzzles else part.text[skip:]
            puzzles, timeouts = puzzles + part.puzzles, timeouts + part.timeouts

    def tick(_: int) -> None:
        sys.stdout.flush()  # the next answer may be long in coming
        reporter.report(None, puzzles)

    steps = (Step(_AnswerBlock(block, reader(), job), after_block, _BLOCK_SHARE) for block in blocks)
    with closing(blocks), ProgressBar(doing, "puzzles") as bar:
        reporter = Reporter(None if args.output in (None, "-") and sys.stdout.isatty() else bar)
        with closing(in_order(steps, scheduler, tick)) as parts:
            write(args.output, texts(parts))
    if timeouts:
        say(f"the time limit was reached for {timeouts:,} of {counted(puzzles, 'puzzle')}")
    return OUT_OF_TIME if timeouts else 0
