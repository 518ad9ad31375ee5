"""What `stress` and `suite` need to know of a problem, and the faults that a solver can show."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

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


class Excuse(NamedTuple, Generic[Case]):
    """Why a solver that ran out of time may still be correct."""

    reason: str
    spares: Callable[[Case], bool]  # whether to keep an input from it, since it would only run out of time again


class Contest(Protocol[Case]):
    """A case is one input file, in whatever form is best for shrinking it."""

    def sweep(self, dice: Dice) -> Iterator[Case]:
        """Endless legal inputs that a plain solver finishes, small ones first."""

    def tests(self, dice: Dice) -> Iterator[Case]:
        """Endless strict inputs for a test set, the most telling first."""

    def answer(self, case: Case, time_limit: float | None = None) -> bytes:
        """The jury's. With a time limit it is any right one, or `TimeLimitExceeded`."""

    def text(self, case: Case) -> bytes: ...

    def size(self, case: Case) -> int: ...

    def describe(self, case: Case) -> str: ...

    def judge(self, case: Case, output: str) -> Fault | None:
        """Raises `InputError` where the output is unreadable."""

    def compare(self, case: Case, time_limit: float) -> Fault | None:
        """Where the engine differs from the reference. Raises `TimeLimitExceeded`."""

    def excuse(self, case: Case, time_limit: float, timer: Timer[Case]) -> Excuse[Case] | None:
        """None where no correct solver, however plain, would run out of time on `case` as this one did."""

    def cuts(self) -> list[Step[Case]]:
        """Ways to make a case smaller."""

    def tidyings(self) -> list[Step[Case]]:
        """Ways to make a case plainer at the same size."""

    def fresh(self, case: Case, dice: Dice) -> Iterator[Case]:
        """Some new inputs that, if they fail, may be cut to less than `case`."""

    def read(self, file: str) -> Case: ...
