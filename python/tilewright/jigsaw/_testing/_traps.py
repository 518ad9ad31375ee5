"""Puzzles that are built to trip one kind of mistake, which chance would seldom do.

A solver that mishandles one piece can escape by finding the board turned round. So a trap is laid many times over.
"""

from collections.abc import Iterable
from itertools import product
from string import ascii_lowercase

from ..._base._dice import Dice
from .._generator import Layout, lay_out
from .._labels import RIM, turned
from .._shapes import joints_of
from .._validator import MOST_SIDE

# The 2x2 blocks that share a label. With 8, most puzzles are too hard for a plain search; with 6, fewer than 17 of
# their pieces are still unused when the search reaches the first block.
_CROWDS = 7


def crowded(dice: Dice, *, backwards: bool) -> Layout:
    """A puzzle in which over 16 unused pieces fit one cell, and the right one is listed last (or first).

    The four joints inside each of several 2x2 blocks have one label. So each piece of a block has that label on two
    sides in a row, and all fit wherever a block's last cell comes, whichever way the board is turned.
    """
    side = MOST_SIDE
    around = joints_of(side, side).around
    spots = [row * side + col for row, col in product((1, 4, 7), repeat=2)]
    blocks = [*spots[0:3:2], *spots[6:9:2], *dice.shuffled([spots[1], *spots[3:6], spots[7]])][:_CROWDS]
    inside = [joint for at in blocks for joint in (*around[at][1:3], *around[at + side + 1][::3])]
    # For a search from each corner, the last cell of the first block that it meets.
    needed = {row * side + col for row, col in product((2, side - 3), repeat=2)}
    layouts = iter(lambda: _alike(dice, side, side, [(inside[0], joint) for joint in inside]), None)
    layout = next(each for each in layouts if not any(_has_twin(each, cell) for cell in needed))
    layout.deal.sort(key=lambda dealt: (dealt[0] in needed) != backwards)
    return layout


def plain_middle(dice: Dice) -> Layout:
    """25 pieces with one label all round, which is 100 candidates for a cell, in a frame that leaves no choice."""
    side = 7  # the largest whose frame can have a label of its own for each joint
    letters = dice.shuffled(ascii_lowercase)
    frame = 4 * (side - 1)
    layout = lay_out(dice, "planted", side, side, letters)
    around, _, count = joints_of(side, side)
    labels = [*letters[:frame], *letters[-1] * (count - frame), RIM]
    return layout._replace(cells=[(labels[a], labels[b], labels[c], labels[d]) for a, b, c, d in around])


def skippable_rows(dice: Dice, rows: int, cols: int) -> Layout:
    """The second row and the last but one have the same labels above and below, and their pieces are listed last.

    A search leaves them out, and learns of it only when it reaches the bottom rim too soon.
    """
    around = joints_of(rows, cols).around
    cells = {row * cols + col for row in (1, rows - 2) for col in range(cols)}
    layout = _alike(dice, rows, cols, [(around[at][0], around[at][2]) for at in sorted(cells)])
    layout.deal.sort(key=lambda dealt: dealt[0] in cells)
    return layout


def patterned(dice: Dice, rows: int, cols: int, pattern: str) -> Layout:
    """Every other inner piece repeats its labels as `pattern` does, such as `abab`, so that its turns look alike.

    Any 16 of them, in order, cover each way to lie with each way to be listed.
    """
    around = joints_of(rows, cols).around
    inner = [row * cols + col for row, col in product(range(1, rows - 1), range(1, cols - 1)) if (row + col) % 2]
    ways = {cell: divmod(number % 16, 4) for number, cell in enumerate(dice.shuffled(inner))}
    alike = [
        (around[cell][pattern.index(letter) - lying], around[cell][side - lying])
        for cell, (_, lying) in ways.items()
        for side, letter in enumerate(pattern)
    ]
    layout = _alike(dice, rows, cols, alike)
    return layout._replace(deal=[(cell, ways[cell][0] if cell in ways else turns) for cell, turns in layout.deal])


def repeated(dice: Dice, rows: int, cols: int) -> Layout:
    """The lower half of the board is the upper half turned round, so every piece but a central one has a twin."""
    around = joints_of(rows, cols).around
    alike = [(cell[side], around[~at][side ^ 2]) for at, cell in enumerate(around) for side in range(4)]
    layout = _alike(dice, rows, cols, alike)
    for cell, turns in layout.deal[:3]:  # these are also listed alike, one after the other
        twin = rows * cols - 1 - cell
        layout.deal[:] = [
            *(each for each in layout.deal if each[0] not in (cell, twin)),
            (cell, turns),
            (twin, turns ^ 2),
        ]
    return layout


def flipped(dice: Dice, layout: Layout) -> Layout:
    """One piece is flipped. The labels still pair up, and a solver that wrongly flips pieces finds a solution."""
    cells = list(layout.cells)
    at = dice.choice([at for at, edges in enumerate(cells) if RIM not in edges] or range(len(cells)))
    cells[at] = cells[at][::-1]
    return layout._replace(cells=cells)


def _has_twin(layout: Layout, cell: int) -> bool:
    ways = {turned(layout.cells[cell], turns) for turns in range(4)}
    return sum(edges in ways for edges in layout.cells) > 1


def _alike(dice: Dice, rows: int, cols: int, joints: Iterable[tuple[int, int]]) -> Layout:
    """A board with every letter, on which both joints of each pair have one label."""
    return lay_out(dice, "planted", rows, cols, ascii_lowercase, evenly=True, alike=joints)
