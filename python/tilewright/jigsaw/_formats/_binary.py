"""The `binary-csv` format: labels in 16 binary digits, with all ones for the rim, and hints at a line's end."""

import re

from ..._base._errors import counted, quoted
from ..._io._lines import Line, may_be_title, skip_titles, whole_numbers
from ..._io._text import Notify
from .._model import Hint, Puzzle
from ._draft import Draft, counting, header_size
from ._losses import cannot_hold, numbered_labels
from ._options import Reading
from ._plain import sides_of

_RIM = 0xFFFF
_LABEL = re.compile("[01]{1,16}")
_AS_SAVED = re.compile(r"[01]{1,16}|1(?:[.,]1*)?[eE]\+15")
_ROUNDED_RIM = re.compile(r"1(?:[.,]1*)?[eE]\+15|1{15}0")


def is_binary(line: Line) -> bool:
    """Four binary labels, even after a spreadsheet has taken them for numbers."""
    labels = line.words[:4]
    long = sum(len(label) == 16 or "+" in label for label in labels)
    return len(labels) == 4 and long >= (4 if len(line.words) == 5 else 1) and all(map(_AS_SAVED.fullmatch, labels))


def read_binary(lines: list[Line], notify: Notify) -> Draft:
    lines = _past_titles(lines, notify)
    size = header = None
    if lines and (sides := sides_of(lines[0].words)):
        header = lines[0].number
        size, lines = header_size(sides[-1], sides[0], lambda _: header), _past_titles(lines[1:], notify)
    labels, hints = [], []
    for serial, line in enumerate(lines, 1):
        if "" in line.words:
            raise line.error(f"a cell is empty in {line.shown()}")
        if len(line.words) not in (4, 7):
            found = counted(len(line.words), "cell")
            raise line.error(f"a piece is four labels and perhaps x, y and turns, but this line has {found}")
        labels += _labels(line)
        if hint := _hint(line, serial, size):
            hints.append(hint)
    numbers = [*(line.number for line in lines), header]
    return Draft(size, counting(len(lines)), labels, numbers.__getitem__, Reading(hints=hints))


def _past_titles(lines: list[Line], notify: Notify) -> list[Line]:
    for at, line in enumerate(lines):
        if not may_be_title(line) or (len(line.words) >= 4 and sum(map(bool, map(_LABEL.fullmatch, line.words))) > 2):
            skip_titles(lines[:at], notify)
            return lines[at:]
    return lines


def _labels(line: Line) -> list[str]:
    words = line.words[:4]
    for word in words:
        # Lost leading zeros lose nothing, but a spreadsheet also rounds to 15 digits.
        if _ROUNDED_RIM.fullmatch(word) and any(len(each) < 16 for each in words):
            raise line.error(f"a spreadsheet has rounded a label to {quoted(word)}: keep the labels as text")
        if not _LABEL.fullmatch(word):
            raise line.error(f"a label is 16 binary digits, not {quoted(word)}")
    return [str(int(word, 2) % _RIM) for word in words]


def _hint(line: Line, serial: int, size: tuple[int, int] | None) -> Hint | None:
    if len(line.words) == 4:
        return None
    given = ",".join(line.words[4:])
    if not (numbers := whole_numbers(line.words[4:], 3)):
        raise line.error(f"a hint's x, y and turns are whole numbers, not {quoted(given)}")
    col, row, turns = numbers
    if turns not in range(4) or (size and not (0 <= row < size[0] and 0 <= col < size[1])):
        raise line.error(f"a hint's x and y are a cell of the board, and its turns 0 to 3, not {quoted(given)}")
    return Hint(row, col, serial, turns) if any(numbers) else None


def write_binary(puzzle: Puzzle) -> str:
    if puzzle.rows != puzzle.cols:
        raise cannot_hold("binary-csv", "a board that is not square")
    words = [f"{number or _RIM:016b}" for number in numbered_labels(puzzle, "binary-csv", _RIM - 1)]
    places: dict[int, str] = {}
    for row, col, serial, turns in puzzle.hints:
        if turns is None:
            raise cannot_hold("binary-csv", "a hint with no turns")
        if not (row or col or turns):
            raise cannot_hold("binary-csv", "a hint at 0,0 with 0 turns, which it takes for no hint")
        if places.setdefault(serial, f"{col},{row},{turns}") != f"{col},{row},{turns}":
            raise cannot_hold("binary-csv", "two hints for one piece")
    pieces = (",".join([*words[4 * each - 4 : 4 * each], places.get(each, "0,0,0")]) for each in puzzle._serials)
    return "".join(f"{line}\n" for line in (puzzle.rows, *pieces))
