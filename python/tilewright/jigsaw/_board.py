"""Reading a board of a puzzle, in any form that Tilewright prints or that players share. Nothing is judged here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .._base._arguments import instance, whole
from .._base._errors import InputError, quoted
from .._io._decoding import decode
from ._formats._url import EMPTY, in_motifs_of, link_board, link_letters
from ._labels import Edges, normal_label, turned
from ._model import Placement, Puzzle, Scored, Solution
from ._rules import CellFault, Rules, in_answer, spelled_out
from ._rules import read_board as read_answer

Board = str | bytes | Solution | Scored | Iterable[Placement]
Lying = tuple[int | None, Edges]  # a serial, or None if no piece is left that has these labels; the labels as they lie
Cells = list[Lying | None]  # row by row; None is an empty cell


def rules_of(puzzle: Puzzle) -> Rules:
    def spelled(word: str) -> str:
        try:
            return normal_label(word, puzzle.match)
        except InputError:
            return word

    pieces = dict(zip(puzzle._serials, zip(*[iter(puzzle._labels)] * 4, strict=True), strict=True))
    rim = puzzle.rim if puzzle.border else None
    variants = puzzle.turn, rim, puzzle._partner, spelled, puzzle.outline, puzzle.reuse
    return Rules(puzzle.rows, puzzle.cols, pieces, puzzle.hints, *variants)


def read_board(puzzle: Puzzle, board: Board) -> Cells | None:
    """The cells, or None where the board says `impossible`. Raises `InputError` if it is unreadable."""
    instance("puzzle", puzzle, Puzzle)
    if isinstance(board, Solution | Scored):
        _check_size(puzzle, board.rows, board.cols)
        return _placed(puzzle, board.placements)
    if not isinstance(board, str | bytes | bytearray | memoryview):
        if not isinstance(board, Iterable):
            raise InputError(f"a board is text, a Solution, a Scored or placements, not {quoted(board)}")
        return _placed(puzzle, board)
    text = board.removeprefix("\ufeff") if isinstance(board, str) else decode(bytes(board))
    if is_answer_text(text):
        return read_answer(rules_of(puzzle), text)  # type: ignore[return-value]
    return _from_link(puzzle, text) if (start := _json_start(text)) is None else _from_json(puzzle, text, start)


def _json_start(text: str) -> int | None:
    """Where the object begins, if only comments and a Markdown fence come before it."""
    found = re.match(r"(?:[\s\ufeff]++|(?:#|//|```).*+)*+(?=\{)", text)
    return found.end() if found else None


def is_answer_text(text: str) -> bool:
    """Whether it is neither JSON nor a link. An answer begins with a serial or `-`, whatever its labels spell."""
    first = "".join(text.removeprefix("\ufeff").split(None, 1)[:1])
    return _json_start(text) is None and (not first.lstrip("+-").strip("0123456789") or "board_edges" not in text)


def answer_text(puzzle: Puzzle, board: Board) -> str:
    """A board in any form as the contest's text, with `-` for an empty cell."""
    if isinstance(board, str) and is_answer_text(board):
        return board
    if (cells := read_board(puzzle, board)) is None:
        return "impossible\n"
    for fault in unknown_pieces(puzzle, cells):
        raise InputError(str(fault))
    return "".join(f"{each[0]} {' '.join(map(in_answer, each[1]))}\n" if each else "-\n" for each in cells)


def unknown_pieces(puzzle: Puzzle, cells: Cells) -> list[CellFault]:
    return [
        CellFault(*divmod(cell, puzzle.cols), f"no unused piece has the labels {spelled_out(each[1])}")
        for cell, each in enumerate(cells)
        if each and each[0] is None
    ]


def _check_size(puzzle: Puzzle, rows: object, cols: object) -> None:
    if (rows, cols) != (puzzle.rows, puzzle.cols):
        raise InputError(f"the board is {quoted(rows)}x{quoted(cols)}, but the puzzle is {puzzle.rows}x{puzzle.cols}")


def _placed(puzzle: Puzzle, placements: Iterable[Any]) -> Cells:
    cells: Cells = [None] * (puzzle.rows * puzzle.cols)
    for each in placements:
        try:
            row, col, serial, _, (top, right, bottom, left) = each
        except (TypeError, ValueError):
            raise InputError(f"a placement has row, col, serial, turns and four edges, not {quoted(each)}") from None
        row, col = whole("a placement's row", row, 0), whole("a placement's column", col, 0)
        if row >= puzzle.rows or col >= puzzle.cols:
            raise InputError(f"cell {quoted(row)},{quoted(col)} is not on a {puzzle.rows}x{puzzle.cols} board")
        if cells[row * puzzle.cols + col]:
            raise InputError(f"row {row}, column {col}: the cell is filled twice")
        top, right, bottom, left = (normal_label(label, puzzle.match) for label in (top, right, bottom, left))
        cells[row * puzzle.cols + col] = whole("a serial", serial), (top, right, bottom, left)
    return cells


def _from_json(puzzle: Puzzle, text: str, start: int) -> Cells | None:
    from ._formats._json import load_json, unquoted

    fields = load_json(text, start)
    if fields.get("status") == "impossible":
        return None
    rows, cols = (fields.get(key, fields.get("size", getattr(puzzle, key))) for key in ("rows", "cols"))
    _check_size(puzzle, unquoted(rows), unquoted(cols))
    if isinstance(listed := fields.get("placements"), list):
        keys = Placement._fields
        return _placed(
            puzzle, ([unquoted(each.get(key)) for key in keys] if isinstance(each, dict) else each for each in listed)
        )
    # eternity2.dev's numbers go by the order of its own list of pieces, so its letters are the safer guide.
    if "board_edges" in fields:
        return _from_link(puzzle, f"board_edges={fields['board_edges']}&board_pieces={fields.get('board_pieces', '')}")
    if isinstance(codes := fields.get("board"), list) and len(codes) == len(puzzle.pieces):
        return [_decoded(puzzle, whole("a number in `board`", unquoted(code), -1)) for code in codes]
    raise InputError("the JSON of a board has `placements`, `board_edges`, or `board` with a number for each cell")


