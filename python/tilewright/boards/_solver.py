"""Cutting sheets, and the one choice of engine: the cutter (`rust`), the score `matrix` or the `python` twin."""

from __future__ import annotations

import io
import struct
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from .._base._clock import Deadline, Reporter
from .._base._errors import TimeLimitExceeded
from .._base._run import OnProgress, run_terms
from ._allowed import Rules, fit_for_matrix, rules_for
from ._formats._given import as_sheet
from ._model import Sheet, SheetLike, Square
from ._squares import Squares

if TYPE_CHECKING:
    from .._native import BoardsCuts

ENGINES = ("rust", "matrix", "python")


def solve(
    sheet: SheetLike,
    *,
    pattern: str = "checker",
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> dict[int, int]:
    """How many boards of each size are cut from `sheet`, the largest size first. It may be an array or an image.

    With `pattern="solid"` a board is a square of 1s, and the 0s are never cut. `max_size` and `sizes` restrict the
    cuts, and cells that no allowed size fits are left. Raises `TimeLimitExceeded` after `time_limit` seconds, and
    `MemoryError` if the sheet is too large for this machine.
    """
    rules = rules_for(pattern, 1, max_size, sizes)
    return _engine("rust").counts([as_sheet(sheet)], rules, time_limit, threads, progress)[0]


def squares(
    sheet: SheetLike,
    *,
    pattern: str = "checker",
    min_size: int = 1,
    max_size: int | None = None,
    sizes: Iterable[int] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Sequence[Square]:
    """Every cut of at least `min_size`, in cutting order. The other options are those of `solve`.

    The sequence is immutable and takes 12 bytes a square. `numpy.asarray` views it as (n, 3) without a copy.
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
    """`solve` on any engine, for the cases of one file, which share the time limit and the threads."""
    return _engine(engine).counts(sheets, rules_for(**rules), time_limit, threads, progress)


def squares_of(
    sheet: Sheet,
    *,
    engine: str = "rust",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    **rules: Any,
) -> Sequence[Square]:
    """`squares` on any engine."""
    deadline = Deadline(time_limit)
    cuts = _engine(engine).cuts(sheet, rules_for(**rules), time_limit, threads, progress)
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

    for case, sheet in enumerate(sheets, 1):
        cuts = _engine(engine).cuts(sheet, rules_for(**rules), deadline.left(), threads, progress and while_cutting)
        while chunk := cuts.take_lines(case):
            deadline.check()
            if progress:
                reporter.report(None, listed := listed + chunk.count(b"\n"))
            yield chunk


def _engine(name: str) -> _Native | _Twin:
    return _Twin() if name == "python" else _Native(on_matrix=name == "matrix")


class _Native:
    """`run` is the time limit, the threads and the progress callback."""

    def __init__(self, on_matrix: bool) -> None:
        self._on_matrix = on_matrix

    def counts(self, sheets: Sequence[Sheet], rules: Rules, *run: Any) -> list[dict[int, int]]:
        from .._native import boards_counts  # late, so that the twin runs without it

        if (counts := boards_counts(list(map(self._flat, sheets)), rules, self._on_matrix, run_terms(*run))) is None:
            raise TimeLimitExceeded
        return counts

    def cuts(self, sheet: Sheet, rules: Rules, *run: Any) -> BoardsCuts:
        from .._native import boards_cuts

        if (cuts := boards_cuts(self._flat(sheet), rules, self._on_matrix, run_terms(*run))) is None:
            raise TimeLimitExceeded
        return cuts

    def _flat(self, sheet: Sheet) -> tuple[int, int, bytes]:
        if self._on_matrix:
            fit_for_matrix(sheet)
        return sheet.rows, sheet.cols, sheet._bits


class _Twin:
    def counts(self, sheets: Sequence[Sheet], rules: Rules, time_limit: float | None, *_: Any) -> list[dict[int, int]]:
        deadline = Deadline(time_limit)
        return [dict(Counter(cut.size for cut in self.cuts(sheet, rules, deadline.left()).rest)) for sheet in sheets]

    def cuts(self, sheet: Sheet, rules: Rules, time_limit: float | None, *_: Any) -> _TwinCuts:
        from .reference import ScoreMatrix

        deadline = Deadline(time_limit)
        matrix = ScoreMatrix(sheet, pattern="solid" if rules.solid else "checker")
        return _TwinCuts(list(matrix._cuts(rules, deadline.check)))


class _TwinCuts:
    """Hands the cuts over as `BoardsCuts` does."""

    def __init__(self, cuts: list[Square]) -> None:
        self.total, self.rest = len(cuts), iter(cuts)

    def take(self, wide: bool) -> bytes:
        return b"".join(struct.pack("<3q" if wide else "<3i", *cut) for cut in self.rest)

    def take_lines(self, case: int) -> bytes:
        return b"".join(b"%d %d %d %d\n" % (case, *cut) for cut in islice(self.rest, 1 << 14))
