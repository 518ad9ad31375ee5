"""Reading a file of many puzzles: in bulk where a block is tidy, and otherwise each by the ordinary reader."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from ..._base._choices import Match
from ..._base._errors import InputError
from ..._base._problem import Item
from ..._io._text import Source, name_of
from .._labels import CLOCKWISE
from .._model import Hint, Puzzle
from . import _load
from ._options import ReadFormat, Reading
from ._splitting import Block, Kind, opened

if TYPE_CHECKING:
    from ._bulk import Tidy

_LEAST_BULK_BYTES = 1 << 15  # less text is read in the time that NumPy takes to import

_LABEL = rb'(?:0|[1-9][0-9]{0,6}+|-[1-9][0-9]{0,5}+|"-?+[A-Za-z]{1,3}+")'
_PIECE = rb"\[%s(?:, ?+%s){3}\]" % (_LABEL, _LABEL)
_PIECES = rb'"pieces": ?+\[(%s(?:, ?+%s)*+)\]' % (_PIECE, _PIECE)
_IGNORED = rb'"(?:name|id|numColors)": ?+(?:"[ !#-\[\]-~]*+"|0|[1-9][0-9]{0,17}+)'


def read_many(
    path_or_file: Source,
    *,
    format: ReadFormat | None = None,
    size: tuple[SupportsIndex, SupportsIndex] | None = None,
    edge_order: str = CLOCKWISE,
    hints: Iterable[Hint] = (),
    turn: bool | None = None,
    border: bool | None = None,
    match: Match | None = None,
    pairs: Iterable[Iterable[str | SupportsIndex]] | None = None,
    halves: str | tuple[str, str] | None = None,
    rim: str | SupportsIndex | None = None,
    outline: Iterable[str] | None = None,
    spare: bool | None = None,
    reuse: bool | None = None,
    file_hints: bool = True,
) -> Iterator[Puzzle]:
    """Each puzzle in `path_or_file`, lazily: JSON Lines, contest puzzles one after another, or one in any format.

    Memory does not grow with the file. A bad puzzle raises `InputError`, with its line in the file, after those before
    it. `format`, `size`, `edge_order`, `hints`, `turn`, `border`, `match`, `pairs`, `halves`, `rim`, `outline`,
    `spare`, `reuse` and `file_hints` are those of `parse`, and hold for every puzzle.

    >>> import io
    >>> [puzzle.cols for puzzle in jigsaw.read_many(io.StringIO("1 1\\n1 0 0 0 0\\n1 2\\n1 0 a 0 0\\n2 0 0 0 a\\n"))]
    [1, 2]
    """
    variants = turn, border, match, pairs, halves, rim, outline, spare, reuse
    reading = Reading(format, size, edge_order, hints, *variants, file_hints).checked()

    def each() -> Iterator[Puzzle]:
        for _, puzzle, notices in _entries(path_or_file, reading):
            if isinstance(puzzle, InputError):
                raise puzzle
            for notice in notices:
                warnings.warn(notice, stacklevel=2)
            yield puzzle

    return each()


class Entry(NamedTuple):
    """One puzzle of a file, as it was read."""

    line: int
    puzzle: Puzzle | InputError
    notices: Sequence[str] = ()


def _entries(source: Source, reading: Reading) -> Iterator[Entry]:
    blocks, path = opened(source, reading.format), name_of(source)
    if isinstance(blocks, bytes):
        notices: list[str] = []
        yield Entry(1, _load(blocks, path, reading, notices.append), notices)
        return
    with closing(blocks):
        for block in blocks:
            yield from entries_of(block, path, reading)


def entries_of(block: Block, path: str | None, reading: Reading, items: Sequence[Item] = ()) -> Sequence[Entry]:
    """`items` are the block's, for a caller that has them. They need not be neighbours in the file."""
    if block.kind == "contest" and len(block.data) >= _LEAST_BULK_BYTES and not reading.halves:
        from ._bulk import read_tidy

        tidy = read_tidy(block.data, partial(_without_remark, reading=reading))
        if tidy and len(items) in (0, len(tidy.offsets)):
            return TidyEntries(tidy, block, items)
    if block.kind == "json" and reading.edge_order == CLOCKWISE and not reading.halves:
        return list(_json_entries(items or block.items(), path, reading))
    return [entry_of(item, path, reading) for item in items or block.items()]


def block_of(items: Sequence[Item]) -> Block:
    kind: Kind = "json" if items[0].data.startswith(b"{") else "contest"
    return Block(kind, items[0].place, b"".join(item.data for item in items))


