"""The puzzles of a test set. Each is there for a kind of mistake, and the kinds that are made most often come first."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from string import ascii_lowercase

from ..._base._dice import Dice
from .._generator import Layout, lay_out
from ._effort import solutions, solved_within, work
from ._sweep import some_letters, some_serials
from ._traps import crowded, flipped, patterned, plain_middle, repeated, skippable_rows

_BUDGET = 400_000  # work that plain Python does in about half a second
# A correct solver may try the pieces in any order. A puzzle that is quick in 24 orders is seldom slow in another.
_FAIR = [(order, _BUDGET) for order in range(24)]
_CANDIDATES = 24  # of which the hardest is kept
_MANY_SOLUTIONS = 50  # beyond which they are not counted

_Make = Callable[[], Layout]


def tests(dice: Dice) -> Iterator[Layout]:
    for number, layout in enumerate(each for _ in count() for each in _round(dice)):
        yield layout._replace(serials=some_serials(dice, len(layout.cells), (5, 2, 4, 0)[number % 4]))


def _round(dice: Dice) -> Iterator[Layout]:
    def board(rows: int, cols: int, labels: int = len(ascii_lowercase), shape: str = "planted") -> _Make:
        return lambda: lay_out(dice, shape, rows, cols, some_letters(dice, labels), evenly=rows * cols > 30)

    def fair(make: _Make, *, solvable: bool = True) -> Layout:
        return next(filter(_quick_with_the_rim_last, _light(make, solvable)))

    def hardest(make: _Make) -> Layout:
        while True:
            candidates = sorted(islice(_light(make, True), _CANDIDATES), key=_easiness)
            if layout := next(filter(_quick_with_the_rim_last, candidates), None):
                return layout

    def lookalikes(rows: int, cols: int, pattern: str) -> Layout:
        return fair(lambda: patterned(dice, rows, cols, pattern))

    yield fair(lambda: crowded(dice, backwards=False))  # the largest size, every label, and tables of candidates
    yield hardest(board(1, 10, 3))  # no corners
    yield lookalikes(9, 7, "aaab")  # the first turn that fits; rows taken for columns
    yield fair(board(8, 10, shape="mirror"))  # flipping, and twins found by sorting their labels
    yield hardest(board(4, 5, 4))  # backtracking, and remembering too little of a dead end
    yield fair(lambda: repeated(dice, 6, 5))  # twins: lost, or printed with one serial
    yield fair(board(1, 1))
    yield hardest(board(10, 1, 4))
    yield fair(lambda: flipped(dice, board(4, 4)()), solvable=False)
    yield fair(board(3, 3, 1))  # one label: only the rim says where a piece lies
    yield lookalikes(8, 9, "abac")  # turns that are taken for each other
    yield lookalikes(9, 8, "aabb")
    yield lookalikes(6, 8, "abab")
    yield fair(lambda: crowded(dice, backwards=True))
    yield fair(lambda: skippable_rows(dice, 10, 7))  # backtracking through most of the board
    yield plain_middle(dice)  # tables of twins and of candidates
    yield hardest(board(2, 10, 7))  # no inner pieces
    yield hardest(board(4, 4, 3))
    yield hardest(board(4, 3, 2))
    yield fair(board(3, 4, 3, "impossible"), solvable=False)  # though every label pairs up
    yield hardest(board(6, 6, 11))  # a frame that closes and is still wrong
    yield lookalikes(7, 6, "aaaa")
    yield hardest(board(10, 10))  # searches that give up after so many steps
    yield hardest(board(2, 2, 2))
    yield hardest(board(5, 2, 2))
    yield hardest(board(6, 3, 4))
    yield hardest(board(5, 5, 6))
    yield lookalikes(4, 6, "aaab")  # a dead end that is remembered by its pieces alone
    yield fair(board(1, 2))
    yield hardest(board(2, 3, 2))


def _light(make: _Make, solvable: bool) -> Iterator[Layout]:
    return (layout for layout in iter(make, None) if solved_within(layout, _FAIR) == solvable)


def _quick_with_the_rim_last(layout: Layout) -> bool:
    """Whether a compiled solver is still quick if it looks at the right and bottom rim only when the board is full."""
    return solved_within(layout, [(order, 10 * _BUDGET) for order in range(8)], rim_last=True) is not None


def _easiness(layout: Layout) -> tuple[int, int]:
    """With few solutions, a search that skips anything finds none. With much work, it must backtrack far."""
    return solutions(layout, _MANY_SOLUTIONS), -work(layout, _BUDGET)
