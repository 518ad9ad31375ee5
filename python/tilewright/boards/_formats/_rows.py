"""The rows of a grid or a map, packed as they come."""

import io
from typing import NamedTuple

from ..._base._errors import InputError, counted
from ..._io._text import Notify
from .._model import Stack, check_size


class Size(NamedTuple):
    """What a header gives. A bare pair may be in either order, and one number is the rows."""

    line: int
    sides: list[int]
    is_ordered: bool = False

    def fits(self, rows: int, cols: int) -> bool:
        if self.sides == [rows]:
            return rows > 1 or not self.is_ordered or cols == 1
        return self.sides == [rows, cols] or (self.sides == [cols, rows] and not self.is_ordered)


class Rows:
    def __init__(self, cols: int) -> None:
        self.count, self.cols, self._bits = 0, cols, io.BytesIO()
        self._blank = self._first_gap = self._gaps = 0

    def add(self, digits: str | None, line: int) -> bool:
        """Take lines of 0 and 1, and say so. None is taken unless all are whole, and as long as a row."""
        count, spare = divmod(len(digits or ""), self.cols + 1)
        if not digits or spare or not digits.count("\n") == count == digits[self.cols :: self.cols + 1].count("\n"):
            return False
        check_size(self.count + count, self.cols, line)
        self._bits.write(int(digits.replace("\n", "0" * (-self.cols % 8)), 2).to_bytes(count * ((self.cols + 7) // 8)))
        if self._blank and self.count:
            self._first_gap, self._gaps = self._first_gap or self._blank, self._gaps + 1
        self.count, self._blank = self.count + count, 0
        return True

    def skip_blank(self, line: int) -> None:
        self._blank = self._blank or line

    def finished(
        self, name: str, size: Size | None, notify: Notify, advice: str = "", may_be_spaced: bool = True
    ) -> Stack:
        """A blank line is worth no notice if the file `may_be_spaced`, and has one after every row."""
        if size and not size.fits(self.count, self.cols):
            given = " x ".join(map(str, size.sides))
            found = f"{counted(self.count, 'row')} of {counted(self.cols, 'cell')}"
            raise InputError(f"this line gives the size as {given}, but the {name} has {found}{advice}", line=size.line)
        if self._gaps and not (may_be_spaced and self._gaps == self.count - 1):
            notify(
                f"skipped line {self._first_gap}, which is blank, so the rows on either side of it touch: "
                "if it is a row, make it as long as the others, and if it parts two sheets, give each a file"
            )
        return Stack(1, self.count, self.cols, self._bits.getvalue())


def misfit(width: int, wanted: int) -> str:
    return f"the row is too {'short' if width < wanted else 'long'}: it has {counted(width, 'cell')}"
