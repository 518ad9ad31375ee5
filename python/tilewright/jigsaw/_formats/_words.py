"""Parsing the lines of a `contest`, `pieces` or `packed` file strictly, once they have been classified."""

from functools import partial
from itertools import dropwhile

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, may_be_title, skipped, whole_number, whole_numbers
from ..._io._text import Notify
from .._labels import RIM
from .._model import Puzzle
from ._columns import Columns, check_fit, columns_of, edge_order_of, named_order
from ._draft import HEADER, Draft, clockwise, finish
from ._mistakes import another_puzzle, packed_advice, sheet_error
from ._options import Reading
from ._plain import draft_of, spelt
from ._size import IF_NO_PIECE, possible_sizes
from ._table import Table, sides_of, table_of


def read_words(lines: list[Line], reading: Reading, notify: Notify) -> Puzzle:
    try:
        if reading.format in (None, "contest") and (draft := _run_together(lines, reading, notify)):
            return finish(draft, reading, notify)
        columns = Columns(_unpacked(lines)) if reading.format == "packed" else columns_of(lines)
        width = {"contest": 5, "pieces": 4, "packed": 4}.get(reading.format or "")
        table = table_of(columns, width, partial(_is_whole, reading))
        return _from_table(table, columns, reading, notify)
    except InputError as error:
        cause = another_puzzle(lines) or sheet_error(lines) or error
        if reading.format != "packed" and (advice := packed_advice([line.words for line in lines])):
            cause = InputError(f"{cause.args[0]}; {advice}", line=cause.line or lines[0].number)
        raise cause from None


def _from_table(table: Table, columns: Columns, reading: Reading, notify: Notify) -> Puzzle:
    titles, header, rows, notes, width, strangers = table
    for line in titles:
        notify(skipped(line))
    for line in notes:
        notify(f"skipped line {line.number} as a note: {line.shown()}")
    if not (rows or header):
        raise titles[-1].error("there is no piece below these column names")
    check_fit(columns, rows)
    if rows:
        reading = reading._replace(edge_order=edge_order_of(titles, rows, columns, reading.edge_order, notify))
    for name, _ in columns.others:
        notify(f"skipped the column {quoted(name)}, which names no side")
    for line in strangers:
        likeness = "looks like column names" if named_order(line) else "is unlike the other pieces"
        notify(f"line {line.number} {likeness}, but was read as a piece: {IF_NO_PIECE}")
    if width == 5 and (columns.serials or not header):
        notify(f"column {columns.serials + 1} was read as the serials")
    try:
        return finish(_draft(table, reading, notify), reading, notify)
    except InputError as error:
        first = header or rows[0]
        fits_header = header and _is_whole(reading, header, rows)
        if not (fits_header or may_be_title(first)) and (size := _size_without(first, table, reading)):
            advice = "without line {} this is a {}x{} puzzle: ".format(first.number, *size) + IF_NO_PIECE
            raise InputError(f"{error.args[0]}; {advice}", line=error.line or first.number) from None
        raise


def _draft(table: Table, reading: Reading, notify: Notify) -> Draft:
    _, header, rows, _, width, _ = table
    for line in rows:
        if len(line.words) != width or "" in line.words or (reading.format == "packed" and not _is_packed(line)):
            raise _not_a_piece(line, table, reading.format == "packed")
    sides = sides_of(header) if header else None
    if header and sides == [len(rows)] != [1] and not (reading.size or reading.outline):
        raise header.error("a header of one number is the board's side, not the number of pieces")
    if sides == [len(rows)] != [1]:
        sides = None
    words = [word for line in rows for word in line.words]
    if width == 4 and len(rows) > 3 and words[::4] == spelt(len(rows)):
        notify("the first column counts up like serials, but was read as labels, since a line has only four words")
    is_unsure = not (header or reading.format or reading.size or reading.pairs or reading.halves or reading.match)
    if width == 4 and is_unsure and packed_advice([words]) and (len(rows) > 1 or not "".join(words).isalpha()):
        raise rows[0].error("if these words are labels, give --format pieces")

    def line_of(piece: int) -> int | None:
        return rows[piece].number if piece != HEADER else header.number if header else None

    return draft_of(sides, words, width, line_of)


def _not_a_piece(line: Line, table: Table, is_packed: bool) -> InputError:
    words, width = line.words, table.width
    if is_packed:
        return line.error(f"a packed piece is four characters run together, not {line.shown()}")
    if "" in words or (line.indent and len(words) < width):
        return line.error(f"a cell is empty in {line.shown()}")
    if len(words) < 3 and not table.header and line is table.rows[0]:
        return line.error(f"expected a header of whole numbers or a piece, not {line.shown()}")
    advice = ""
    if "#" in line.text:
        advice = " (a # begins a comment: put a label that begins with one in quotes)"
    elif len(words) > width and any(word.strip("():")[1:].isalpha() for word in words):
        advice = " (put # before a note, and a label that holds a space in quotes)"
    what = "four labels" if width == 4 else "a serial and four labels"
    return line.error(f"a piece is {what}, but {line.shown()} has {counted(len(words), 'word')}{advice}")


def _is_whole(reading: Reading, header: Line | None, rows: list[Line]) -> bool | None:
    if reading.spare or reading.reuse:
        return None
    if reading.outline:
        return len(rows) == "".join(reading.outline).count(".")
    if sides := reading.size or (header and sides_of(header)):
        return bool(len(rows) == sides[0] * sides[-1])
    return bool(_sizes(rows, len(rows[0].words), reading))


def _sizes(rows: list[Line], width: int, reading: Reading) -> list[tuple[int, int]]:
    if not rows or any(len(line.words) != width for line in rows):
        return []
    labels = clockwise([word for line in rows for word in line.words[-4:]], reading.edge_order)
    return possible_sizes(labels, reading.rim or RIM, reading)


def _size_without(first: Line, table: Table, reading: Reading) -> tuple[int, int] | None:
    """For a message. A line of only numbers is never skipped, since it may be a header or a piece with a slip in it."""
    rest = [line for line in table.rows if line is not first]
    sizes = _sizes(rest, table.width, reading) if len(rest) > 1 and not (reading.spare or reading.reuse) else []
    return sizes[0] if len(sizes) == 1 and reading.size in (None, sizes[0]) else None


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


def _run_together(lines: list[Line], reading: Reading, notify: Notify) -> Draft | None:
    """The contest's words under other line breaks: the header's two, and then just five for each of its cells."""
    body = list(dropwhile(lambda line: None in map(whole_number, line.words[:2]), lines))
    titles, words = lines[: len(lines) - len(body)], [word for line in body for word in line.words]
    sides = whole_numbers(words[:2], 2)
    if (
        not sides
        or len(words) != 2 + 5 * sides[0] * sides[1]
        or [len(line.words) for line in body] == [2] + [5] * (len(body) - 1)
    ):
        return None
    serials = whole_numbers(words[2::5], len(words) // 5)
    if not serials or "" in words or not all(map(may_be_title, titles)) or any(map(named_order, titles)):
        return None
    if not reading.format and sorted(serials) != list(range(1, len(serials) + 1)):
        is_line_a_piece = len(body[:2][-1].words) == 4 or len(body[0].words) == 5 or len(body) == len(serials) + 1
        if is_line_a_piece:  # and there are so many words by chance
            return None
        notify("the lines do not hold a piece each, so every fifth word was read as a serial")
    for line in titles:
        notify(skipped(line))
    numbers = [line.number for line in body for _ in line.words]
    return draft_of(sides, words[2:], 5, lambda piece: numbers[max(2 + 5 * piece, 0)])
