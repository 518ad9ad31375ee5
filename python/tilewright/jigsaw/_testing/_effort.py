"""What a puzzle costs a plain solver, so that none is sent that would make a correct one look wrong.

Work is counted in pieces looked at. A plain solver in Python does about a million a second.
"""

from collections.abc import Sequence
from string import ascii_lowercase

from ..._native import textbook_effort
from .._counting._counter import count
from .._generator import Layout
from .._labels import RIM

Budgets = Sequence[tuple[int, int]]  # an order of the textbook search, and the work allowed in it

# A puzzle is light if the search ends within this work, whichever of these orders it tries the pieces in.
LIGHT: Budgets = [(order, 60_000) for order in range(6)]
# Larger budgets, for 16 to 25 pieces with few labels. Those are never light, but some faults show only on them.
DEEP: Budgets = [(0, 150_000), (1, 300_000), (2, 600_000), (4, 600_000)]

_CODES = bytes.maketrans((RIM + ascii_lowercase).encode(), bytes(range(27)))


def solved_within(layout: Layout, budgets: Budgets, *, rim_last: bool = False) -> bool | None:
    """Whether the puzzle has a solution; None if the textbook search passes any of the budgets."""
    labels = _coded(layout)
    effort = None
    for order, budget in budgets:
        if (effort := textbook_effort(layout.rows, layout.cols, labels, order, rim_last, budget)) is None:
            break
    return None if effort is None else effort.solved


def work(layout: Layout, budget: int) -> int:
    """That of the canonical search, up to `budget`."""
    effort = textbook_effort(layout.rows, layout.cols, _coded(layout), 0, False, budget)
    return budget if effort is None else effort.work


def _coded(layout: Layout) -> bytes:
    return "".join(layout.labels()).encode().translate(_CODES)


def solutions(layout: Layout, limit: int) -> int:
    """Up to rotation."""
    return count(layout.puzzle(), limit=limit, threads=1).up_to_rotation


def is_unique(layout: Layout) -> bool:
    return solutions(layout, 2) == 1
