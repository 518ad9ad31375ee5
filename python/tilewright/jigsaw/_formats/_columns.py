"""The columns of a table of pieces: where each cell ends, and what a line of column names says about them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import MOST_TITLES, Line, is_bare, separator_of, skip_asides
from ..._io._text import Notify
from .._labels import CLOCKWISE, RIM
from ._plain import serial_of

_SIDE_NAMES = {
    "N": ("top", "north", "up", "t", "n", "u"),
    "E": ("right", "east", "r", "e"),
    "S": ("bottom", "south", "down", "b", "s", "d"),
    "W": ("left", "west", "l", "w"),
}
_SIDES = {name: side for side, names in _SIDE_NAMES.items() for name in names}
_NAME_PART = "[A-Z]?[a-z]+|[A-Z]+(?![a-z])"  # of `top_edge`, `TopEdge` or `TOP`
_SERIAL = r"(?i)(?:piece|tile|card)?[ _-]?(?:id|serial|no\.?|nr\.?|num|number|index|#)?"
_OTHER_ORDER = "{} names the sides in another order: if so, give --edge-order {}"
_QUOTE = "[\"'\u201c\u2018]"
_SERIES = r"(\D+)1 \1[2] \1[3] \1[4]|(\D+)0 \2[1] \2[2] \2[3]|A B C D"
_NUMBERED = r"(?:[A-Za-z]++ (?=[0-9]++:))?([0-9]++)[:.)]? ++(.+)"  # `7 a`, `7: a` or `Piece 7: a`


class Columns(NamedTuple):
    """A file's lines, with each row's `words` cut down to a serial, if it has one, and four labels."""

    lines: list[Line]
    names: Line | None = None  # the line that chose those, out of more than four columns
    serials: int = 0  # the column that holds them
    others: tuple[tuple[str, list[str]], ...] = ()  # the name and the cells of each column that was left out
    faults: tuple[InputError, ...] = ()  # of the lines that do not fit the names, and so must be notes


def columns_of(lines: list[Line]) -> Columns:
    long = [line for line in lines if len(line.words) > 2]
    for at, line in enumerate(lines[:-1][:MOST_TITLES]):
        may_name = len(line.words) + line.indent + (line.text[-1] in ",;\t") > 4 and not line.words[0].isdigit()
        if may_name and named_order(line) and (separator := _separator_below(line, long)):
            return _named(lines[: at + 1], list(_joined(lines[at + 1 :], separator)), separator)
    text = "\n".join([line.text for line in long])
    if " " not in text or (is_bare(text) and "\t" not in text):
        return Columns(lines)
    separator = separator_of(long[: 3 * MOST_TITLES])
    may_have_spaces = re.search(_QUOTE if separator == " " else r"[^,;\s] +[^,;\s]", text)
    return Columns(_with_spaced_labels(lines, separator) if may_have_spaces else lines)


def _separator_below(line: Line, lines: list[Line]) -> str | None:
    """That of the table, if the line names the sides among its other columns. It may be only a sentence about them."""
    names, separator = _names_of(line), separator_of([line])
    rows = [row for row in lines if row.number > line.number]
    if len(names) < 5 or not rows or separator_of([middle := rows[(len(rows) - 1) // 2]]) != separator:
        return None
    sample = [middle] if separator == " " else rows[:3]  # one row may be short, but a title has many spaces
    width = max(len(row.cells(separator, comments=False)) for row in sample)
    is_sentence = width <= max(_side_columns(names)) or (separator == " " and len(names) > max(5, width))
    begins_as_names = names[0] and re.fullmatch(_SERIAL, names[0]) and _side_named(names[1])
    return separator if begins_as_names or not is_sentence else None


def _with_spaced_labels(lines: list[Line], separator: str) -> list[Line]:
    """The lines, with their cells as their words where a label holds a space."""
    split = [_trimmed(line, separator) for line in lines]
    # Only the inner labels cannot have a serial or a note beside them, so they show what labels are like.
    inner = {cell for cells in split if len(cells) in (4, 5) for cell in cells[-3:-1]}
    has_spaces = any(" " in label for label in inner)
    numbered = [bool(re.match(_NUMBERED, cells[0])) for cells in split if len(cells) == 4]
    has_serials = 2 * sum(numbered) > len(numbered) and not any(re.match(_NUMBERED, label) for label in inner)

    def read(line: Line, cells: list[str]) -> Line:
        if len(cells) < 4 - has_spaces or " " not in "".join(cells) or separator_of([line]) != separator:
            return line
        if len(cells) == 4 and has_serials and (parts := re.match(_NUMBERED, cells[0])):
            return line._replace(words=[*parts.groups(), *cells[1:]])
        # In `a,b,c,d (corner)`, the last word is a note and no part of the label.
        beside = cells[-4:][0].split()[1:][-1:] + cells[-1].split()[:-1][:1]
        has_note = not has_spaces and not inner.isdisjoint(beside) and not re.search(_QUOTE, line.text)
        return line if has_note else line._replace(words=cells)

    return list(map(read, lines, split))


def _trimmed(line: Line, separator: str) -> list[str]:
    """Its cells, without the empty columns round a table. Tabs may also be doubled, to align it."""
    cells = line._replace(text=line.text.strip(",; \t")).cells(separator)
    return list(filter(None, cells)) if separator == "\t" else cells


def _named(above: list[Line], below: list[Line], separator: str) -> Columns:
    """The last line of `above` names the columns. A line that is no row is left as it is."""
    names = _names_of(above[-1])
    kept = list(_side_columns(names))
    rows, faults = {}, []
    for line in below:
        cells = line.cells(separator)
        if "#" in line.text and not (len(cells) > kept[-1] and cells[kept[-1]]):  # as in `#f00`, it is no comment
            cells = line.cells(separator, comments=False)
        if (lacking := kept[-1] + 1 - len(cells)) > 0:
            short = "a cell" if lacking == 1 else f"{lacking} cells"
            faults.append(line.error(f"{line.shown()} is {short} short of the names on line {above[-1].number}"))
        elif not all(cells[column] for column in kept):
            faults.append(line.error(f"a cell is empty in {line.shown()}"))
        elif kept[-1] == len(names) - 1 and any(cells[len(names) :]):
            faults.append(line.error(f"{line.shown()} has more cells than there are column names"))
        else:
            rows[line.number] = cells + [""] * (len(names) - len(cells))
    others = {at: [cells[at] for cells in rows.values()] for at in range(len(names)) if at not in kept}
    # A data frame's index has no name, and gives way to a column that has one.
    serials = sorted((at for at in others if _holds_serials(names, at, others[at])), key=lambda at: not names[at])[:1]
    for at, line in enumerate(below):
        if line.number in rows:
            below[at] = Line(line.number, [rows[line.number][column] for column in serials + kept], line.text)
    left_out = tuple((names[at], cells) for at, cells in others.items() if names[at] and at not in serials)
    return Columns(above + below, above[-1], sum(serials), left_out, tuple(faults))


def _joined(lines: list[Line], separator: str) -> Iterator[Line]:
    """A quoted cell may run over several lines."""
    rest = iter(lines)
    for line in rest:
        while line.text.count('"') % 2 and re.search(f'(?:^|{separator}) *+"(?:[^"]|"")*+$', line.text):
            if (more := next(rest, None)) is None or len(line.text) > 10_000:
                raise line.error("a quote is opened on this line, and never closed")
            line = line._replace(text=f"{line.text} {more.text}")
        yield line


def _holds_serials(names: list[str], column: int, cells: list[str]) -> bool:
    numbers = [number for number in map(serial_of, cells) if number is not None]
    if re.fullmatch(_SERIAL, names[column]):
        return 2 * len(numbers) > len(cells)
    return column == 0 and len(names) == 5 and len(set(numbers)) == len(cells)


def _names_of(line: Line) -> list[str]:
    """A name may be several words, such as `top edge`."""
    if is_bare(line.text) and "\t" not in line.text:
        return line.words
    cells = line.cells(separator_of([line]))
    return cells if sum(map(bool, cells)) >= 4 else line.words


@lru_cache(maxsize=256)
def _side_named(name: str) -> str:
    """N, E, S or W, or "" for a name of anything else."""
    named = {_SIDES[part] for part in map(str.lower, re.findall(_NAME_PART, name[:100])) if part in _SIDES}
    return named.pop() if len(named) == 1 else ""


def _side_columns(names: list[str]) -> dict[int, str]:
    """By column, the sides named. Beside a plain `top`, a name such as `n` or `top_colour` is of something else."""
    sides = {column: side for column, side in enumerate(map(_side_named, names[:1000])) if side}
    plain = {column: side for column, side in sides.items() if names[column].lower() in _SIDE_NAMES[side][:2]}
    return plain if len(plain) == len(set(plain.values())) == 4 else sides


def sides_named(line: Line) -> str:
    return "".join(_side_columns(_names_of(line)).values())


def named_order(line: Line) -> str | None:
    """`NSWE` for `top bottom left right`, among whatever other columns."""
    return order if sorted(order := sides_named(line)) == sorted(CLOCKWISE) else None


def are_names(line: Line) -> bool:
    """Whether it names most of the sides, or counts them as `e1 e2 e3 e4` and `A B C D` do."""
    if RIM in line.words or serial_of(line.words[0]) is not None:
        return False
    sides, least = sides_named(line), 3 if max(map(len, line.words)) > 1 or line.text.isupper() else 4
    return len(set(sides)) == len(sides) >= least or re.fullmatch(_SERIES, " ".join(line.words[-4:])) is not None


def read_heading(titles: list[Line], rows: list[Line], columns: Columns, given: str, notify: Notify) -> str:
    """Report the titles, hold the rows to the column names, and give the order to read the labels in.

    Merely skipping names such as `left right top bottom` would misread every piece.
    """
    skip_asides(titles, MOST_TITLES, notify)
    numbers = {line.number for line in rows}
    for fault in columns.faults:
        if fault.line in numbers:
            raise fault
    for line in reversed(titles):
        if not (order := named_order(line)):
            _refuse_missing_side(line, rows[0])
            continue
        if line != columns.names and sum(map(bool, _names_of(line))) > 5:  # a sentence, perhaps about something else
            if order != given == CLOCKWISE:
                notify(_OTHER_ORDER.format(f"line {line.number}", order))
            continue
        if order != given:
            if given != CLOCKWISE:
                raise line.error(f"the columns' names give the order {order}, but --edge-order says {given}")
            notify(f"the labels were read in the order {order}, which the names on line {line.number} give")
        return order
    return given


def _refuse_missing_side(line: Line, row: Line) -> None:
    """With three sides named, another column would be taken for the fourth."""
    names = [name for name in _names_of(line) if name]
    missing = set(CLOCKWISE) - set(sides_named(line))
    others = [name for name in names if not _side_named(name) and not re.fullmatch(_SERIAL, name)]
    is_sentence = len(others) > 1 and not separator_of([line]) == separator_of([row]) != " "
    if len(missing) != 1 or len(names) < 4 or is_sentence:
        return
    from difflib import get_close_matches

    side = _SIDE_NAMES[missing.pop()]
    typed = [name for name in others if len(name) > 1 and get_close_matches(name.lower(), side[:3])]
    in_place = sum(_side_named(name) == each for name, each in zip(names[-4:], CLOCKWISE, strict=True)) == 3
    if in_place and not typed and set(others) & set(names[-4:]) and len(names) <= 5:  # as `N O S W` is in German
        return
    advice = f": is {quoted(typed[0])} a slip for it?" if typed else f" among the {counted(len(names), 'name')} here"
    raise InputError(f"no column names the {side[0]}{advice}", line=line.number)


def commented_order(text: str, notify: Notify) -> None:
    """NumPy saves column names as a comment. A comment decides nothing, but one that names another order is shown."""
    for number, line in enumerate(text[:10_000].split("\n")[:MOST_TITLES], 1):
        if "#" not in line:
            continue
        before, _, names = line.partition("#")
        order = len(names) > 6 and not before.strip() and named_order(Line(number, names.split(), names))
        if order and order != CLOCKWISE:
            notify(_OTHER_ORDER.format(f"the comment on line {number}", order))
