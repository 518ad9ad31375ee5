"""A board's shape: which of its cells take a piece, and where those touch.

Here and in the engine, a cell's number is its place among the cells that take a piece, row by row.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .._base._errors import InputError, counted, quoted

TAKES, OUTSIDE, OPEN = ".", "#", "?"
STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)  # to the cell that each edge faces, clockwise from the top

Outline = tuple[str, ...]
Place = tuple[int, int]  # a row and a column


def checked_outline(given: Any) -> Outline:
    """The rows of an outline. It is given as a string for each row, or as one, parted by `/` or by line ends.

    A space that moves one row against the others may be meant as a cell, so only a shared indent is dropped.
    """
    if isinstance(given, str):
        from textwrap import dedent

        lines = (line.replace(" / ", "/").replace("/", "\n") for line in given.splitlines())
        given = [row.rstrip() for row in dedent("\n".join(lines)).strip("\n").split("\n")]
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise InputError(f"an outline is a string for each row, not {quoted(given)}")
    rows = tuple(given)
    for number, row in enumerate(rows):
        if not isinstance(row, str):
            raise InputError(f"an outline is a string for each row, but row {number} is {quoted(row)}")
        if other := row.lstrip(TAKES + OUTSIDE + OPEN):
            raise InputError(
                f"row {number} of the outline has {quoted(other[0])}, but an outline is made of `.` (takes a piece), "
                "`#` (no part of the board) and `?` (left empty)"
            )
        if len(row) != len(rows[0]):
            lengths = f"row 0 has {counted(len(rows[0]), 'cell')}, and row {number} has {len(row):,}"
            raise InputError(f"the outline's rows differ in length: {lengths}")
    if not any(TAKES in row for row in rows):
        raise InputError("the outline has no cell that takes a piece: mark those with `.`")
    return tuple(map(str, rows))


def outline_for(rows: int, cols: int, given: Any) -> Outline | None:
    """The outline of a board of that size. One of only `.` is the plain rectangle, and so None."""
    if given is None:
        return None
    outline = checked_outline(given)
    if (len(outline), len(outline[0])) != (rows, cols):
        raise InputError(f"the outline is {len(outline)}x{len(outline[0])}, but the board is {rows}x{cols}")
    return outline if any(row.strip(TAKES) for row in outline) else None


def mark_at(rows: int, cols: int, outline: Outline | None, row: int, col: int) -> str:
    """What the outline has there. Beyond the board's sides it is `#`."""
    if not (0 <= row < rows and 0 <= col < cols):
        return OUTSIDE
    return outline[row][col] if outline else TAKES


@lru_cache(maxsize=32)
def places(rows: int, cols: int, outline: Outline | None) -> tuple[Place, ...]:
    """The row and column of each cell that takes a piece."""
    return tuple((row, col) for row in range(rows) for col in range(cols) if not outline or outline[row][col] == TAKES)


@lru_cache(maxsize=32)
def joined(rows: int, cols: int, outline: Outline | None) -> tuple[tuple[int, int, int], ...]:
    """Each joint once: a cell, its side (1 for right, 2 for bottom), and the cell on that side."""
    cells = {place: cell for cell, place in enumerate(places(rows, cols, outline))}
    return tuple(
        (cell, side, cells[beside])
        for (row, col), cell in cells.items()
        for side, beside in ((1, (row, col + 1)), (2, (row + 1, col)))
        if beside in cells
    )
