"""The board's size, for a file that does not give it."""

from collections import Counter
from math import isqrt

from ..._base._errors import InputError, counted
from .._labels import flag
from .._model import MOST_PIECES


def inferred_size(labels: list[str], rim: str, *, turn: bool, border: bool, hinted: bool) -> tuple[int, int]:
    count = len(labels) // 4
    if count > MOST_PIECES:
        raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, and this has {count:,}")
    if not border:
        if isqrt(count) ** 2 != count:
            raise _unknown(f"there is no rim, and {counted(count, 'piece')} make no square")
        return isqrt(count), isqrt(count)
    sizes = _framed(labels, rim, turn)
    # The rim's label may touch inside the board, but a size that needs none to is the one that was meant.
    edges = labels.count(rim)
    sizes = [size for size in sizes if 2 * sum(size) == edges] or sizes
    if turn and not hinted:
        sizes = [(rows, cols) for rows, cols in sizes if rows <= cols]
    if not sizes:
        pieces = f"{counted(count, 'piece')} with {counted(edges, 'edge')} labelled {rim}"
        raise _unknown(f"{pieces} frame no board ({_advice(labels, rim, turn)})")
    if len(sizes) > 1:
        raise _unknown(f"the board could be {' or '.join(f'{rows}x{cols}' for rows, cols in sizes)}")
    return sizes[0]


def size_without_first(labels: list[str], rim: str, size: tuple[int, int]) -> tuple[int, int] | None:
    """If the rim's label is left over at `size`, a size that takes it all once the first piece is gone."""
    if labels.count(rim) == 2 * sum(size):
        return None
    return next((each for each in _framed(labels[4:], rim, True) if 2 * sum(each) == labels[4:].count(rim)), None)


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
