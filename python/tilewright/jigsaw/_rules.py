"""Judging a board, piece by piece. Exported to judges, so kept to Python 3.8.

It has its own idea of turning and touching, and takes none from the solvers.
"""

# ruff: noqa: UP006, UP035, UP045
from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterator, NamedTuple, Optional, Sequence, Tuple

from .._base._errors import InputError, quoted
from .._io._answers import number, words_of

Board = Sequence[Optional[Tuple[int, Tuple[str, ...]]]]  # row by row, a serial and its labels as they lie; or none

_SIDES = ("top", "right", "bottom", "left")


def _plainly_spelled(word: str) -> str:
    """A whole number is the same label however it is written."""
    if not re.fullmatch("[+-]?[0-9]+", word):
        return word
    digits = word.lstrip("+-").lstrip("0")
    return f"-{digits}" if digits and word[0] == "-" else digits or "0"


class Rules(NamedTuple):
    """A puzzle, as far as judging needs it. The defaults are the contest's."""

    rows: int
    cols: int
    pieces: dict[int, tuple[str, ...]]  # by serial
    hints: Sequence[tuple[int, int, int, int | None]] = ()
    turn: bool = True
    rim: str | None = "0"  # None where outer edges are free
    partner: Callable[[str], str] = str  # the label that may touch this one
    spelled: Callable[[str], str] = _plainly_spelled  # a word that is no label stays as it is, and so fits no piece
    outline: Sequence[str] | None = None  # `.` takes a piece, `#` is outside, and `?` is the rest of a larger board
    reuse: bool = False


class CellFault(NamedTuple):
    row: int
    col: int
    reason: str

    def __str__(self) -> str:
        return f"row {self.row}, column {self.col}: {self.reason}"


def contest_referee(text: str) -> Callable[[str], str | None]:
    """The judge of answers to an input in the contest's format."""
    words = _words_in_quotes(text, len(text), set()) if '"' in text else text.split()
    sides = [number(word, "the size") for word in words[:2]]
    if len(sides) < 2 or min(sides) < 1 or len(words) != 2 + 5 * sides[0] * sides[1]:
        raise InputError("expected the numbers of rows and columns, then a serial and four labels for each cell")
    pieces = {
        number(words[at], "a serial"): tuple(map(_plainly_spelled, words[at + 1 : at + 5]))
        for at in range(2, len(words), 5)
    }
    if len(pieces) < sides[0] * sides[1]:
        raise InputError("a serial is used twice")
    return partial(judge_text, Rules(sides[0], sides[1], pieces))


def judge_text(rules: Rules, text: str) -> str | None:
    """The first fault, or ""; None for `impossible`. Raises `InputError` where the text is unreadable."""
    board = read_board(rules, text)
    return None if board is None else first_fault(rules, board)


def read_board(rules: Rules, text: str) -> Board | None:
    """The cells of an answer, or None for `impossible`. A `-` is an empty cell. Raises `InputError` if unreadable."""
    cells = rules.rows * rules.cols
    known = set().union(*rules.pieces.values())
    spaced = any(" " in label for label in known)
    words = _words_in_quotes(text, 5 * cells + 1, known) if spaced else words_of(text, 5 * cells + 1)
    if not words:
        raise InputError("the answer is empty")
    if words[0] == "impossible":
        if len(words) > 1:
            raise InputError(f"the answer goes on after `impossible`, with {quoted(words[1])}")
        return None
    board: list[tuple[int, tuple[str, ...]] | None] = []
    at = 0
    while len(board) < cells:
        if at < len(words) and words[at] == "-":
            board.append(None)
            at += 1
            continue
        place = f"row {len(board) // rules.cols}, column {len(board) % rules.cols}"
        serial = number(words[at], place) if at < len(words) else 0
        labels = words[at + 1 : at + 5]
        if len(labels) < 4:
            gaps = cells - "".join(rules.outline).count(".") if rules.outline else 0
            cause = f"the answer ends too soon, after {len(words)} words of {5 * cells - 4 * gaps}"
            raise InputError(f"{place}: {cause}{', with a `-` for each cell that takes no piece' if gaps else ''}")
        board.append((serial, tuple(labels if known.issuperset(labels) else map(rules.spelled, labels))))
        at += 5
    if at < len(words):
        raise InputError(f"the answer goes on after its last cell, with {quoted(words[at])}")
    return board


def in_answer(label: str) -> str:
    """A label as an answer writes it: if it holds a space, in double quotes, with those inside it doubled."""
    return '"' + label.replace('"', '""') + '"' if " " in label else label


