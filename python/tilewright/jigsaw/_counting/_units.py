"""One count in many units, which a journal can record and an executor can share out."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ..._base._clock import Deadline, Reporter
from ..._base._errors import InputError, TimeLimitExceeded, quoted
from ..._base._run import OnProgress
from ..._io._records import RecordFile
from ..._runners._tasks import Runner, Task, choose_runner
from .._figures import Count
from .._model import Puzzle
from ._journal import KIND, Journal
from ._plan import Plan, Tally, count_unit, plan_count, total

if TYPE_CHECKING:
    from concurrent.futures import Executor

_GRACE = 0.1  # seconds after the time limit, for the units that it cut short to report what they found


def count_in_units(
    puzzle: Puzzle,
    *,
    limit: int | None,
    journal: str | os.PathLike[str] | None,
    executor: Executor | None,
    time_limit: float | None,
    threads: int | None,
    progress: OnProgress | None,
) -> Count:
    counting = _Counting(puzzle, limit, time_limit, threads, progress)
    runner = choose_runner(executor, None, threads)
    if journal is None:
        return counting.run(runner, None)
    if not isinstance(journal, str | os.PathLike):
        raise InputError(f"journal must be a path, not {quoted(journal)}")
    with RecordFile(os.fsdecode(journal), KIND) as file:
        return counting.run(runner, Journal(file, puzzle))


class _Counting:
    def __init__(
        self,
        puzzle: Puzzle,
        limit: int | None,
        time_limit: float | None,
        threads: int | None,
        progress: OnProgress | None,
    ) -> None:
        self._puzzle, self._limit, self._threads = puzzle, limit, threads
        self._deadline = Deadline(time_limit)
        self._reporter = Reporter(progress)
        self._tallies: dict[int, Tally] = {}
        self._twelfths = self._nodes = 0
        self._share = 0.0

    def run(self, runner: Runner, journal: Journal | None) -> Count:
        try:
            plan = journal.plan if journal and journal.plan else self._plan(journal)
        except TimeLimitExceeded:
            return total([], finished=False, limit=self._limit)
        for unit, tally in journal.tallies.items() if journal else ():
            self._add(plan, unit, tally)
        with closing(runner.run(self._tasks(plan))) as run:
            for ended in run:
                if ended:
                    unit, (tally, error, _) = ended
                    if error is not None:
                        raise journal.damaged_plan(str(error)) if journal and isinstance(error, InputError) else error
                    if journal and tally.complete:
                        journal.record(unit, tally)
                    self._add(plan, unit, tally)
                if self._wanted() == 0 or self._deadline.passed(by=_GRACE):
                    break
                self._reporter.report(self._share, self._nodes)
        finished = sum(tally.complete for tally in self._tallies.values()) == len(plan["units"])
        return total(list(self._tallies.values()), finished=finished, limit=self._limit)

    def _plan(self, journal: Journal | None) -> Plan:
        plan = plan_count(
            self._puzzle,
            time_limit=self._deadline.left(),
            threads=self._threads,
            progress=lambda _: self._reporter.report(None, 0),
        )
        if journal:
            journal.begin(plan)
        return plan

    def _add(self, plan: Plan, unit: int, tally: Tally) -> None:
        self._tallies[unit] = tally
        self._twelfths += tally.twelfths
        self._nodes += tally.nodes
        self._share += plan["units"][unit]["share"] * tally.complete

    def _wanted(self) -> int | None:
        """How many more classes are sure to reach the limit."""
        if self._limit is None:
            return None
        return 0 if _reaches(self._twelfths, self._limit) else self._limit - self._twelfths // 12

    def _tasks(self, plan: Plan) -> Iterator[tuple[int, Task]]:
        for number, unit in enumerate(plan["units"]):
            if self._wanted() == 0 or self._deadline.passed():
                return
            if number not in self._tallies:
                part = plan["parts"][unit["part"]]
                yield number, _CountUnit(self._puzzle, part, unit["prefixes"], self._wanted(), self._deadline)


def _reaches(twelfths: int, limit: int | None) -> bool:
    """A part of a class shows that the class exists."""
    return limit is not None and twelfths > 12 * (limit - 1)


class _CountUnit:
    """The count's own limits give a tally that is not complete. A runner's allowance gives none, as for any task."""

    weight = 0  # the units of a chunk share their puzzle

    def __init__(self, puzzle: Puzzle, part: Any, prefixes: Any, limit: int | None, deadline: Deadline) -> None:
        self._unit = puzzle, part, prefixes
        self._limit, self._deadline = limit, deadline

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Tally:
        left = self._deadline.left()
        hurried = time_limit is not None and (left is None or time_limit < left)
        tally = count_unit(
            *self._unit,
            limit=self._limit,
            time_limit=time_limit if hurried else left,
            threads=threads,
            progress=progress,
        )
        if hurried and not tally.complete and not _reaches(tally.twelfths, self._limit):
            raise TimeLimitExceeded
        return tally
