"""`check`: the rules, applied to a `Puzzle` and to an answer in any form."""

from __future__ import annotations

from .._base._arguments import instance
from .._base._errors import InputError, TimeLimitExceeded, quoted
from .._base._run import seconds
from .._base._values import Verdict
from .._judging._judges import NOT_IMPOSSIBLE
from ._board import Board, answer_text, rules_of
from ._engines import search
from ._model import Puzzle, Scored, Solution
from ._rules import CellFault, after_turns, first_fault, judge_text, spelled_out


def check(puzzle: Puzzle, answer: Board | None, *, time_limit: float | None = 10) -> Verdict:
    """Whether `answer` is right: any solution is, under the puzzle's hints and variants.

    `answer` is a board of `puzzle` in any form that `score` takes, or None for impossible. A claim of impossible is
    settled by solving, which raises `TimeLimitExceeded` after `time_limit` seconds. Nothing else needs a search.

    >>> puzzle = jigsaw.Puzzle(1, 2, ["0a00", "000a"])
    >>> jigsaw.check(puzzle, "1 0 a 0 0  2 0 0 0 a")
    Verdict(ok=True, reason='')
    >>> jigsaw.check(puzzle, "1 0 a 0 0  -").reason
    'row 0, column 1: the cell is empty'
    """
    instance("puzzle", puzzle, Puzzle)
    time_limit = seconds(time_limit)
    if isinstance(answer, Solution | Scored):
        return _judge_solution(puzzle, answer)
    if answer is not None:
        try:
            fault = judge_text(rules_of(puzzle), answer_text(puzzle, answer))
        except InputError as error:
            if not isinstance(answer, str | bytes):  # only text can be unreadable; anything else is the caller's slip
                raise
            fault = str(error)
        if fault is not None:
            return Verdict(not fault, fault)
    try:
        solution = search(puzzle, {"engine": "rust", "strategy": "auto", "seed": 0}, time_limit, None, None).result()
    except TimeLimitExceeded as error:
        raise TimeLimitExceeded("the time limit was reached before `impossible` was settled", error.best) from None
    return Verdict(True) if solution is None else Verdict(False, NOT_IMPOSSIBLE)


def _judge_solution(puzzle: Puzzle, solution: Solution | Scored) -> Verdict:
    """These also state their size and each piece's turns, which text does not."""
    if (solution.rows, solution.cols) != (puzzle.rows, puzzle.cols):
        return Verdict(False, f"the answer is {solution.rows}x{solution.cols}, not {puzzle.rows}x{puzzle.cols}")
    rules = rules_of(puzzle)
    lying = {each[:2]: (each.serial, tuple(map(rules.spelled, each.edges))) for each in solution.placements}
    if fault := first_fault(rules, [lying.get(divmod(cell, puzzle.cols)) for cell in range(puzzle.rows * puzzle.cols)]):
        return Verdict(False, fault)
    for (row, col, serial, turns, _), (_, edges) in zip(solution.placements, lying.values(), strict=True):
        if turns not in range(4) or after_turns(rules.pieces[serial], int(turns)) != edges:
            reason = f"{quoted(turns)} turns of piece {quoted(serial)} do not give {spelled_out(edges)}"
            return Verdict(False, str(CellFault(row, col, reason)))
    return Verdict(True)
