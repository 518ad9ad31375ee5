"""The `url` format: a board viewer's link, with four letters a cell. Nothing is ever fetched."""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import unquote, urlencode

from ..._base._errors import InputError, counted, quoted
from ..._io._lines import Line, skip_titles, whole_number
from ..._io._text import Notify
from .._labels import RIM, spelling_of, turned
from .._model import MOST_PIECES, Hint, Placement, Puzzle
from ._draft import Draft, counting, header_size
from ._losses import cannot_hold, label_number, numbered_labels
from ._options import Reading
from ._plain import lines_of

EMPTY = "aaaa"
_VIEWER = "https://e2.bucas.name/"
_LAST_LETTER = len(ascii_lowercase) - 1
_LAST_DRAWN = "w"  # the viewers have pictures for Eternity II's 22 labels and its rim
_IN_PARAMETER = r"""[^\s&#?/"'<>()\[\],;]"""
_KEY = rf"board_(?:w|h|edges|pieces)|(?<!{_IN_PARAMETER})(?:puzzle_size|hints|motifs_order|placed)"
_PARAMETER = rf"({_KEY})=((?:(?!board_){_IN_PARAMETER})*+)"
_LINK_KEY = re.compile(r"(?<![a-z])(?:board_edges|board_w|puzzle_size)(?:=|%3[Dd])")
# Under each `motifs_order`, the letters that show the same pictures by default. The viewers ignore any other order.
_DEFAULT_LETTERS = {
    "jef": "atojeqlgbupkfrmhcwvsnid",
    "marie": "abglqejotchmrfkpudinsvw",
    "jblackwood": "abglqejotchmrfkpudinsvw",
}


class Link(NamedTuple):
    size: tuple[int, int] | None
    cells: list[str]  # four letters each
    fields: dict[str, str]
    line: Line


def link_among(lines: list[Line]) -> Line | None:
    return next((line for line in lines if "_" in line.text and any(map(_LINK_KEY.search, line.words))), None)


def link_board(text: str) -> Link | None:
    """The full or partial board in a text, if that holds a link."""
    lines = lines_of(text)
    return _read_link(lines, lambda notice: None) if link_among(lines) else None


def read_url(lines: list[Line], notify: Notify) -> Draft:
    size, cells, fields, link = found = _read_link(lines, notify)
    if EMPTY in cells:
        empty = counted(cells.count(EMPTY), "empty cell")
        raise link.error(f"this link is a partial board, not a puzzle: it has {empty} ({EMPTY}), so pieces are missing")
    serials = tuple(piece_numbers(found))
    if len(set(serials)) != len(cells):
        serials = counting(len(cells))
        if fields.get("board_pieces"):
            notify("skipped board_pieces, which does not give each cell its own number: the serials are 1, 2, 3...")
    labels = [str(ascii_lowercase.index(letter)) for letter in "".join(cells)]
    settings = Reading(hints=_hints(fields.get("hints"), serials, size, link))
    return Draft(
        size, serials, labels, lambda _: link.number, settings, fields.get("motifs_order") or None, 0 in serials
    )


def _read_link(lines: list[Line], notify: Notify) -> Link:
    link = link_among(lines) or lines[0]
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
    return Link(size, [edges[at : at + 4] for at in range(0, len(edges), 4)], fields, link)


def _parameters(link: Line, after: list[Line]) -> dict[str, str]:
    """A mail program may have wrapped the link over the lines after it, and a web page escaped or bracketed it."""
    text = re.split(r"\s#\s", link.text)[0].strip()
    for line in after:
        if len(line.words) > 1 or not re.fullmatch(r"[\w&=%.>-]+", line.words[0]):
            raise line.error(f"a file holds one link, but there is more after it: {line.shown()} (put # before a note)")
        text += line.words[0]
    fields: dict[str, str] = {}
    for found in re.finditer(_PARAMETER, unquote(text)):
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
    return header_size(rows, cols, lambda _: link.number)


def piece_numbers(link: Link) -> list[int]:
    """`board_pieces`, if it has three digits a cell."""
    digits = link.fields.get("board_pieces", "")
    usable = len(digits) == 3 * len(link.cells) and digits.isascii() and digits.isdigit()
    return [int(digits[at : at + 3]) for at in range(0, len(digits), 3)] if usable else []


def _hints(listed: str | None, serials: tuple[int, ...], size: tuple[int, int] | None, link: Line) -> list[Hint]:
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


