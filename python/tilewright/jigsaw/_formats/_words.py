"""Parsing the lines of a `contest`, `pieces` or `packed` file strictly, once they have been classified."""

import re
from itertools import dropwhile

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import MOST_TITLES, Line, may_be_title, skip_asides, whole_number, whole_numbers
from ..._io._text import Notify
from .._labels import CLOCKWISE
from .._model import Puzzle
from ._brackets import without_brackets
from ._columns import Columns, are_names, columns_of, commented_order, named_order, read_heading
from ._draft import HEADER, Draft, finish
from ._mistakes import cause_of, packed_advice
from ._options import Reading
from ._plain import NAME_COLUMNS, draft_of, sides_of, spelt
from ._table import NUMBERED_COLUMNS, Table, is_whole, sizes_of, table_of

_IF_NO_PIECE = "if that line is no piece, remove it or put # before it"


def read_words(text: str, lines: list[Line], reading: Reading, notify: Notify) -> Puzzle:
    is_packed = reading.format == "packed"
    if "#" in text and reading.edge_order == CLOCKWISE:
        commented_order(text, notify)
    has_brackets = ("{" in text or "[" in text or "(" in text) and '"pieces"' not in text
    if has_brackets and not is_packed and (inside := without_brackets(lines)):
        notify("the brackets round the pieces were read as punctuation")
        lines = inside
    try:
        if reading.format in (None, "contest"):
            rest = _without_count(lines, notify)
            columns = Columns(regrouped) if (regrouped := _in_fives(rest, reading, notify)) else columns_of(rest)
        else:
            columns = Columns(_unpacked(lines)) if is_packed else columns_of(lines)
        return _from_table(table_of(columns, reading), columns, reading, notify)
    except InputError as error:
        raise cause_of(error, lines, is_packed) from None


def _from_table(table: Table, columns: Columns, reading: Reading, notify: Notify) -> Puzzle:
    titles, header, rows, notes, width, strangers = table
    if not (rows or header):
        raise titles[-1].error("there is no piece below these column names")
    if rows and (order := read_heading(titles, rows, columns, reading.edge_order, notify)) != reading.edge_order:
        reading = reading._replace(edge_order=order)
    skip_asides(notes, MOST_TITLES, notify, "a note")
    for name, _ in columns.others:
        notify(f"skipped the column {quoted(name)}, which names no side")
    for line in strangers:
        likeness = "looks like column names" if named_order(line) else "is unlike the other pieces"
        notify(f"line {line.number} {likeness}, but was read as a piece: {_IF_NO_PIECE}")
    if width == 5 and (columns.serials or not header):
        notify(f"column {columns.serials + 1} was read as the serials")
    try:
        puzzle = finish(_draft(table, reading, notify), reading, notify)
    except InputError as error:
        if advice := _without_first(table, reading) or _with_skipped(table, reading):
            raise InputError(f"{error.args[0]}; {advice}", line=error.line or (header or rows[0]).number) from None
        raise
    if not (header or reading.size or reading.outline):
        _check_inferred_size(puzzle, table, reading, notify)
    return puzzle


def _check_inferred_size(puzzle: Puzzle, table: Table, reading: Reading, notify: Notify) -> None:
    asides = [line for line in table.titles + table.notes if not are_names(line)]
    if len(table.rows) == 1 and len(asides) > 2 and not puzzle.border:  # almost any text has a line of four words
        raise table.rows[0].error(f"only {table.rows[0].shown()} is like a piece: if it is the puzzle, give --size 1x1")
    for line in table.titles:
        for rows, cols in re.findall(r"\b([0-9]{1,4}) ?[x\u00d7] ?([0-9]{1,4})\b", line.text):
            if int(rows) * int(cols) == len(table.rows) and int(rows) not in (puzzle.rows, puzzle.cols):
                raise line.error(f"the title says {rows}x{cols}, but the pieces suggest another size: give --size")
    has_spare_rim = puzzle.border and puzzle._labels.count(puzzle.rim) != 2 * (puzzle.rows + puzzle.cols)
    if has_spare_rim and (advice := _without_first(table, reading)):
        notify(advice)


def _without_first(table: Table, reading: Reading) -> str | None:
    """A line of only numbers is never skipped, since it may be a header or a piece with a slip in it."""
    first, *rest = [table.header, *table.rows] if table.header else table.rows
    if may_be_title(first) or len(rest) < 2 or reading.spare or reading.reuse:
        return None
    sizes = [] if table.header and is_whole(first, rest, reading) else sizes_of(rest, reading)
    if len(sizes) != 1 or reading.size not in (None, sizes[0]):
        return None
    return "without line {} this is a {}x{} puzzle: ".format(first.number, *sizes[0]) + _IF_NO_PIECE


def _with_skipped(table: Table, reading: Reading) -> str | None:
    """An error comes with no notices, so it names a skipped line that may be the missing piece."""
    if all(len(row.words) == table.width for row in table.rows) and not is_whole(table.header, table.rows, reading):
        for line in table.titles[-1:] + table.notes[:1]:
            if abs(len(line.words) - table.width) < 2 and not are_names(line):
                return f"line {line.number} was skipped, being unlike the pieces: {line.shown()}"
    return None


