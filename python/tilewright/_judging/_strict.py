"""The lines of a strict contest input: single spaces, LF line ends and nothing extra."""

import re

from .._base._errors import InputError, quoted

_POSITIVE = re.compile("[1-9][0-9]*")


class StrictLines:
    """Hands out a file's lines as words. Every fault is an `InputError` with its line."""

    def __init__(self, data: bytes) -> None:
        if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
            raise InputError("the file begins with a byte-order mark: save it as plain ASCII", line=1)
        *self._lines, self._unended = data.decode("latin-1").split("\n")
        self.number = 0

    def fault(self, message: str) -> InputError:
        return InputError(message, line=self.number)

    def words(self, count: int, what: str) -> list[str]:
        """The next line, which must be `what`, in `count` words."""
        self.number += 1
        ended = self.number <= len(self._lines)
        line = self._lines[self.number - 1] if ended else self._unended
        if not ended and not line:
            raise self.fault(f"expected {what}, but the file ends")
        if odd := re.search("[^ -~]", line):
            names = {"\r": "a carriage return: lines end with LF alone", "\t": "a tab: words are parted by one space"}
            raise self.fault(f"the line has {names.get(odd[0], f'the byte 0x{ord(odd[0]):02X}, not printable ASCII')}")
        if not line:
            raise self.fault(f"expected {what}, but the line is blank")
        if line[0] == " " or line[-1] == " " or "  " in line:
            raise self.fault("the line has a space too many")
        if line.count(" ") + 1 != count:
            raise self.fault(f"expected {what}, not {quoted(line)}")
        if not ended:
            raise self.fault("the last line does not end with a line feed")
        return line.split(" ")

    def positive(self, word: str, what: str) -> str:
        if not _POSITIVE.fullmatch(word):
            raise self.fault(f"{what} must be a positive whole number with no sign or leading 0, not {quoted(word)}")
        return word

    def up_to(self, word: str, what: str, most: int) -> int:
        if len(self.positive(word, what)) > len(str(most)) or int(word) > most:
            raise self.fault(f"{what} must be at most {most}, not {quoted(word)}")
        return int(word)

    def end(self, last: str) -> None:
        if self.number < len(self._lines) or self._unended:
            self.number += 1
            raise self.fault(f"the file goes on after {last}")
