"""The boards problem, as `stress` and `suite` see it. A case is a file: a list of sheets."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..._base._dice import Dice
from ..._judging._contest import WRONG, Excuse, Fault, Step, Timer
from .._checker import check, right_answer
from .._formats import format_answer, format_input, read
from .._generator import SHAPES, next_sheet
from .._model import Square
from .._rules import judge_text
from .._solver import solve_cases, squares_of
from .._validator import MOST_CASES
from . import _suite, _sweep
from ._shrinking import File, blanker_sheets, fewer_cases, smaller_sheets, without_cols, without_rows


class Contest:
    shapes = tuple(SHAPES)

    def __init__(self, shapes: Sequence[str] = ()) -> None:
        self._shapes = _sweep.mixed(shapes or self.shapes)

    def sweep(self, dice: Dice) -> Iterator[File]:
        return _sweep.sweep(dice, self._shapes)

    def tests(self, dice: Dice) -> Iterator[File]:
        return _suite.tests(dice)

    def answer(self, case: File, time_limit: float | None = None) -> bytes:
        return format_answer(solve_cases(case, time_limit=time_limit, threads=1)).encode()

    def text(self, case: File) -> bytes:
        return format_input(case).encode()

    def size(self, case: File) -> int:
        return sum(sheet.rows * sheet.cols for sheet in case)

    def describe(self, case: File) -> str:
        if len(case) == 1:
            return f"a sheet of {case[0].rows}x{case[0].cols}"
        return f"{len(case)} sheets of {self.size(case):,} cells in all"

    def read(self, file: str) -> File:
        return read(file, format="contest")

    def judge(self, case: File, output: str) -> Fault | None:
        """Agreeing with the engine is enough to pass. Only the checker's own cutter can convict."""
        if output.split() == format_answer(solve_cases(case, threads=1)).split():
            return None
        fault = judge_text(right_answer(case, "checker"), output)
        return Fault(WRONG, fault) if fault else None

    def compare(self, case: File, time_limit: float) -> Fault | None:
        def cuts(engine: str) -> list[list[Square]]:
            return [list(squares_of(sheet, engine=engine, min_size=2, time_limit=time_limit)) for sheet in case]

        expected = cuts("python")
        for engine in ("rust", "matrix"):
            answers = solve_cases(case, engine=engine, time_limit=time_limit)
            if not (verdict := check(case, answers)) or cuts(engine) != expected:
                reason = verdict.reason or "the squares are not the reference's"
                return Fault(WRONG, f"with --engine {engine}, {reason}", engine, format_answer(answers).encode())
        return None

    def excuse(self, case: File, time_limit: float, timer: Timer[File]) -> Excuse[File] | None:
        """A plain solver's time grows by steps with its sheets. One that hangs goes from nothing to the limit."""
        if sum((sheet.rows * sheet.cols) ** 2 for sheet in case) <= 100_000 * time_limit:
            return None  # time enough to score every cell again after every cut
        quickest = time_limit
        for rung, smaller in enumerate(_ladder(case)):
            for _ in range(2):  # one slow run may be the machine's doing
                taken = timer(smaller)
                if taken is None:
                    no_quick_run = rung < 2 and self.size(smaller) < self.size(case)
                    return self.excuse(smaller, time_limit, timer) if no_quick_run else None
                quickest = min(quickest, taken)
                if taken - quickest < time_limit / 16:
                    break
            else:
                reason = "its time grows steadily with the size of the sheets, so it is more likely slow"
                return Excuse(reason, lambda other: 2 * _weight(other) > _weight(case))
        return None

    def cuts(self) -> list[Step[File]]:
        return [fewer_cases, smaller_sheets]

    def tidyings(self) -> list[Step[File]]:
        return [blanker_sheets]

    def fresh(self, case: File, dice: Dice) -> Iterator[File]:
        """Full files, so that each run tries a hundred smaller sheets."""
        cells = self.size(case)
        sizes = [(rows, cols) for rows in range(1, 25) for cols in range(4, 25, 4) if rows * cols < cells]
        small = [(rows, cols) for rows, cols in sizes if rows * cols <= 64 for _ in range(min(rows, cols))]
        for attempt in range(min(60, cells - 4)):
            chosen = dice.choices(sizes if attempt % 3 == 2 else small, MOST_CASES)
            yield [next_sheet(dice, dice.choice(self._shapes), rows, cols) for rows, cols in chosen]


def _weight(case: File) -> int:
    return sum(sheet.rows * sheet.cols * min(sheet.rows, sheet.cols) for sheet in case)


def _ladder(case: File) -> Iterator[File]:
    """Ever larger parts of the sheets. A part may miss whatever is costly, so a new sheet of its size follows it."""
    dice = Dice("ladder")
    for share in (0.05, 0.1, 0.14, 0.2, 0.26, 0.33, 0.41, 0.5, 0.6, 0.72, 0.85):
        sizes = [(math.ceil(share * sheet.rows), 4 * math.ceil(share * sheet.cols / 4)) for sheet in case]
        yield [
            without_cols(without_rows(sheet, rows, sheet.rows), cols, sheet.cols - min(cols, sheet.cols))
            for sheet, (rows, cols) in zip(case, sizes, strict=True)
        ]
        yield [next_sheet(dice, "defects", *size) for size in sizes]
