"""A clean contest file, read in bulk.

In such a file every row of a case has the same length, so the header says where the case ends and where each line feed
must be. Anything unexpected gives None, and the general reader then reads the file or names the fault.
"""

from .._model import MOST_CELLS, Sheet


def clean_contest(data: bytes | str) -> list[Sheet] | None:
    try:
        return _cases(data if isinstance(data, str) else data.decode("ascii"))
    except ValueError:
        return None


def _cases(text: str) -> list[Sheet] | None:
    at = text.index("\n", 0, 20) + 1
    sheets = []
    for _ in range(int(text[:at])):
        start = text.index("\n", at, at + 30) + 1
        rows, cols = map(int, text[at:start].split(" "))
        digits = (cols + 3) // 4
        at = start + rows * (digits + 1)
        if min(rows, cols) < 1 or cols % 4 or rows * cols > MOST_CELLS or at > len(text):
            return None
        if text[start + digits : at : digits + 1] != "\n" * rows:
            return None
        bits = bytes.fromhex(text[start:at].replace("\n", "0") if digits % 2 else text[start:at])
        if len(bits) != rows * ((cols + 7) // 8):
            return None
        sheets.append(Sheet._trusted(rows, cols, bits))
    return sheets if sheets and at == len(text) else None
