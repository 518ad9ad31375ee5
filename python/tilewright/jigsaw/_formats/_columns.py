"""The columns of a table of pieces: where each cell ends, and what a line of column names says about them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import MOST_TITLES, Line, is_bare, separator_of, whole_number
from ..._io._text import Notify
from .._labels import CLOCKWISE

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
_NUMBERED = r"(?:[A-Za-z]++ (?=[0-9]++:))?([0-9]++)[:.)]? ++(.+)"  # `7 a`, `7: a` or `Piece 7: a`


class Columns(NamedTuple):
    """A file's lines, with each row's `words` cut down to a serial, if it has one, and four labels."""

    lines: list[Line]
    names: Line | None = None  # the line that chose those, out of more than four columns
    serials: int = 0  # the column that holds them
    others: tuple[tuple[str, list[str]], ...] = ()  # the name and the cells of each column that was left out
    faults: tuple[InputError, ...] = ()  # of the lines that do not fit the names, and so must be notes


def check_fit(columns: Columns, rows: list[Line]) -> None:
    """Raise the fault of the first of these rows that does not fit the column names."""
    numbers = {line.number for line in rows}
    for fault in columns.faults:
        if fault.line in numbers:
            raise fault


def columns_of(lines: list[Line]) -> Columns:
    separator = separator_of(islice((line for line in lines if len(line.words) > 2), 3 * MOST_TITLES))
    for at, line in enumerate(lines[:-1][:MOST_TITLES]):
        if len(line.words) + line.indent < 4 or serial_of(line.words[0]) is not None or not named_order(line):
            continue
        if len(names := names_of(line)) > 4 and separator_of([line]) == separator:
            reach = max(column for column, name in enumerate(names) if side_named(name))
            widths = [len(row.cells(separator, comments=False)) for row in lines[at + 1 :] if len(row.words) > 2]
            # Otherwise this is a sentence about the sides, or names a column that the rows lack.
            if 2 * sum(width > reach for width in widths) >= len(widths) > 0 and (
                separator != " " or len(names) <= max(5, Counter(widths).most_common(1)[0][0])
            ):
                return _named(lines[: at + 1], lines[at + 1 :], separator)
    return Columns(_with_spaced_labels(lines, separator))


def _with_spaced_labels(lines: list[Line], separator: str) -> list[Line]:
    """The lines, with their cells as their words where a label holds a space."""
    text = "\n".join(line.text for line in lines if len(line.words) > 2)
    if not re.search(_QUOTE if separator == " " else r"[^,;\s] +[^,;\s]", text):
        return lines
    split = [_trimmed(line._replace(text=line.text.rstrip(",; ")).cells(separator), separator) for line in lines]
    inner = {cell for cells in split if len(cells) in (4, 5) for cell in cells[-3:-1]}
    has_spaces = any(" " in label for label in inner)
    firsts = [cells[0] for cells in split if len(cells) == 4]
    is_numbered = 2 * sum(bool(re.match(_NUMBERED, cell)) for cell in firsts) > len(firsts)
    is_numbered &= not any(re.match(_NUMBERED, label) for label in inner)

    def read(line: Line, cells: list[str]) -> Line:
        if len(cells) < 4 - has_spaces or not any(" " in cell for cell in cells) or separator_of([line]) != separator:
            return line
        if len(cells) == 4 and is_numbered and (numbered := re.match(_NUMBERED, cells[0])):
            return line._replace(words=[numbered[1], numbered[2], *cells[1:]])
        # In `a,b,c,d (corner)`, the last word is a note and no part of the label.
        beside = cells[-4:][0].split()[1:][-1:] + cells[-1].split()[:-1][:1]
        has_note = not has_spaces and not inner.isdisjoint(beside) and not re.search(_QUOTE, line.text)
        return line if has_note else line._replace(words=cells)

    return list(map(read, lines, split))


def _trimmed(cells: list[str], separator: str) -> list[str]:
    """Without the empty columns round a table. Tabs may also be doubled, to align it."""
    filled = [column for column, cell in enumerate(cells) if cell]
    return [cell for cell in cells[filled[0] : filled[-1] + 1] if cell or separator != "\t"] if filled else []


def _named(above: list[Line], below: list[Line], separator: str) -> Columns:
    """The last line of `above` names the columns. A line that is no row is left as it is."""
    names = names_of(above[-1])
    kept = [column for column, name in enumerate(names) if side_named(name)]
    lines = list(_joined(below, separator))
    rows, faults = {}, []
    for line in lines:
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
    for at, line in enumerate(lines):
        if line.number in rows:
            lines[at] = line._replace(words=[rows[line.number][column] for column in serials + kept], indent=0)
    skipped = tuple((names[at], cells) for at, cells in others.items() if names[at] and at not in serials)
    return Columns(above + lines, above[-1], sum(serials), skipped, tuple(faults))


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


def serial_of(word: str) -> int | None:
    """The number in `7`, or in `7:`, `7.` or `7)` as a list is typed."""
    return whole_number(word[:-1] if word[-1:] in (":", ".", ")") else word)


def names_of(line: Line) -> list[str]:
    """A name may be several words, such as `top edge`."""
    if is_bare(line.text) and "\t" not in line.text:
        return line.words
    cells = line.cells(separator_of([line]))
    return cells if sum(map(bool, cells)) >= 4 else line.words


def side_named(name: str) -> str:
    """N, E, S or W, or "" for a name of anything else."""
    if len(name) == 1:
        return _SIDES.get(name.lower(), "")
    named = {_SIDES[part] for part in map(str.lower, re.findall(_NAME_PART, name[:100])) if part in _SIDES}
    return named.pop() if len(named) == 1 else ""


def sides_named(line: Line) -> str:
    return "".join(map(side_named, names_of(line)[:1000]))


def named_order(line: Line) -> str | None:
    """`NSWE` for `top bottom left right`, among whatever other columns."""
    return order if sorted(order := sides_named(line)) == sorted(CLOCKWISE) else None


def edge_order_of(titles: list[Line], rows: list[Line], columns: Columns, given: str, notify: Notify) -> str:
    """The order to read the labels in. Merely skipping names such as `left right top bottom` would misread them all."""
    for line in reversed(titles):
        if not (order := named_order(line)):
            _refuse_missing_side(line, rows[0])
            continue
        names = [name for name in names_of(line) if name]
        if line != columns.names and len(names) > 5:  # a sentence, which may or may not be about the columns
            if order != given == CLOCKWISE:
                notify(_OTHER_ORDER.format(f"line {line.number}", order))
            continue
        if line != columns.names and len(names) == 5:
            if side_named(names[0]) and len(rows[0].words) == 5:
                raise line.error(f"the columns must be the four sides, after at most a serial, not {line.shown()}")
            counts_up = [row.words[0] for row in rows] == [str(serial) for serial in range(1, len(rows) + 1)]
            if counts_up and len(rows[0].words) == 4 and re.fullmatch(_SERIAL, names[0]):
                raise rows[0].error(f"{rows[0].shown()} is a cell short: line {line.number} names 5 columns")
        if order != given:
            if given != CLOCKWISE:
                raise line.error(f"the columns' names give the order {order}, but --edge-order says {given}")
            notify(f"the labels were read in the order {order}, which the names on line {line.number} give")
        return order
    return given


def _refuse_missing_side(line: Line, row: Line) -> None:
    """With three sides named, another column would be taken for the fourth."""
    from difflib import get_close_matches

    names = [name for name in names_of(line) if name]
    missing = set(CLOCKWISE) - set(sides_named(line))
    others = [name for name in names if not side_named(name) and not re.fullmatch(_SERIAL, name)]
    is_sentence = len(others) > 1 and not separator_of([line]) == separator_of([row]) != " "
    if len(missing) != 1 or len(names) < 4 or is_sentence:
        return
    side = _SIDE_NAMES[missing.pop()]
    typed = [name for name in others if len(name) > 1 and get_close_matches(name.lower(), side[:3])]
    in_place = sum(side_named(name) == each for name, each in zip(names[-4:], CLOCKWISE, strict=True)) == 3
    if in_place and not typed and set(others) & set(names[-4:]) and len(names) <= 5:  # as `N O S W` is in German
        return
    advice = f": is {quoted(typed[0])} a slip for it?" if typed else f" among the {counted(len(names), 'name')} here"
    raise InputError(f"no column names the {side[0]}{advice}", line=line.number)


def commented_order(text: str, notify: Notify) -> None:
    """NumPy saves column names as a comment. A comment decides nothing, but one that names another order is shown."""
    for number, line in enumerate(text[:10_000].split("\n")[:MOST_TITLES], 1):
        before, _, names = line.partition("#")
        order = None if before.strip() else named_order(Line(number, names.split(), names))
        if order and order != CLOCKWISE:
            notify(_OTHER_ORDER.format(f"the comment on line {number}", order))
