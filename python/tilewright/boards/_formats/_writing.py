"""The contest's input and answer, as text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..._base._errors import InputError, quoted
from .._model import Sheet, SheetLike
from ._given import as_sheet, is_one_sheet

_BYTES_A_PART = 1 << 16


def format_input(sheets: SheetLike | Iterable[SheetLike]) -> str:
    """The text of a contest file whose cases are `sheets`: a list of sheets, or one.

    >>> print(boards.format_input([[0, 1, 0, 1], [1, 0, 1, 0]]), end="")
    1
    2 4
    5
    A
    """
    cases = [sheets] if is_one_sheet(sheets) else _listed("sheets", sheets)
    if not cases:
        raise InputError("a file has at least one sheet")
    return "".join([f"{len(cases)}\n", *(part for case in cases for part in case_parts(as_sheet(case, "a sheet")))])


def case_parts(sheet: Sheet) -> Iterator[str]:
    """One case of a contest file, some rows at a time."""
    yield f"{sheet.rows} {sheet.cols}\n"
    stride = (sheet.cols + 7) // 8
    step = stride * max(_BYTES_A_PART // stride, 1)
    for at in range(0, len(sheet._bits), step):
        rows = sheet._bits[at : at + step].hex("\n", stride).upper() + "\n"
        yield rows.replace("0\n", "\n") if (sheet.cols + 3) // 4 % 2 else rows


def format_answer(list_of_counts: Iterable[Mapping[int, int]]) -> str:
    """The contest's answer. `list_of_counts` has what `solve` gave for each case.

    >>> print(boards.format_answer([{2: 2, 1: 4}]), end="")
    Case #1: 2
    2 2
    1 4
    """
    lines = []
    for case, counts in enumerate(_listed("list_of_counts", list_of_counts), 1):
        if not isinstance(counts, dict | Mapping):
            raise InputError(f"a case's answer is a dict of size: count, not {quoted(counts)}")
        lines.append(f"Case #{case}: {len(counts)}\n")
        lines += [f"{size} {counts[size]}\n" for size in sorted(counts, reverse=True)]
    return "".join(lines)


def _listed(name: str, items: Any) -> list[Any]:
    if isinstance(items, Mapping | str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"{name} must be a list, with an item for each case, not {quoted(items)}")
    return list(items)
