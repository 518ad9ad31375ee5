"""What a count and an estimate return."""

from typing import Any

from .._base._values import Value


def _in_digits(number: int) -> str:
    """`str` refuses a number of more than 4,300 digits, and a count may have more."""
    try:
        return str(number)
    except ValueError:
        from decimal import Decimal

        return str(Decimal(number))


class Count(Value):
    """The pictures that solve a puzzle. Unless `complete`, both figures are lower bounds."""

    __slots__ = _fields = __match_args__ = ("solutions", "up_to_rotation", "complete", "nodes")
    solutions: int
    up_to_rotation: int
    complete: bool
    nodes: int

    def __init__(self, solutions: int, up_to_rotation: int, complete: bool, nodes: int) -> None:
        self._fill(solutions, up_to_rotation, complete, nodes)

    def __repr__(self) -> str:
        return f"Count({', '.join(f'{name}={_in_digits(getattr(self, name))}' for name in self._fields)})"


class Estimate(Value):
    """What a full count would take and find. A figure is None where it is unknown or too large for a float.

    `method` is how the count would do most of its work. Unless `reliable`, the figures may be off by orders of
    magnitude. Comparisons leave those two out.
    """

    __slots__ = _fields = ("nodes", "seconds", "solutions", "method", "reliable")
    __match_args__ = ("nodes", "seconds", "solutions")
    _later_fields = (None, False)
    nodes: float | None
    seconds: float | None
    solutions: float | None
    method: str | None
    reliable: bool

    def __init__(
        self,
        nodes: float | None,
        seconds: float | None,
        solutions: float | None,
        method: str | None = None,
        reliable: bool = False,
    ) -> None:
        self._fill(nodes, seconds, solutions, method, reliable)

    def _compared(self) -> tuple[Any, ...]:
        return self.nodes, self.seconds, self.solutions
