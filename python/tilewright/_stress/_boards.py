"""The boards problem, as the hunt sees it. A case is a file: a list of sheets."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from .. import boards
from .._base._dice import Dice
from ..boards._checker import judge_text, right_counts
from ..boards._generator import SHAPES, next_sheet
from ..boards._model import Sheet
from ..boards._solver import solve_cases
from ..boards._validator import MOST_CASES
from . import _sheets
from ._problem import WRONG, Fault, Step, Timer

_File = list[Sheet]
_MOST_TO_POLISH = 256  # cells, where they are tidied one by one


class Boards:
    shapes = tuple(SHAPES)

    def __init__(self, shapes: Sequence[str]) -> None:
        self._shapes = _sheets.mixed(shapes or self.shapes)

    def sweep(self, dice: Dice) -> Iterator[_File]:
        return _sheets.sweep(dice, self._shapes)

    def text(self, case: _File) -> bytes:
        return boards.format_input(case).encode()

    def size(self, case: _File) -> int:
        return sum(sheet.rows * sheet.cols for sheet in case)

    def describe(self, case: _File) -> str:
        if len(case) == 1:
            return f"a sheet of {case[0].rows}x{case[0].cols}"
        return f"{len(case)} sheets of {self.size(case):,} cells in all"

    def read(self, file: str) -> _File:
        return boards.read(file, format="contest")

    def judge(self, case: _File, output: str) -> Fault | None:
        """Agreeing with the engine is enough to pass. Only the checker's own cutter can convict."""
        if output.split() == boards.format_answer(solve_cases(case, threads=1)).split():
            return None
        verdict = judge_text([right_counts(sheet, "checker") for sheet in case], output)
        return None if verdict else Fault(WRONG, verdict.reason)

    def compare(self, case: _File, time_limit: float) -> Fault | None:
        answers = solve_cases(case, time_limit=time_limit)
        verdict = boards.check(case, answers)
        output = boards.format_answer(answers).encode()
        if not verdict:
            return Fault(WRONG, verdict.reason, "counts", output)
        for number, sheet in enumerate(case, 1):
            expected = boards.reference.squares(sheet, min_size=2, time_limit=time_limit)
            if list(boards.squares(sheet, min_size=2, time_limit=time_limit)) != list(expected):
                return Fault(WRONG, f"case {number}: the squares are not the reference's", "squares", output)
        return None

    def excuses(self, case: _File, time_limit: float, timer: Timer[_File]) -> bool:
        """A plain solver's time grows by steps with its sheets. One that hangs goes from nothing to the limit."""
        if sum((sheet.rows * sheet.cols) ** 2 for sheet in case) <= 100_000 * time_limit:
            return False  # time enough to score every cell again after every cut
        quickest = time_limit
        for smaller in _ladder(case):
            for _ in range(2):  # one slow run may be the machine's doing
                taken = timer(smaller)
                if taken is None:
                    return False
                quickest = min(quickest, taken)
                if taken - quickest < time_limit / 16:
                    break
            else:
                return True
        return False

    def spares(self, case: _File, excused: _File, time_limit: float) -> bool:
        return 2 * _weight(case) > _weight(excused)

    def cuts(self) -> list[Step[_File]]:
        return [_fewer_cases, _smaller_sheets]

    def tidyings(self) -> list[Step[_File]]:
        return [_blanker_sheets]

    def fresh(self, case: _File, dice: Dice) -> Iterator[_File]:
        """Full files, so that each run tries a hundred smaller sheets."""
        cells = self.size(case)
        sizes = [(rows, cols) for rows in range(1, 25) for cols in range(4, 25, 4) if rows * cols < cells]
        small = [(rows, cols) for rows, cols in sizes if rows * cols <= 64 for _ in range(min(rows, cols))]
        for attempt in range(min(60, cells - 4)):
            chosen = dice.choices(sizes if attempt % 3 == 2 else small, MOST_CASES)
            yield [next_sheet(dice, dice.choice(self._shapes), rows, cols) for rows, cols in chosen]


