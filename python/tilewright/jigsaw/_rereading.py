"""Solving other readings of an impossible puzzle, for a moment, to name one that has a solution."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from operator import itemgetter
from typing import Any

from .._base._errors import InputError
from ._engines import search
from ._labels import flag, spelling_of
from ._model import Puzzle
from ._warning import why_impossible

_SECONDS = 0.05
_Reading = tuple[str, dict[str, Any]]  # flags, and what they change in the puzzle
_AS_IT_IS: _Reading = "", {}
_NO_BORDER: _Reading = "--no-border", {"border": False}  # tried last, since it also solves a puzzle with another rim


def explain_impossible(puzzle: Puzzle) -> list[str]:
    """For a command on one puzzle: `why_impossible`, and then a reading that solves it, if that is news."""
    notices = why_impossible(puzzle)
    try:
        flags = _solving_flags(puzzle)
    except ImportError:  # the reference runs without the engine
        return notices
    if flags and not any(flags in notice for notice in notices):
        notices.append(f"another reading of the file has a solution: try {flags}")
    return notices


def _solving_flags(puzzle: Puzzle) -> str | None:
    """Readings with fewer changes come first. Each gets half the time that is left, so a hard one hides no other."""
    deadline = time.perf_counter() + _SECONDS
    choices = [[_AS_IT_IS, *each(puzzle)] for each in (_halves, _rims, _sizes, _orders)]
    readings = sorted(product(*choices), key=lambda parts: (_NO_BORDER in parts, -parts.count(_AS_IT_IS)))[1:]
    for parts in readings:
        if (left := deadline - time.perf_counter()) <= 0:
            break
        changes = {name: value for _, part in parts for name, value in part.items()}
        reordered = itemgetter(*changes.pop("sides", range(4)))
        try:
            other = puzzle._replace(pieces=[(serial, reordered(edges)) for serial, edges in puzzle.pieces], **changes)
        except InputError:  # as where a hint is off the other board, or the other rim is half of a pair
            continue
        found = search(other, {"engine": "rust", "strategy": "auto", "seed": 0}, left / 2, 1, None)
        if found.solution:
            return " ".join(flags for flags, _ in parts if flags)
        if found.stopped and not isinstance(found.stopped, TimeoutError):
            raise found.stopped
    return None


def _halves(puzzle: Puzzle) -> Iterator[_Reading]:
    from ._halves import ways_to_pair

    for way in ways_to_pair(puzzle):
        yield way.flags, {"match": "same", "pairs": way.pairs}


def _rims(puzzle: Puzzle) -> Iterator[_Reading]:
    """Only where the rim's label is scarce: with no border, many a puzzle that has a slip in it would be solved."""
    counts, outer = Counter(puzzle._labels), 4 * len(puzzle._places) - 2 * len(puzzle._joints)
    if puzzle.border and 2 * counts[puzzle.rim] < (1 if puzzle.reuse or puzzle.outline else outer):
        yield from [(flag("--rim", label), {"rim": label}) for label, count in counts.items() if count == outer][:3]
        yield _NO_BORDER


def _sizes(puzzle: Puzzle) -> Iterator[_Reading]:
    if puzzle.rows != puzzle.cols and not puzzle.outline and (puzzle.hints or not puzzle.turn):
        yield f"the size's two numbers swapped ({puzzle.cols} rows)", {"rows": puzzle.cols, "cols": puzzle.rows}


def _orders(puzzle: Puzzle) -> Iterator[_Reading]:
    from ._misreadings import other_orders

    is_lopsided = bool(puzzle.hints or puzzle.outline)
    is_symmetric = puzzle.turn or puzzle.rows == puzzle.cols
    for order, sides in other_orders(spelling_of(puzzle).edge_order, is_lopsided, is_symmetric):
        yield f"--edge-order {order}", {"sides": sides}
