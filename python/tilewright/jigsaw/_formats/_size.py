"""The board's size, for a file that does not give it."""

from collections import Counter
from math import isqrt

from ..._base._errors import InputError, counted
from ..._io._text import Notify
from .._labels import flag
from .._model import MOST_PIECES, Puzzle
from ._options import Reading


def inferred_size(labels: list[str], rim: str, reading: Reading, notify: Notify) -> tuple[int, int]:
    """The one size that the pieces allow."""
    count, edges = len(labels) // 4, labels.count(rim)
    if count > MOST_PIECES:
        raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, and this has {count:,}")
    if reading.spare or reading.reuse:
        raise _unknown("with --spare or --reuse the pieces do not show the size")
    if not (sizes := possible_sizes(labels, rim, reading)):
        if reading.border is False:
            raise _unknown(f"there is no rim, and {counted(count, 'piece')} make no square")
        pieces = f"{counted(count, 'piece')} with {counted(edges, 'edge')} labelled {rim}"
        raise _unknown(f"{pieces} frame no board ({_advice(labels, rim, reading.turn is not False)})")
    if len(sizes) > 1:
        raise _unknown(f"the board could be {' or '.join(f'{rows}x{cols}' for rows, cols in sizes)}")
    notify("there is no header, so the size was inferred: {}x{} (rows x columns)".format(*sizes[0]))
    return sizes[0]


def refuse_lost_piece(puzzle: Puzzle) -> None:
    """The rim does not show a lost inner piece: that of a 3x3 also frames a 2x4. But its labels then lack partners."""
    edges, cells = puzzle._labels.count(puzzle.rim), len(puzzle._serials) + 1
    for rows in range(3, isqrt(cells) + 1):
        if cells % rows == 0 and 2 * (rows + cells // rows) == edges:
            from .._halves import ways_to_pair

            counts = Counter(puzzle._labels)
            lone = sum(
                times % 2 if (other := puzzle._partner(label)) == label else max(times - counts[other], 0)
                for label, times in counts.items()
                if label != puzzle.rim
            )
            if 0 < lone <= 4 and not ways_to_pair(puzzle):
                larger = f"one more piece would make a {rows}x{cells // rows}, so a line may be missing"
                raise _unknown(f"{counted(lone, 'edge')} would have no partner ({larger})")


def possible_sizes(labels: list[str], rim: str, reading: Reading) -> list[tuple[int, int]]:
    count, turn = len(labels) // 4, reading.turn is not False
    if reading.border is False:
        return [(isqrt(count), isqrt(count))] * (isqrt(count) ** 2 == count)
    sizes = _framed(labels, rim, turn)
    # The rim's label may touch inside the board, but a size that needs none to is the one that was meant.
    edges = labels.count(rim)
    sizes = [size for size in sizes if 2 * sum(size) == edges] or sizes
    return [(rows, cols) for rows, cols in sizes if rows <= cols or reading.hints or not turn]


def _unknown(reason: str) -> InputError:
    return InputError(f"the file has no header, and {reason}: give --size ROWSxCOLS")


def _framed(labels: list[str], rim: str, turn: bool) -> list[tuple[int, int]]:
    """The sizes for whose rim there are enough such edges, on enough pieces."""
    count = len(labels) // 4
    top, right, bottom, left = (labels[side::4].count(rim) for side in range(4))
    pieces = len({at // 4 for at, label in enumerate(labels) if label == rim})
    return [
        (rows, cols)
        for rows, cols in ((rows, count // rows) for rows in range(1, count + 1) if count % rows == 0)
        if top + right + bottom + left >= 2 * (rows + cols)
        and (turn or (min(top, bottom) >= cols and min(right, left) >= rows))
        and pieces >= count - max(rows - 2, 0) * max(cols - 2, 0)
    ]


def _advice(labels: list[str], rim: str, turn: bool) -> str:
    if not turn and _framed(labels, rim, True):
        return "they would if they turned: if the labels are not clockwise from the top, give --edge-order"
    ways = ["a piece may be missing, repeated or mistyped"] if rim in labels else []
    for label, edges in Counter(labels).most_common(30):
        if any(2 * sum(size) == edges for size in _framed(labels, label, True)):
            ways.append(f"if the rim is {label}, add {flag('--rim', label)}")
            break
    else:
        ways += ["if the rim has another label, add --rim LABEL"] * (rim not in labels)
    tetravex = ", and --no-turn too if pieces do not turn" * turn
    return "; ".join([*ways, f"if there is no rim, add --no-border{tetravex}"])
