"""Which lines round the pieces could be titles, notes or column names, and what column names say about the columns."""

import re
from collections import Counter
from itertools import takewhile

from ..._base._errors import quoted
from ..._io._lines import MOST_TITLES, Line, may_be_title, whole_number, whole_numbers
from ..._io._text import Notify
from .._labels import CLOCKWISE, RIM

_SIDE_NAMES = {
    "N": ("n", "north", "t", "top", "u", "up"),
    "E": ("e", "east", "r", "right"),
    "S": ("s", "south", "b", "bottom", "d", "down"),
    "W": ("w", "west", "l", "left"),
}
_NAME_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # of `top_edge`, `TopEdge` or `TOP`
_SIDES = {name: side for side, names in _SIDE_NAMES.items() for name in names}


def possible_titles(lines: list[Line], width: int) -> list[Line]:
    """The lines before the first piece, the header aside. A piece has `width` words.

    A line that resembles a piece is never one of them, so that a piece too many or a slip in the first is reported.
    """
    labels = _lines_with(lines)
    titles = []
    header = next((at for at, line in enumerate(lines[:MOST_TITLES]) if not may_be_title(line)), -1)
    if not (whole_numbers(lines[header].words, 1) or whole_numbers(lines[header].words, 2)):
        header = -1
    for at, line in enumerate(lines[:MOST_TITLES]):
        if at == header:
            continue
        may_be_piece = at > header or len(line.words) == width
        if (at < header or (header < 0 and len(line.words) < width)) and _has_prose(line, labels):
            may_be_piece = False
        if not may_be_title(line) or (may_be_piece and _resembles_piece(line, width, labels)):
            break
        titles.append(line)
    return titles


def possible_notes(lines: list[Line], width: int) -> list[Line]:
    """The lines after the last piece."""
    labels = _lines_with(lines)

    def is_note(line: Line) -> bool:
        return may_be_title(line) and (len(line.words) > 6 or _is_prose(line, width, labels))

    return list(takewhile(is_note, lines[:0:-1][:MOST_TITLES]))[::-1]


def _lines_with(lines: list[Line]) -> Counter[str]:
    """On how many lines each word could be a label."""
    return Counter(word.lstrip("+-") for line in lines for word in set(line.words[-4:]))


def _is_prose(line: Line, width: int, labels: Counter[str]) -> bool:
    """A last piece with slips in it must not pass for a note, so a note has a word unlike any label."""
    return not _resembles_piece(line, width, labels) and (abs(len(line.words) - width) > 1 or _has_prose(line, labels))


def _resembles_piece(line: Line, width: int, labels: Counter[str]) -> bool:
    words = line.words
    if named_order(line):
        return False
    if width == 5 and abs(len(words) - 5) <= 1 and whole_number(words[0]) is not None:
        return True
    elsewhere = sum(labels[word.lstrip("+-")] > (word in words[-4:]) for word in words)
    return 2 * elsewhere > len(words) or (RIM in words and len(words) == width)


def _has_prose(line: Line, labels: Counter[str]) -> bool:
    """Whether a word, such as `Size` in `Size 3 3`, is too long to be a slip for a label that other lines share."""
    own = {word.lstrip("+-") for word in line.words[-4:]}
    longest = max((len(label) for label, count in labels.items() if count > 1 + (label in own)), default=None)
    return longest is not None and any(word.isalpha() and len(word) > longest + 1 for word in line.words)


def named_order(line: Line) -> str | None:
    """`NSWE` for `top bottom left right`. A column that names no side is a `.` there."""
    cells = re.findall(r"[^,;\t]*\w[^,;\t]*", line.text[:500])  # a cell may be several words: `top edge`
    names = cells if len(cells) in (4, 5) else line.words
    if len(names) not in (4, 5):
        return None
    order = "".join(side_named(name) or "." for name in names)
    return order if sorted(order.replace(".", "")) == sorted(_SIDE_NAMES) else None


def side_named(name: str) -> str | None:
    named = {_SIDES[part] for part in map(str.lower, _NAME_PART.findall(name)) if part in _SIDES}
    return named.pop() if len(named) == 1 else None


def commented_order(text: str, notify: Notify) -> None:
    """NumPy saves column names as a comment. A comment decides nothing, but one that names another order is shown."""
    for number, line in enumerate(text[:10_000].split("\n")[:MOST_TITLES], 1):
        before, _, names = line.partition("#")
        order = None if before.strip() else named_order(Line(number, names.split(), names))
        if order and (order := order.replace(".", "")) != CLOCKWISE:
            notify(f"the comment on line {number} names the sides in another order: if so, give --edge-order {order}")


def column_order(titles: list[Line], edge_order: str, notify: Notify) -> str:
    """The order to read the labels in. Merely skipping names such as `left right top bottom` would misread them all."""
    for line in titles:
        if not (order := named_order(line)):
            continue
        if len(order) == 5 and order[0] != ".":
            raise line.error(f"the columns must be the four sides, after at most a serial, not {line.shown()}")
        if (order := order.replace(".", "")) != edge_order:
            return checked_order(line, order, edge_order, notify)
    return edge_order


def checked_order(names: Line, order: str, edge_order: str, notify: Notify) -> str:
    """The order that column names give, unless the option contradicts it."""
    if order != edge_order:
        if edge_order != CLOCKWISE:
            raise names.error(f"the columns' names give the order {order}, but --edge-order says {edge_order}")
        notify(f"the labels were read in the order {order}, which the names on line {names.number} give")
    return order


def packed_advice(rows: list[list[str]]) -> str | None:
    """Tetravex games save a piece as one word, such as `4132`. Unlike labels, such words seldom repeat."""
    words = [word for row in rows for word in row]
    packed = [word for word in words if re.fullmatch(r"\W?[0-9A-Za-z]{4}\W?", word)]
    if len(packed) < max(4, len(words) - 2) or 8 * len(set(packed)) < 7 * len(packed):
        return None
    return (
        f"words such as {quoted(packed[0])} look like packed pieces: if so, put each on a line of its own, with spaces "
        "between its four labels, and give a fixed piece with --hint"
    )
