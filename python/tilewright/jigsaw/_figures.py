"""What a count and an estimate return."""

from .._base._values import Value


class Count(Value):
    """The pictures that solve a puzzle. Unless `complete`, both figures are lower bounds."""

    __slots__ = _fields = __match_args__ = ("solutions", "up_to_rotation", "complete", "nodes")
    solutions: int
    up_to_rotation: int
    complete: bool
    nodes: int

    def __init__(self, solutions: int, up_to_rotation: int, complete: bool, nodes: int) -> None:
        self._fill(solutions, up_to_rotation, complete, nodes)


class Estimate(Value):
    """What a full count would take and find. A figure is None where it is unknown or too large for a float."""

    __slots__ = _fields = __match_args__ = ("nodes", "seconds", "solutions")
    nodes: float | None
    seconds: float | None
    solutions: float | None

    def __init__(self, nodes: float | None, seconds: float | None, solutions: float | None) -> None:
        self._fill(nodes, seconds, solutions)
