"""The one choice of engine: the cutter (`rust`), the score `matrix` or the `python` twin.

Each takes stacks of sheets, and then `run`: the time limit for them all, the threads and the progress callback.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._base._clock import Deadline
from .._base._run import run_terms, seconds
from ._allowed import Rules, check_matrix_size
from ._listing import Listing, PlainListing
from ._model import Square, Stack

if TYPE_CHECKING:
    from .._native import BoardsBytes

ENGINES = ("rust", "matrix", "python")

# The bytes of sheets in one call. A list of cuts may take 128 times as many, where counts take few.
COUNTED_AT_ONCE = 1 << 21
LISTED_AT_ONCE = 1 << 18
_SHEETS_AT_ONCE = 1 << 14


def lots(stacks: Iterable[Stack], most_bytes: int, fewest: int = 1) -> Iterator[tuple[int, list[Stack]]]:
    """The stacks gathered or split into what one call should take, each lot with the number of sheets before it.

    A lot may pass `most_bytes` to have the `fewest` sheets that keep the threads busy.
    """
    lot: list[Stack] = []
    before = sheets = held = 0
    for length, rows, cols, bits in stacks:
        each = len(bits) // length
        step = max(min(most_bytes // each, _SHEETS_AT_ONCE), 1) * each
        for part in (bits[at : at + step] for at in range(0, len(bits), step)):
            if sheets >= fewest and (held + len(part) > most_bytes or sheets >= _SHEETS_AT_ONCE):
                yield before, lot
                lot, before, sheets, held = [], before + sheets, 0, 0
            lot.append(Stack(len(part) // each, rows, cols, part))
            sheets, held = sheets + len(part) // each, held + len(part)
    if lot:
        yield before, lot


def engine_for(rules: Rules, name: str = "rust") -> Native | Twin:
    return Twin(rules) if name == "python" else Native(rules, on_matrix=name == "matrix")


class Native:
    """It imports the compiled module late, so that the twin runs without it."""

    def __init__(self, rules: Rules, on_matrix: bool = False, time_each: float | None = None) -> None:
        self._on_matrix, self._rules = on_matrix, (*rules, on_matrix, seconds(time_each))

    def counts(self, stacks: list[Stack], *run: Any) -> list[dict[int, int]]:
        from .._native import boards_counts

        return boards_counts(self._checked(stacks), self._rules, run_terms(*run))

    def count_table(self, stacks: list[Stack], *run: Any) -> BoardsBytes:
        """For each sheet, a 64-bit count of each size from 0 to its shorter side."""
        from .._native import boards_count_table

        return boards_count_table(self._checked(stacks), self._rules, run_terms(*run))

    def answer(self, stacks: list[Stack], first: int, *run: Any) -> bytes:
        """The contest's answer, with the cases numbered from `first`."""
        from .._native import boards_answer

        return boards_answer(self._checked(stacks), self._rules, first, run_terms(*run))

    def cuts(self, stacks: list[Stack], *run: Any) -> Listing:
        from .._native import boards_cuts

        return boards_cuts(self._checked(stacks), self._rules, run_terms(*run))

    def _checked(self, stacks: list[Stack]) -> list[Stack]:
        for stack in stacks if self._on_matrix else ():
            check_matrix_size(stack.rows, stack.cols)
        return stacks


class Twin:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def counts(self, stacks: list[Stack], *run: Any) -> list[dict[int, int]]:
        return [dict(Counter(cut.size for cut in cuts)) for cuts in self._by_sheet(stacks, run[0])]

    def answer(self, stacks: list[Stack], first: int, *run: Any) -> bytes:
        lines: list[str] = []
        for case, counts in enumerate(self.counts(stacks, *run), first):
            lines += f"Case #{case}: {len(counts)}\n", *(f"{size} {count}\n" for size, count in counts.items())
        return "".join(lines).encode()

    def cuts(self, stacks: list[Stack], *run: Any) -> Listing:
        return PlainListing([(at, cut) for at, cuts in enumerate(self._by_sheet(stacks, run[0])) for cut in cuts])

    def _by_sheet(self, stacks: list[Stack], time_limit: float | None) -> Iterator[Iterator[Square]]:
        from .reference import ScoreMatrix

        deadline = Deadline(time_limit)
        for sheet in (sheet for stack in stacks for sheet in stack.sheets()):
            matrix = ScoreMatrix(sheet, pattern="solid" if self._rules.solid else "checker")
            yield matrix._cuts(self._rules, deadline.check)
