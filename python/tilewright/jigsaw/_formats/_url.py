"""The `url` format: a board viewer's link, with four letters a cell. Nothing is ever fetched."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, skip_titles, whole_number
from ..._io._text import Notify
from .._labels import RIM, partner
from .._model import MOST_PIECES, Hint, Placement, Puzzle
from ._draft import Draft, Entry, header_size
from ._writing import cannot_hold, label_number, numbered_labels

_VIEWER = "https://e2.bucas.name/"
_EMPTY = "aaaa"
_LAST_LETTER = len(ascii_lowercase) - 1
_PARAMETER = re.compile(r"""\b(board_(?:[wh]|edges|pieces)|puzzle_size|hints)=([^\s&#"'<>)\],;]*+)""")


def read_url(lines: list[Line], link: Line, notify: Notify) -> Draft:
    at = lines.index(link)
    skip_titles(lines[:at], notify)
    fields = _parameters(link, lines[at + 1 :])
    if not (edges := fields.get("board_edges")):
        raise link.error("a viewer's link has board_edges, and this has none")
    if stray := re.search("[^a-z]", edges):
        raise link.error(f"board_edges is made of the letters a to z, but has {quoted(stray[0])}")
    size = _size(fields, link)
    if size and len(edges) != (wanted := 4 * size[0] * size[1]):
        raise link.error(
            f"too {'few' if len(edges) < wanted else 'many'} pieces: a {size[0]}x{size[1]} board takes {wanted:,} "
            f"letters in board_edges, not {len(edges):,}"
        )
    if len(edges) % 4 or len(edges) > 4 * MOST_PIECES:
        raise link.error(f"board_edges has {len(edges):,} letters, not four each for up to {MOST_PIECES:,} cells")
    cells = [edges[at : at + 4] for at in range(0, len(edges), 4)]
    if _EMPTY in cells:
        empty = counted(cells.count(_EMPTY), "empty cell")
        raise link.error(
            f"this link is a partial board, not a puzzle: it has {empty} ({_EMPTY}), so pieces are missing"
        )
    serials = _serials(fields.get("board_pieces"), len(cells), notify)
    entries = [
        Entry(serial, [ascii_lowercase.index(letter) for letter in cell], link.number)
        for serial, cell in zip(serials, cells, strict=True)
    ]
    return Draft(size, entries, link.number, _hints(fields.get("hints"), serials, size, link))


def _parameters(link: Line, after: list[Line]) -> dict[str, str]:
    """A mail program may have wrapped the link over the lines after it, and a web page escaped it."""
    text = re.split(r"\s#\s", link.text)[0].strip()
    for line in after:
        if len(line.words) > 1 or not re.fullmatch(r"[\w&=%.>-]+", line.words[0]):
            raise line.error(f"a file holds one link, but there is more after it: {line.shown()}")
        text += line.words[0]
    if "%" in text:
        from urllib.parse import unquote

        text = unquote(text)
    fields: dict[str, str] = {}
    for found in _PARAMETER.finditer(text):
        if found[1] in fields:
            raise link.error(f"a file holds one link, but {found[1]} appears twice")
        fields[found[1]] = found[2].removesuffix(".")
    return fields


def _size(fields: dict[str, str], link: Line) -> tuple[int, int] | None:
    sides = {key: whole_number(fields[key]) for key in ("board_h", "board_w", "puzzle_size") if key in fields}
    if not sides:
        return None
    for key, side in sides.items():
        if side is None:
            raise link.error(f"{key} must be a whole number, not {quoted(fields[key])}")
    rows, cols = (sides.get(key, sides.get("puzzle_size")) for key in ("board_h", "board_w"))
    if rows is None or cols is None:
        raise link.error("a viewer's link has both board_w and board_h, or puzzle_size")
    if "puzzle_size" in sides and not rows == cols == sides["puzzle_size"]:
        raise link.error("puzzle_size contradicts board_w or board_h")
    return header_size(rows, cols, link)


def _serials(numbers: str | None, count: int, notify: Notify) -> list[int]:
    """`board_pieces` has three digits a cell."""
    if numbers:
        if len(numbers) == 3 * count and numbers.isascii() and numbers.isdigit():
            serials = [int(numbers[at : at + 3]) for at in range(0, len(numbers), 3)]
            if len(set(serials) - {0}) == count:
                return serials
        notify("skipped board_pieces, which does not give each cell its own number: the serials are 1, 2, 3...")
    return list(range(1, count + 1))


def _hints(listed: str | None, serials: list[int], size: tuple[int, int] | None, link: Line) -> list[Hint]:
    """Each is CELL.TURNS. The link shows the piece after those turns, so it stays just as it is read."""
    if not listed:
        return []
    if not size:
        raise link.error("a link with hints must give its size")
    hints = []
    for item in listed.split("-"):
        found = re.fullmatch(r"([0-9]{1,4})(?:\.[0-3])?", item)
        if not found or (cell := int(found[1])) >= len(serials):
            raise link.error(f"a hint is CELL.TURNS, with a cell from 0 to {len(serials) - 1}, not {quoted(item)}")
        hints.append(Hint(cell // size[1], cell % size[1], serials[cell], 0))
    return hints


def write_url(puzzle: Puzzle) -> str:
    """The pieces in their order, a cell each."""
    numbers = numbered_labels(puzzle, "url", _LAST_LETTER)
    if (RIM,) * 4 in (piece.edges for piece in puzzle.pieces):
        raise cannot_hold("url", "a piece whose labels are all 0, which it takes for an empty cell")
    return _link(puzzle.rows, puzzle.cols, "".join(ascii_lowercase[number] for number in numbers))


def board_link(rows: int, cols: int, placements: Iterable[Placement]) -> str:
    """A link is only a picture here, so a label with no letter of its own takes a free one."""
    board = {each.row * cols + each.col: each.edges for each in placements}
    touching = [(edges[2], board[cell + cols][0]) for cell, edges in board.items() if cell + cols in board]
    touching += [
        (edges[1], board[cell + 1][3]) for cell, edges in board.items() if (cell + 1) % cols and cell + 1 in board
    ]
    halves = any(one != other == partner(one, "opposite") for one, other in touching)
    # A viewer matches like with like, so two halves share a letter.
    names = {label: label.removeprefix("-") if halves else label for edges in board.values() for label in edges}
    numbers = {name: label_number(name, _LAST_LETTER) for name in sorted({RIM, *names.values()})}
    if len(numbers) > len(ascii_lowercase):
        raise InputError(f"a link has letters for {_LAST_LETTER} labels and 0, but this board has {len(numbers) - 1:,}")
    free = (number for number in range(len(ascii_lowercase)) if number not in numbers.values())
    letters = {name: ascii_lowercase[next(free) if number is None else number] for name, number in numbers.items()}
    cells = {cell: "".join(letters[names[label]] for label in edges) for cell, edges in board.items()}
    return _link(rows, cols, "".join(cells.get(cell, _EMPTY) for cell in range(rows * cols)))


def _link(rows: int, cols: int, edges: str) -> str:
    return f"{_VIEWER}#puzzle=tilewright&board_w={cols}&board_h={rows}&board_edges={edges}\n"
