"""The jigsaw problem, as the hunt sees it.

A case keeps the board that it was cut from. So a row or a column can be taken out, and the rest still has a solution.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from .. import jigsaw
from .._base._dice import Dice
from ..jigsaw._checker import NOT_IMPOSSIBLE, judge_text
from ..jigsaw._generator import SHAPES, Layout, has_room
from ..jigsaw._labels import RIM, Edges, turned
from . import _puzzles
from ._problem import WRONG, Fault, Step, Timer

_CONTEST_SHAPES = ["planted", "identical", "symmetric", "lookalike", "lookalike", "mirror", "row"]
_MOST_TO_COUNT = 9  # pieces, where the reference counts too
_MOST_TO_POLISH = 25  # pieces, where they are tidied one by one


class Jigsaw:
    shapes = SHAPES

    def __init__(self, shapes: Sequence[str]) -> None:
        self._shapes = list(shapes) or _CONTEST_SHAPES

    def sweep(self, dice: Dice) -> Iterator[Layout]:
        return _puzzles.sweep(dice, self._shapes)

    def text(self, case: Layout) -> bytes:
        return jigsaw.format_input(case.puzzle()).encode()

    def size(self, case: Layout) -> int:
        return len(case.cells)

    def describe(self, case: Layout) -> str:
        return f"a {case.rows}x{case.cols} puzzle"

    def read(self, file: str) -> Layout:
        puzzle = jigsaw.read(file, format="contest")
        serials, cells = zip(*puzzle.pieces, strict=True)
        return Layout(puzzle.rows, puzzle.cols, list(cells), [(cell, 0) for cell in range(len(cells))], serials)

    def judge(self, case: Layout, output: str) -> Fault | None:
        verdict = judge_text(case.puzzle(), output)
        if verdict is None:
            return None if jigsaw.check(case.puzzle(), None) else Fault(WRONG, NOT_IMPOSSIBLE, "impossible")
        return None if verdict else Fault(WRONG, verdict.reason)

    def compare(self, case: Layout, time_limit: float) -> Fault | None:
        puzzle = case.puzzle()
        expected = jigsaw.reference.solve(puzzle, time_limit=time_limit)
        for strategy in ("canonical", "auto"):  # these puzzles are easy, so both owe the canonical answer
            found = jigsaw.solve(puzzle, strategy=strategy, time_limit=time_limit)
            verdict = jigsaw.check(puzzle, found)
            if found != expected or not verdict:
                reason = verdict.reason or "the answer is not the reference's"
                return Fault(WRONG, f"with {strategy}, {reason}", strategy, jigsaw.format_answer(found).encode())
        if len(case.cells) <= _MOST_TO_COUNT:
            counts = [count(puzzle, time_limit=time_limit) for count in (jigsaw.count, jigsaw.reference.count)]
            ours, theirs = ((count.solutions, count.up_to_rotation) for count in counts)
            if all(count.complete for count in counts) and ours != theirs:
                return Fault(WRONG, f"the engine's counts are {ours}, and the reference's {theirs}", "count")
        return None

    def excuses(self, case: Layout, time_limit: float, timer: Timer[Layout]) -> bool:
        return not _surely_light(case, time_limit, 200)

    def spares(self, case: Layout, excused: Layout, time_limit: float) -> bool:
        return not _surely_light(case, time_limit, 16)

    def cuts(self) -> list[Step[Layout]]:
        return [self._kept_legal(_without_lines)]

    def tidyings(self) -> list[Step[Layout]]:
        return [self._kept_legal(step) for step in (_plain_serials, _fewer_labels, _first_letters, _nearer_solved)]

    def fresh(self, case: Layout, dice: Dice) -> Iterator[Layout]:
        """Often of the same shape, mostly a dozen pieces or fewer, and with inner cells, where a search has choices."""
        pieces = len(case.cells)
        smaller = [(r, c) for r, c in _puzzles.SIZES if r * c < pieces for _ in range(min(r, c, 3) ** 3)]
        small = [(r, c) for r, c in smaller if r * c <= 12 for _ in range(r * c // 4 + 1)]
        for attempt in range(min(1000, 8 * (pieces - 1) ** 2)):
            size = dice.choice(smaller if attempt % 5 == 4 else small)
            shapes = [case.shape] if attempt % 2 and has_room(case.shape, *size) else self._shapes
            if layout := _puzzles.make(dice, shapes, size, _puzzles.some_labels(dice, size), _puzzles.LIGHT):
                yield layout

    def _kept_legal(self, step: Step[Layout]) -> Step[Layout]:
        """Only candidates that are as solvable as the case, and promise what the shapes asked for promise."""

        def legal(case: Layout) -> Iterator[Layout]:
            solvable = _puzzles.solved_within(case, _puzzles.DEEP[:1])
            for candidate in step(case):
                labels = Counter(label for edges in candidate.cells for label in edges)
                if (
                    all(count % 2 == 0 for count in labels.values())
                    and (labels[RIM] == 2 * (candidate.rows + candidate.cols) or "zero-inside" in self._shapes)
                    and _puzzles.solved_within(candidate, _puzzles.DEEP) == solvable
                    and (self._shapes != ["unique"] or _puzzles.is_unique(candidate))
                ):
                    yield candidate

        return legal


def _surely_light(case: Layout, time_limit: float, orders: int) -> bool:
    """Whether in each of many orders, even a solver ten times slower than plain Python would have been in time."""
    budget = int(min(max(40_000, 100_000 * time_limit), 1_000_000))
    return _puzzles.solved_within(case, [(order, budget) for order in range(orders)]) is not None


def _without_lines(case: Layout) -> Iterator[Layout]:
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
