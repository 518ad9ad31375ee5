"""The board's size, for a file that does not give it."""

from math import isqrt

from ..._base._errors import InputError, counted
from .._labels import RIM, Edges
from .._model import MOST_PIECES


def inferred_size(pieces: list[Edges], *, turn: bool, border: bool, hinted: bool) -> tuple[int, int]:
    count = len(pieces)
    if count > MOST_PIECES:
        raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, and this has {count:,}")
    if not border:
        if isqrt(count) ** 2 != count:
            raise _unknown(f"there is no rim, and {counted(count, 'piece')} make no square")
        return isqrt(count), isqrt(count)
    zeros = sum(edges.count(RIM) for edges in pieces)
    sizes = [(rows, count // rows) for rows in range(1, count + 1) if count % rows == 0]
    sizes = [size for size in sizes if _can_frame(pieces, *size, turn)]
    # Two 0s may touch inside the board, but a size that needs none to is the one that was meant.
    sizes = [size for size in sizes if 2 * sum(size) == zeros] or sizes
    if turn and not hinted:
        sizes = [(rows, cols) for rows, cols in sizes if rows <= cols]
    if not sizes:
        advice = "a piece may be missing, repeated or mistyped" if zeros else "if it has no rim, add --no-border"
        raise _unknown(f"{counted(count, 'piece')} with {counted(zeros, 'edge')} labelled 0 frame no board ({advice})")
    if len(sizes) > 1:
        raise _unknown(f"the board could be {' or '.join(f'{rows}x{cols}' for rows, cols in sizes)}")
    return sizes[0]


def _unknown(reason: str) -> InputError:
    return InputError(f"the file has no header, and {reason}: give --size ROWSxCOLS")


def _can_frame(pieces: list[Edges], rows: int, cols: int, turn: bool) -> bool:
    """Whether there are enough `0`s for that rim, on enough pieces."""
    by_side = [sum(edges[side] == RIM for edges in pieces) for side in range(4)]
    if sum(by_side) < 2 * (rows + cols):
        return False
    if not turn and (min(by_side[0], by_side[2]) < cols or min(by_side[1], by_side[3]) < rows):
        return False
    return sum(RIM in edges for edges in pieces) >= rows * cols - max(rows - 2, 0) * max(cols - 2, 0)
