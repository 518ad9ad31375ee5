"""The score matrix, which lives in Rust."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from .._base._choices import Pattern
from .._base._errors import InputError, quoted
from .._base._pickling import public
from .._base._run import OnProgress, run_terms
from .._native import BoardsMatrix
from ._allowed import (
    Area,
    Pair,
    check_matrix_size,
    checked_area,
    checked_cell,
    checked_colour,
    checked_near,
    checked_shape,
    rules_for,
)
from ._formats._given import as_sheet
from ._model import Rectangle, Sheet, SheetLike, Square

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_PICKLE_VERSION = 1


@public
class ScoreMatrix:
    """For each cell of `sheet`, the side of the largest board of uncut cells whose top left cell it is.

    `pattern` is as in `solve`. The scores are repaired after every cut and edit, in time that depends on what changes
    and not on the sheet's size. Threads may share a matrix. Bad arguments raise `InputError` and change nothing.

    >>> matrix = boards.ScoreMatrix([[1, 1, 1], [1, 1, 1]], pattern="solid")
    >>> matrix.scores.tolist()
    [[2, 2, 1], [1, 1, 1]]
    >>> matrix.remove(0, 0)
    >>> matrix.cut((1, 3))
    Rectangle(row=1, col=0, rows=1, cols=3)
    """

    __slots__ = ("__weakref__", "_engine", "_shape", "_solid")
    __iter__ = None  # `__getitem__` takes a cell, so Python must not count through it

    def __init__(self, sheet: SheetLike, *, pattern: Pattern = "checker") -> None:
        self._score(as_sheet(sheet), None, rules_for(pattern).solid)

    def _score(self, sheet: Sheet, cut: bytes | None, solid: bool) -> None:
        check_matrix_size(sheet.rows, sheet.cols)
        self._engine = BoardsMatrix(sheet._values(), cut, solid, run_terms(threads=1))
        self._shape, self._solid = (sheet.rows, sheet.cols), solid

    @property
    def rows(self) -> int:
        return self._shape[0]

    @property
    def cols(self) -> int:
        return self._shape[1]

    @property
    def scores(self) -> memoryview:
        """Every score: a read-only 2-D view that follows later changes. `numpy.asarray(matrix)` is the same view."""
        return memoryview(self._engine)  # type: ignore[arg-type, unused-ignore]  # `__buffer__` is new in 3.12

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[numpy.uint16]:
        import numpy

        if copy is False and dtype is not None and numpy.dtype(dtype) != numpy.uint16:
            raise ValueError("the scores are uint16, so an array of another type is a copy")
        return numpy.array(self.scores, dtype) if copy else numpy.asarray(self.scores, dtype)

    def __getitem__(self, cell: Pair) -> int:
        return self._engine.score(*checked_cell(self._shape, cell))

    def largest(self) -> Square | None:
        """The board that the contest would cut next.

        >>> boards.ScoreMatrix([[0, 0, 1], [0, 1, 0]]).largest()
        Square(row=0, col=1, size=2)
        """
        found = self._engine.find(None, None)
        return found and _new(Square, found[:3])

    @overload
    def find(self, size: Pair, *, near: Pair | None = None) -> Rectangle | None: ...
    @overload
    def find(self, size: SupportsIndex, *, near: Pair | None = None) -> Square | None: ...
    def find(self, size: SupportsIndex | Pair, *, near: Pair | None = None) -> Square | Rectangle | None:
        """The topmost and then leftmost place where `size` could be cut: a side, or `(rows, cols)`.

        With `near=(row, col)`, it is the place whose top left cell is nearest to that one, in a straight line.

        >>> matrix = boards.ScoreMatrix([[1] * 6] * 4, pattern="solid")
        >>> matrix.find(2), matrix.find((2, 3), near=(3, 5))
        (Square(row=0, col=0, size=2), Rectangle(row=2, col=3, rows=2, cols=3))
        """
        shape, is_square = checked_shape(size)
        found = self._engine.find(shape, None if near is None else checked_near(self._shape, near))
        return found and (_new(Square, found[:3]) if is_square else _new(Rectangle, found))

    @overload
    def cut(self, size: Pair, *, near: Pair | None = None) -> Rectangle | None: ...
    @overload
    def cut(self, size: SupportsIndex | None = None, *, near: Pair | None = None) -> Square | None: ...
    def cut(self, size: SupportsIndex | Pair | None = None, *, near: Pair | None = None) -> Square | Rectangle | None:
        """Cut and return `find(size, near=near)`. With no `size`, it is that of `largest()`.

        >>> matrix = boards.ScoreMatrix([[1] * 3] * 2, pattern="solid")
        >>> matrix.cut(near=(0, 2)), matrix.cut(2)
        (Square(row=0, col=1, size=2), None)
        """
        shape, is_square = (None, True) if size is None else checked_shape(size)
        found = self._engine.cut(shape, None if near is None else checked_near(self._shape, near))
        return found and (_new(Square, found[:3]) if is_square else _new(Rectangle, found))

    def fits(self, size: SupportsIndex | Pair) -> NDArray[numpy.bool_]:
        """A new array as large as the sheet: true at each top left cell where `size` could be cut.

        >>> boards.ScoreMatrix([[1, 1, 0], [1, 1, 1]], pattern="solid").fits((1, 2)).tolist()
        [[True, False, False], [True, True, False]]
        """
        import numpy

        return numpy.asarray(self._engine.fits(*checked_shape(size)[0])).view(bool).reshape(self._shape)

    def remove(
        self, row: Area, col: SupportsIndex | None = None, rows: SupportsIndex = 1, cols: SupportsIndex = 1
    ) -> None:
        """Mark `rows` x `cols` cells from `row`, `col` as cut, whatever they hold. It also takes a square or rectangle.

        >>> matrix = boards.ScoreMatrix([[1, 1, 1]])
        >>> matrix.remove(0, 1, cols=2)
        >>> matrix.scores.tolist()
        [[1, 0, 0]]
        """
        self._engine.remove(*checked_area(self._shape, row, col, rows, cols))

    def restore(
        self, row: Area, col: SupportsIndex | None = None, rows: SupportsIndex = 1, cols: SupportsIndex = 1
    ) -> None:
        """Mark cells as uncut, with the colours that they had. `row`, `col`, `rows` and `cols` are as in `remove`.

        >>> matrix = boards.ScoreMatrix([[0, 1], [1, 0]])
        >>> matrix.restore(matrix.cut())
        >>> matrix[0, 0]
        2
        """
        self._engine.restore(*checked_area(self._shape, row, col, rows, cols))

    def paint(
        self,
        row: Area,
        col: SupportsIndex | None = None,
        rows: SupportsIndex = 1,
        cols: SupportsIndex = 1,
        *,
        value: SupportsIndex | numpy.bool_,
    ) -> None:
        """Give cells the colour `value`, 0 or 1. Cut ones stay cut. `row`, `col`, `rows` and `cols` are as in `remove`.

        >>> matrix = boards.ScoreMatrix([[0, 1], [1, 1]], pattern="solid")
        >>> matrix.paint(0, 0, value=1)
        >>> matrix[0, 0]
        2
        """
        self._engine.paint(*checked_area(self._shape, row, col, rows, cols), checked_colour(value))

    def cut_all(self, *, time_limit: float | None = None, progress: OnProgress | None = None) -> dict[int, int]:
        """Cut until nothing is left, and count those cuts as `solve` does. At `time_limit`, the cuts so far stand.

        Meanwhile `progress` and other threads may read the matrix, but a change raises `TilewrightError`.

        >>> boards.ScoreMatrix([[0, 1, 1], [1, 0, 1]]).cut_all()
        {2: 1, 1: 2}
        """
        return self._engine.cut_all(run_terms(time_limit, 1, progress))

    def copy(self) -> ScoreMatrix:
        """An independent matrix.

        >>> matrix = boards.ScoreMatrix([[1]])
        >>> matrix.copy().cut_all(), matrix[0, 0]
        ({1: 1}, 1)
        """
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

        return HeatMap(self).svg()


_new = tuple.__new__  # which takes half the time of calling a named tuple's class