def entry_of(item: Item, path: str | None, reading: Reading) -> Entry:
    """The ordinary reader's verdict, with the file's line numbers."""
    puzzle, said = _read(item.data, reading)
    if item.place > 1 and any("line" in message for message in said):
        # Reading it again a line lower shows which numbers in the messages are lines', whatever else they quote.
        said = list(map(partial(_shifted, by=item.place - 1), said, _read(b"\n" + item.data, reading)[1])) or said
    if isinstance(puzzle, InputError):
        return Entry(item.place, InputError(said[0], path, item.place + (puzzle.line or 1) - 1))
    return Entry(item.place, puzzle, [f"{place(path, item.place)}: {notice}" for notice in said])


def place(path: str | None, line: int) -> str:
    """What a notice about one puzzle of many begins with."""
    return f"{path}, the puzzle at line {line}" if path else f"the puzzle at line {line}"


def _read(data: bytes, reading: Reading) -> tuple[Puzzle | InputError, list[str]]:
    """The puzzle and its notices, or the error and its message."""
    notices: list[str] = []
    try:
        return _load(data, None, reading, notices.append), notices
    except InputError as error:
        return error, [error.args[0]]


def _shifted(message: str, lower: str, by: int) -> str:
    others = iter(re.findall("[0-9]+", lower))

    def shifted(number: re.Match[str]) -> str:
        other = next(others, number[0])
        return str(int(number[0]) + by) if other != number[0] and int(other) == int(number[0]) + 1 else number[0]

    return re.sub("[0-9]+", shifted, message)


def _without_remark(data: bytes, reading: Reading) -> Puzzle | None:
    puzzle, said = _read(data, reading)
    return puzzle if isinstance(puzzle, Puzzle) and not said else None


def _json_entries(items: Iterable[Item], path: str | None, reading: Reading) -> Iterator[Entry]:
    """A line that differs from an earlier one only in plain labels and its name is that puzzle with other labels."""
    pieces, ignored = re.compile(_PIECES), re.compile(_IGNORED)
    known: dict[tuple[bytes, int], Puzzle] = {}
    for item in items:
        if not item.data.startswith((b"{", b"[")):
            message = "each line of JSON Lines is a puzzle, and this is none: remove it or put # before it"
            yield Entry(item.place, InputError(message, path, item.place))
            continue
        if item.data.count(b'"pieces"') != 1 or not (found := pieces.search(item.data)):
            yield entry_of(item, path, reading)
            continue
        labels = tuple(found[1].translate(None, b'[]" ').decode().split(","))
        rest = ignored.sub(b"?", item.data[: found.start()] + b"\n" + item.data[found.end() :]), len(labels)
        if like := known.get(rest):
            yield Entry(item.place, like._with_pieces(like._serials, labels))
            continue
        yield (entry := entry_of(item, path, reading))
        read = entry.puzzle
        if isinstance(read, Puzzle) and read._labels == labels and _is_read_alike(read) and not entry.notices:
            known[rest] = read


def _is_read_alike(puzzle: Puzzle) -> bool:
    """Whether the reader would make no remark on other labels either."""
    return not puzzle.pairs and not (puzzle.match == "opposite" and puzzle.rim != "0") and len(puzzle._labels[0]) < 4


class TidyEntries(Sequence[Entry]):
    """A tidy block. A `Puzzle` is made only for an entry that is asked for."""

    def __init__(self, tidy: Tidy, block: Block, items: Sequence[Item]) -> None:
        self.tidy, self._block, self._items = tidy, block, items

    def __len__(self) -> int:
        return len(self.tidy.offsets)

    def __getitem__(self, place: Any) -> Any:
        run, nth = self._whereabouts[place]
        return Entry(self._lines[place], self.tidy.puzzle(self.tidy.runs[run], nth))

    @cached_property
    def _whereabouts(self) -> list[tuple[int, int]]:
        found = [(0, 0)] * len(self)
        for number, run in enumerate(self.tidy.runs):
            for nth, place in enumerate(run.places.tolist()):
                found[place] = number, nth
        return found

    @cached_property
    def _lines(self) -> list[int]:
        import numpy as np

        if self._items:
            return [item.place for item in self._items]
        line_ends = np.flatnonzero(np.frombuffer(self._block.data, np.uint8) == ord("\n"))
        lines: list[int] = (self._block.line + line_ends.searchsorted(self.tidy.offsets)).tolist()
        return lines
