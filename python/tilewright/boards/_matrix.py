"""The score matrix, which lives in Rust."""

from __future__ import annotations

from typing import Any

from .._base._errors import InputError, TimeLimitExceeded, quoted
from .._base._run import OnProgress, run_terms
from .._native import BoardsMatrix
from ._allowed import checked_cell, checked_colour, checked_rectangle, checked_size, fit_for_matrix, rules_for
from ._formats._given import as_sheet
from ._model import Sheet, SheetLike, Square

_PICKLE_VERSION = 1


class ScoreMatrix:
    """For each cell of a sheet, the side of the largest board of uncut cells whose top left cell it is.

    The scores are repaired after every cut and edit, in time that depends on what changes and not on the sheet's size.
    Threads may share a matrix. A call with bad arguments raises `InputError` and changes nothing.
    """

    __module__ = "tilewright.boards"
    __slots__ = ("__weakref__", "_engine", "_shape", "_solid")
    __iter__ = None  # `__getitem__` takes a cell, so Python must not count through it

    def __init__(self, sheet: SheetLike, *, pattern: str = "checker") -> None:
        self._score(as_sheet(sheet), None, rules_for(pattern).solid)

    def _score(self, sheet: Sheet, cut: bytes | None, solid: bool) -> None:
        self._engine = BoardsMatrix(fit_for_matrix(sheet)._values(), cut, solid, run_terms(threads=1))
        self._shape, self._solid = (sheet.rows, sheet.cols), solid

    @property
    def rows(self) -> int:
        return self._shape[0]

    @property
    def cols(self) -> int:
        return self._shape[1]

    @property
    def scores(self) -> memoryview:
        """Every score: a read-only 2-D view that follows later changes. `numpy.asarray` takes it without a copy."""
        return memoryview(self._engine)  # type: ignore[arg-type, unused-ignore]  # `__buffer__` is new in 3.12

    def __getitem__(self, cell: tuple[int, int]) -> int:
        return self._engine.score(*checked_cell(self._shape, cell))

    def largest(self) -> Square | None:
        """The board that the contest would cut next."""
        return _square(self._engine.find(None))

    def find(self, size: int) -> Square | None:
        """The topmost and then leftmost board of that size that could be cut."""
        return _square(self._engine.find(checked_size("size", size)))

    def cut(self, size: int | None = None) -> Square | None:
        """Cut and return `largest()`, or `find(size)`."""
        return _square(self._engine.cut(None if size is None else checked_size("size", size)))

    def remove(self, row: int, col: int, rows: int = 1, cols: int = 1) -> None:
        """Mark a rectangle as cut, whatever it holds."""
        self._engine.remove(*checked_rectangle(self._shape, row, col, rows, cols))

    def restore(self, row: int, col: int, rows: int = 1, cols: int = 1) -> None:
        """Mark a rectangle as uncut. Its cells have kept their colours."""
        self._engine.restore(*checked_rectangle(self._shape, row, col, rows, cols))

    def paint(self, row: int, col: int, rows: int = 1, cols: int = 1, *, value: int) -> None:
        """Set a rectangle's colour to 0 or 1. Cut cells stay cut."""
        self._engine.paint(*checked_rectangle(self._shape, row, col, rows, cols), checked_colour(value))

    def cut_all(self, *, time_limit: float | None = None, progress: OnProgress | None = None) -> dict[int, int]:
        """Cut until nothing is left, and count those cuts as `solve` does. If it is stopped, the cuts so far stand.

        Meanwhile `progress` and other threads may read the matrix, but a change raises `TilewrightError`.
        """
        counts = self._engine.cut_all(run_terms(time_limit, 1, progress))
        if counts is None:
            raise TimeLimitExceeded
        return counts

    def copy(self) -> ScoreMatrix:
        """An independent matrix."""
        other = object.__new__(type(self))
        other._engine, other._shape, other._solid = self._engine.copy(), self._shape, self._solid
        return other

    __copy__ = copy

    def __getstate__(self) -> tuple[Any, ...]:
        saved = self._engine.save()
        return _PICKLE_VERSION, Sheet._trusted(*self._shape, saved.colours), saved.cut, self._solid

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise InputError(f"this matrix was pickled in version {quoted(state[0])} of the format: upgrade tilewright")
        self._score(*state[1:])

    def __repr__(self) -> str:
        return f"<ScoreMatrix of {self.rows} x {self.cols}>"

    def _repr_svg_(self) -> str:
        from ._drawing._heat import HeatMap

        return HeatMap(self.rows, self.cols, self.scores.__getitem__).svg()


def _square(found: tuple[int, int, int] | None) -> Square | None:
    return found and tuple.__new__(Square, found)  # which takes half the time of `Square(*found)`
