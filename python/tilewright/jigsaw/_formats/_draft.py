"""What a file says and what its reader was told, and the puzzle that they make together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..._base._arguments import instance, one_of
from ..._base._errors import InputError, quoted
from ..._io._lines import Line
from ..._io._text import Notify
from .._labels import MATCHES, normal_label
from .._model import Hint, Piece, Puzzle, checked_size
from . import CLOCKWISE, FORMATS


class Reading(NamedTuple):
    """The keywords of `parse`."""

    format: str | None
    size: tuple[int, int] | None
    edge_order: str
    hints: tuple[Hint, ...]
    turn: bool | None
    border: bool | None
    match: str | None

    @classmethod
    def checked(
        cls, format: Any, size: Any, edge_order: Any, hints: Any, turn: Any, border: Any, match: Any
    ) -> Reading:
        if not isinstance(edge_order, str) or sorted(edge_order.upper()) != sorted(CLOCKWISE):
            raise InputError(f"edge_order must be the letters N, E, S and W in some order, not {quoted(edge_order)}")
        if size is not None:
            sides = tuple(size) if isinstance(size, Iterable) and not isinstance(size, str | bytes) else ()
            if len(sides) != 2:
                raise InputError(f"size must be (rows, cols), not {quoted(size)}")
            size = checked_size(*sides)
        if not isinstance(hints, Iterable):
            raise InputError(f"hints must be a sequence, not {quoted(hints)}")
        return cls(
            None if format is None else one_of("format", format, FORMATS),
            size,
            edge_order.upper(),
            tuple(hints),
            None if turn is None else instance("turn", turn, bool),
            None if border is None else instance("border", border, bool),
            None if match is None else one_of("match", match, MATCHES),
        )


class Entry(NamedTuple):
    """A piece as the file spells it."""

    serial: int
    labels: Sequence[Any]
    line: int | None = None


class Draft(NamedTuple):
    """A file's content, not yet checked."""

    size: tuple[int, int] | None
    entries: list[Entry]
    header: int | None = None  # the line that gives the size
    hints: Sequence[Hint] = ()
    turn: bool = True
    border: bool = True
    match: str = "same"


def header_size(rows: int, cols: int, line: Line) -> tuple[int, int]:
    if min(rows, cols) < 1:
        raise line.error(f"a board's sides are at least 1, but the header is {line.shown()}")
    try:
        return checked_size(rows, cols)
    except InputError as error:
        raise line.error(error.args[0]) from None


def finish(draft: Draft, reading: Reading, notify: Notify) -> Puzzle:
    turn = draft.turn if reading.turn is None else reading.turn
    border = draft.border if reading.border is None else reading.border
    match = reading.match or draft.match
    hints = (*draft.hints, *reading.hints)
    if draft.size and reading.size and draft.size != reading.size:
        message = "the file gives the size as {}x{}, but --size says {}x{}"
        raise InputError(message.format(*draft.size, *reading.size), line=draft.header)
    size, found = draft.size or reading.size, len(draft.entries)
    if size and found != (wanted := size[0] * size[1]):
        raise wrong_count(*size, found, draft.entries[wanted].line if found > wanted else draft.header)
    pieces = _pieces(draft.entries, reading.edge_order, match)
    if not size:
        from ._size import inferred_size

        size = inferred_size([piece.edges for piece in pieces], turn=turn, border=border, hinted=bool(hints))
        notify("there is no header, so the size was inferred: {}x{} (rows x columns)".format(*size))
    return Puzzle(*size, pieces, hints=hints, turn=turn, border=border, match=match)


def wrong_count(rows: int, cols: int, found: int, line: int | None = None) -> InputError:
    return InputError(
        f"too {'many' if found > rows * cols else 'few'} pieces: a {rows}x{cols} board takes {rows * cols:,}, "
        f"but the file has {found:,}",
        line=line,
    )


def _pieces(entries: list[Entry], edge_order: str, match: str) -> list[Piece]:
    columns = [edge_order.index(side) for side in CLOCKWISE]
    seen: dict[int, int | None] = {}
    pieces = []
    for serial, labels, line in entries:
        if serial in seen:
            before = f" (first on line {seen[serial]})" if seen[serial] else ""
            raise InputError(f"serial {quoted(serial)} is used twice{before}", line=line)
        seen[serial] = line
        try:
            top, right, bottom, left = (normal_label(labels[column], match) for column in columns)
        except InputError as error:
            raise InputError(f"piece {quoted(serial)}: {error}", line=line) from None
        pieces.append(Piece._make((serial, (top, right, bottom, left))))
    return pieces
