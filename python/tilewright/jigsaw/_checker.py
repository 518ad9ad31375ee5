"""Judging an answer, piece by piece. It has its own idea of turning and touching, and takes none from the solvers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._base._arguments import instance
from .._base._errors import InputError, TimeLimitExceeded, quoted
from .._base._run import seconds
from .._base._values import Verdict
from .._io._answers import number, words_of
from ._labels import Edges, normal_label
from ._model import Placement, Puzzle, Solution

NOT_IMPOSSIBLE = "the answer is `impossible`, but the puzzle has a solution"

_SIDES = ("top", "right", "bottom", "left")
_Lying = tuple[int, Edges]  # a serial, and the labels as they lie
Board = Sequence[_Lying | None]  # row by row; None is an empty cell


class CellFault(NamedTuple):
    row: int
    col: int
    reason: str

    def __str__(self) -> str:
        return f"row {self.row}, column {self.col}: {self.reason}"


def check(puzzle: Puzzle, answer: str | Solution | None, *, time_limit: float | None = 10) -> Verdict:
    """Whether `answer` is right: any solution is, under the puzzle's hints and variants.

    `answer` is the contest's text, a `Solution`, or None for impossible. A claim of impossible is settled by solving,
    which raises `TimeLimitExceeded` after `time_limit` seconds. Anything else takes time in proportion to the pieces.
    """
    instance("puzzle", puzzle, Puzzle)
    time_limit = seconds(time_limit)
    if isinstance(answer, Solution):
        return _judge_solution(puzzle, answer)
    if answer is not None:
        if not isinstance(answer, str):
            raise InputError(f"answer must be text, a Solution or None, not {quoted(answer)}")
        try:
            verdict = judge_text(puzzle, answer)
        except InputError as error:
            return Verdict(False, str(error))
        if verdict is not None:
            return verdict
    from ._solver import solve

    try:
        return Verdict(True) if solve(puzzle, time_limit=time_limit) is None else Verdict(False, NOT_IMPOSSIBLE)
    except TimeLimitExceeded as error:
        raise TimeLimitExceeded("the time limit was reached before `impossible` was settled", error.best) from None


def judge_text(puzzle: Puzzle, text: str) -> Verdict | None:
    """None for `impossible`, which it leaves unsettled. Raises `InputError` where the text is unreadable."""
    board = read_board(puzzle, text)
    return None if board is None else _judge_board(puzzle, board)


def examine(puzzle: Puzzle, text: str) -> tuple[list[Placement], list[CellFault]] | None:
    """What an answer's text places, and every fault of every cell, row by row; None for `impossible`.

    Where no turn of a piece gives its labels, its `turns` is 0. Raises `InputError` where the text is unreadable.
    """
    board = read_board(puzzle, text)
    if board is None:
        return None
    pieces = dict(puzzle.pieces)
    placements = []
    for cell, lying in enumerate(board):
        if lying is not None:
            serial, edges = lying
            turns = next((n for n in range(4) if serial in pieces and _after(pieces[serial], n) == edges), 0)
            placements.append(Placement(*divmod(cell, puzzle.cols), serial, turns, edges))
    return placements, list(_faults(puzzle, board))


def read_board(puzzle: Puzzle, text: str) -> Board | None:
    """The cells of an answer, or None for `impossible`. A `-` is an empty cell. Raises `InputError` if unreadable."""
    words = words_of(text)
    if not words:
        raise InputError("the answer is empty")
    if words[0] == "impossible":
        if len(words) > 1:
            raise InputError(f"the answer goes on after `impossible`, with {quoted(words[1])}")
        return None
    cells = puzzle.rows * puzzle.cols
    known = set(puzzle._labels)
    board: list[_Lying | None] = []
    at = 0
    while len(board) < cells:
        if at < len(words) and words[at] == "-":
            board.append(None)
            at += 1
            continue
        place = f"row {len(board) // puzzle.cols}, column {len(board) % puzzle.cols}"
        serial = number(words[at], place) if at < len(words) else 0
        labels = words[at + 1 : at + 5]
        if len(labels) < 4:
            raise InputError(f"{place}: the answer ends too soon, after {len(words)} words of {5 * cells}")
        top, right, bottom, left = labels if known.issuperset(labels) else _respelled(labels, puzzle.match)
        board.append((serial, (top, right, bottom, left)))
        at += 5
    if at < len(words):
        raise InputError(f"the answer goes on after its last cell, with {quoted(words[at])}")
    return board


def _judge_board(puzzle: Puzzle, board: Board) -> Verdict:
    fault = next(_faults(puzzle, board), None)
    return Verdict(True) if fault is None else Verdict(False, str(fault))


def _judge_solution(puzzle: Puzzle, solution: Solution) -> Verdict:
    """A `Solution` also states its size and each piece's turns, which text does not."""
    if (solution.rows, solution.cols) != (puzzle.rows, puzzle.cols):
        return Verdict(False, f"the answer is {solution.rows}x{solution.cols}, not {puzzle.rows}x{puzzle.cols}")
    board = [(each.serial, _respelled(each.edges, puzzle.match)) for each in solution.placements]
    if not (verdict := _judge_board(puzzle, board)):
        return verdict
    pieces = dict(puzzle.pieces)
    for (row, col, serial, turns, _), (_, edges) in zip(solution.placements, board, strict=True):
        if turns not in range(4) or _after(pieces[serial], int(turns)) != edges:
            reason = f"{quoted(turns)} turns of piece {quoted(serial)} do not give {_shown(edges)}"
            return Verdict(False, str(CellFault(row, col, reason)))
    return verdict


