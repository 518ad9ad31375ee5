"""Finding a fault, and shrinking it."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterator
from itertools import islice
from typing import Generic

from .._base._dice import Dice
from .._base._errors import InputError, TimeLimitExceeded
from .._base._run import OnProgress
from .._base._values import Progress
from .._io._decoding import decode
from .._judging._contest import ENDLESS, SLOW, WRONG, Case, Contest, Excuse, Fault, Step
from ._program import Program

_Result = bytes | Fault | None  # output still to be judged, a fault, or nothing to object to
_MOST_DETOURS = 3  # new inputs that fail but end up no smaller, before shrinking ends
_MADE_AHEAD = 32  # inputs that are made in one go
_BURST_SECONDS = 0.03  # of runs in a row, before their outputs are judged
_MOST_SPARED = 2000  # inputs in a row, before the hunt concludes that none is left to send


class Hunt(Generic[Case]):
    """One solver under test: `program`, or with None the engine against the reference."""

    def __init__(self, contest: Contest[Case], program: Program | None, time_limit: float, seed: int) -> None:
        self.contest, self.program, self.time_limit, self.seed = contest, program, time_limit, seed
        self.runs = 0
        self.excused: list[tuple[Case, Excuse[Case]]] = []  # where time ran out, perhaps through no fault

    def find(self, seconds: float, most_runs: int | None, progress: OnProgress | None) -> tuple[Case, Fault] | None:
        """The first fault of the sweep. `runs` is then the number of its run."""
        started = time.monotonic()
        for case, result in self._results(started + seconds, most_runs):
            self.runs += 1
            fault = self._judged(case, result)
            if fault is not None and fault.kind == SLOW:
                fault = self._after_time_out(case)
            if fault is not None:
                return case, fault
            if progress:
                elapsed = time.monotonic() - started
                share = max(elapsed / (seconds or math.inf), self.runs / (most_runs or math.inf))
                progress(Progress(elapsed, min(1, share), self.runs))
        return None

    def attempt(self, case: Case) -> Fault | None:
        return self._judged(case, self._run(case, self.contest.text(case)))

    def timed_attempt(self, case: Case, data: bytes) -> tuple[Fault | None, float]:
        """On `data`, which spells `case`. The seconds are the run's alone."""
        started = time.monotonic()
        result = self._run(case, data)
        seconds = time.monotonic() - started
        return self._judged(case, result), seconds

    def wants_other_io(self, case: Case, fault: Fault) -> bool:
        """Whether the program does better when it may use both the streams and the files."""
        if self.program is None or fault.kind == ENDLESS:
            return False
        if not (result := self.program.run_both_ways(self.contest.text(case))):
            return False
        better = not fault.output or self._judged(case, result) is None
        return better and self.attempt(case) is not None  # or else it was only luck

    def repeats(self, case: Case, fault: Fault) -> Fault | None:
        """The fault on `case`, if it is the same as `fault`."""
        found = self.attempt(case)
        if found is None or (found.kind, found.variety) != (fault.kind, fault.variety):
            return None
        return None if found.kind == SLOW and self._excuse(case) else found

    def _results(self, deadline: float, most_runs: int | None) -> Iterator[tuple[Case, _Result]]:
        """Starting a program empties the caches. So quick runs come in bursts, between making inputs and judging."""
        burst: list[tuple[Case, _Result]] = []
        began = time.monotonic()
        for runs, (case, data) in enumerate(self._inputs(), 1):
            result = self._run(case, data)
            burst.append((case, result))
            now = time.monotonic()
            if now >= deadline or runs == most_runs:
                break
            if isinstance(result, Fault) or now - began >= _BURST_SECONDS:
                yield from burst
                burst, began = [], time.monotonic()
        yield from burst

    def _inputs(self) -> Iterator[tuple[Case, bytes]]:
        sweep = self.contest.sweep(Dice("stress", self.seed))
        spared = 0
        while made := [(case, self.contest.text(case)) for case in islice(sweep, _MADE_AHEAD)]:
            for case, data in made:
                if not any(excuse.spares(case) for _, excuse in self.excused):
                    spared = 0
                    yield case, data
                elif (spared := spared + 1) == _MOST_SPARED:
                    return

    def _run(self, case: Case, data: bytes) -> _Result:
        if self.program is not None:
            return self.program.run(data)
        try:
            return self.contest.compare(case, self.time_limit)
        except TimeLimitExceeded:
            return Fault(SLOW, f"the two were still running after {self.time_limit:g} s")

    def _judged(self, case: Case, result: _Result) -> Fault | None:
        if not isinstance(result, bytes):
            return result
        try:
            fault = self.contest.judge(case, decode(result))
        except InputError as error:
            fault = Fault(WRONG, str(error), "unreadable")
        return fault and fault._replace(output=result)

    def _after_time_out(self, case: Case) -> Fault | None:
        """A stall of the machine does not happen twice, so neither a fault nor the first excuse rests on one run."""
        excuse = self._excuse(case) if self.excused else None
        if excuse is None:
            fault = self.attempt(case)
            if fault is None or fault.kind != SLOW or (excuse := self._excuse(case)) is None:
                return fault
        self.excused.append((case, excuse))
        return None

    def _excuse(self, case: Case) -> Excuse[Case] | None:
        if self.program is None:
            size = self.contest.size
            return Excuse("the reference is plain Python", lambda other: size(other) >= size(case))
        return self.contest.excuse(case, self.time_limit, self._timed)

    def _timed(self, case: Case) -> float | None:
        fault, seconds = self.timed_attempt(case, self.contest.text(case))
        return None if fault and fault.kind == SLOW else seconds


