"""A board's joints. Scores and pictures both come from here, and the search shares none of it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._labels import Edges

Laid = tuple[int, int, int | None, int, Edges]  # a placement; the serial is None for a piece that the puzzle lacks


class Joint(NamedTuple):
    """Where a piece's right or bottom edge, `label`, touches the `other` of the next piece."""

    row: int
    col: int
    side: str
    label: str
    other: str


def joints(placements: Iterable[Laid]) -> Iterator[Joint]:
    """Each joint that has a piece on both sides, once."""
    lying = {(row, col): edges for row, col, _, _, edges in placements}
    for (row, col), (_, right, bottom, _) in lying.items():
        if beside := lying.get((row, col + 1)):
            yield Joint(row, col, "right", right, beside[3])
        if below := lying.get((row + 1, col)):
            yield Joint(row, col, "bottom", bottom, below[0])
