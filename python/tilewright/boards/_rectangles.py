"""The largest rectangle of a sheet's 1s, and the fewest that cover them."""

from typing import SupportsIndex

from .._base._clock import Deadline
from .._base._run import OnProgress, run_terms
from .._native import boards_largest, boards_rectangles
from ._allowed import Pair, checked_aspect
from ._formats._given import as_sheet
from ._listing import Listing, is_wide, packed
from ._model import Rectangle, Sheet, SheetLike
from ._squares import Rectangles


def largest_rectangle(
    sheet: SheetLike,
    *,
    aspect: Pair | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Rectangle | None:
    """The rectangle of 1s in `sheet` with the greatest area, or None if there is none.

    Among equals it is the topmost, then the leftmost, then the widest. With `aspect=(16, 9)`, width to height, it is
    the tallest whose width is `ceil(rows * 16 / 9)`. `time_limit`, `threads` and `progress` are as in `solve`, though
    one thread does the work.

    >>> mask = [[0, 1, 1, 1], [1, 1, 1, 1], [1, 1, 0, 1]]
    >>> boards.largest_rectangle(mask)
    Rectangle(row=0, col=1, rows=2, cols=3)
    >>> boards.largest_rectangle(mask, aspect=(1, 3))
    Rectangle(row=0, col=1, rows=3, cols=1)
    """
    ratio, run = checked_aspect(aspect), run_terms(time_limit, threads, progress)
    found = boards_largest(as_sheet(sheet)._values(), ratio, run)
    return found and Rectangle(*found)


def rectangles(
    sheet: SheetLike,
    *,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Rectangles:
    """The fewest rectangles that cover the 1s of `sheet` exactly, with no overlap, sorted by row and column.

    `time_limit`, `threads` and `progress` are as in `solve`, though one thread does the work.

    >>> list(boards.rectangles([[1, 0, 1], [1, 1, 1], [1, 0, 1]]))
    [Rectangle(row=0, col=0, rows=3, cols=1), Rectangle(row=0, col=2, rows=3, cols=1),
     Rectangle(row=1, col=1, rows=1, cols=1)]
    """
    sheet, deadline = as_sheet(sheet), Deadline(time_limit)
    listing, wide = partition(sheet, time_limit, threads, progress), is_wide(sheet.rows, sheet.cols)
    try:
        return Rectangles("q" if wide else "i", packed(listing, 4, wide, deadline))
    except MemoryError:
        raise MemoryError(f"there is not enough memory to list {listing.total:,} rectangles") from None


def partition(
    sheet: Sheet, time_limit: float | None, threads: SupportsIndex | None, progress: OnProgress | None
) -> Listing:
    return boards_rectangles(sheet._values(), run_terms(time_limit, threads, progress))
