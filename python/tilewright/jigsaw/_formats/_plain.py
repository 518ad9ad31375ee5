"""The two formats that are only words: `contest` (a serial and four labels a line) and `pieces` (four labels).

Each is tried on the whole file. Only if none fits are the lines that could be titles left out, one more at a time, so
a title is skipped only when the data is whole without it and not with it. If nothing fits, the error is that of the
format which most lines resemble.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, skipped, whole_number, whole_numbers
from ..._io._text import Notify
from .._model import Puzzle
from ._draft import Draft, Entry, Reading, finish, header_size
from ._titles import column_order, named_order, possible_titles

_Reader = Callable[[list[Line], Notify], Draft]


def read_plain(lines: list[Line], reading: Reading, notify: Notify) -> Puzzle:
    widths = Counter(len(line.words) for line in lines)
    is_contest = reading.format == "contest" if reading.format else widths[5] > widths[4]
    readers: list[_Reader] = [_contest, _pieces] if is_contest else [_pieces, _contest]
    if reading.format:
        del readers[1]
    if reading.format != "pieces":
        readers.append(partial(_run_together, forced=bool(reading.format)))
    titles = possible_titles(lines, 5 if is_contest else 4)
    failures: list[InputError] = []
    for count in range(min(len(titles), len(lines) - 1) + 1):
        for reader in readers:
            try:
                puzzle, notices = _attempt(reader, lines, titles[:count], reading)
            except InputError as error:
                failures += [error] if reader is readers[0] else []
                continue
            for notice in notices:
                notify(notice)
            return puzzle
    raise failures[-1] if widths[4] or widths[5] else failures[0]


def _attempt(reader: _Reader, lines: list[Line], titles: list[Line], reading: Reading) -> tuple[Puzzle, list[str]]:
    notices = list(map(skipped, titles))
    reading = reading._replace(edge_order=column_order(titles, reading.edge_order, notices.append))
    left_out = {line.number for line in titles}
    draft = reader([line for line in lines if line.number not in left_out], notices.append)
    return finish(_whole_labels(draft, notices.append), reading, notices.append), notices


def _contest(lines: list[Line], notify: Notify) -> Draft:
    header, *body = lines
    if not (sides := whole_numbers(header, 2)):
        advice = " (if these are pieces with serials, add that line)" if len(header.words) == 5 else ""
        raise header.error(f"the contest format begins with a header, ROWS COLS, not {header.shown()}{advice}")
    size = header_size(sides[0], sides[1], header)
    entries = []
    for line in body:
        _check_words(line, 5, "a serial and four labels")
        entries.append(Entry(_serial(line.words[0], line), line.words[1:], line.number))
    return Draft(size, entries, header.number)


def _pieces(lines: list[Line], notify: Notify) -> Draft:
    size = header = None
    if sides := whole_numbers(lines[0], 2) or whole_numbers(lines[0], 1):
        if sides == [len(lines) - 1] != [1]:
            raise lines[0].error("a header of one number is the board's side, not the number of pieces")
        size, header, lines = header_size(sides[-1], sides[0], lines[0]), lines[0].number, lines[1:]
    elif len(lines[0].words) < 3:
        raise lines[0].error(f"expected a header of whole numbers or a piece, not {lines[0].shown()}")
    for line in lines:
        _check_words(line, 4, "four labels")
    if lines and named_order(lines[0]) and not {*lines[0].words} & {word for line in lines[1:] for word in line.words}:
        notify(f"line {lines[0].number} looks like column names, but the puzzle is whole with it as a piece")
    if len(lines) > 3 and all(line.words[0] == str(serial) for serial, line in enumerate(lines, 1)):
        notify("the first column counts up like serials, but was read as labels, since a line has only four words")
    return Draft(size, [Entry(serial, line.words, line.number) for serial, line in enumerate(lines, 1)], header)


def _run_together(lines: list[Line], notify: Notify, *, forced: bool) -> Draft:
    """The contest's words under any line breaks."""
    words = [(word, line) for line in lines for word in line.words]
    sides = whole_numbers(lines[0]._replace(words=[word for word, _ in words[:2]]), 2)
    if not sides or len(words) % 5 != 2:
        raise InputError("the words do not make a header and whole pieces")
    entries = [
        Entry(_serial(*words[at]), [word for word, _ in words[at + 1 : at + 5]], words[at][1].number)
        for at in range(2, len(words), 5)
    ]
    if not forced and sorted(entry.serial for entry in entries) != list(range(1, len(entries) + 1)):
        if len(lines[0].words) == 2 and all(len(line.words) == 4 for line in lines[1:]):
            raise InputError("this is the pieces format, with a quarter too many")
        notify("the lines do not hold a piece each, so every fifth word was read as a serial")
    return Draft(header_size(sides[0], sides[1], lines[0]), entries, lines[0].number)


def _serial(word: str, line: Line) -> int:
    if (serial := whole_number(word)) is None:
        raise line.error(f"a piece begins with its serial, a whole number, not {quoted(word)}")
    return serial


def _check_words(line: Line, count: int, what: str) -> None:
    if "" in line.words or (line.indent and len(line.words) < count):
        raise line.error(f"a cell is empty in {line.shown()}")
    if len(line.words) != count:
        advice = " (a # begins a comment: put a label that begins with one in quotes)" if "#" in line.text else ""
        raise line.error(f"a piece is {what}, but {line.shown()} has {counted(len(line.words), 'word')}{advice}")


def _whole_labels(draft: Draft, notify: Notify) -> Draft:
    """NumPy saves `1.000e+00`, and a data frame `1.0` in a column with a gap in it, such as a header leaves."""
    labels = {label for entry in draft.entries for label in entry.labels}
    floats = {label: whole_number(label) for label in labels if "." in label or "e+" in label.lower()}
    if not floats or None in floats.values():
        return draft
    notify(f"labels such as {quoted(min(floats))} were read as whole numbers")
    entries = [each._replace(labels=[floats.get(label, label) for label in each.labels]) for each in draft.entries]
    return draft._replace(entries=entries)
