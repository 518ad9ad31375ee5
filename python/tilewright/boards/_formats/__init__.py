"""Reading sheets, and writing sheets and answers. The rarer formats are imported when a file needs them."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any, SupportsFloat

from ..._base._clock import Deadline
from ..._base._errors import InputError
from ..._io._text import Content, Notify, Source, chunks_of, content, name_of, warn
from .._model import MOST_CELLS, Sheet, Stack
from ._options import FORMATS as FORMATS
from ._options import Format, Values, checked_reading
from ._recognise import NPY, Data, recognised, start_of
from ._writing import case_parts as case_parts
from ._writing import format_answer as format_answer
from ._writing import format_input as format_input

MOST_BYTES = 8 * MOST_CELLS + (1 << 20)  # of a file that is held whole: the largest sheet, as an array of doubles
_ANY_LENGTH = 1 << 63


def parse(
    text_or_bytes: Content,
    *,
    format: Format | None = None,
    threshold: SupportsFloat | None = None,
    invert: bool = False,
    ones: Values | None = None,
    zeros: Values | None = None,
) -> list[Sheet]:
    r"""The sheets in `text_or_bytes`, a file's content. A guess or a skipped line is reported as a warning.

    `format` is recognised if not given. A number or a grey level at `threshold` or above is 1. `ones` or `zeros` lists
    the values of that colour: characters of a map, numbers, palette indices, grey levels or `"opaque"`. `invert` then
    swaps the colours.

    >>> boards.parse("0.9, 0.2\n0.1, 0.8", threshold=0.5) == boards.parse("#.\n.#", ones=["#"])
    True
    """
    notices: list[str] = []
    reading = {"format": format, "threshold": threshold, "invert": invert, "ones": ones, "zeros": zeros}
    sheets = load(content(text_or_bytes), path=None, notify=notices.append, deadline=None, **reading)
    warn(notices)
    return list(sheets)


def read(
    path_or_file: Source,
    *,
    format: Format | None = None,
    threshold: SupportsFloat | None = None,
    invert: bool = False,
    ones: Values | None = None,
    zeros: Values | None = None,
) -> list[Sheet]:
    """The sheets in `path_or_file`. `format`, `threshold`, `invert`, `ones` and `zeros` are as in `parse`.

    >>> import io
    >>> boards.read(io.StringIO("[[1, 1, 0], [0, 1, 1]]"))
    [<Sheet of 2 x 3>]
    """
    notices: list[str] = []
    reading = {"format": format, "threshold": threshold, "invert": invert, "ones": ones, "zeros": zeros}
    sheets = load_file(path_or_file, notify=notices.append, **reading)
    warn(notices)
    return list(sheets)


class Loaded(list[Sheet]):
    """A file's sheets, and the format that they were read in."""

    format: str


class SheetFile:
    """A file whose format is known. Iterating it, once, reads the sheets.

    Errors and notices name the file. The notices come before the last stack, so a file that fails gives none.
    """

    def __init__(self, data: Data, path: str | None, notify: Notify, deadline: Deadline | None, **options: Any) -> None:
        self.path, self._notify = path, notify
        self._notices: list[str] = []
        reading = checked_reading(**options)
        try:
            self.format, self._stacks = recognised(data, reading, self._notices.append, deadline or Deadline(None))
        except InputError as error:
            error.path = error.path or path
            raise
        if reading.invert:
            self._stacks = map(Stack.inverted, self._stacks)

    def __iter__(self) -> Iterator[Stack]:
        try:
            last = next(self._stacks)
            for stack in self._stacks:
                yield last
                last = stack
        except InputError as error:
            error.path = error.path or self.path
            raise
        for notice in self._notices:
            self._notify(f"{self.path}: {notice}" if self.path else notice)
        yield last

    def whole(self) -> Loaded:
        sheets = Loaded(chain.from_iterable(map(Stack.sheets, self)))
        sheets.format = self.format
        return sheets


@contextmanager
def open_sheets(
    source: Source, *, notify: Notify, deadline: Deadline | None = None, **reading: Any
) -> Iterator[SheetFile]:
    """For a caller that takes the sheets as they come, so that its memory need not grow with the file."""
    with closing(chunks_of(source, _ANY_LENGTH, deadline)) as chunks:
        yield SheetFile(chunks, name_of(source), notify, deadline, **reading)


def load_file(path_or_file: Source, *, notify: Notify, **reading: Any) -> Loaded:
    with open_sheets(path_or_file, notify=notify, **reading) as file:
        return file.whole()


def load(
    data: bytes | str, *, path: str | None = None, notify: Notify, deadline: Deadline | None = None, **reading: Any
) -> Loaded:
    """`parse`, for a caller that shows the notices itself."""
    return SheetFile(data, path, notify, deadline, **reading).whole()


def items_of(source: Source) -> bytes | Iterator[bytes]:
    """What `batch` takes for an input: a file's bytes, or for a 3-D array each slice as the bytes of a 2-D one."""
    chunks = chunks_of(source, MOST_BYTES)
    start = start_of(chunks)
    if start.startswith(NPY):
        from ._npy import slices

        if found := slices(start, chunks):
            return found
    whole = io.BytesIO()
    whole.writelines(chain([start], chunks))
    return whole.getvalue()
