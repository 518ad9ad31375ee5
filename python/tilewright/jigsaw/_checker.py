"""`check`: the rules, applied to a `Puzzle` and to an answer in any form."""

from __future__ import annotations

from functools import partial

from .._base._arguments import instance
from .._base._errors import InputError, TimeLimitExceeded, quoted
from .._base._run import seconds
from .._base._values import Verdict
from .._judging._judges import NOT_IMPOSSIBLE
from . import _rules
from ._engines import search
from ._labels import normal_label
from ._model import Placement, Puzzle, Solution
from ._rules import CellFault as CellFault
from ._rules import Rules, after_turns, first_fault, spelled_out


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
            fault = _rules.judge_text(rules_of(puzzle), answer)
        except InputError as error:
            return Verdict(False, str(error))
        if fault is not None:
            return Verdict(not fault, fault)
    try:
        solution = search(puzzle, {"engine": "rust", "strategy": "auto", "seed": 0}, time_limit, None, None).result()
    except TimeLimitExceeded as error:
        raise TimeLimitExceeded("the time limit was reached before `impossible` was settled", error.best) from None
    return Verdict(True) if solution is None else Verdict(False, NOT_IMPOSSIBLE)


def rules_of(puzzle: Puzzle) -> Rules:
    pieces = dict(zip(puzzle._serials, zip(*[iter(puzzle._labels)] * 4, strict=True), strict=True))
    rim, spelled = puzzle.rim if puzzle.border else None, partial(_spelled, puzzle.match)
    return Rules(puzzle.rows, puzzle.cols, pieces, puzzle.hints, puzzle.turn, rim, puzzle._partner, spelled)


def examine(puzzle: Puzzle, text: str) -> tuple[list[Placement], list[CellFault]] | None:
    """What an answer's text places, and every fault of every cell, row by row; None for `impossible`.

    Where no turn of a piece gives its labels, its `turns` is 0. Raises `InputError` where the text is unreadable.
    """
    rules = rules_of(puzzle)
    board = _rules.read_board(rules, text)
    if board is None:
        return None
    placements = []
    for cell, lying in enumerate(board):
        if lying is not None:
            serial, (top, right, bottom, left) = lying
            turns = next((n for n in range(4) if after_turns(rules.pieces.get(serial, ()), n) == lying[1]), 0)
            placements.append(Placement(*divmod(cell, puzzle.cols), serial, turns, (top, right, bottom, left)))
    return placements, list(_rules.faults(rules, board))


def _judge_solution(puzzle: Puzzle, solution: Solution) -> Verdict:
    """A `Solution` also states its size and each piece's turns, which text does not."""
    if (solution.rows, solution.cols) != (puzzle.rows, puzzle.cols):
        return Verdict(False, f"the answer is {solution.rows}x{solution.cols}, not {puzzle.rows}x{puzzle.cols}")
    rules = rules_of(puzzle)
    board = [(each.serial, tuple(map(rules.spelled, each.edges))) for each in solution.placements]
    if fault := first_fault(rules, board):
        return Verdict(False, fault)
    for (row, col, serial, turns, _), (_, edges) in zip(solution.placements, board, strict=True):
        if turns not in range(4) or after_turns(rules.pieces[serial], int(turns)) != edges:
            reason = f"{quoted(turns)} turns of piece {quoted(serial)} do not give {spelled_out(edges)}"
            return Verdict(False, str(CellFault(row, col, reason)))
    return Verdict(True)


def _spelled(match: str, word: str) -> str:
    try:
        return normal_label(word, match)
    except InputError:
        return word
