"""Cutting sheets with the engine."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .._base._arguments import instance, one_of, whole
from .._base._clock import Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, run_terms
from ._model import MOST_CELLS, PATTERNS, Sheet, Square
from ._squares import Squares

if TYPE_CHECKING:
    from .._native import BoardsCuts


def solve(
    sheet: Sheet,
    *,
    pattern: str = "checker",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> dict[int, int]:
    """How many boards of each size are cut from `sheet`, the largest size first.

    With `pattern="solid"` a board is a square of 1s, and the 0s are never cut. Raises `TimeLimitExceeded` after
    `time_limit` seconds, and `MemoryError` if the sheet is too large for this machine.
    """
    return solve_cases([sheet], pattern=pattern, time_limit=time_limit, threads=threads, progress=progress)[0]


def squares(
    sheet: Sheet,
    *,
    pattern: str = "checker",
    min_size: int = 1,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Sequence[Square]:
    """Every cut of at least `min_size`, in cutting order. The other options are those of `solve`.

    The sequence is immutable and takes 12 bytes a square. `numpy.asarray` views it as (n, 3) without a copy.
    """
    deadline = Deadline(time_limit)
    cuts = _cuts(sheet, pattern, min_size, time_limit, threads, progress)
    wide = max(sheet.rows, sheet.cols) > 2**31
    try:
        # One request, which the system refuses if it is hopeless. BytesIO fills and returns those bytes without a copy.
        data = io.BytesIO(bytes(cuts.total * (24 if wide else 12)))
        while chunk := cuts.take(wide):
            data.write(chunk)
            deadline.check()
    except MemoryError:
        raise MemoryError(f"there is not enough memory to list {cuts.total:,} squares: raise min_size") from None
    return Squares("q" if wide else "i", data.getvalue())


def solve_cases(
    sheets: Sequence[Sheet],
    *,
    engine: str = "rust",
    pattern: str = "checker",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> list[dict[int, int]]:
    """`solve` for the cases of one file, which share the time limit and the threads."""
    if engine == "python":
        from . import reference

        deadline = Deadline(time_limit)
        return [reference.solve(sheet, pattern=pattern, time_limit=deadline.left()) for sheet in sheets]
    from .._native import boards_counts

    counts = boards_counts(list(map(_flat, sheets)), _is_solid(pattern), run_terms(time_limit, threads, progress))
    if counts is None:
        raise TimeLimitExceeded
    return counts


def square_lines(
    sheets: Sequence[Sheet],
    *,
    engine: str = "rust",
    pattern: str = "checker",
    min_size: int = 1,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Iterator[bytes]:
    """`case row col size` for each cut of each sheet, some whole lines at a time."""
    deadline, reporter, listed = Deadline(time_limit), Reporter(progress), 0

    def while_cutting(_: object) -> None:
        reporter.report(None, listed)

    for case, sheet in enumerate(sheets, 1):
        if engine == "python":
            from . import reference

            found = reference.squares(sheet, pattern=pattern, min_size=min_size, time_limit=deadline.left())
            yield from (b"%d %d %d %d\n" % (case, *square) for square in found)
            continue
        cuts = _cuts(sheet, pattern, min_size, deadline.left(), threads, progress and while_cutting)
        while chunk := cuts.take_lines(case):
            deadline.check()
            if progress:
                reporter.report(None, listed := listed + chunk.count(b"\n"))
            yield chunk


def _cuts(
    sheet: Sheet,
    pattern: str,
    min_size: int,
    time_limit: float | None,
    threads: int | None,
    progress: OnProgress | None,
) -> BoardsCuts:
    from .._native import boards_cuts

    least = min(whole("min_size", min_size, 1), MOST_CELLS)
    cuts = boards_cuts(_flat(sheet), _is_solid(pattern), least, run_terms(time_limit, threads, progress))
    if cuts is None:
        raise TimeLimitExceeded
    return cuts


def _flat(sheet: Sheet) -> tuple[int, int, bytes]:
    instance("sheet", sheet, Sheet)
    return sheet.rows, sheet.cols, sheet._bits


def _is_solid(pattern: str) -> bool:
    return one_of("pattern", pattern, PATTERNS) == "solid"
