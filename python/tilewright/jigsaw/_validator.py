"""Whether a file is strictly a contest input. It never solves."""

from string import ascii_lowercase

from .._base._errors import InputError, quoted
from .._judging._strict import StrictLines
from ._formats import MOST_BYTES as MOST_BYTES
from ._labels import RIM

MOST_SIDE = 10

_LABELS = frozenset(RIM + ascii_lowercase)


def validate(data: bytes) -> None:
    """Raise `InputError` at the first fault. The caller holds the file to `MOST_BYTES`."""
    lines = StrictLines(data)
    header = lines.words(2, "the numbers of rows and columns")
    rows = lines.up_to(header[0], "the number of rows", MOST_SIDE)
    cols = lines.up_to(header[1], "the number of columns", MOST_SIDE)
    seen: dict[str, int] = {}
    zeros = 0
    for piece in range(1, rows * cols + 1):
        serial, *labels = lines.words(5, f"piece {piece} of {rows * cols}, a serial and four labels")
        if seen.setdefault(lines.positive(serial, "a serial"), lines.number) != lines.number:
            raise lines.fault(f"serial {quoted(serial)} is already on line {seen[serial]}")
        for label in labels:
            if label not in _LABELS:
                raise lines.fault(f"a label is a letter from a to z, or 0, not {quoted(label)}")
        zeros += labels.count(RIM)
    lines.end("its last piece")
    if zeros != 2 * (rows + cols):
        raise InputError(f"the rim of a {rows}x{cols} board has {2 * (rows + cols)} edges, but {zeros} labels are 0")