def write_url(puzzle: Puzzle, notify: Notify) -> str:
    """The pieces in their order, a cell each."""
    numbers = numbered_labels(puzzle, "url", _LAST_LETTER)
    if (RIM,) * 4 in (piece.edges for piece in puzzle.pieces):
        raise cannot_hold("url", "a piece whose labels are all 0, which it takes for an empty cell")
    edges = "".join(ascii_lowercase[number] for number in numbers)
    _check_drawn(edges, notify)
    return _link(puzzle, board_edges=edges)


def board_link(puzzle: Puzzle, placements: Iterable[Placement], notify: Notify) -> str:
    """A full or partial board, which reads back as itself.

    Where halves share a letter, `board_pieces` tells the pieces apart. Where that is not enough, `placed` gives each
    cell's piece and turns. It is our own parameter, which a viewer ignores.
    """
    letters = link_letters(puzzle)
    _check_drawn(letters.values(), notify)
    places = {serial: place for place, serial in enumerate(puzzle._serials)}
    edges, pieces, codes = ([blank] * (puzzle.rows * puzzle.cols) for blank in (EMPTY, "000", "x"))
    is_numbered = bool(puzzle._paired()) and len(places) < 1000
    is_unclear = bool(puzzle._paired()) and not is_numbered
    for row, col, serial, turns, lying in placements:
        cell, spelt = row * puzzle.cols + col, "".join(map(letters.__getitem__, lying))
        edges[cell], pieces[cell], codes[cell] = spelt, f"{places[serial] + 1:03}", str(4 * places[serial] + turns)
        is_unclear |= any(spelt == spelt[by:] + spelt[:by] and turned(lying, by) != lying for by in (1, 2))
    if any(codes[row * puzzle.cols + col] == "x" for row, col in puzzle._places):
        is_unclear |= any({letters[label] for label in piece.edges} == {"a"} for piece in puzzle.pieces)
    numbered = {"board_pieces": "".join(pieces)} if is_numbered else {}
    placed = {"placed": "-".join(codes)} if is_unclear else {}
    return _link(puzzle, **numbered, board_edges="".join(edges), **placed)


def link_letters(puzzle: Puzzle) -> dict[str, str]:
    """Each label's letter on a board. The rim is `a`, a number keeps its own letter, and any other takes a free one."""
    # A viewer matches like with like, so the two halves of a pair go by one name.
    names = {
        label: min(label, puzzle._partner(label), key=lambda half: (half[0] == "-", half)) for label in puzzle._labels
    }
    numbers = {name: label_number(name, _LAST_LETTER) or None for name in sorted(names.values())} | {puzzle.rim: 0}
    if len(numbers) > len(ascii_lowercase):
        raise InputError(
            f"a link has letters for {_LAST_LETTER} labels and the rim, but this board has {len(numbers) - 1:,}"
        )
    free = (number for number in range(len(ascii_lowercase)) if number not in numbers.values())
    letters = {name: ascii_lowercase[next(free) if number is None else number] for name, number in numbers.items()}
    return {label: letters[name] for label, name in names.items()}


def in_motifs_of(puzzle: Puzzle, link: Link) -> list[str]:
    """The link's cells, in the letters that show the same pictures under the puzzle's own `motifs_order`."""
    theirs, ours = (
        _DEFAULT_LETTERS.get(order or "", ascii_lowercase[:23])
        for order in (link.fields.get("motifs_order"), spelling_of(puzzle).motifs_order)
    )
    table = str.maketrans(ascii_lowercase[:23], "".join(ascii_lowercase[ours.index(letter)] for letter in theirs))
    return [cell.translate(table) for cell in link.cells]


def _check_drawn(letters: Iterable[str], notify: Notify) -> None:
    if beyond := sorted({letter for letter in letters if letter > _LAST_DRAWN}):
        notify(
            f"the viewer's letters end at {_LAST_DRAWN} (22 labels and the rim), so it cannot draw {', '.join(beyond)}"
        )


def _link(puzzle: Puzzle, **board: str) -> str:
    motifs = {"motifs_order": order} if (order := spelling_of(puzzle).motifs_order) else {}
    fields = {"puzzle": "tilewright", "board_w": puzzle.cols, "board_h": puzzle.rows, **board, **motifs}
    return f"{_VIEWER}#{urlencode(fields)}\n"
