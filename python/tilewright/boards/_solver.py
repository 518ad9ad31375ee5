"""Cutting sheets: one, a file's cases or an array of them, all by the same calls into an engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from .._base._choices import Pattern
from .._base._clock import Deadline, Reporter
from .._base._run import OnProgress
from ._allowed import rules_for
from ._engines import LISTED_AT_ONCE, engine_for, lots
from ._formats._given import as_sheet
from ._listing import is_wide, packed
from ._model import Sheet, SheetLike, Stack

if TYPE_CHECKING:
    from ._squares import Squares


def solve(
    sheet: SheetLike,
    *,
    pattern: Pattern = "checker",
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> dict[int, int]:
    """How many boards of each size are cut from `sheet`, the largest size first. It may be an array or an image.

    With `pattern="solid"` a board is a square of 1s, and the 0s are never cut. `max_size` and `sizes` restrict the
    cuts, and cells that no allowed size fits are left. `threads` defaults to every core, and `progress` is called with
    a `Progress`. Raises `TimeLimitExceeded` after `time_limit` seconds, and `MemoryError` if the sheet is too large.

    >>> boards.solve([[0, 1, 1], [1, 0, 1]])
    {2: 1, 1: 2}
    >>> boards.solve([[0, 1, 1], [1, 0, 1]], pattern="solid")
    {1: 4}
    """
    engine = engine_for(rules_for(pattern, 1, max_size, sizes))
    return engine.counts([Stack.of(as_sheet(sheet))], time_limit, threads, progress)[0]


def squares(
    sheet: SheetLike,
    *,
    pattern: Pattern = "checker",
    min_size: SupportsIndex = 1,
    max_size: SupportsIndex | None = None,
    sizes: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
) -> Squares:
    """Every cut from `sheet` of at least `min_size`, in cutting order, as an immutable sequence of `Square`.

    `pattern`, `max_size`, `sizes`, `time_limit`, `threads` and `progress` are as in `solve`.

    >>> list(boards.squares([[0, 1, 1], [1, 0, 1]], min_size=2))
    [Square(row=0, col=0, size=2)]
    """
    rules = {"pattern": pattern, "min_size": min_size, "max_size": max_size, "sizes": sizes}
    return squares_of(
        as_sheet(sheet), engine="rust", time_limit=time_limit, threads=threads, progress=progress, **rules
    )


def solve_cases(
    sheets: Sequence[Sheet],
    *,
    engine: str = "rust",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    **rules: Any,
) -> list[dict[int, int]]:
    """`solve` on any engine, for sheets that share the time limit and the threads. Small ones are cut together."""
    return engine_for(rules_for(**rules), engine).counts(list(map(Stack.of, sheets)), time_limit, threads, progress)


def squares_of(
    sheet: Sheet,
    *,
    engine: str = "rust",
    time_limit: float | None = None,
    threads: SupportsIndex | None = None,
    progress: OnProgress | None = None,
    **rules: Any,
) -> Squares:
    """`squares` on any engine."""
    from ._squares import Squares

    deadline, wide = Deadline(time_limit), is_wide(sheet.rows - 1, sheet.cols - 1)
    cuts = engine_for(rules_for(**rules), engine).cuts([Stack.of(sheet)], time_limit, threads, progress)
    try:
        return Squares("q" if wide else "i", packed(cuts, 3, wide, deadline))
    except MemoryError:
        raise MemoryError(f"there is not enough memory to list {cuts.total:,} squares: raise min_size") from None


def square_lines(
    sheets: Sequence[Sheet],
    *,
    engine: str = "rust",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    **rules: Any,
) -> Iterator[bytes]:
    """`case row col size` for each cut of each sheet, some whole lines at a time."""
    deadline, reporter, listed = Deadline(time_limit), Reporter(progress), 0

    def while_cutting(_: object) -> None:
        reporter.report(None, listed)

    cutter = engine_for(rules_for(**rules), engine)
    for before, lot in lots(map(Stack.of, sheets), LISTED_AT_ONCE):
        cuts = cutter.cuts(lot, deadline.left(), threads, progress and while_cutting)
        while chunk := cuts.take_lines(before + 1):
            deadline.check()
            if progress:
                reporter.report(None, listed := listed + chunk.count(b"\n"))
            yield chunk