def _decoded(puzzle: Puzzle, code: int) -> Lying | None:
    """`code` is a piece's place in the puzzle times 4, plus its turns; or -1."""
    if code >= 4 * len(puzzle.pieces):
        raise InputError(f"`board` names piece {quoted(code // 4)}, counting from 0, and the puzzle has no such piece")
    return None if code < 0 else (puzzle.pieces[code // 4].serial, turned(puzzle.pieces[code // 4].edges, code % 4))


def _from_link(puzzle: Puzzle, text: str) -> Cells:
    if (link := link_board(text)) is None:
        raise InputError("the board is neither an answer, JSON nor a viewer's link")
    if link.size:
        _check_size(puzzle, *link.size)
    if len(link.cells) != len(puzzle.pieces):
        raise InputError(f"the board has {len(link.cells):,} cells, but the puzzle has {len(puzzle.pieces):,}")
    digits = link.fields.get("board_pieces", "")
    usable = len(digits) == 3 * len(link.cells) and digits.isascii() and digits.isdigit()
    places = [int(digits[at : at + 3]) - 1 for at in range(0, len(digits), 3)] if usable else []
    # A puzzle that was converted from a link has its letters, but no longer says which pictures they stood for.
    spellings = dict.fromkeys(map(tuple, (in_motifs_of(puzzle, link), link.cells)))
    readings = (_Matching(puzzle, spelt).cells(places) for spelt in spellings)
    return min(readings, key=lambda cells: len(unknown_pieces(puzzle, cells)))


class _Matching:
    """Finds the pieces that a link's letters stand for. Twins have the same letters, and so do the halves of a pair."""

    def __init__(self, puzzle: Puzzle, spelt: Sequence[str]) -> None:
        self._puzzle, self._spelt, self._letters = puzzle, spelt, link_letters(puzzle)
        self._cells: Cells = [None] * len(spelt)
        self._used: set[int] = set()
        # By letters and then by labels, the serials of the pieces that can lie so, and the turns that it takes.
        self._ways: dict[str, dict[Edges, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for serial, edges in puzzle.pieces:
            for turns in range(4):
                lying = turned(edges, turns)
                self._ways["".join(map(self._letters.__getitem__, lying))][lying].setdefault(serial, turns)

    def cells(self, places: Sequence[int]) -> Cells:
        """`places` may say which of the puzzle's pieces lies in each cell. It is believed where the letters agree."""
        puzzle = self._puzzle
        # An empty cell is spelt like a piece with the rim's label all round.
        blanks = sum(map(len, self._ways[EMPTY].values())) >= self._spelt.count(EMPTY)
        filled = [cell for cell, letters in enumerate(self._spelt) if blanks or letters != EMPTY]
        hinted = {hint.serial for hint in puzzle.hints}
        hints = {
            hint.row * puzzle.cols + hint.col: hint for hint in sorted(puzzle.hints, key=lambda h: h[3] is not None)
        }
        named = {cell: puzzle._serials[at] for cell, at in enumerate(places) if 0 <= at < len(places)}
        for cell in filled:
            if cell in hints:
                self._choose(cell, {hints[cell].serial}, hints[cell].turns)
            elif cell in named:
                self._choose(cell, {named[cell]} - hinted)
        everyone = set(puzzle._serials)
        for among in everyone - hinted, everyone:
            for cell in filled:
                self._choose(cell, among)
        labels = {letter: label for label, letter in self._letters.items()}
        for cell in filled:
            top, right, bottom, left = (labels.get(letter, f"({letter})") for letter in self._spelt[cell])
            self._cells[cell] = self._cells[cell] or (None, (top, right, bottom, left))
        return self._cells

    def _choose(self, cell: int, among: set[int], hinted_turns: int | None = None) -> None:
        """Fill the cell, if it is empty, with the first unused piece that is turned as it may be and matches most."""
        if self._cells[cell]:
            return
        puzzle, options = self._puzzle, []
        for edges, pieces in self._ways[self._spelt[cell]].items():
            unused = (serial for serial in pieces if serial in among and serial not in self._used)
            if (
                serial := min(unused, key=lambda serial: not puzzle.turn and pieces[serial] > 0, default=None)
            ) is not None:
                wrongly_turned = pieces[serial] > 0 and not puzzle.turn
                if hinted_turns is not None:
                    wrongly_turned = turned(edges, -hinted_turns) != turned(edges, -pieces[serial])
                options.append((wrongly_turned, -self._matches(cell, edges), serial, edges))
        if options:
            _, _, serial, edges = min(options)
            self._cells[cell] = serial, edges
            self._used.add(serial)

    def _matches(self, cell: int, edges: Edges) -> int:
        """The sides on which a neighbour shows the partner, less those on which it cannot, as far as that is known."""
        puzzle, (row, col), count = self._puzzle, divmod(cell, self._puzzle.cols), 0
        for side, (down, across) in enumerate([(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]):
            if 0 <= down < puzzle.rows and 0 <= across < puzzle.cols:
                other = down * puzzle.cols + across
                ways = [lying[1]] if (lying := self._cells[other]) else self._ways[self._spelt[other]]
                fits = {way[side ^ 2] == puzzle._partner(edges[side]) for way in ways}
                count += (True in fits) - (False in fits)
        return count
