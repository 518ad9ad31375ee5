"""One count in many units, which a journal can record and an executor can share out."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import closing
from typing import NamedTuple, SupportsIndex

from ..._base._clock import Deadline, Reporter
from ..._base._errors import InputError, TimeLimitExceeded, quoted
from ..._base._memory import memory_budget
from ..._base._run import OnProgress, run_terms
from ..._io._records import RecordFile
from ..._native import JigsawUnit, OutOfTime, jigsaw_plan
from ..._runners._scheduler import Scheduler
from ..._runners._tasks import Task
from .._flat import to_engine
from .._model import Puzzle
from ._journal import KIND, Journal
from ._plan import Part, Plan, Prefix, Sum, Tally, engine_limit

_GRACE = 0.1  # seconds after the time limit, for the units that it cut short to report what they found


class CountInUnits:
    """Adds each unit's tally to `found`, as it comes."""

    def __init__(
        self,
        puzzle: Puzzle,
        found: Sum,
        executor: Executor | None,
        memory: int,
        time_limit: float | None,
        threads: SupportsIndex | None,
        progress: OnProgress | None,
    ) -> None:
        self._puzzle, self._found, self._memory, self._threads = puzzle, found, memory, threads
        self._deadline, self._reporter = Deadline(time_limit), Reporter(progress)
        self._scheduler, self._is_local = Scheduler(executor, None, threads), executor is None
        self._counted: set[int] = set()
        self._share = 0.0

    def run(self, journal: str | os.PathLike[str] | None) -> str | None:
        """Returns a notice if the time ran out before the journal gained anything, as it would again."""
        if journal is None:
            self._run(None)
            return None
        if not isinstance(journal, str | os.PathLike):
            raise InputError(f"journal must be a path, not {quoted(journal)}")
        with RecordFile(os.fsdecode(journal), KIND) as file:
            stored = Journal(file, self._puzzle)
            plan = self._run(stored)
        if self._found.finished or self._found.wanted() == 0 or len(self._counted) > len(stored.tallies):
            return None
        if plan is None:
            cause = "before the count was planned"
        elif sum(plan["parts"][unit["part"]].get("weight") != 0 for unit in plan["units"]) == 1:
            cause = "and this count cannot be divided without repeating most of its work"
        else:
            cause = f"before any of the {len(plan['units']) - len(self._counted):,} units left was finished"
        return f"the time limit was reached {cause}, so no work was recorded: it needs a longer limit to make headway"

    def _run(self, journal: Journal | None) -> Plan | None:
        try:
            plan = journal.plan if journal and journal.plan else self._plan(journal)
        except OutOfTime:
            return None
        self._found.provisional = any(part.get("twelfths", 0) < 0 for part in plan["parts"])
        for unit, tally in journal.tallies.items() if journal else ():
            self._add(plan, unit, tally)
        with closing(self._scheduler.run(self._tasks(plan))) as run:
            for ended in run:
                if ended:
                    unit, (tally, error, _) = ended
                    if error is not None:
                        raise journal.damaged_plan(str(error)) if journal and isinstance(error, InputError) else error
                    if journal and tally.complete:
                        journal.record(unit, tally)
                    self._add(plan, unit, tally)
                if self._found.wanted() == 0 or self._deadline.passed(by=_GRACE):
                    break
                self._reporter.report(self._share, self._found.nodes)
        self._found.finished = len(self._counted) == len(plan["units"])
        return plan

    def _plan(self, journal: Journal | None) -> Plan:
        terms = run_terms(self._deadline.left(), self._threads, lambda _: self._reporter.report(None, 0))
        plan: Plan = jigsaw_plan(to_engine(self._puzzle), self._memory // self._scheduler.workers, terms)
        if journal:
            journal.begin(plan)
        return plan

    def _add(self, plan: Plan, unit: int, tally: Tally) -> None:
        self._found.add(tally)
        if tally.complete:
            self._counted.add(unit)
            self._share += plan["units"][unit]["share"]

    def _tasks(self, plan: Plan) -> Iterator[tuple[int, Task]]:
        left = [(number, unit) for number, unit in enumerate(plan["units"]) if number not in self._counted]
        for number, unit in left:
            if self._found.wanted() == 0 or self._deadline.passed():
                return
            part, workers = plan["parts"][unit["part"]], self._scheduler.workers
            # The units that run at once share the memory. One that is given the cores of others has their shares too.
            memory = self._memory // min(workers, len(left)), self._memory // workers if self._is_local else 0
            limit = None if part.get("weight") == 0 else self._found.wanted()
            yield number, _CountUnit(self._puzzle, part, unit["prefixes"], limit, self._deadline, *memory)


class _CountUnit(NamedTuple):
    """The count's own limits give a tally that is not complete. A runner's allowance gives none, as for any task."""

    puzzle: Puzzle
    part: Part
    prefixes: list[Prefix]
    limit: int | None
    deadline: Deadline
    memory: int
    memory_a_thread: int
    weight: int = 0  # the units of a chunk share their puzzle

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Tally:
        left = self.deadline.left()
        hurried = time_limit is not None and (left is None or time_limit < left)
        engine, terms = to_engine(self.puzzle), run_terms(time_limit if hurried else left, threads, progress)
        try:
            unit = JigsawUnit(engine, self.part, self.prefixes)
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"the plan of the count is damaged: {error}") from None
        # A worker's process has limits of its own.
        memory = memory_budget(max(1, self.memory, self.memory_a_thread * threads), threads)
        tally = unit.count(engine_limit(self.limit), memory, terms)
        if tally.raised:
            raise tally.raised
        if hurried and not tally.complete and (self.limit is None or tally.twelfths <= 12 * (self.limit - 1)):
            raise TimeLimitExceeded
        return Tally(tally.solutions, tally.twelfths, tally.nodes, tally.complete)
