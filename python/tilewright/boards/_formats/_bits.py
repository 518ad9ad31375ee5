"""Options that apply to a sheet once its cells are bits."""

from ..._io._text import Notify
from .._model import Sheet
from ._options import Choice


def inverted(sheet: Sheet) -> Sheet:
    bits = bytearray(sheet._bits).translate(bytes(range(255, -1, -1)))
    stride, used = (sheet.cols + 7) // 8, 0xFF << -sheet.cols % 8
    bits[stride - 1 :: stride] = bits[stride - 1 :: stride].translate(bytes(byte & used for byte in range(256)))
    return Sheet._trusted(sheet.rows, sheet.cols, bytes(bits))


def with_choice(sheet: Sheet, choice: Choice | None, notify: Notify) -> Sheet:
    """For a file whose values are 0 and 1."""
    if choice is None:
        return sheet
    named = choice.numbers()
    choice.check_found(not named.isdisjoint((0, 1)), notify)
    zero, one = (choice.digit(value in named) for value in (0, 1))
    if zero == one:
        sheet = Sheet._trusted(sheet.rows, sheet.cols, bytes(len(sheet._bits)))
    return inverted(sheet) if zero == "1" else sheet