def _weight(case: _File) -> int:
    return sum(sheet.rows * sheet.cols * min(sheet.rows, sheet.cols) for sheet in case)


def _ladder(case: _File) -> Iterator[_File]:
    """Ever larger parts of the sheets. A part may miss whatever is costly, so a new sheet of its size follows it."""
    dice = Dice("ladder")
    for share in (0.05, 0.1, 0.14, 0.2, 0.26, 0.33, 0.41, 0.5, 0.6, 0.72, 0.85):
        sizes = [(math.ceil(share * sheet.rows), 4 * math.ceil(share * sheet.cols / 4)) for sheet in case]
        yield [
            _without_cols(_without_rows(sheet, rows, sheet.rows), cols, sheet.cols - min(cols, sheet.cols))
            for sheet, (rows, cols) in zip(case, sizes, strict=True)
        ]
        yield [next_sheet(dice, "defects", *size) for size in sizes]


def _halved(sheet: Sheet) -> Sheet:
    if sheet.cols > max(4, sheet.rows):
        return _without_cols(sheet, 0, (sheet.cols + 4) // 8 * 4)
    return _without_rows(sheet, 0, sheet.rows // 2)


def _without_rows(sheet: Sheet, first: int, rows: int) -> Sheet:
    values = sheet._row_values()
    return Sheet._from_row_values(values[:first] + values[first + rows :], sheet.cols)


def _without_cols(sheet: Sheet, first: int, cols: int) -> Sheet:
    after = sheet.cols - first - cols
    values = [value >> after + cols << after | value & (1 << after) - 1 for value in sheet._row_values()]
    return Sheet._from_row_values(values, sheet.cols - cols)


def _gaps(length: int, unit: int) -> Iterator[tuple[int, int]]:
    """Runs to take out, as start and width: all but one unit, then ever narrower. In a long line, only its ends."""
    units = length // unit
    widths = {units - 1, 2, *((units + (1 << shift) - 1) >> shift for shift in range(1, 11))}
    for width in sorted((width * unit for width in widths if 0 < width < units), reverse=True):
        inner = range(1, length - width) if length <= 24 else range(width, length - width, width)
        for first in (length - width, 0, *(inner if len(inner) <= 24 else ())):
            yield first, width


def _fewer_cases(case: _File) -> Iterator[_File]:
    for first, width in _gaps(len(case), 1):
        yield case[:first] + case[first + width :]


def _smaller_sheets(case: _File) -> Iterator[_File]:
    yield [Sheet._from_row_values([0], 4)] * len(case)
    yield list(map(_halved, case))
    for at, sheet in enumerate(case):
        for smaller in _crops(sheet):
            yield [*case[:at], smaller, *case[at + 1 :]]


def _crops(sheet: Sheet) -> Iterator[Sheet]:
    by_rows = [(width / sheet.rows, _without_rows, first, width) for first, width in _gaps(sheet.rows, 1)]
    by_cols = [(width / sheet.cols, _without_cols, first, width) for first, width in _gaps(sheet.cols, 4)]
    for _, without, first, width in sorted(by_rows + by_cols, key=lambda cut: -cut[0]):
        yield without(sheet, first, width)
    for left in (1, 2, 3) if sheet.cols > 4 else ():
        yield _without_cols(_without_cols(sheet, 0, left), sheet.cols - 4, 4 - left)


def _blanker_sheets(case: _File) -> Iterator[_File]:
    for at, sheet in enumerate(case):
        values = sheet._row_values()
        candidates = [[0] * sheet.rows]
        if sheet.rows * sheet.cols <= _MOST_TO_POLISH:
            for mask in (-1, *(1 << col for col in range(sheet.cols))):
                candidates += ([*values[:row], value & ~mask, *values[row + 1 :]] for row, value in enumerate(values))
        for blanker in candidates:
            yield [*case[:at], Sheet._from_row_values(blanker, sheet.cols), *case[at + 1 :]]
