"""All that a search reached, for the commands. `solve` returns only a part of it."""

from collections.abc import Sequence
from typing import NamedTuple

from .._base._values import Status
from ._model import Placement, Solution


class Search(NamedTuple):
    solution: Solution | None
    nodes: int  # the placements made
    fullest: tuple[Placement, ...] = ()  # if it was stopped
    stopped: BaseException | None = None  # by the time limit, Ctrl-C or the progress callback
    techniques: Sequence[tuple[str, int, int]] = ()  # each one's name, placements and wins

    @property
    def status(self) -> Status:
        return "timeout" if self.stopped else "solved" if self.solution else "impossible"

    @property
    def placements(self) -> tuple[Placement, ...]:
        return self.solution.placements if self.solution else self.fullest

    def result(self) -> Solution | None:
        """What `solve` returns or raises."""
        if self.stopped:
            raise self.stopped
        return self.solution
