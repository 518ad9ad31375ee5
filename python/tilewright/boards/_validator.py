"""Whether a file is strictly a contest input. It never solves."""

import re

from .._base._errors import quoted
from .._judging._strict import StrictLines

MOST_BYTES = 200_000
MOST_CASES = 100
MOST_SIDE = 512


def validate(data: bytes) -> None:
    """Raise `InputError` at the first fault. The caller holds the file to `MOST_BYTES`."""
    lines = StrictLines(data)
    cases = lines.up_to(lines.words(1, "the number of cases")[0], "the number of cases", MOST_CASES)
    for case in range(1, cases + 1):
        header = lines.words(2, f"the numbers of rows and columns of case {case} of {cases}")
        rows = lines.up_to(header[0], "the number of rows", MOST_SIDE)
        cols = lines.up_to(header[1], "the number of columns", MOST_SIDE)
        if cols % 4:
            raise lines.fault(f"the number of columns must be a multiple of 4, not {cols}")
        for _ in range(rows):
            [digits] = lines.words(1, f"one of the {rows} rows of case {case}")
            if odd := re.search("[^0-9A-F]", digits):
                raise lines.fault(f"a row has only the digits 0 to 9 and upper-case A to F, not {quoted(odd[0])}")
            if len(digits) != cols // 4:
                raise lines.fault(f"a row of {cols} cells has {cols // 4} digits, not {len(digits)}")
    lines.end("its last case")
