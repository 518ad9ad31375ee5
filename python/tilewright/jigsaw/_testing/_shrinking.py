"""Ways to make a puzzle smaller or plainer.

A layout keeps the board that it was cut from. So a row or a column can be taken out, and the rest still has a solution.
"""

from collections.abc import Iterator
from string import ascii_lowercase

from .._generator import Layout
from .._labels import RIM, Edges, turned

_MOST_TO_POLISH = 25  # pieces, where they are tidied one by one


def without_lines(case: Layout) -> Iterator[Layout]:
    for width in range(max(case.rows, case.cols) - 1, 0, -1):
        for first in range(case.rows - width + 1 if width < case.rows else 0):
            yield _without_rows(case, first, width)
        for first in range(case.cols - width + 1 if width < case.cols else 0):
            yield _mirrored(_without_rows(_mirrored(case), first, width))


def _without_rows(case: Layout, first: int, rows: int) -> Layout:
    """The row below the gap takes the labels of the row above it, and a new outer edge is 0."""
    cols, start, gone = case.cols, first * case.cols, rows * case.cols
    cells = case.cells[:start] + case.cells[start + gone :]
    if start == len(cells):
        cells[-cols:] = [(top, right, RIM, left) for top, right, _, left in cells[-cols:]]
    else:
        for at in range(start, start + cols):
            cells[at] = (cells[at - cols][2] if first else RIM, *cells[at][1:])
    kept = [at for at, (cell, _) in enumerate(case.deal) if not start <= cell < start + gone]
    deal = [(cell - gone * (cell >= start), turns) for cell, turns in (case.deal[at] for at in kept)]
    return case._replace(rows=case.rows - rows, cells=cells, deal=deal, serials=[case.serials[at] for at in kept])


def _mirrored(case: Layout) -> Layout:
    """In the board's diagonal, so that columns are rows. Twice is no change."""
    rows, cols = case.rows, case.cols
    cells = [case.cells[row * cols + col][::-1] for col in range(cols) for row in range(rows)]
    deal = [(cell % cols * rows + cell // cols, turns) for cell, turns in case.deal]
    return case._replace(rows=cols, cols=rows, cells=cells, deal=deal)


def _plain_serials(case: Layout) -> Iterator[Layout]:
    yield case._replace(serials=range(1, len(case.cells) + 1))
    ranked = sorted(case.serials)
    yield case._replace(serials=[ranked.index(serial) + 1 for serial in case.serials])


def _letters(case: Layout) -> list[str]:
    return sorted({label for edges in case.cells for label in edges} - {RIM})


def _renamed(case: Layout, names: dict[str, str]) -> Layout:
    def renamed(edges: Edges) -> Edges:
        top, right, bottom, left = (names.get(label, label) for label in edges)
        return top, right, bottom, left

    return case._replace(cells=list(map(renamed, case.cells)))


def _fewer_labels(case: Layout) -> Iterator[Layout]:
    if len(case.cells) <= _MOST_TO_POLISH:
        letters = _letters(case)
        yield _renamed(case, dict.fromkeys(letters, "a"))
        for at in range(1, len(letters)):
            yield _renamed(case, {letters[at]: letters[at - 1]})


def _first_letters(case: Layout) -> Iterator[Layout]:
    yield _renamed(case, dict(zip(_letters(case), ascii_lowercase, strict=False)))


def _nearer_solved(case: Layout) -> Iterator[Layout]:
    """Pieces listed in the order of their cells, and as they lie there."""
    yield case._replace(deal=[(cell, 0) for cell in range(len(case.cells))])
    yield case._replace(deal=sorted(case.deal))
    yield case._replace(deal=[(cell, 0) for cell, _ in case.deal])
    if len(case.cells) <= _MOST_TO_POLISH:
        for at, (cell, turns) in enumerate(case.deal):
            if turned(case.cells[cell], turns) != case.cells[cell]:
                yield case._replace(deal=[*case.deal[:at], (cell, 0), *case.deal[at + 1 :]])


TIDYINGS = (_plain_serials, _fewer_labels, _first_letters, _nearer_solved)