def _draft(table: Table, reading: Reading, notify: Notify) -> Draft:
    titles, header, rows, _, width, _ = table
    for line in rows:
        if len(line.words) != width or "" in line.words or (reading.format == "packed" and not _is_packed(line)):
            raise _not_a_piece(line, table, reading.format == "packed")
    sides = sides_of(header.words) if header else None
    if header and sides == [len(rows)] != [1]:
        if not (reading.size or reading.outline):
            raise header.error("a header of one number is the board's side, not the number of pieces")
        sides = None
    words = [word for line in rows for word in line.words]
    if width == 4 and len(rows) > 3 and words[::4] == spelt(len(rows)):
        notify("the first column counts up like serials, but was read as labels, since a line has only four words")
    if (reading.spare or reading.reuse) and not header and rows[0].words == NUMBERED_COLUMNS:  # no count can tell
        notify(f"line {rows[0].number} looks like a data frame's column numbers, but was read as a piece")
    if width == 4 and words and len(words[0]) > 3 and not reading.format and (advice := packed_advice([words])):
        is_meant = header or reading.size or reading.pairs or reading.halves or reading.match
        if not (is_meant or any(map(named_order, titles)) or (len(rows) == 1 and "".join(words).isalpha())):
            raise rows[0].error("if these words are labels, give --format pieces")
        notify(advice)

    def line_of(piece: int) -> int | None:
        return rows[piece].number if piece != HEADER else header.number if header else None

    return draft_of(sides, words, width, line_of)


def _not_a_piece(line: Line, table: Table, is_packed: bool) -> InputError:
    words, width = line.words, table.width
    if is_packed:
        return line.error(f"a packed piece is four characters run together, not {line.shown()}")
    if "" in words or (line.indent and len(words) < width):
        return line.error(f"a cell is empty in {line.shown()}")
    if mark := re.fullmatch(r"[|\s]*+\w++ ?([|/:-])(?: ?\w++ ?\1){2,3} ?\w++[|\s]*+", line.text):
        return line.error(f"part the labels of {line.shown()} by spaces, tabs, commas or semicolons, not by {mark[1]}")
    if len(words) < 3 and not table.header and line is table.rows[0]:
        return line.error(f"expected a header of whole numbers or a piece, not {line.shown()}")
    advice = ""
    if "#" in line.text:
        advice = " (a # begins a comment: put a label that begins with one in quotes)"
    elif len(words) > width and table.rows[1:] and all(len(row.words) > width for row in table.rows):
        advice = f" (put a label that holds a space in quotes; {NAME_COLUMNS})"
    elif len(words) > width and any(word.strip("():")[1:].isalpha() for word in words):
        advice = " (put # before a note, and a label that holds a space in quotes)"
    what = "four labels" if width == 4 else "a serial and four labels"
    return line.error(f"a piece is {what}, but {line.shown()} has {counted(len(words), 'word')}{advice}")


def _unpacked(lines: list[Line]) -> list[Line]:
    """A line for each word of four characters. Other lines stay as they are, for titles or for slips."""
    return [
        each
        for line in lines
        for each in (
            [line._replace(words=list(word)) for word in line.words] if {*map(len, line.words)} == {4} else [line]
        )
    ]


def _is_packed(line: Line) -> bool:
    return {*map(len, line.words)} == {1} and "".join(line.words) in line.text


def _without_count(lines: list[Line], notify: Notify) -> list[Line]:
    """A contest's input may begin with its number of cases, which then stays with the first of its puzzles."""
    at = next((at for at, line in enumerate(lines[:MOST_TITLES]) if line.words[0].isdigit()), None)
    if at is None or at == len(lines) - 1 or not whole_numbers(lines[at].words, 1):
        return lines
    header, *rows = lines[at + 1 :]
    is_header = len(header.words) % 5 == 2 and whole_numbers(header.words[:2], 2)
    has_pieces = len(header.words) > 2 or any(len(row.words) == 5 and row.words[0].isdigit() for row in rows[:2])
    if not (is_header and has_pieces) or sum(len(line.words) for line in lines[at:]) % 5 == 2:
        return lines
    notify(f"skipped line {lines[at].number} as the number of puzzles, which is not checked: {lines[at].shown()}")
    return lines[:at] + lines[at + 1 :]


def _in_fives(lines: list[Line], reading: Reading, notify: Notify) -> list[Line] | None:
    """A line for each piece, from the contest's words under other line breaks: two, and just five for each cell."""
    body = list(dropwhile(lambda line: None in map(whole_number, line.words[:2]), lines))
    widths = [len(line.words) for line in body]
    if sum(widths) % 5 != 2 or widths == [2] + [5] * (len(body) - 1):
        return None
    titles, words = lines[: len(lines) - len(body)], [word for line in body for word in line.words]
    if not (sides := whole_numbers(words[:2], 2)) or sides[0] * sides[1] != len(words) // 5:
        return None
    serials = whole_numbers(words[2::5], len(words) // 5)
    if not serials or "" in words or not all(map(may_be_title, titles)) or any(map(named_order, titles)):
        return None
    has_other_serials = not reading.format and sorted(serials) != list(range(1, len(serials) + 1))
    if has_other_serials and (widths[:2][-1] == 4 or widths[0] == 5 or len(body) == len(serials) + 1):
        return None  # there are so many words by chance
    if has_other_serials or 2 * widths.count(5) >= len(widths):  # as when a note makes up for a lost label
        notify("the lines do not hold a piece each, so every fifth word was read as a serial")
    homes = [line for line in body for _ in line.words]
    pieces = (homes[at]._replace(words=words[at : at + 5]) for at in range(2, len(words), 5))
    return [*titles, body[0]._replace(words=words[:2]), *pieces]
