"""Reading a board of a puzzle, in any form that Tilewright prints or that players share. Nothing is judged here."""

import re
import warnings
from collections.abc import Iterable
from typing import Any

from .._base._arguments import instance, whole
from .._base._errors import InputError, quoted
from .._io._decoding import decode
from .._io._text import Notify
from ._formats._board_link import Cells as Cells
from ._formats._board_link import Lying, decoded, link_cells
from ._formats._board_table import as_answer
from ._formats._url import link_board
from ._labels import normal_label, spelling_of, turned
from ._model import Placement, Puzzle, Scored, Solution
from ._rules import CellFault, Rules, in_answer, spelled_out
from ._rules import read_board as read_answer

Board = str | bytes | Solution | Scored | Iterable[Placement]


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


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=6)


def read_board(puzzle: Puzzle, board: Board, notify: Notify = _warn) -> Cells | None:
    """The cells, or None where the board says `impossible`. Raises `InputError` if it is unreadable."""
    cells = _as_written(instance("puzzle", puzzle, Puzzle), board, notify)
    return _renumbered(puzzle, cells, notify) if cells and spelling_of(puzzle).is_link_from_zero else cells


def _renumbered(puzzle: Puzzle, cells: Cells, notify: Notify) -> Cells:
    """A board that 0.2 saved for such a link numbers the pieces by their places in it, from 1. Its labels show that."""
    pieces = dict(puzzle.pieces)
    serials: dict[int | None, int] = dict(enumerate(puzzle._serials, 1))

    def fits(board: Cells) -> bool:
        return all(
            serial in pieces and any(turned(edges, turns) == pieces[serial] for turns in range(4))
            for serial, edges in filter(None, board)
        )

    renumbered: Cells = [each and (serials.get(each[0]), each[1]) for each in cells]
    if fits(cells) or not fits(renumbered):
        return cells
    notify("the board numbers the pieces by their places in the link, from 1, so they were given the link's serials")
    return renumbered


def _as_written(puzzle: Puzzle, board: Board, notify: Notify) -> Cells | None:
    if isinstance(board, Solution | Scored):
        _check_size(puzzle, board.rows, board.cols)
        return _placed(puzzle, board.placements)
    if not isinstance(board, str | bytes | bytearray | memoryview):
        if not isinstance(board, Iterable):
            raise InputError(f"a board is text, a Solution, a Scored or placements, not {quoted(board)}")
        return _placed(puzzle, board)
    text = board.removeprefix("\ufeff") if isinstance(board, str) else decode(bytes(board))
    if is_answer_text(text):
        return read_answer(rules_of(puzzle), as_answer(puzzle, text, notify))  # type: ignore[return-value]
    return _from_link(puzzle, text) if (start := _json_start(text)) is None else _from_json(puzzle, text, start)


def _json_start(text: str) -> int | None:
    """Where the object begins, if only comments and a Markdown fence come before it."""
    found = re.match(r"(?:[\s\ufeff]++|(?:#|//|```).*+)*+(?=\{)", text)
    return found.end() if found else None


def is_answer_text(text: str) -> bool:
    """Whether it is neither JSON nor a link. An answer begins with a serial or `-`, whatever its labels spell."""
    first = "".join(text.removeprefix("\ufeff").split(None, 1)[:1])
    return _json_start(text) is None and (not first.lstrip("+-").strip("0123456789") or "board_edges" not in text)


def answer_text(puzzle: Puzzle, board: Board, notify: Notify = _warn) -> str:
    """A board in any form as the contest's text, with `-` for an empty cell."""
    if isinstance(board, str) and is_answer_text(board) and not spelling_of(puzzle).is_link_from_zero:
        return as_answer(puzzle, board, notify)
    if (cells := read_board(puzzle, board, notify)) is None:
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
    if isinstance(codes := fields.get("board"), list) and len(codes) == puzzle.rows * puzzle.cols:
        return [_decoded(puzzle, whole("a number in `board`", unquoted(code), -1)) for code in codes]
    raise InputError("the JSON of a board has `placements`, `board_edges`, or `board` with a number for each cell")


def _decoded(puzzle: Puzzle, code: int) -> Lying | None:
    if code >= 4 * len(puzzle.pieces):
        raise InputError(f"`board` names piece {quoted(code // 4)}, counting from 0, and the puzzle has no such piece")
    return None if code < 0 else decoded(puzzle, code)


def _from_link(puzzle: Puzzle, text: str) -> Cells:
    if (link := link_board(text)) is None:
        raise InputError("the board is neither an answer, JSON nor a viewer's link")
    if link.size:
        _check_size(puzzle, *link.size)
    return link_cells(puzzle, link)
