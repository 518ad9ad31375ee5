"""The jigsaw problem, as `stress` and `suite` see it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ..._base._dice import Dice
from ..._judging._contest import WRONG, Excuse, Fault, Step, Timer
from .. import reference
from .._board import rules_of
from .._checker import check
from .._counting._counter import count
from .._engines import search
from .._formats import format_answer, format_input, read
from .._generator import SHAPES, Layout, has_room
from .._labels import RIM
from .._model import Puzzle, Solution
from .._rules import judge_text
from . import _suite, _sweep
from ._effort import DEEP, LIGHT, is_unique, solved_within
from ._shrinking import TIDYINGS, without_lines

_CONTEST_SHAPES = ["planted", "identical", "symmetric", "lookalike", "lookalike", "mirror", "row"]
_MOST_TO_COUNT = 9  # pieces, where the reference counts too
_SLOWEST_RATE = 100_000  # pieces looked at in a second, by a solver ten times slower than plain Python


class Contest:
    shapes = SHAPES

    def __init__(self, shapes: Sequence[str] = ()) -> None:
        self._shapes = list(shapes) or _CONTEST_SHAPES

    def sweep(self, dice: Dice) -> Iterator[Layout]:
        return _sweep.sweep(dice, self._shapes)

    def tests(self, dice: Dice) -> Iterator[Layout]:
        return _suite.tests(dice)

    def answer(self, case: Layout, time_limit: float | None = None) -> bytes:
        """With a time limit, the puzzle may be too hard for the canonical answer."""
        strategy = "canonical" if time_limit is None else "auto"
        return format_answer(_solve(case.puzzle(), "rust", strategy, time_limit)).encode()

    def text(self, case: Layout) -> bytes:
        return format_input(case.puzzle()).encode()

    def size(self, case: Layout) -> int:
        return len(case.cells)

    def describe(self, case: Layout) -> str:
        return f"a {case.rows}x{case.cols} puzzle"

    def read(self, file: str) -> Layout:
        puzzle = read(file, format="contest")
        serials, cells = zip(*puzzle.pieces, strict=True)
        return Layout(puzzle.rows, puzzle.cols, list(cells), [(cell, 0) for cell in range(len(cells))], serials)

    def judge(self, case: Layout, output: str) -> Fault | None:
        fault = judge_text(rules_of(case.puzzle()), output)
        if fault is None:
            verdict = check(case.puzzle(), None)
            return None if verdict else Fault(WRONG, verdict.reason, "impossible")
        return Fault(WRONG, fault) if fault else None

    def compare(self, case: Layout, time_limit: float) -> Fault | None:
        if fault := _difference(case.puzzle(), time_limit):
            return fault
        fault = _difference(_in_halves(case), time_limit)
        return fault and fault._replace(reason=f"with its labels in pairs and another rim, {fault.reason}")

    def excuse(self, case: Layout, time_limit: float, timer: Timer[Layout]) -> Excuse[Layout] | None:
        """Why a timeout may be no fault. A correct search need not prune, so only a tiny puzzle leaves it no excuse."""
        pieces = len(case.cells)
        if pieces <= 2 or pieces * math.factorial(pieces) * 4**pieces <= _SLOWEST_RATE * time_limit:
            return None
        if _surely_light(case, time_limit, 200):
            reason = "the textbook search ends at once there, so this one either prunes less or is in an endless loop"
            return Excuse(reason, lambda other: len(other.cells) >= pieces)
        reason = "even the textbook search is long there, in some orders of the pieces"
        return Excuse(reason, lambda other: not _surely_light(other, time_limit, 16))

    def cuts(self) -> list[Step[Layout]]:
        return [self._kept_legal(without_lines)]

    def tidyings(self) -> list[Step[Layout]]:
        return [self._kept_legal(step) for step in TIDYINGS]

    def fresh(self, case: Layout, dice: Dice) -> Iterator[Layout]:
        """Often of the same shape, mostly a dozen pieces or fewer, and with inner cells, where a search has choices."""
        pieces = len(case.cells)
        smaller = [(r, c) for r, c in _sweep.SIZES if r * c < pieces for _ in range(min(r, c, 3) ** 3)]
        small = [(r, c) for r, c in smaller if r * c <= 12 for _ in range(r * c // 4 + 1)]
        for attempt in range(min(1000, 8 * (pieces - 1) ** 2)):
            size = dice.choice(smaller if attempt % 5 == 4 else small)
            shapes = [case.shape] if attempt % 2 and has_room(case.shape, *size) else self._shapes
            if layout := _sweep.make(dice, shapes, size, _sweep.some_labels(dice, size), LIGHT):
                yield layout

    def _kept_legal(self, step: Step[Layout]) -> Step[Layout]:
        """The step, but only with candidates that are solvable just if the case is, and still fit the chosen shapes."""

        def legal(case: Layout) -> Iterator[Layout]:
            solvable = solved_within(case, DEEP[:1])
            for candidate in step(case):
                labels = Counter(label for edges in candidate.cells for label in edges)
                if (
                    all(count % 2 == 0 for count in labels.values())
                    and (labels[RIM] == 2 * (candidate.rows + candidate.cols) or "zero-inside" in self._shapes)
                    and solved_within(candidate, DEEP) == solvable
                    and (self._shapes != ["unique"] or is_unique(candidate))
                ):
                    yield candidate

        return legal


def _surely_light(case: Layout, time_limit: float, orders: int) -> bool:
    """Whether in each of many orders, even the slowest textbook search would have been in time."""
    budget = int(min(max(40_000, _SLOWEST_RATE * time_limit), 1_000_000))
    return solved_within(case, [(order, budget) for order in range(orders)]) is not None


def _solve(puzzle: Puzzle, engine: str, strategy: str, time_limit: float | None) -> Solution | None:
    return search(puzzle, {"engine": engine, "strategy": strategy, "seed": 0}, time_limit, None, None).result()


def _difference(puzzle: Puzzle, time_limit: float) -> Fault | None:
    expected = _solve(puzzle, "python", "canonical", time_limit)
    for strategy in ("canonical", "auto"):  # these puzzles are easy, so both owe the canonical answer
        found = _solve(puzzle, "rust", strategy, time_limit)
        verdict = check(puzzle, found)
        if found != expected or not verdict:
            reason = verdict.reason or "the answer is not the reference's"
            return Fault(WRONG, f"with {strategy}, {reason}", strategy, format_answer(found).encode())
    if len(puzzle.pieces) <= _MOST_TO_COUNT:
        counts = [counter(puzzle, time_limit=time_limit) for counter in (count, reference.count)]
        ours, theirs = ((each.solutions, each.up_to_rotation) for each in counts)
        if all(each.complete for each in counts) and ours != theirs:
            return Fault(WRONG, f"the engine's counts are {ours}, and the reference's {theirs}", "count")
    return None


def _in_halves(case: Layout) -> Puzzle:
    """The same board with the rim called `rim`, and each label from a to m touching only its capital."""
    halves = {label: label.upper() for edges in case.cells for label in edges if "a" <= label < "n"}

    def named(label: str, side: int) -> str:
        return "rim" if label == RIM else halves.get(label, label) if side in (1, 2) else label

    cells = [
        (named(top, 0), named(right, 1), named(bottom, 2), named(left, 3)) for top, right, bottom, left in case.cells
    ]
    pairs = [pair for pair in halves.items() if pair[0] != pair[1]]
    return Puzzle(case.rows, case.cols, case._replace(cells=cells).puzzle().pieces, pairs=pairs, rim="rim")
