"""A count in units, each of which can be counted anywhere, by any version, from the plan alone.

Cells are numbered row by row, and pieces by their place in the input, both from 0.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from ..._base._errors import InputError, TimeLimitExceeded
from ..._base._run import OnProgress, run_terms
from ..._native import OutOfTime, jigsaw_plan, jigsaw_unit
from .._engine import to_engine
from .._figures import Count
from .._model import Puzzle


class Pin(TypedDict):
    """That piece lies with one of those turns, and in that cell if one is given."""

    piece: int
    cell: int | None
    turns: list[int]


class Part(TypedDict):
    """One search tree. With a `weight`, each picture found is one class of that many; with none, each is examined."""

    order: list[int]  # the cells, as they are filled
    pin: Pin | None
    weight: int | None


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


def plan_count(
    puzzle: Puzzle, *, time_limit: float | None = None, threads: int | None = None, progress: OnProgress | None = None
) -> Plan:
    try:
        parts, units = jigsaw_plan(to_engine(puzzle), run_terms(time_limit, threads, progress))
    except OutOfTime:
        raise TimeLimitExceeded from None
    return Plan(
        parts=[
            Part(order=order, pin=pin and Pin(piece=pin[0], cell=pin[1], turns=pin[2]), weight=weight)
            for order, pin, weight in parts
        ],
        units=[
            Unit(part=part, prefixes=[list(map(list, prefix)) for prefix in prefixes], share=share)
            for part, prefixes, share in units
        ],
    )


def count_unit(
    puzzle: Puzzle,
    part: Part,
    prefixes: list[Prefix],
    *,
    limit: int | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Tally:
    engine, terms = to_engine(puzzle), run_terms(time_limit, threads, progress)
    try:
        pin = None if part["pin"] is None else (part["pin"]["piece"], part["pin"]["cell"], part["pin"]["turns"])
        pairs = [[(piece, turns) for piece, turns in prefix] for prefix in prefixes]
        unit = jigsaw_unit(engine, (part["order"], pin, part["weight"]), pairs)
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"the plan of the count is damaged: {error}") from None
    return Tally(*unit.count(engine_limit(limit), terms))


def engine_limit(limit: int | None) -> int | None:
    """A limit that 64 bits cannot hold is never reached."""
    return None if limit is None or limit >= 2**60 else limit


def total(tallies: Iterable[Tally], *, finished: bool, limit: int | None) -> Count:
    """Add up tallies. `finished` says that every unit has one."""
    solutions = twelfths = nodes = 0
    for tally in tallies:
        solutions, twelfths, nodes = solutions + tally.solutions, twelfths + tally.twelfths, nodes + tally.nodes
        finished = finished and tally.complete
    classes = -(-twelfths // 12)
    return Count(solutions, classes, finished and (limit is None or classes < limit), nodes)
