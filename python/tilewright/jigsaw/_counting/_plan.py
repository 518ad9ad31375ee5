"""A count in units, each of which can be counted anywhere, by any later version, from the plan alone.

The cells that take a piece are numbered row by row, and pieces by their place in the input, both from 0.
`docs/stored.md` says what each key of a plan means.
"""

from typing import NamedTuple, NotRequired, TypedDict


class Pin(TypedDict):
    piece: int
    cell: int | None
    turns: list[int]


class Part(TypedDict):
    """A set of pictures, and what each adds to the count. A journal of version 1 lacks the last three keys."""

    order: list[int]
    pin: Pin | None
    weight: int | None
    twelfths: NotRequired[int]
    fixed_by: NotRequired[int]
    hints_after: NotRequired[list[int]]


Prefix = list[list[int]]  # [piece, turns] for the first cells of the order


class Unit(TypedDict):
    """The pictures of one part that begin with one of the prefixes."""

    part: int
    prefixes: list[Prefix]
    share: float  # of the whole count's time, as estimated


class Plan(TypedDict):
    parts: list[Part]
    units: list[Unit]


class Tally(NamedTuple):
    """A class whose pictures lie in several units is shared among them, so classes are counted in twelfths."""

    solutions: int
    twelfths: int
    nodes: int
    complete: bool


class Sum:
    """What a count has found so far."""

    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.solutions = self.twelfths = self.nodes = 0
        self.finished = False
        self.provisional = False  # units still to come may take twelfths away

    def add(self, tally: Tally) -> None:
        self.solutions += tally.solutions
        self.twelfths += tally.twelfths
        self.nodes += tally.nodes

    @property
    def _sure_twelfths(self) -> int:
        """A class has at most four pictures."""
        return 3 * self.solutions if self.provisional and not self.finished else self.twelfths

    @property
    def classes(self) -> int:
        """A part of a class shows that the class exists."""
        return -(-self._sure_twelfths // 12)

    def wanted(self) -> int | None:
        """How many classes, as one more unit counts them, are sure to reach the limit."""
        if self.limit is None:
            return None
        lacking = self.limit - self._sure_twelfths // 12
        return 0 if self.classes >= self.limit else lacking * (4 if self.provisional else 1)


def engine_limit(limit: int | None) -> int | None:
    """The engine goes on to the end rather than look for a limit that 64 bits cannot hold."""
    return None if limit is None or limit >= 2**60 else limit
