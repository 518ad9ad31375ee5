"""The full board with the most matched joints."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, SupportsIndex

from .._base._arguments import instance, whole
from .._base._clock import Deadline, Reporter
from .._base._errors import InputError, counted, quoted
from .._base._memory import memory_budget
from .._base._run import OnProgress, run_terms
from .._native import JigsawNoFullBoard, jigsaw_best
from ._flat import to_engine
from ._misreadings import advice_on_halves
from ._model import Puzzle, Scored

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ._board import Board

# A worker's turn takes half as long as the search has run so far, so that its beams grow as one machine's would; but
# no longer than the widest beam needs, since a turn's gains are shared, and safe, only when it ends.
_SHORTEST_TURN, _LONGEST_TURN = 1.0, 120.0
_GRACE = 2.0  # seconds after the time limit, for the last turns to come back
_STAGES = ("beam", "tearing", "solve")  # the other techniques are parts of `solve`
_MOST_ROUNDS_LOST = 3  # if every worker fails so many turns running, the fault is no accident


def best(
    puzzle: Puzzle,
    *,
    time_limit: float | None = 10,
    target: SupportsIndex | None = None,
    start: Board | None = None,
    seed: SupportsIndex = 0,
    on_best: Callable[[Scored], object] | None = None,
    memory: SupportsIndex | None = None,
    executor: Executor | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Scored:
    """A full board of `puzzle` that keeps the hints and the rim, with as many matched joints as can be found.

    It returns after `time_limit` seconds, at `target` matched joints, or at a board that no other can beat. `start` is
    a board to carry on from, in any form that `score` takes. With the same `seed` and start, more time never gives a
    lower score, on any number of `threads`. `on_best` gets the first full board and each better one, and `progress`
    gets a `Progress` now and then. The search takes at most `memory` bytes: by default 1 GiB, or what the process's
    limits leave. With an `executor`, its workers search from different seeds and share the best board; `threads` and
    `memory` are then for each, and the answer may depend on the workers.

    It is an `InputError` if no full board keeps the hints and the rim.

    >>> board = jigsaw.best(jigsaw.Puzzle(1, 3, ["0a00", "0b0a", "000c"]))
    >>> board.matched, board.joints
    (1, 2)
    """
    search = Climb(puzzle, on_best)
    goal = Goal.checked(target, seed, memory)
    if start is not None:
        from ._scoring import score

        start = score(puzzle, start)
    search.run(start, goal, time_limit, executor, threads, progress)
    assert search.board is not None
    if search.board.matched < search.board.joints:
        for notice in advice_on_halves(puzzle):
            warnings.warn(notice, stacklevel=2)
    return search.board


class Goal(NamedTuple):
    target: int | None
    seed: int
    memory: int | None

    @classmethod
    def checked(cls, target: SupportsIndex | None, seed: SupportsIndex, memory: SupportsIndex | None) -> Goal:
        return cls(
            None if target is None else min(whole("target", target, 0), 2**31),
            whole("seed", seed) % 2**64,
            None if memory is None else whole("memory", memory, 1),
        )


class Climb:
    """One search, and what it has so far, which is there to read even if it ends in an exception."""

    def __init__(self, puzzle: Puzzle, on_best: Callable[[Scored], object] | None = None) -> None:
        if on_best is not None and not callable(on_best):
            raise InputError(f"on_best must be a function, not {quoted(on_best)}")
        self._puzzle, self._on_best = instance("puzzle", puzzle, Puzzle), on_best
        self.board: Scored | None = None
        self.is_done = False  # the target is reached, or no board is better
        self.techniques: dict[str, dict[str, int]] = {}

    def run(
        self,
        start: Scored | None,
        goal: Goal,
        time_limit: float | None,
        executor: Executor | None,
        threads: SupportsIndex | None,
        progress: OnProgress | None,
    ) -> None:
        if executor is None:
            return self._run_here(start, goal, time_limit, threads, progress)
        from .._runners._scheduler import Scheduler

        deadline, reporter, started = Deadline(time_limit), Reporter(progress), monotonic()
        scheduler = Scheduler(executor, None, threads)
        self._run_here(start, goal, 0, 1, None)  # so there is a board whatever becomes of the workers
        sent = ended = lost = 0

        def turns() -> Iterator[tuple[int, _Turn] | None]:
            nonlocal sent
            while not self.is_done and (left := deadline.left()) != 0:
                if sent - ended >= scheduler.workers:
                    yield None
                    continue
                sent += 1
                seconds = min(max((monotonic() - started) / 2, _SHORTEST_TURN), _LONGEST_TURN, left or _LONGEST_TURN)
                yield (
                    sent,
                    _Turn(self._puzzle, self.board, goal._replace(seed=(goal.seed + (sent << 32)) % 2**64), seconds),
                )

        with closing(scheduler.run(turns())) as results:
            for each in results:
                if each:
                    ended, (other, error, _) = ended + 1, each[1][:3]
                    lost = 0 if error is None else lost + 1
                    if error is None:
                        self._take(other)
                    elif lost >= _MOST_ROUNDS_LOST * scheduler.workers:
                        raise error
                if self.is_done or deadline.passed(by=_GRACE):
                    break
                reporter.report(None, sum(self.techniques.get(name, {}).get("nodes", 0) for name in _STAGES))
        return None

    def _run_here(
        self,
        start: Scored | None,
        goal: Goal,
        time_limit: float | None,
        threads: SupportsIndex | None,
        progress: OnProgress | None,
    ) -> None:
        puzzle, terms = self._puzzle, run_terms(time_limit, threads, progress)
        self.is_done, refusal, techniques, raised = jigsaw_best(
            to_engine(puzzle),
            () if start is None else start._cells,
            (goal.target, goal.seed, memory_budget(goal.memory, terms[2])),
            lambda cells, matched: self._offer(Scored._trusted(puzzle, tuple(cells), matched)),
            terms,
        )
        self._credit(techniques)
        if isinstance(raised, MemoryError) and not raised.args:
            raise MemoryError("the search was refused memory: give it less to use (--memory, or memory=)")
        if raised is not None:
            raise raised
        if refusal:
            raise InputError(f"there is no full board to score: {_reason(puzzle, refusal)}")

    def _offer(self, board: Scored) -> None:
        if self.board is None or board.matched > self.board.matched:
            self.board = board
            if self._on_best is not None:
                self._on_best(board)

    def _credit(self, techniques: Iterable[tuple[str, int, int]]) -> None:
        for name, nodes, wins in techniques:
            figures = self.techniques.setdefault(name, {"nodes": 0, "wins": 0})
            figures["nodes"] += nodes
            figures["wins"] += wins

    def _take(self, other: Climb) -> None:
        """Add what a worker's turn has found."""
        self._credit((name, each["nodes"], each["wins"]) for name, each in other.techniques.items())
        self.is_done = other.is_done
        if other.board is not None:
            self._offer(Scored._trusted(self._puzzle, other.board._cells, other.board.matched))


