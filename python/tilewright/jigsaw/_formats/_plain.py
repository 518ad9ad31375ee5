"""The two formats that are only words: `contest` (a serial and four labels a line) and `pieces` (four labels)."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, whole_number, whole_numbers
from ..._io._text import Notify
from ._draft import Draft, counting, header_size
from ._table import Table


def read_contest(table: Table, notify: Notify) -> Draft:
    if not (sides := whole_numbers(table.first, 2)):
        header = table.lines[0]
        advice = " (if these are pieces with serials, add that line)" if len(header.words) == 5 else ""
        raise header.error(f"the contest format begins with a header, ROWS COLS, not {header.shown()}{advice}")
    line_of = _line_of(table, 1)
    size = header_size(sides[0], sides[1], line_of)
    return with_serials(size, _words(table, 1, 5, "a serial and four labels"), line_of)


def read_pieces(table: Table, notify: Notify) -> Draft:
    first = table.first
    sides = whole_numbers(first, 2) or whole_numbers(first, 1)
    if not sides and len(first) < 3:
        raise table.lines[0].error(f"expected a header of whole numbers or a piece, not {table.lines[0].shown()}")
    start = 1 if sides else 0
    line_of = _line_of(table, start)
    labels = _words(table, start, 4, "four labels")
    serials = counting(len(labels) // 4)
    if sides == [len(serials)] != [1]:
        raise table.lines[0].error("a header of one number is the board's side, not the number of pieces")
    size = header_size(sides[-1], sides[0], line_of) if sides else None
    if labels and set(labels[:4]).isdisjoint(labels[4:]):
        from ._titles import named_order

        if named_order(table.lines[start]):
            notify(f"line {line_of(0)} looks like column names, but the puzzle is whole with it as a piece")
    if len(serials) > 3 and labels[::4] == _spelt(len(serials)):
        notify("the first column counts up like serials, but was read as labels, since a line has only four words")
    return Draft(size, serials, labels, line_of)


def with_serials(size: tuple[int, int] | None, words: list[str], line_of: Callable[[int], int | None]) -> Draft:
    """From five words a piece."""
    spelt = words[::5]
    del words[::5]
    if spelt == _spelt(len(spelt)):
        return Draft(size, counting(len(spelt)), words, line_of)
    serials = []
    for place, word in enumerate(spelt):
        if (serial := whole_number(word)) is None:
            raise InputError(f"a piece begins with its serial, a whole number, not {quoted(word)}", line=line_of(place))
        serials.append(serial)
    return Draft(size, tuple(serials), words, line_of)


@lru_cache(maxsize=128)
def _spelt(count: int) -> list[str]:
    return list(map(str, counting(count)))


def _line_of(table: Table, start: int) -> Callable[[int], int | None]:
    return lambda piece: table.lines[start + piece].number if start + piece >= 0 else None


def _words(table: Table, start: int, width: int, what: str) -> list[str]:
    if isinstance(words := table.words(start, width), Line):
        raise _not_a_piece(words, width, what)
    return words


def _not_a_piece(line: Line, width: int, what: str) -> InputError:
    if "" in line.words or (line.indent and len(line.words) < width):
        return line.error(f"a cell is empty in {line.shown()}")
    advice = " (if there is a note on this line, put # before the note)" * line.words[-1][1:].isalpha()
    if "#" in line.text:
        advice = " (a # begins a comment: put a label that begins with one in quotes)"
    return line.error(f"a piece is {what}, but {line.shown()} has {counted(len(line.words), 'word')}{advice}")


def piece_lines(serials: tuple[int, ...], labels: Sequence[str]) -> str:
    """A serial and four labels a line."""
    return ("%d %%s %%s %%s %%s\n" * len(serials)) % serials % tuple(labels)


def answer_lines(serials: tuple[int, ...], labels: Sequence[str]) -> str:
    """`piece_lines`, with quotes only where a checker needs them to tell the words apart."""
    text = piece_lines(serials, labels)
    if text.count(" ") == len(labels):
        return text
    from .._rules import in_answer

    return piece_lines(serials, [*map(in_answer, labels)])
