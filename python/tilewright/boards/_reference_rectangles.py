"""The twins of `largest_rectangle` and `rectangles`, which `reference` exports."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from .._base._clock import Deadline
from ._allowed import Pair, checked_aspect
from ._formats._given import as_sheet
from ._model import Rectangle, SheetLike

_Cell = tuple[int, int]  # also the point at the cell's top left corner
_Chord = tuple[_Cell, ...]  # its points


def largest_rectangle(
    sheet: SheetLike, *, aspect: Pair | None = None, time_limit: float | None = None
) -> Rectangle | None:
    """From each top left cell, go down for as long as the rows have 1s there, narrowing to the shortest run.

    >>> boards.reference.largest_rectangle([[0, 1, 1], [1, 1, 1]])
    Rectangle(row=0, col=1, rows=2, cols=2)
    """
    ratio, deadline, ones = checked_aspect(aspect), Deadline(time_limit), _ones(sheet)
    runs: dict[_Cell, int] = {}  # the 1s from each cell rightward
    for row, col in reversed(ones):
        runs[row, col] = 1 + runs.get((row, col + 1), 0)
    best, most = None, 0
    deadline.check()
    for row, col in ones:
        deadline.check()
        rows, room = 1, runs[row, col]
        while room:
            cols = -(-rows * ratio[0] // ratio[1]) if ratio else room
            if cols <= room and rows * cols > most:
                best, most = Rectangle(row, col, rows, cols), rows * cols
            rows, room = rows + 1, min(room, runs.get((row + rows, col), 0))
    return best


def rectangles(sheet: SheetLike, *, time_limit: float | None = None) -> Sequence[Rectangle]:
    """Draw the vertical chords of a largest set that do not touch, as walls. Then join equal runs of 1s down the rows.

    A chord joins two concave corners through the 1s. It saves a rectangle, since one cut then serves both corners.

    >>> boards.reference.rectangles([[0, 1, 1], [1, 1, 1]])
    (Rectangle(row=0, col=1, rows=1, cols=2), Rectangle(row=1, col=0, rows=1, cols=3))
    """
    deadline, cells = Deadline(time_limit), _ones(sheet)
    deadline.check()
    ones = set(cells)
    drawn = _spare(list(_chords(ones, 1, 0)), list(_chords(ones, 0, 1)), deadline.check)
    walled = {point for chord in drawn for point in chord[:-1]}  # the cells with a wall on their left
    found: list[Rectangle] = []
    ending: dict[tuple[int, int, int], int] = {}  # each rectangle's place in `found`, by its last run
    for row, col in cells:
        deadline.check()
        if (row, col) in walled or (row, col - 1) not in ones:
            cols = 1
            while (row, col + cols) in ones and (row, col + cols) not in walled:
                cols += 1
            at = ending[row, col, cols] = ending.pop((row - 1, col, cols), len(found))
            top = found[at].row if at < len(found) else row
            found[at : at + 1] = [Rectangle(top, col, row + 1 - top, cols)]
    return tuple(found)


def _ones(given: SheetLike) -> list[_Cell]:
    """In reading order."""
    sheet = as_sheet(given)
    rows = (f"{value:0{sheet.cols}b}" for value in sheet._row_values())
    return [(row, col) for row, digits in enumerate(rows) for col, digit in enumerate(digits) if digit == "1"]


def _chords(ones: set[_Cell], down: int, along: int) -> Iterator[_Chord]:
    """Those that run in one direction. A point is a concave corner where three of the four cells round it are 1."""

    def is_concave(row: int, col: int) -> bool:
        return sum(cell in ones for cell in product((row - 1, row), (col - 1, col))) == 3

    for row, col in ones:
        points = [(row, col)]
        if is_concave(row, col):
            while (row, col) in ones and (row - along, col - down) in ones:
                row, col = row + down, col + along
                points.append((row, col))
        if len(points) > 1 and is_concave(row, col):
            yield tuple(points)


def _spare(verticals: list[_Chord], horizontals: list[_Chord], check_time: Callable[[], None]) -> list[_Chord]:
    """The vertical chords that some maximum matching of touching chords leaves out, as Konig's theorem asks.

    Each looks for an augmenting path. If it finds none, it is spare, and so is every one that its search reached.
    """
    horizontal_at = {point: number for number, chord in enumerate(horizontals) for point in chord}
    touching = [[horizontal_at[point] for point in chord if point in horizontal_at] for chord in verticals]
    partners: dict[int, int] = {}  # of the horizontal chords
    spare: set[int] = set()
    for start in range(len(verticals)):
        check_time()
        paths: dict[int, list[tuple[int, int]]] = {start: []}  # the new pairs that would leave each one free
        queue = [start]
        for vertical in queue:
            if (free := next((each for each in touching[vertical] if each not in partners), None)) is not None:
                partners.update([*paths[vertical], (free, vertical)])
                break
            for horizontal in touching[vertical]:
                if (partner := partners[horizontal]) not in paths:
                    paths[partner] = [*paths[vertical], (horizontal, vertical)]
                    queue.append(partner)
        else:
            spare.update(queue)
    return [verticals[number] for number in spare]