def _faults(puzzle: Puzzle, board: Board) -> Iterator[CellFault]:
    """Both cells of a bad joint are at fault."""
    rows, cols, labels = puzzle.rows, puzzle.cols, puzzle._labels
    pieces = dict(zip(puzzle._serials, zip(*[iter(labels)] * 4, strict=True), strict=True))
    placed: dict[int, int] = {}
    hinted = _broken_hints(puzzle, board)
    for cell, lying in enumerate(board):
        row, col = divmod(cell, cols)
        if lying is None:
            yield CellFault(row, col, "the cell is empty")
            continue
        serial, edges = lying
        if (first := placed.setdefault(serial, cell)) != cell:
            yield CellFault(
                row, col, f"piece {quoted(serial)} is already at row {first // cols}, column {first % cols}"
            )
        if reason := _not_the_piece(serial, pieces.get(serial), edges, puzzle.turn):
            yield CellFault(row, col, reason)
        for reason in hinted.get(cell, ()):
            yield CellFault(row, col, reason)
        for side, inner, step in ((0, row, -cols), (1, cols - 1 - col, 1), (2, rows - 1 - row, cols), (3, col, -1)):
            label = edges[side]
            if not inner:
                if label != puzzle.rim and puzzle.border:
                    yield CellFault(
                        row, col, f"the {_SIDES[side]} edge is on the rim, but is {quoted(label)}, not {puzzle.rim}"
                    )
            elif (neighbour := board[cell + step]) is not None:
                other = neighbour[1][side ^ 2]
                if other != puzzle._partner(label):
                    yield CellFault(
                        row, col, f"the {_SIDES[side]} edge is {quoted(label)}, but touches {quoted(other)}"
                    )


def _not_the_piece(serial: int, piece: tuple[str, ...] | None, edges: Edges, may_turn: bool) -> str | None:
    if piece is None:
        return f"no piece has the serial {quoted(serial)}"
    if edges == piece:
        return None
    ring = piece + piece
    if edges in (ring[1:5], ring[2:6], ring[3:7]):
        return None if may_turn else f"piece {quoted(serial)} is turned, and this puzzle's pieces may not be"
    how = "flipped" if any(edges[::-1] == ring[at : at + 4] for at in range(4)) else "changed"
    return f"piece {quoted(serial)} is {how}: no turn of {_shown(piece)} gives {_shown(edges)}"


def _broken_hints(puzzle: Puzzle, board: Board) -> dict[int, list[str]]:
    broken: dict[int, list[str]] = {}
    pieces = dict(puzzle.pieces) if puzzle.hints else {}
    for row, col, serial, turns in puzzle.hints:
        lying = board[row * puzzle.cols + col]
        if lying is None:
            continue
        if lying[0] != serial:
            reason = f"a hint puts piece {quoted(serial)} here, not piece {quoted(lying[0])}"
        elif turns is not None and lying[1] != _after(pieces[serial], turns):
            reason = f"a hint has piece {quoted(serial)} lie as {_shown(_after(pieces[serial], turns))}"
        elif turns and not puzzle.turn:
            reason = f"a hint turns piece {quoted(serial)}, and this puzzle's pieces may not be turned"
        elif turns is not None and any(h[:3] == (row, col, serial) and h[3] not in (None, turns) for h in puzzle.hints):
            reason = f"two hints give piece {quoted(serial)} different turns"
        else:
            continue
        broken.setdefault(row * puzzle.cols + col, []).append(reason)
    return broken


def _after(edges: Edges, turns: int) -> tuple[str, ...]:
    return (edges + edges)[4 - turns : 8 - turns]


def _respelled(labels: Sequence[str], match: str) -> Edges:
    """A word that is no label stays as it is, and so matches no piece."""

    def spelled(word: str) -> str:
        try:
            return normal_label(word, match)
        except InputError:
            return word

    top, right, bottom, left = map(spelled, labels)
    return top, right, bottom, left


def _shown(edges: Sequence[str]) -> str:
    return quoted(" ".join(edges), 80)
