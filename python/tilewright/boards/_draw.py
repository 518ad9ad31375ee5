"""Cutting a sheet in order to draw it."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

from .._base._choices import Pattern
from ._allowed import rules_for
from ._drawing._scene import Cells, Cuts, Cutting
from ._drawing._svg import to_svg
from ._formats._given import as_sheet
from ._model import Sheet, SheetLike
from ._solver import squares_of


def draw(
    item: SheetLike,
    *,
    pattern: Pattern = "checker",
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
) -> str:
    """SVG: the sheet `item`, with each cut outlined and shaded by its size.

    `pattern`, `max_size`, `sizes`, `time_limit` and `threads` are as in `solve`. A large sheet is scaled down to about
    a thousand pixels a side, where cuts too small to see are left out.

    >>> boards.draw([[0, 1], [1, 0]]).startswith("<svg")
    True
    """
    sheet = as_sheet(item, "the item to draw")
    return to_svg(cutting(sheet, pattern, max_size, sizes, time_limit=time_limit, threads=threads))


def cutting(
    sheet: Sheet,
    pattern: Pattern,
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    **run: Any,
) -> Cutting:
    """`run` has the engine, the time limit and the threads."""
    rules = rules_for(pattern, 1, max_size, sizes)

    def cuts(min_size: int) -> Cuts:
        return squares_of(sheet, pattern=pattern, min_size=min_size, max_size=rules.most, sizes=rules.listed, **run)

    return Cutting(Cells(sheet.rows, sheet.cols, sheet._bits), cuts, rules.solid, min(rules.listed or [1]))
