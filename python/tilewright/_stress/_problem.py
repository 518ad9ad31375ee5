"""What the hunt needs to know of a problem, and the faults that it can find."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from .._base._dice import Dice

Case = TypeVar("Case")
Step = Callable[[Case], Iterator[Case]]  # candidates to replace a case, the boldest first
Timer = Callable[[Case], float | None]  # the seconds that the solver takes, or None beyond the time limit

WRONG, CRASH, ENDLESS, SLOW = "wrong answer", "crash", "endless output", "too slow"


class Fault(NamedTuple):
    """Two faults are the same when their `kind` and `variety` are."""

    kind: str
    reason: str
    variety: str = ""
    output: bytes = b""
    messages: bytes = b""  # the end of standard error


class Problem(Protocol[Case]):
    def sweep(self, dice: Dice) -> Iterator[Case]:
        """Endless legal inputs that a plain solver finishes, small ones first."""

    def text(self, case: Case) -> bytes: ...

    def size(self, case: Case) -> int: ...

    def describe(self, case: Case) -> str: ...

    def judge(self, case: Case, output: str) -> Fault | None:
        """Raises `InputError` where the output is unreadable."""

    def compare(self, case: Case, time_limit: float) -> Fault | None:
        """Where the engine differs from the reference. Raises `TimeLimitExceeded`."""

    def excuses(self, case: Case, time_limit: float, timer: Timer[Case]) -> bool:
        """Whether a plain, correct solver in a slow language might run out of time on `case` as this one did."""

    def spares(self, case: Case, excused: Case, time_limit: float) -> bool:
        """Whether to keep `case` from a solver that was excused on another."""

    def cuts(self) -> list[Step[Case]]:
        """Ways to make a case smaller."""

    def tidyings(self) -> list[Step[Case]]:
        """Ways to make a case plainer at the same size."""

    def fresh(self, case: Case, dice: Dice) -> Iterator[Case]:
        """Some new inputs that, if they fail, may be cut to less than `case`."""

    def read(self, file: str) -> Case: ...
