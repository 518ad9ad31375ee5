"""A file of words that is no puzzle as it stands.

The lines that could be titles are left out, one more at a time, and then those that could be notes below the pieces. So
a line is skipped only when the data is whole without it and not with it. If nothing fits, the error is that of the
format which most lines resemble.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..._base._errors import InputError
from ..._io._lines import Line, may_be_title, skipped, whole_numbers
from ..._io._text import Notify
from .._model import Puzzle
from ._columns import read_columns
from ._draft import Draft, finish, header_size
from ._options import Reading
from ._plain import read_contest, read_pieces, with_serials
from ._table import Table, sheet_error
from ._titles import column_order, packed_advice, possible_notes, possible_titles

_Reader = Callable[[Table, Notify], Draft]


def read_untidy(lines: list[Line], reading: Reading, notify: Notify) -> Puzzle:
    widths = Counter(len(line.words) for line in lines)
    is_contest = reading.format == "contest" if reading.format else widths[5] > widths[4]
    readers: list[_Reader] = [read_contest, read_pieces] if is_contest else [read_pieces, read_contest]
    if reading.format:
        del readers[1]
    if reading.format != "pieces":
        readers.append(partial(_run_together, forced=bool(reading.format)))
    failures: list[tuple[InputError, list[Line]]] = []
    for titles, body, notes in _trimmings(lines, 5 if is_contest else 4):
        for reader in readers:
            try:
                return _attempt(reader, titles, body, notes, reading, notify)
            except InputError as error:
                failures += [(error, body)] if reader is readers[0] and not notes else []
    if not reading.format and (puzzle := read_columns(lines, reading, notify)):
        return puzzle
    failure, body = failures[-1] if widths[4] or widths[5] else failures[0]
    if advice := packed_advice([line.words for line in lines]) or _without_first(readers[0], body, reading):
        failure = InputError(f"{failure.args[0]}; {advice}", line=failure.line or body[0].number)
    raise (not advice and sheet_error(lines)) or failure


def _trimmings(lines: list[Line], width: int) -> Iterator[tuple[list[Line], list[Line], list[Line]]]:
    """Ways to part the lines into titles, data and notes, the least trimmed first."""
    notes = possible_notes(lines, width)
    for below in ([], notes) if notes else ([],):
        above = lines[: len(lines) - len(below)]
        titles = possible_titles(above, width)
        for count in range(min(len(titles), len(above) - 1) + 1):
            left_out = {line.number for line in titles[:count]}
            yield titles[:count], [line for line in above if line.number not in left_out], below


def _attempt(
    reader: _Reader, titles: list[Line], body: list[Line], notes: list[Line], reading: Reading, notify: Notify
) -> Puzzle:
    """It gives notices only if it succeeds."""
    notices = [*map(skipped, titles), *(f"skipped line {line.number} as a note: {line.shown()}" for line in notes)]
    reading = reading._replace(edge_order=column_order(titles, reading.edge_order, notices.append))
    puzzle = finish(reader(Table(body), notices.append), reading, notices.append)
    for notice in notices:
        notify(notice)
    return puzzle


def _without_first(reader: _Reader, body: list[Line], reading: Reading) -> str | None:
    """A line of only numbers is never skipped, since it may be a header or a piece with a slip in it."""
    if len(body) > 2 and not may_be_title(body[0]):
        with suppress(InputError):
            rest = _attempt(reader, [], body[1:], [], reading, lambda notice: None)
            without = f"without line {body[0].number} this is a {rest.rows}x{rest.cols} puzzle"
            return f"{without}, so if that line is no piece, remove it or put # before it"
    return None


def _run_together(table: Table, notify: Notify, *, forced: bool) -> Draft:
    """The contest's words under any line breaks."""
    words = [word for line in table.lines for word in line.words]
    numbers = [line.number for line in table.lines for _ in line.words]
    sides = whole_numbers(words[:2], 2)
    if not sides or len(words) % 5 != 2:
        raise InputError("the words do not make a header and whole pieces")

    def line_of(piece: int) -> int:
        return numbers[max(2 + 5 * piece, 0)]

    draft = with_serials(header_size(sides[0], sides[1], line_of), words[2:], line_of)
    if not forced and sorted(draft.serials) != list(range(1, len(draft.serials) + 1)):
        if len(table.first) == 2 and all(len(line.words) == 4 for line in table.lines[1:]):
            raise InputError("this is the pieces format, with a quarter too many")
        notify("the lines do not hold a piece each, so every fifth word was read as a serial")
    return draft
