"""Cutting a sheet in order to draw it."""

from collections.abc import Iterable
from typing import Any

from ._allowed import rules_for
from ._drawing._scene import Cells, Cuts, Cutting
from ._drawing._svg import to_svg
from ._formats._given import as_sheet
from ._model import Sheet, SheetLike
from ._solver import squares_of


def draw(
    item: SheetLike,
    *,
    pattern: str = "checker",
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
) -> str:
    """SVG: the sheet, with each cut outlined and shaded by its size. The options are those of `solve`.

    A large sheet is scaled down to about a thousand pixels a side, where cuts too small to see are left out.
    """
    sheet = as_sheet(item, "the item to draw")
    return to_svg(cutting(sheet, pattern, max_size, sizes, time_limit=time_limit, threads=threads))


def cutting(
    sheet: Sheet, pattern: str, max_size: int | None = None, sizes: Iterable[int] | None = None, **run: Any
) -> Cutting:
    """`run` has the engine, the time limit and the threads."""
    rules = rules_for(pattern, 1, max_size, sizes)

    def cuts(min_size: int) -> Cuts:
        return squares_of(sheet, pattern=pattern, min_size=min_size, max_size=rules.most, sizes=rules.listed, **run)

    return Cutting(Cells(sheet.rows, sheet.cols, sheet._bits), cuts, rules.solid, min(rules.listed or [1]))
