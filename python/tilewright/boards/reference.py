"""The score matrix, the greedy cut and the rectangles in plain Python: slow, short, and independent of the engines.

Give each cell a score: the side of the largest board that has it as its top left corner. Go through the cells with the
highest score in reading order, and cut each board that is still whole. Then score what is left, and repeat.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from .._base._choices import Pattern
from .._base._clock import Deadline, Reporter
from .._base._run import OnProgress
from ._allowed import (
    Area,
    Pair,
    Rules,
    check_matrix_size,
    checked_area,
    checked_cell,
    checked_colour,
    checked_near,
    checked_shape,
    rules_for,
)
from ._formats._given import as_sheet
from ._model import Rectangle, SheetLike, Square
from ._reference_rectangles import largest_rectangle, rectangles

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = ["ScoreMatrix", "largest_rectangle", "rectangles", "solve", "squares"]


def solve(
    sheet: SheetLike,
    *,
    pattern: Pattern = "checker",
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
) -> dict[int, int]:
    """How many boards of each size are cut, the largest size first.

    >>> boards.reference.solve([[0, 1, 1], [1, 0, 1]])
    {2: 1, 1: 2}
    """
    cuts = squares(sheet, pattern=pattern, max_size=max_size, sizes=sizes, time_limit=time_limit)
    return dict(Counter(square.size for square in cuts))


def squares(
    sheet: SheetLike,
    *,
    pattern: Pattern = "checker",
    min_size: SupportsIndex = 1,
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
) -> Sequence[Square]:
    """Every cut of at least `min_size`, in cutting order.

    >>> boards.reference.squares([[0, 1, 1], [1, 0, 1]], min_size=2)
    (Square(row=0, col=0, size=2),)
    """
    rules, deadline = rules_for(pattern, min_size, max_size, sizes), Deadline(time_limit)
    return tuple(ScoreMatrix(sheet, pattern=pattern)._cuts(rules, deadline.check))


class ScoreMatrix:
    """The twin of `boards.ScoreMatrix`. It repairs nothing: after a change, it scores the whole sheet again.

    >>> boards.reference.ScoreMatrix([[0, 1, 1], [1, 0, 1]]).scores
    [[2, 1, 1], [1, 1, 1]]
    """

    __iter__ = None

    def __init__(self, sheet: SheetLike, *, pattern: Pattern = "checker") -> None:
        sheet = as_sheet(sheet)
        check_matrix_size(sheet.rows, sheet.cols)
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

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[numpy.uint16]:
        import numpy

        if copy is False:
            raise ValueError("the twin keeps its scores in lists, so an array of them is always a copy")
        return numpy.array(self._scored(), numpy.uint16 if dtype is None else dtype)

    def __getitem__(self, cell: Pair) -> int:
        row, col = checked_cell(self._shape, cell)
        return self._scored()[row][col]

    def largest(self) -> Square | None:
        size = max(map(max, self._scored()))
        return self.find(size) if size else None

    @overload
    def find(self, size: Pair, *, near: Pair | None = None) -> Rectangle | None: ...
    @overload
    def find(self, size: SupportsIndex, *, near: Pair | None = None) -> Square | None: ...
    def find(self, size: SupportsIndex | Pair, *, near: Pair | None = None) -> Square | Rectangle | None:
        (rows, cols), is_square = checked_shape(size)
        if near is None:
            place = next(self._places(rows, cols), None)
        else:
            row, col = checked_near(self._shape, near)
            place = min(self._places(rows, cols), key=lambda at: (at[0] - row) ** 2 + (at[1] - col) ** 2, default=None)
        return place and (Square(*place, rows) if is_square else Rectangle(*place, rows, cols))

    def _places(self, rows: int, cols: int) -> Iterator[tuple[int, int]]:
        """Where a rectangle fits, in reading order: each square along it is a board, and each goes with the next."""
        side, scores = min(rows, cols), self._scored()
        for row, col in product(range(self.rows - rows + 1), range(self.cols - cols + 1)):
            corners = list(product(range(row, row + rows - side + 1), range(col, col + cols - side + 1)))
            if all(scores[i][j] >= side for i, j in corners):
                phases = {(self._colours[i][j] + i + j) % 2 for i, j in corners}
                if self._solid or len(phases) == 1:
                    yield row, col

    def fits(self, size: SupportsIndex | Pair) -> NDArray[numpy.bool_]:
        import numpy

        fits = numpy.zeros(self._shape, bool)
        for place in self._places(*checked_shape(size)[0]):
            fits[place] = True
        return fits

    @overload
    def cut(self, size: Pair, *, near: Pair | None = None) -> Rectangle | None: ...
    @overload
    def cut(self, size: SupportsIndex | None = None, *, near: Pair | None = None) -> Square | None: ...
    def cut(self, size: SupportsIndex | Pair | None = None, *, near: Pair | None = None) -> Square | Rectangle | None:
        if found := self.find(max(1, *map(max, self._scored())) if size is None else size, near=near):
            self.remove(found)
        return found

    def remove(
        self, row: Area, col: SupportsIndex | None = None, rows: SupportsIndex = 1, cols: SupportsIndex = 1
    ) -> None:
        self._fill(self._cut, True, row, col, rows, cols)

    def restore(
        self, row: Area, col: SupportsIndex | None = None, rows: SupportsIndex = 1, cols: SupportsIndex = 1
    ) -> None:
        self._fill(self._cut, False, row, col, rows, cols)

    def paint(
        self,
        row: Area,
        col: SupportsIndex | None = None,
        rows: SupportsIndex = 1,
        cols: SupportsIndex = 1,
        *,
        value: SupportsIndex | numpy.bool_,
    ) -> None:
        self._fill(self._colours, b"01"[checked_colour(value)], row, col, rows, cols)

    def _fill(self, grid: list[bytearray], value: int, *area: object) -> None:
        row, col, rows, cols = checked_area(self._shape, *area)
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

        return HeatMap(self).svg()
