"""The greedy cut in plain Python: slow, short, and independent of the engine.

Give each cell a score: the side of the largest board that has it as its top left corner. Go through the cells with the
highest score in reading order, and cut each board that is still whole. Then score what is left, and repeat.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from .._base._arguments import instance, one_of, whole
from .._base._clock import Deadline
from ._model import PATTERNS, Sheet, Square

__all__ = ["solve", "squares"]

_Grid = list[list[int | None]]  # a board is a square of equal numbers; None is a cell that cannot be cut


def solve(sheet: Sheet, *, pattern: str = "checker", time_limit: float | None = None) -> dict[int, int]:
    """How many boards of each size are cut, the largest size first."""
    return dict(Counter(square.size for square in squares(sheet, pattern=pattern, time_limit=time_limit)))


def squares(
    sheet: Sheet, *, pattern: str = "checker", min_size: int = 1, time_limit: float | None = None
) -> Sequence[Square]:
    """Every cut of at least `min_size`, in cutting order."""
    least = whole("min_size", min_size, 1)
    check_time = Deadline(time_limit).check
    grid = _grid(instance("sheet", sheet, Sheet), one_of("pattern", pattern, PATTERNS), check_time)
    cuts: list[Square] = []
    while True:
        scores = _scores(grid, check_time)
        size = max(map(max, scores))
        if size < least:
            return tuple(cuts)
        for row in range(sheet.rows):
            check_time()
            for col in range(sheet.cols):
                # No earlier cut is smaller than this board, so one that overlaps it covers a corner of it.
                corners = (grid[i][j] for i in (row, row + size - 1) for j in (col, col + size - 1))
                if scores[row][col] == size and None not in corners:
                    cuts.append(Square(row, col, size))
                    for line in grid[row : row + size]:
                        line[col : col + size] = [None] * size


def _grid(sheet: Sheet, pattern: str, check_time: Callable[[], None]) -> _Grid:
    """Flipping every other cell turns a chessboard into a square of one colour."""
    grid: _Grid = []
    for row, value in enumerate(sheet._row_values()):
        check_time()
        colours = enumerate(map(int, f"{value:0{sheet.cols}b}"))
        grid.append([(colour + row + col) % 2 if pattern == "checker" else colour or None for col, colour in colours])
    return grid


def _scores(grid: _Grid, check_time: Callable[[], None]) -> list[list[int]]:
    """A board of side n + 1 is a cell and three boards of side n: to its right, below it, and diagonally below."""
    rows, cols = len(grid), len(grid[0])
    scores = [[0] * cols for _ in range(rows)]
    for i in reversed(range(rows)):
        check_time()
        for j in reversed(range(cols)):
            if grid[i][j] is None:
                continue
            scores[i][j] = 1
            if i + 1 < rows and j + 1 < cols and grid[i][j] == grid[i][j + 1] == grid[i + 1][j] == grid[i + 1][j + 1]:
                scores[i][j] += min(scores[i][j + 1], scores[i + 1][j], scores[i + 1][j + 1])
    return scores
