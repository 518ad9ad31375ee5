"""A caller's array of labels: its checks, and its puzzles as the engine takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base._choices import Match
from .._base._errors import InputError, quoted
from ._chunks import Alike
from ._model import Puzzle, checked_size

_SHAPE = "labels must have the shape (n, rows, cols, 4)"
_RANGES = {"same": (0, 0xFFFF), "opposite": (-0x7FFF, 0x7FFF)}


class LabelArray:
    """The type and the shape are checked at once, and the labels' range as they are used."""

    def __init__(self, labels: Any, turn: bool, border: bool, match: Match) -> None:
        self.array = _whole_numbers(labels)
        rows, cols = checked_size(*self.array.shape[1:3])
        like = Puzzle(1, 1, ["0000"], turn=turn, border=border, match=match)
        like = Puzzle._trusted(rows, cols, tuple(range(rows * cols)), like._labels * rows * cols, *like._values()[4:])
        # The engine takes the array's own numbers. Halves are 2x and 2x + 1, so the first pair is 2 and 3.
        self._alike = Alike.numbering(like, ["1"])
        self._range = _RANGES[match]

    def check(self, part: slice = slice(None)) -> None:
        """Raises `InputError`, naming the first item with a label out of range."""
        (least, most), labels = self._range, self.array[part]
        if not labels.size or (least <= int(labels.min()) and int(labels.max()) <= most):
            return
        lows, highs = labels.min((1, 2, 3)).tolist(), labels.max((1, 2, 3)).tolist()
        for item, (low, high) in enumerate(zip(lows, highs, strict=True), part.start or 0):
            if low < least or high > most:
                label = low if low < least else high
                advice = ': for halves that meet, give match="opposite"' * (label < 0 == least)
                raise InputError(f"item {item} has the label {label}, but labels run from {least} to {most}{advice}")

    def alike(self, part: slice) -> Alike:
        self.check(part)
        numbers: NDArray[Any] = self.array[part].astype(np.uint16, order="C")
        if self._alike.paired:
            signed = numbers.view(np.int16)
            numbers = np.abs(signed).view(np.uint16) << 1 | (signed < 0)
        return self._alike._replace(labels=numbers.tobytes())

    def puzzle(self, item: int) -> Puzzle:
        """Each piece's serial is its place."""
        like = self._alike.like
        return like._with_pieces(like._serials, tuple(map(str, self.array[item].ravel().tolist())))


def _whole_numbers(labels: Any) -> NDArray[np.integer[Any]]:
    try:
        array = np.asarray(labels)
    except ValueError:
        raise InputError(f"{_SHAPE}, but {_ragged(labels)}") from None
    if array.ndim != 4 or array.shape[3] != 4:
        found = f"the shape {array.shape}" if array.ndim else quoted(labels)
        advice = ": for one puzzle, give labels[None]" * (array.ndim == 3 and array.shape[2] == 4)
        raise InputError(f"{_SHAPE}, not {found}{advice}")
    if hasattr(labels, "mask") and np.ma.is_masked(labels):
        raise InputError(f"item {np.ma.getmaskarray(labels).any((1, 2, 3)).argmax()} has a label that is masked")
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind != "O" and array.size:
        with np.errstate(invalid="ignore"):
            item = (array % 1 != 0).any((1, 2, 3)).argmax() if array.dtype.kind == "f" else 0
        raise InputError(f"labels must be whole numbers, of an integer type, but item {item} holds {array.dtype}")
    for (item, *_), label in np.ndenumerate(array):
        if isinstance(label, bool) or not hasattr(label, "__index__") or abs(label) >> 63:
            raise InputError(f"item {item} has {quoted(label)}, which is no whole number within the range of labels")
    return array.astype(np.int64)


def _ragged(labels: Any) -> str:
    first = None
    for item, puzzle in enumerate(labels):
        try:
            shape = np.shape(puzzle)
        except ValueError:
            return f"the rows or pieces of item {item} differ in length"
        if shape != (first := shape if first is None else first):
            return f"item 0 has the shape {first}, and item {item} has {shape}"
    return "it is no array"
