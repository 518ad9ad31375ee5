"""Seeded sheets.

Most shapes are drawn as phases, a cell's colour XOR a checker pattern, in which a chessboard is a square of equal bits.
"""

import struct
from collections.abc import Callable, Iterator
from functools import cache
from operator import and_, index, or_, xor
from typing import Literal, SupportsIndex

from .._base._arguments import one_of, whole
from .._base._dice import Dice
from ._model import Sheet, check_size, packed_row

Shape = Literal["random", "perfect", "defects", "blank", "stripes", "patchwork", "ties"]
_BYTES_A_BAND = 1 << 16


def generate(rows: SupportsIndex, cols: SupportsIndex, *, shape: Shape = "random", seed: SupportsIndex = 0) -> Sheet:
    """A sheet of `rows` by `cols` that depends only on the arguments. Another `seed` gives another sheet.

    `shape` is `random`, `perfect` (one chessboard pattern), `defects` (that, with a few cells flipped), `blank` (one
    colour), `stripes` (thin bands of chessboard), `patchwork` (rectangles of it) or `ties` (overlapping chessboards of
    one size, where the order of cutting matters).

    >>> boards.solve(boards.generate(4, 8, shape="perfect"))
    {4: 2}
    """
    return next_sheet(dice_for(rows, cols, shape, seed), shape, index(rows), index(cols))


def dice_for(rows: SupportsIndex, cols: SupportsIndex, shape: str, seed: SupportsIndex) -> Dice:
    """Check the arguments of `generate`, and seed the dice that make its sheet and any that follow."""
    rows, cols = whole("rows", rows, 1), whole("cols", cols, 1)
    check_size(rows, cols)
    return Dice("boards", one_of("shape", shape, SHAPES), rows, cols, whole("seed", seed))


def next_sheet(dice: Dice, shape: str, rows: int, cols: int) -> Sheet:
    first, phases = dice.below(2), _Phases(rows, cols)
    SHAPES[shape](dice, phases)
    return phases.sheet(first)


def from_phases(rows: list[int], cols: int, first: int) -> Sheet:
    """Each row is one number, its first cell in the top bit. `first` chooses between the two checker patterns."""
    phases = _Phases(len(rows), cols)
    phases.bits[:] = Sheet._from_row_values(rows, cols)._bits
    return phases.sheet(first)


class _Phases:
    """Packed as a sheet is, so that a long and narrow one has no object for each row. Spare bits may hold anything."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols, self.stride = rows, cols, (cols + 7) // 8
        self.bits = bytearray(rows * self.stride)

    def paint(self, change: Callable[[int, int], int], top: int, height: int, left: int, width: int) -> None:
        """Set (`or_`) or flip (`xor`) a rectangle: a row at a time, or a column of bytes at a time if that is fewer."""
        bits, stride = self.bits, self.stride
        length, span = (left + width + 7) // 8 - left // 8, (1 << width) - 1 << -(left + width) % 8
        start, end = top * stride + left // 8, (top + height) * stride
        if height > 16 * length:
            for at, byte in enumerate(span.to_bytes(length), start):
                bits[at:end:stride] = bits[at:end:stride].translate(_changed(change, byte))
        else:
            for at in range(start, end, stride):
                bits[at : at + length] = change(int.from_bytes(bits[at : at + length]), span).to_bytes(length)

    def sheet(self, first: int) -> Sheet:
        self.flip_checker(first)
        last = slice(self.stride - 1, None, self.stride)
        self.bits[last] = self.bits[last].translate(_changed(and_, 0xFF << -self.cols % 8))
        return Sheet._trusted(self.rows, self.cols, bytes(self.bits))

    def flip_checker(self, first: int) -> None:
        pair = b"".join(byte * self.stride for byte in ((b"\xaa", b"\x55") if first else (b"\x55", b"\xaa")))
        band = pair * (min(_BYTES_A_BAND, len(self.bits)) // len(pair) + 1)
        for at in range(0, len(self.bits), len(band)):
            part = self.bits[at : at + len(band)]
            self.bits[at : at + len(band)] = (int.from_bytes(part) ^ int.from_bytes(band[: len(part)])).to_bytes(
                len(part)
            )


@cache
def _changed(change: Callable[[int, int], int], by: int) -> bytes:
    return bytes(change(byte, by) for byte in range(256))


def _throws(dice: Dice, count: int, bound: int) -> Iterator[int]:
    """`dice.choices(range(bound), count)`, one at a time."""
    return (word % bound for (word,) in struct.iter_unpack("<I", dice.bytes(4 * count)))


def _random(dice: Dice, phases: _Phases) -> None:
    phases.bits[:] = dice.bytes(len(phases.bits))


def _perfect(dice: Dice, phases: _Phases) -> None:
    pass


def _defects(dice: Dice, phases: _Phases) -> None:
    rows, cols = phases.rows, phases.cols
    most = dice.choice((min(4, (rows + cols) // 2), (rows + cols) // 2))  # with few, the boards are large
    for cell in _throws(dice, dice.between(1, most), rows * cols):
        row, from_right = divmod(cell, cols)
        col = cols - 1 - from_right
        phases.bits[row * phases.stride + col // 8] |= 0x80 >> col % 8


def _blank(dice: Dice, phases: _Phases) -> None:
    phases.flip_checker(0)


def _stripes(dice: Dice, phases: _Phases) -> None:
    level = dice.below(2)
    length = phases.rows if level else phases.cols
    bands = bytearray()
    for at, is_wide in enumerate(_throws(dice, length // 2 + 1, 2)):
        bands += (b"1" if at & 1 else b"0") * (2 + is_wide)
    del bands[length:]
    if level:
        column = bands.translate(bytes.maketrans(b"01", b"\0\xff"))
        for at in range(phases.stride):
            phases.bits[at :: phases.stride] = column
    else:
        phases.bits[:] = packed_row(bytes(bands)) * phases.rows


def _patchwork(dice: Dice, phases: _Phases) -> None:
    rows, cols = phases.rows, phases.cols
    for _ in range(dice.between(1, min(400, 1 + (rows + cols) // 4))):
        height, width = dice.between(1, (rows + 1) // 2), dice.between(1, (cols + 1) // 2)
        top, right = dice.below(rows - height + 1), dice.below(cols - width + 1)
        phases.paint(xor, top, height, cols - right - width, width)


def _ties(dice: Dice, phases: _Phases) -> None:
    """Chains of equal squares, each overlapping the last, so that cutting one spoils its neighbours."""
    rows, cols = phases.rows, phases.cols
    dice.choice((_blank, _random))(dice, phases)
    largest = min(rows, cols, max(2, min(rows, cols) // dice.choice((2, 2, 4))))
    side = dice.between(min(max(2, largest // 2), largest), largest)
    for _ in range(1 + rows * cols // (6 * side * side)):
        top, right = dice.below(rows - side + 1), dice.below(cols - side + 1)
        for _ in range(dice.between(3, 4)):
            phases.paint(or_, top, side, cols - right - side, side)
            top = dice.between(max(0, top - side + 1), min(rows - side, top + side - 1))
            right = dice.between(max(0, right - side + 1), min(cols - side, right + side - 1))


SHAPES: dict[str, Callable[[Dice, _Phases], None]] = {
    "random": _random,
    "perfect": _perfect,
    "defects": _defects,
    "blank": _blank,
    "stripes": _stripes,
    "patchwork": _patchwork,
    "ties": _ties,
}
