"""A sheet's cells as plain bits, and how many there may be."""

from .._base._errors import InputError, quoted

MOST_CELLS = 2**32


def check_size(rows: int, cols: int, line: int | None = None) -> None:
    """Refuse a size that no sheet can have. `line` is where a file gave it."""
    if not 0 < rows * cols <= MOST_CELLS:
        size = f"{quoted(rows)} x {quoted(cols)}"
        if rows * cols <= 0:
            raise InputError(f"a sheet has from 1 to {MOST_CELLS:,} cells, but this one is {size}", line=line)
        raise InputError(f"a sheet has at most {MOST_CELLS:,} cells (2^32), and {size} is more", line=line)


def packed_row(digits: str | bytes) -> bytes:
    """A row of the digits 0 and 1, as a `Sheet` keeps it."""
    return (int(digits, 2) << -len(digits) % 8).to_bytes((len(digits) + 7) // 8)
