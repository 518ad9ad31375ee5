"""What a reader is told: the keywords of `parse`."""

from __future__ import annotations

from collections.abc import Iterable
from operator import is_
from typing import Any, Literal, NamedTuple, get_args

from ..._base._arguments import instance, one_of
from ..._base._choices import Match
from ..._base._errors import InputError, quoted
from .._labels import CLOCKWISE, MATCHES, Halves, Pair, normal_label
from .._model import Hint, checked_size
from .._outline import checked_outline

Format = Literal["json", "url", "binary-csv", "contest", "pieces"]
ReadFormat = Literal[Format, "packed"]
FORMATS: tuple[Format, ...] = get_args(Format)
READ_FORMATS: tuple[ReadFormat, ...] = get_args(ReadFormat)


class Reading(NamedTuple):
    """None leaves a setting to the file."""

    format: str | None = None
    size: Any = None
    edge_order: str = CLOCKWISE
    hints: Iterable[Hint] = ()
    turn: bool | None = None
    border: bool | None = None
    match: Match | None = None
    pairs: Iterable[Any] | None = None
    halves: Halves | None = None
    rim: Any = None
    outline: Any = None
    spare: bool | None = None
    reuse: bool | None = None
    file_hints: bool = True

    def checked(self) -> Reading:
        if all(map(is_, self, AS_WRITTEN)):
            return self
        if not isinstance(self.edge_order, str) or sorted(self.edge_order.upper()) != sorted(CLOCKWISE):
            order = quoted(self.edge_order)
            raise InputError(f"edge_order must be the letters N, E, S and W in some order, not {order}")
        return Reading(
            None if self.format is None else one_of("format", self.format, READ_FORMATS),
            None if self.size is None else checked_size(*_items("size", self.size, "(rows, cols)", 2)),
            self.edge_order.upper(),
            _items("hints", self.hints, "a sequence"),
            None if self.turn is None else instance("turn", self.turn, bool),
            None if self.border is None else instance("border", self.border, bool),
            None if self.match is None else one_of("match", self.match, MATCHES),
            None if self.pairs is None else _items("pairs", self.pairs, "a sequence of pairs"),
            None if self.halves is None else _halves(self.halves),
            None if self.rim is None else normal_label(self.rim, "same"),
            None if self.outline is None else checked_outline(self.outline),
            None if self.spare is None else instance("spare", self.spare, bool),
            None if self.reuse is None else instance("reuse", self.reuse, bool),
            instance("file_hints", self.file_hints, bool),
        )


AS_WRITTEN = Reading()


def _items(name: str, value: Any, what: str, count: int | None = None) -> tuple[Any, ...]:
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else None
    if items is None or count not in (None, len(items)):
        raise InputError(f"{name} must be {what}, not {quoted(value)}")
    return items


def _halves(value: Any) -> str | Pair:
    if isinstance(value, str) and value == "case":
        return value
    what = '"case" or two different endings, such as ("/T", "/B")'
    one, other = _items("halves", value, what, 2)
    if not (isinstance(one, str) and isinstance(other, str)) or one == other:
        raise InputError(f"halves must be {what}, not {quoted(value)}")
    return one, other