class _Turn(NamedTuple):
    """A worker's task: to search on from the best board for some seconds."""

    puzzle: Puzzle
    start: Scored | None
    goal: Goal
    seconds: float
    weight: int = 0

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Climb:
        search = Climb(self.puzzle)
        search.run(self.start, self.goal, self.seconds, None, threads, progress)
        return search


def _reason(puzzle: Puzzle, refusal: JigsawNoFullBoard) -> str:
    hints = [puzzle.hints[place] for place in refusal.hints]
    spelt = [f"{row},{col}={serial}{'' if turns is None else f'@{turns}'}" for row, col, serial, turns in hints]
    if len(hints) == 2:
        return f"the hints {spelt[0]} and {spelt[1]} cannot both hold"
    if hints and hints[0].turns and not puzzle.turn:
        return f"the hint {spelt[0]} turns its piece, but pieces do not turn"
    rule = "on every outer edge" + ", and on none that faces a `?`" * ("?" in "".join(puzzle.outline or ()))
    if hints:
        return f"the hint {spelt[0]} does not agree with the rim, which needs its label {puzzle.rim} {rule}"
    from ._obstacles import diagnose

    if puzzle.rim in puzzle._labels:
        cells = [f"{row},{col}" for row, col in map(puzzle._places.__getitem__, refusal.cells)]
        listed = " ".join(cells[:4]) + " ..." * (len(cells) > 4)
        fault = f"that leaves {counted(refusal.pieces, 'piece')} for {counted(len(cells), 'cell')} ({listed})"
    else:
        fault = "no piece has it"
    advice = diagnose(puzzle).notices or ["if outer edges are free, give --no-border"]
    return "; ".join([f"the rim needs label {puzzle.rim} {rule}, and {fault}", *advice])
