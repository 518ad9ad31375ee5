"""Reading sheets, and writing sheets and answers. The rarer formats are imported when a file needs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..._base._clock import Deadline
from ..._base._errors import InputError, quoted
from ..._io._text import Content, Notify, Source, content, located, name_of, read_source, warn
from .._model import MOST_CELLS, Sheet, SheetLike, Stack
from ._bits import inverted
from ._given import as_sheet, is_one_sheet
from ._options import FORMATS as FORMATS
from ._options import checked_reading
from ._recognise import read_any

MOST_BYTES = 8 * MOST_CELLS + (1 << 20)  # the largest sheet, as an array of doubles


def parse(
    text_or_bytes: Content,
    *,
    format: str | None = None,
    threshold: float | None = None,
    invert: bool = False,
    ones: Iterable[str | float] | None = None,
    zeros: Iterable[str | float] | None = None,
) -> list[Sheet]:
    """The sheets in a file's content. A guess or a skipped line, such as a title, is reported as a warning.

    `format` is recognised if not given. In an image of more than two values, a pixel at `threshold` or above is 1.
    `ones` or `zeros` lists the values of that colour: characters of a map, numbers, palette indices, grey levels or
    `"opaque"`. `invert` then swaps the colours.
    """
    notices: list[str] = []
    sheets = load(
        content(text_or_bytes),
        notify=notices.append,
        format=format,
        threshold=threshold,
        invert=invert,
        ones=ones,
        zeros=zeros,
    )
    warn(notices)
    return list(sheets)


def read(
    path_or_file: Source,
    *,
    format: str | None = None,
    threshold: float | None = None,
    invert: bool = False,
    ones: Iterable[str | float] | None = None,
    zeros: Iterable[str | float] | None = None,
) -> list[Sheet]:
    """The sheets at a path or in an open file. The keywords are those of `parse`."""
    notices: list[str] = []
    sheets = load_file(
        path_or_file, notify=notices.append, format=format, threshold=threshold, invert=invert, ones=ones, zeros=zeros
    )
    warn(notices)
    return list(sheets)


class Loaded(list[Sheet]):
    """A file's sheets, and the format that they were read in."""

    format: str


class SheetFile:
    """A file that is being read. Iterating it, once, gives its sheets as they come."""

    def __init__(self, sheets: Loaded, path: str | None) -> None:
        self.format, self.path, self._sheets = sheets.format, path, sheets

    def __iter__(self) -> Iterator[Stack]:
        return map(Stack.of, self._sheets)


@contextmanager
def open_sheets(
    source: Source, *, notify: Notify, deadline: Deadline | None = None, **reading: Any
) -> Iterator[SheetFile]:
    yield SheetFile(load_file(source, notify=notify, deadline=deadline, **reading), name_of(source))


def load_file(path_or_file: Source, *, notify: Notify, **reading: Any) -> Loaded:
    data, path = read_source(path_or_file, MOST_BYTES)
    return load(data, path=path, notify=notify, **reading)


def load(
    data: bytes | str, *, path: str | None = None, notify: Notify, deadline: Deadline | None = None, **options: Any
) -> Loaded:
    """`parse`, for a caller that shows the notices itself."""
    reading = checked_reading(**options)
    sheets = located(path, notify, lambda note: read_any(data, reading, note))
    loaded = Loaded(map(inverted, sheets) if reading.invert else sheets)
    loaded.format = reading.format or "contest"
    return loaded


def format_input(sheets: SheetLike | Iterable[SheetLike]) -> str:
    """The sheets as the cases of a contest file."""
    cases = [sheets] if is_one_sheet(sheets) else _listed("sheets", sheets)
    if not cases:
        raise InputError("a file has at least one sheet")
    parts = [f"{len(cases)}\n"]
    for sheet in (as_sheet(case, "a sheet") for case in cases):
        rows = sheet._bits.hex("\n", (sheet.cols + 7) // 8).upper() + "\n"
        if (sheet.cols + 3) // 4 % 2:
            rows = rows.replace("0\n", "\n")
        parts += f"{sheet.rows} {sheet.cols}\n", rows
    return "".join(parts)


def format_answer(list_of_counts: Iterable[Mapping[int, int]]) -> str:
    """The contest's answer, from what `solve` gave for each case."""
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
