"""A board that is saved as a table, with the separators, titles and column names that a puzzle may have."""

from itertools import takewhile

from ..._base._errors import counted, quoted
from ..._io._answers import words_of
from ..._io._decoding import decode
from ..._io._lines import MOST_TITLES, Line, may_be_title, whole_number, whole_numbers
from ..._io._text import Notify
from .._labels import CLOCKWISE
from .._model import Puzzle
from .._rules import in_answer
from ._columns import Columns, columns_of, named_order, read_heading
from ._draft import clockwise
from ._plain import lines_of, serial_of

_EMPTY = ["-"]


def as_answer(puzzle: Puzzle, text: str, notify: Notify) -> str:
    """The board as the contest's words. Nothing is judged, and what is no table is left for the judge to refuse."""
    cells, labels = puzzle.rows * puzzle.cols, set(puzzle._labels)
    if _is_answer(words_of(text, 5 * cells + 1), cells, labels):
        return text
    columns = columns_of(lines_of(decode(text)))
    lines = columns.lines

    def is_title(line: Line) -> bool:
        if line == columns.names or (named_order(line) and serial_of(line.words[0]) is None):
            return True
        if line is lines[0] and line.words == [*"01234"] and len(lines) > cells:  # as pandas numbers its columns
            return True
        known = sum(word in labels for word in line.words[:5])
        is_numbered = len(line.words) >= 4 and serial_of(line.words[0]) is not None
        if known > 3 or (is_numbered and (known > 2 or len(lines) - lines.index(line) <= cells)):
            return False
        return may_be_title(line) and line.words[0] not in ("-", "impossible")

    titles = list(takewhile(is_title, lines[:MOST_TITLES]))
    rows = [line._replace(words=_EMPTY) if {*line.words} <= {"-", ""} else line for line in lines[len(titles) :]]
    if not rows or (titles and rows[0].words[0] == "impossible"):
        return text
    filled = [line for line in rows if line.words != _EMPTY]
    widths = {len(line.words) for line in filled}
    order = read_heading(titles, filled or rows, columns if filled else Columns(rows), CLOCKWISE, notify)
    if whole_numbers(rows[0].words, 2) and len(rows) == cells + 1 and widths <= {2, 5}:
        raise rows[0].error(f"a board has no header, so remove {rows[0].shown()}")
    # An answer's words may be under any line breaks, so only a table of another kind is refused here.
    is_table = columns.names or order != CLOCKWISE or (len(rows) == cells and len(widths) == 1)
    for line in filled:
        if "" in line.words:
            raise line.error(f"a cell is empty in {line.shown()}")
        if is_table and (count := len(line.words)) != 5:
            found = {2: "a piece and its turns", 4: "four words alone"}.get(count) or counted(count, "word")
            raise line.error(f"a line of a board needs a serial and four labels, not {found}: {line.shown()}")

    def spelt(word: str) -> str:
        number = None if word in labels else serial_of(word)
        return in_answer(word) if number is None else str(number)

    answer = [" ".join(map(spelt, line.words[:1] + clockwise(line.words[1:], order))) + "\n" for line in rows]
    return "".join(_by_place(answer, rows, columns, puzzle, notify))


def _is_answer(words: list[str], cells: int, labels: set[str]) -> bool:
    """Whether white space alone parts the words. An answer does not quote a label such as `a,b` or `#c`."""
    if not words or words[0] == "impossible":
        return True
    if not (words[0] == "-" or words[0].lstrip("+-").isdigit()):
        return False
    if any("," in label or ";" in label or label[0] in "#\"'`\u201c\u2018" for label in labels):
        return True
    is_whole = len(words) + 4 * words.count("-") >= 5 * cells >= len(words)
    return is_whole and all(word == "-" or word.lstrip("+-").isdigit() for word in set(words) - labels)


def _by_place(answer: list[str], rows: list[Line], columns: Columns, puzzle: Puzzle, notify: Notify) -> list[str]:
    """Columns named `row` and `col`, or `y` and `x`, say which cell each line is."""
    others = {name.lower().replace("column", "col"): cells for name, cells in columns.others}
    places = others.get("row", others.get("y")), others.get("col", others.get("x"))
    if not (places[0] and places[1] and len(places[0]) == len(rows)):
        for name, _ in columns.others:
            notify(f"skipped the column {quoted(name)}, which names no side: the lines are the cells, row by row")
        return answer
    placed = ["-\n"] * (puzzle.rows * puzzle.cols)
    for line, words, row, col in zip(rows, answer, *(map(whole_number, each or ()) for each in places), strict=True):
        if row is None or col is None or not (0 <= row < puzzle.rows and 0 <= col < puzzle.cols):
            raise line.error(f"row and col count from 0, on a {puzzle.rows}x{puzzle.cols} board: {line.shown()}")
        if placed[row * puzzle.cols + col] != "-\n":
            raise line.error(f"row {row}, column {col}: the cell is filled twice")
        placed[row * puzzle.cols + col] = words
    return placed
