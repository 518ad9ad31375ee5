"""Pieces copied out of a program, each in brackets: `(2, 0, 0, 2)`, `[2, 0, 0, 2],` or `7: {2, 0, 0, 2}`."""

import re
from itertools import islice

from ..._io._lines import Line, separator_of, split
from .._model import MOST_PIECES
from ._plain import within_limit

_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
_NUMBER = re.compile(r"\b[0-9]+\b")
_BLANKED = str.maketrans("()[]{}", "      ")


def without_brackets(lines: list[Line]) -> list[Line] | None:
    """A line for each piece, and the other lines. None unless most pieces are in brackets: else they are labels."""
    found: list[Line] = []
    bracketed = bare = 0
    for line in lines:
        text = re.split(r"(?:^|[\s,;])#", line.text, maxsplit=1)[0]
        inside = islice(_GROUP.finditer(text), MOST_PIECES + 2)  # enough to show that there are too many
        groups = [split(line.number, each[1]) for each in inside]
        if not any(map(_holds_piece, groups)):
            bare += len(line.words) >= 4
            rest = split(line.number, line.text.translate(_BLANKED))
            found += [rest] if rest.words else []
            continue
        if len(groups) == 1:  # numbers beside it count as words: one before it is its serial
            before, _, after = _GROUP.split(text, 1)
            parts = *_NUMBER.findall(before), groups[0].text, *_NUMBER.findall(after)
            groups = [split(line.number, separator_of(groups).join(parts))]
        bracketed += len(groups) * (3 if text.lstrip()[0] in "([{" else 1)  # no title begins so
        found += [group for group in groups if group.words]
    return within_limit(found) if bracketed > bare else None


def _holds_piece(group: Line) -> bool:
    return len(group.words) in (4, 5) or len(group.cells(separator_of([group]))) in (4, 5)
