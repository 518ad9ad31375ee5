"""A spreadsheet of pieces whose columns are named: the four sides, perhaps serials, and any others."""

import csv
import re

from ..._base._errors import InputError, quoted
from ..._io._lines import MOST_TITLES, Line, skip_titles, whole_number, whole_numbers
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
    for at, line in enumerate(lines[:MOST_TITLES]):
        delimiter = max(" \t;,", key=lambda each: line.text.count(each) >= 3 and each != " ")
        names = _cells(line, delimiter)
        sides = [side_named(name) for name in names]
        if len(names) > 4 and sorted(filter(None, sides)) == sorted(CLOCKWISE) and lines[at + 1 :]:
            break
    else:
        return None
    order = checked_order(line, "".join(filter(None, sides)), reading.edge_order, notify)
    header = next((each for each in lines[: at + 2] if _sides_of(each)), None)
    skip_titles([each for each in lines[:at] if each is not header], notify)
    body = [each for each in lines[at + 1 :] if each is not header]
    rows = [(_cells(each, delimiter) + [""] * len(names))[: len(names)] for each in body]

    def line_of(piece: int) -> int | None:
        return body[piece].number if piece != HEADER else header.number if header else None

    kept = [column for column, side in enumerate(sides) if side]
    for each, row in zip(body, rows, strict=True):
        if not all(row[column] for column in kept):
            raise each.error(f"a cell is empty in {each.shown()} (if the line is a note, put # before it)")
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


def _cells(line: Line, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.words
    try:
        return [cell.strip() for cell in next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(str(error), line=line.number) from None


def _sides_of(line: Line) -> list[int] | None:
    return whole_numbers(line.words, 2) or whole_numbers(line.words, 1)


def _holds_serials(names: list[str], rows: list[list[str]], column: int) -> bool:
    return bool(re.fullmatch(_SERIAL, names[column])) and all(whole_number(row[column]) is not None for row in rows)