class Shrinker(Generic[Case]):
    """`case` and `fault` are the smallest found so far, whenever it is stopped.

    Cutting a case down soon reaches one that no single cut improves, because a fault often rests on the luck of a
    search or of a tie. So new, smaller inputs are tried too, and cut down in their turn.
    """

    def __init__(self, hunt: Hunt[Case], case: Case, fault: Fault) -> None:
        self.case, self.fault = case, fault
        self._hunt, self._contest = hunt, hunt.contest
        self._tried = {hash(self._contest.text(case))}

    def shrink(self, seconds: float, progress: OnProgress | None) -> None:
        self._started, self._progress = time.monotonic(), progress
        dice = Dice("shrink", self._hunt.seed)
        self._seconds = 0.85 * seconds  # the rest is for tidying
        with contextlib.suppress(TimeLimitExceeded):
            self._descend(self.case, self._contest.cuts())
            while self._start_afresh(dice):
                pass
        self._seconds = seconds
        with contextlib.suppress(TimeLimitExceeded):
            if self.fault.kind != SLOW:  # there, each step that succeeds costs a whole time limit
                self._descend(self.case, [*self._contest.tidyings(), *self._contest.cuts()])

    def _start_afresh(self, dice: Dice) -> bool:
        size = self._contest.size(self.case)
        for candidate in islice(filter(self._fails, self._contest.fresh(self.case, dice)), _MOST_DETOURS):
            self._descend(candidate, self._contest.cuts())
            if self._contest.size(self.case) < size:
                return True
        return False

    def _descend(self, case: Case, steps: list[Step[Case]]) -> None:
        """Take each step for as long as it succeeds, and go round until none does."""
        improved = True
        while improved:
            improved = False
            for step in steps:
                while (better := next(filter(self._fails, step(case)), None)) is not None:
                    if case is self.case:
                        self.case, self.fault = better, self._latest
                    case, improved = better, True

    def _fails(self, candidate: Case) -> bool:
        elapsed = time.monotonic() - self._started
        if elapsed >= self._seconds:
            raise TimeLimitExceeded
        key = hash(self._contest.text(candidate))
        if key in self._tried:
            return False
        self._tried.add(key)
        if self._progress:
            self._progress(Progress(elapsed, None, len(self._tried)))
        fault = self._hunt.repeats(candidate, self.fault)
        if fault is None:
            return False
        self._latest = fault
        if self._contest.size(candidate) < self._contest.size(self.case):
            self.case, self.fault = candidate, fault
        return True
