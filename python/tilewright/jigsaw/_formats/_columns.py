"""A spreadsheet of pieces whose columns are named: the four sides, perhaps serials, and any others."""

import csv
import re
from collections.abc import Iterator

from ..._base._errors import quoted
from ..._io._lines import MOST_TITLES, Line, may_be_title, skip_titles, whole_number, whole_numbers
from ..._io._text import Notify
from .._labels import CLOCKWISE
from .._model import Puzzle
from ._draft import HEADER, Draft, counting, finish, header_size
from ._options import Reading
from ._plain import with_serials
from ._titles import checked_order, side_named

_SERIAL = r"(?i)(?:piece|tile|card)?[ _-]?(?:id|serial|no\.?|nr\.?|num|number|index|#)?"


def read_columns(lines: list[Line], reading: Reading, notify: Notify) -> Puzzle | None:
    """None if no line names the sides."""
    at = next((at for at, line in enumerate(lines[:-1][:MOST_TITLES]) if _names_the_sides(line)), None)
    if at is None:
        return None
    line, delimiter = lines[at], _delimiter(lines[at])
    names = _names(line)
    sides = list(map(side_named, names))
    header = next((each for each in lines[: at + 2] if _sides_of(each)), None)
    titles, body = ([each for each in part if each is not header] for part in (lines[:at], lines[at + 1 :]))
    if not body or any(not may_be_title(each) or whole_number(each.words[0]) is not None for each in titles):
        return None
    skip_titles(titles, notify)
    order = checked_order(line, "".join(filter(None, sides)), reading.edge_order, notify)
    records = list(_records(body, delimiter))
    rows = [_row(each, cells, sides) for each, cells in records]

    def line_of(piece: int) -> int | None:
        return records[piece][0].number if piece != HEADER else header.number if header else None

    kept = [column for column, side in enumerate(sides) if side]
    serials = next((column for column in range(len(names)) if _holds_serials(names, rows, column)), None)
    for column, name in enumerate(names):
        if name and column not in (*kept, serials):
            notify(f"skipped the column {quoted(name)}, which names no side")
    size = None
    if header and (given := _sides_of(header)):  # as in `contest` if there are serials, and else as in `pieces`
        rows_first = given if serials is not None else given[::-1]
        size = header_size(rows_first[0], rows_first[-1], line_of)
    if serials is None:
        labels = [row[column] for row in rows for column in kept]
        draft = Draft(size, counting(len(rows)), labels, line_of)
    else:
        notify(f"column {serials + 1} was read as the serials")
        draft = with_serials(size, [row[column] for row in rows for column in (serials, *kept)], line_of)
    return finish(draft, reading._replace(edge_order=order), notify)


def _delimiter(names: Line) -> str:
    return next((mark for mark in "\t;," if names.text.count(mark) > 3), " ")


def _names_the_sides(line: Line) -> bool:
    names = _names(line)
    return len(names) > 4 and sorted(filter(None, map(side_named, names))) == sorted(CLOCKWISE)


def _row(line: Line, cells: list[str], sides: list[str | None]) -> list[str]:
    """A cell for each column. Only a last column of notes may run on."""
    cells = cells + [""] * len(sides)
    if not all(cell for cell, side in zip(cells, sides, strict=False) if side):
        advice = " (if the line is a note, put # before it)" * (not any(cells[1:]))
        raise line.error(f"a cell is empty in {line.shown()}{advice}")
    if sides[-1] and any(cells[len(sides) :]):
        raise line.error(f"{line.shown()} has more cells than there are column names")
    return cells


def _names(line: Line) -> list[str]:
    return next(_records([line], _delimiter(line)))[1]


def _records(lines: list[Line], delimiter: str) -> Iterator[tuple[Line, list[str]]]:
    """Each row's first line and its cells. A quoted note may run over several lines."""
    if delimiter == " ":
        yield from ((line, line.words) for line in lines)
        return
    reader, start = csv.reader((line.text for line in lines), delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1 and lines[reader.line_num - 1].text.count('"') % 2 == 0:
                raise lines[start].error("a quote is opened on this line, and never closed")
            yield lines[start], [cell.strip() for cell in cells]
            start = reader.line_num
    except csv.Error as error:
        raise lines[start].error(str(error)) from None


def _sides_of(line: Line) -> list[int] | None:
    return whole_numbers(line.words, 2) or whole_numbers(line.words, 1)


def _holds_serials(names: list[str], rows: list[list[str]], column: int) -> bool:
    numbers = sum(whole_number(row[column]) is not None for row in rows)
    return bool(re.fullmatch(_SERIAL, names[column])) and 2 * numbers > len(rows)
