"""What a count and an estimate return."""

from typing import Any, Literal

from .._base._pickling import public
from .._base._values import Value


def _in_digits(number: int) -> str:
    """`str` refuses a number of more than 4,300 digits, and a count may have more."""
    try:
        return str(number)
    except ValueError:
        from decimal import Decimal

        return str(Decimal(number))


@public
class Count(Value):
    """A puzzle's `solutions`, their classes `up_to_rotation`, and the placements that were made (`nodes`).

    Unless `complete`, the first two are lower bounds.

    >>> count = jigsaw.count(jigsaw.Puzzle(2, 2, ["a000"], reuse=True))
    >>> count.solutions, count.up_to_rotation, count.complete
    (2, 1, True)
    """

    __slots__ = _fields = __match_args__ = ("solutions", "up_to_rotation", "complete", "nodes")
    solutions: int
    up_to_rotation: int
    complete: bool
    nodes: int

    def __init__(self, solutions: int, up_to_rotation: int, complete: bool, nodes: int) -> None:
        self._fill(solutions, up_to_rotation, complete, nodes)

    def as_dict(self) -> dict[str, int]:
        """A row for a data frame, with the four fields.

        >>> jigsaw.Count(8, 2, True, 40).as_dict()
        {'solutions': 8, 'up_to_rotation': 2, 'complete': True, 'nodes': 40}
        """
        return dict(zip(self._fields, self._values(), strict=True))

    def __repr__(self) -> str:
        return f"Count({', '.join(f'{name}={_in_digits(getattr(self, name))}' for name in self._fields)})"


@public
class Estimate(Value):
    """What a full count would take and find: its placements (`nodes`), its `seconds` and its `solutions`.

    A figure is None where it is unknown or too large for a float. `method` is how the count would do most of its work.
    `reliable` says that all three figures were measured. Comparisons leave those two out.

    >>> estimate = jigsaw.estimate(jigsaw.Puzzle(2, 2, ["a000"], reuse=True))
    >>> estimate.solutions, estimate.reliable
    (2.0, True)
    """

    __slots__ = _fields = ("nodes", "seconds", "solutions", "method", "reliable")
    __match_args__ = ("nodes", "seconds", "solutions")
    _later_fields = (None, False)
    nodes: float | None
    seconds: float | None
    solutions: float | None
    method: Literal["walk", "stream", "merge"] | None
    reliable: bool

    def __init__(
        self,
        nodes: float | None,
        seconds: float | None,
        solutions: float | None,
        method: Literal["walk", "stream", "merge"] | None = None,
        reliable: bool = False,
    ) -> None:
        self._fill(nodes, seconds, solutions, method, reliable)

    def as_dict(self) -> dict[str, str | float | None]:
        """A row for a data frame, with the five fields.

        >>> jigsaw.Estimate(None, None, 4.0, "walk").as_dict()
        {'nodes': None, 'seconds': None, 'solutions': 4.0, 'method': 'walk', 'reliable': False}
        """
        return dict(zip(self._fields, self._values(), strict=True))

    def _compared(self) -> tuple[Any, ...]:
        return self.nodes, self.seconds, self.solutions