def _words_in_quotes(text: str, most: int, known: set[str]) -> list[str]:
    """The first `most` words. One in double quotes may hold spaces, unless the quote is part of a `known` label."""
    word = re.compile(rf'(?:(?="((?:[^"\n]|""){{1,{max([1000, *map(len, known)])}}})"(?!\S))|)\S+')
    words: list[str] = []
    text, at = text.lstrip("\ufeff"), 0
    while len(words) < most and (found := word.search(text, at)):
        inside = (found[1] or "").replace('""', '"')
        if inside and (found[0] not in known or (" " in inside and inside in known)):
            words.append(inside)
            at = found.end(1) + 1
        else:
            words.append(found[0])
            at = found.end()
    return words


def first_fault(rules: Rules, board: Board) -> str:
    return str(next(faults(rules, board), ""))


def faults(rules: Rules, board: Board, *, perfect: bool = True) -> Iterator[CellFault]:
    """Every fault of every cell, row by row. Where it must be `perfect`: also empty cells, and both of a bad joint."""
    rows, cols, pieces, _, may_turn, rim, partner, _, outline, reuse = rules
    marks = "".join(outline) if outline else "." * (rows * cols)
    placed: dict[int, int] = {}
    hinted = _broken_hints(rules, board)
    for cell, lying in enumerate(board):
        row, col = divmod(cell, cols)
        if lying is None:
            if perfect and marks[cell] == ".":
                yield CellFault(row, col, "the cell is empty")
            continue
        if marks[cell] != ".":
            yield CellFault(row, col, f"the cell takes no piece: it is `{marks[cell]}` in the outline")
            continue
        serial, edges = lying
        if (first := placed.setdefault(serial, cell)) != cell and not reuse:
            yield CellFault(
                row, col, f"piece {quoted(serial)} is already at row {first // cols}, column {first % cols}"
            )
        if reason := _not_the_piece(serial, pieces.get(serial), edges, may_turn):
            yield CellFault(row, col, reason)
        for reason in hinted.get(cell, ()):
            yield CellFault(row, col, reason)
        for side, inner, step in ((0, row, -cols), (1, cols - 1 - col, 1), (2, rows - 1 - row, cols), (3, col, -1)):
            label, faced = edges[side], marks[cell + step] if inner else "#"
            if faced == "?":
                if label == rim:
                    yield CellFault(row, col, f"the {_SIDES[side]} edge faces a `?`, but has the rim's label {rim}")
            elif faced == "#":
                if label != rim and rim is not None:
                    yield CellFault(
                        row, col, f"the {_SIDES[side]} edge is on the rim, but is {quoted(label)}, not {rim}"
                    )
            elif perfect and (neighbour := board[cell + step]) is not None:
                other = neighbour[1][side ^ 2]
                if other != partner(label):
                    yield CellFault(
                        row, col, f"the {_SIDES[side]} edge is {quoted(label)}, but touches {quoted(other)}"
                    )


def _not_the_piece(serial: int, piece: tuple[str, ...] | None, edges: tuple[str, ...], may_turn: bool) -> str | None:
    if piece is None:
        return f"no piece has the serial {quoted(serial)}"
    if edges == piece:
        return None
    ring = piece + piece
    if edges in (ring[1:5], ring[2:6], ring[3:7]):
        return None if may_turn else f"piece {quoted(serial)} is turned, and this puzzle's pieces may not be"
    how = "flipped" if any(edges[::-1] == ring[at : at + 4] for at in range(4)) else "changed"
    return f"piece {quoted(serial)} is {how}: no turn of {spelled_out(piece)} gives {spelled_out(edges)}"


def _broken_hints(rules: Rules, board: Board) -> dict[int, list[str]]:
    broken: dict[int, list[str]] = {}
    last_turns = {(row, col, serial): turns for row, col, serial, turns in rules.hints if turns is not None}
    for row, col, serial, turns in rules.hints:
        lying = board[row * rules.cols + col]
        if lying is None:
            continue
        if lying[0] != serial:
            reason = f"a hint puts piece {quoted(serial)} here, not piece {quoted(lying[0])}"
        elif turns is not None and lying[1] != (hinted := after_turns(rules.pieces[serial], turns)):
            reason = f"a hint has piece {quoted(serial)} lie as {spelled_out(hinted)}"
        elif turns and not rules.turn:
            reason = f"a hint turns piece {quoted(serial)}, and this puzzle's pieces may not be turned"
        elif turns is not None and last_turns[row, col, serial] != turns:
            reason = f"two hints give piece {quoted(serial)} different turns"
        else:
            continue
        broken.setdefault(row * rules.cols + col, []).append(reason)
    return broken


def after_turns(edges: tuple[str, ...], turns: int) -> tuple[str, ...]:
    return (edges + edges)[4 - turns : 8 - turns]


def spelled_out(edges: Sequence[str]) -> str:
    return quoted(" ".join(map(in_answer, edges)), 80)
