"""The score matrix and the greedy cut in plain Python: slow, short, and independent of the engines.

Give each cell a score: the side of the largest board that has it as its top left corner. Go through the cells with the
highest score in reading order, and cut each board that is still whole. Then score what is left, and repeat.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from .._base._clock import Deadline, Reporter
from .._base._run import OnProgress
from ._allowed import Rules, checked_cell, checked_colour, checked_rectangle, checked_size, fit_for_matrix, rules_for
from ._formats._given import as_sheet
from ._model import SheetLike, Square

__all__ = ["ScoreMatrix", "solve", "squares"]


def solve(
    sheet: SheetLike,
    *,
    pattern: str = "checker",
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
) -> dict[int, int]:
    """How many boards of each size are cut, the largest size first."""
    cuts = squares(sheet, pattern=pattern, max_size=max_size, sizes=sizes, time_limit=time_limit)
    return dict(Counter(square.size for square in cuts))


def squares(
    sheet: SheetLike,
    *,
    pattern: str = "checker",
    min_size: int = 1,
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
) -> Sequence[Square]:
    """Every cut of at least `min_size`, in cutting order."""
    rules, deadline = rules_for(pattern, min_size, max_size, sizes), Deadline(time_limit)
    return tuple(ScoreMatrix(sheet, pattern=pattern)._cuts(rules, deadline.check))


class ScoreMatrix:
    """The twin of `boards.ScoreMatrix`. It repairs nothing: after a change, it scores the whole sheet again."""

    __iter__ = None

    def __init__(self, sheet: SheetLike, *, pattern: str = "checker") -> None:
        sheet = fit_for_matrix(as_sheet(sheet))
        self.rows, self.cols = self._shape = sheet.rows, sheet.cols
        self._solid = rules_for(pattern).solid
        self._colours = [bytearray(f"{row:0{self.cols}b}", "ascii") for row in sheet._row_values()]
        self._cut = [bytearray(self.cols) for _ in range(self.rows)]
        self._scores: list[list[int]] | None = None  # until they are asked for

    def _scored(self, check_time: Callable[[], None] = lambda: None) -> list[list[int]]:
        """A board of side n + 1 is a cell and three boards of side n: right of it, below it and diagonally below."""
        if self._scores is None:
            scores: list[list[int]] = [[]] * self.rows
            for i in reversed(range(self.rows)):
                check_time()
                scores[i] = [0] * self.cols
                for j in reversed(range(self.cols)):
                    if self._cut[i][j] or (self._solid and self._colours[i][j] == ord("0")):
                        continue
                    scores[i][j] = 1
                    if i + 1 < self.rows and j + 1 < self.cols and (self._solid or self._alternates(i, j)):
                        scores[i][j] += min(scores[i][j + 1], scores[i + 1][j], scores[i + 1][j + 1])
            self._scores = scores
        return self._scores

    def _alternates(self, i: int, j: int) -> bool:
        here, below = self._colours[i], self._colours[i + 1]
        return here[j] == below[j + 1] != here[j + 1] == below[j]

    @property
    def scores(self) -> list[list[int]]:
        return [row.copy() for row in self._scored()]

    def __getitem__(self, cell: tuple[int, int]) -> int:
        row, col = checked_cell(self._shape, cell)
        return self._scored()[row][col]

    def largest(self) -> Square | None:
        size = max(map(max, self._scored()))
        return self.find(size) if size else None

    def find(self, size: int) -> Square | None:
        size, scores = checked_size("size", size), self._scored()
        cells = product(range(self.rows), range(self.cols))
        return next((Square(row, col, size) for row, col in cells if scores[row][col] >= size), None)

    def cut(self, size: int | None = None) -> Square | None:
        square = self.largest() if size is None else self.find(size)
        if square:
            self.remove(square.row, square.col, square.size, square.size)
        return square

    def remove(self, row: int, col: int, rows: int = 1, cols: int = 1) -> None:
        self._fill(self._cut, True, row, col, rows, cols)

    def restore(self, row: int, col: int, rows: int = 1, cols: int = 1) -> None:
        self._fill(self._cut, False, row, col, rows, cols)

    def paint(self, row: int, col: int, rows: int = 1, cols: int = 1, *, value: int) -> None:
        self._fill(self._colours, b"01"[checked_colour(value)], row, col, rows, cols)

    def _fill(self, grid: list[bytearray], value: int, *rectangle: int) -> None:
        row, col, rows, cols = checked_rectangle(self._shape, *rectangle)
        self._scores = None
        for line in grid[row : row + rows]:
            line[col : col + cols] = [value] * cols

    def cut_all(self, *, time_limit: float | None = None, progress: OnProgress | None = None) -> dict[int, int]:
        counts, reporter = Counter[int](), Reporter(progress)
        for made, square in enumerate(self._cuts(Rules(self._solid), Deadline(time_limit).check), 1):
            counts[square.size] += 1
            reporter.report(None, made)
        return dict(counts)

    def _cuts(self, rules: Rules, check_time: Callable[[], None]) -> Iterator[Square]:
        """Make and yield every cut that the rules allow, scoring the sheet only once for each size."""
        while True:
            check_time()
            scores = self._scored(check_time)
            size = max(filter(rules.allows, range(1, max(map(max, scores)) + 1)), default=0)
            if not size:
                return
            for row in range(self.rows):
                check_time()
                for col in range(self.cols):
                    # The cuts since the scoring have this size too, so one that overlaps this board covers a corner.
                    corners = (self._cut[i][j] for i in (row, row + size - 1) for j in (col, col + size - 1))
                    if scores[row][col] >= size and not any(corners):
                        self.remove(row, col, size, size)
                        yield Square(row, col, size)

    def copy(self) -> ScoreMatrix:
        return copy.deepcopy(self)

    __copy__ = copy

    def _repr_svg_(self) -> str:
        from ._drawing._heat import HeatMap

        return HeatMap(self.rows, self.cols, self.__getitem__).svg()
