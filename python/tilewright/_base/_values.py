"""Immutable values that both problems share.

`dataclasses` would do this job, but importing it takes longer than solving most inputs.
"""

import copyreg
from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, ClassVar, Generic, Literal, NoReturn, Self, TypeVar

from ._errors import InputError, describe
from ._pickling import public

_T = TypeVar("_T")


class Value:
    """Immutable, comparable, hashable and picklable by the slots that `_fields` names.

    Pickles hold those in order, so a new field goes last, with a default in `_later_fields`.
    """

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]
    _later_fields: ClassVar[tuple[object, ...]] = ()  # the defaults of the last fields, which older pickles lack
    _setters: ClassVar[tuple[Callable[[Any, object], None], ...]]  # of the slots: quicker than setting them by name

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._setters = tuple(getattr(cls, name).__set__ for name in getattr(cls, "_fields", ()))

    def _fill(self, *values: object) -> None:
        for put, value in zip(self._setters, values, strict=True):
            put(self, value)

    @classmethod
    def _trusted(cls, *values: object) -> Self:
        """Build from the values of `_fields`, unchecked. The pickles of versions 0.1 and 0.2 call it by this name."""
        self = object.__new__(cls)
        if len(values) != len(cls._fields):
            values = cls._completed(values)
        for put, value in zip(cls._setters, values):  # noqa: B905 - the lengths agree, and a keyword slows `zip`
            put(self, value)
        return self

    @classmethod
    def _completed(cls, values: tuple[object, ...]) -> tuple[object, ...]:
        if (lacking := len(cls._fields) - len(values)) < 0:
            raise InputError(f"this {cls.__name__} was pickled by a later version: upgrade tilewright")
        return values + cls._later_fields[-lacking:] if lacking else values

    @classmethod
    def _many(cls, count: int, *columns: Iterable[object]) -> list[Self]:
        """Many values at once, unchecked, from a column for each of `_fields`. No Python code runs for each one."""
        made = list(map(object.__new__, repeat(cls, count)))
        for put, column in zip(cls._setters, columns, strict=True):
            deque(map(put, made, column), 0)
        return made

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self._fields)

    def _compared(self) -> tuple[Any, ...]:
        return self._values()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return self._compared() == other._compared() if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._compared())

    def __reduce__(self) -> tuple[Any, ...]:
        return copyreg.__newobj__, (type(self),), self._values()  # type: ignore[attr-defined]

    def __setstate__(self, values: tuple[object, ...]) -> None:
        self._fill(*self._completed(values))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self._fields)})"


@public
class Verdict(Value):
    """Whether an answer is right (`ok`, which is also its truth), and if not, its first fault (`reason`).

    >>> verdict = jigsaw.check(jigsaw.Puzzle(1, 1, ["0000"]), "2 0 0 0 0")
    >>> bool(verdict), verdict.reason
    (False, 'row 0, column 0: no piece has the serial 2')
    """

    __slots__ = _fields = __match_args__ = ("ok", "reason")
    ok: bool
    reason: str

    def __init__(self, ok: bool, reason: str = "") -> None:
        self._fill(ok, reason)

    def __bool__(self) -> bool:
        return self.ok


@public
class Progress(Value):
    """What a `progress` callback is told: the `seconds` so far, the share `done` (or None) and the `nodes` placed.

    >>> from tilewright import Progress
    >>> def show(progress):
    ...     print(f"{progress.nodes:,} placements in {progress.seconds:.1f} s")
    >>> show(Progress(0.5, None, 12000))
    12,000 placements in 0.5 s
    """

    __slots__ = _fields = __match_args__ = ("seconds", "done", "nodes")
    seconds: float
    done: float | None
    nodes: int

    def __init__(self, seconds: float, done: float | None, nodes: int) -> None:
        self._fill(seconds, done, nodes)


Status = Literal["solved", "impossible", "timeout", "error"]


@public
class Outcome(Value, Generic[_T]):
    """One input's result from `solve_many`. Its `status` is `solved`, `impossible`, `timeout` or `error`.

    `value` is the answer if it was solved, and `error` the exception for a timeout or an error.
    `seconds` is the time that it took, and `nodes` the placements made (0 for a sheet). Comparisons leave those out.

    >>> [each.status for each in jigsaw.solve_many([jigsaw.generate(2, 2), jigsaw.generate(2, 2, shape="impossible")])]
    ['solved', 'impossible']
    """

    __slots__ = _fields = ("status", "value", "error", "seconds", "nodes")
    __match_args__ = ("status", "value", "error")
    _later_fields = (0.0, 0)
    status: Status
    value: _T | None
    error: Exception | None
    seconds: float
    nodes: int

    def __init__(
        self,
        status: Status,
        value: _T | None = None,
        error: Exception | None = None,
        seconds: float = 0.0,
        nodes: int = 0,
    ) -> None:
        self._fill(status, value, error, seconds, nodes)

    def as_dict(self) -> dict[str, str | float | None]:
        """A row for a data frame: `status`, `seconds`, `nodes`, the `error` as text, and a sheet's counts as `size_N`.

        >>> next(boards.solve_many([[[1, 0, 1], [0, 1, 1]]])).as_dict()
        {'status': 'solved', 'seconds': ..., 'nodes': 0, 'error': None, 'size_2': 1, 'size_1': 2}
        """
        error = None if self.error is None else describe(self.error)
        counts = {f"size_{size}": count for size, count in self.value.items()} if isinstance(self.value, dict) else {}
        return {"status": self.status, "seconds": self.seconds, "nodes": self.nodes, "error": error, **counts}

    def _compared(self) -> tuple[Any, ...]:
        return self.status, self.value, self.error
