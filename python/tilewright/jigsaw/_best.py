"""The full board with the most matched joints."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from .._base._arguments import whole
from .._base._errors import InputError, counted, quoted
from .._base._run import OnProgress, run_terms
from .._native import JigsawNoFullBoard, jigsaw_best
from ._flat import to_engine
from ._model import Puzzle, Scored

if TYPE_CHECKING:
    from ._board import Board


def best(
    puzzle: Puzzle,
    *,
    time_limit: float | None = 10,
    target: int | None = None,
    start: Board | None = None,
    seed: int = 0,
    on_best: Callable[[Scored], object] | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Scored:
    """A full board that keeps the hints and the rim, with as many matched joints as can be found.

    It returns at the time limit, at `target` matched joints, or at a board that no other can beat. `start` is a board
    to carry on from, in any form that `score` takes. `on_best` gets the first full board and each better one. With the
    same seed, more time never gives a lower score. It is an `InputError` if no full board keeps the hints and the rim.
    """
    engine, terms = to_engine(puzzle), run_terms(time_limit, threads, progress)
    if target is not None:
        target = min(whole("target", target, 0), 2 * len(puzzle._serials))
    if on_best is not None and not callable(on_best):
        raise InputError(f"on_best must be a function, not {quoted(on_best)}")
    cells: tuple[int | None, ...] = ()
    if start is not None:
        from ._scoring import score

        cells = score(puzzle, start)._cells
    latest: list[Scored] = []

    def keep(board: list[int], matched: int) -> None:
        latest[:] = [Scored._trusted(puzzle, tuple(board), matched)]
        if on_best is not None:
            on_best(latest[0])

    if refusal := jigsaw_best(engine, cells, target, whole("seed", seed) % 2**64, keep, terms):
        raise InputError(f"there is no full board to score: {_reason(puzzle, refusal)}")
    return latest[0]


def _reason(puzzle: Puzzle, refusal: JigsawNoFullBoard) -> str:
    hints = [puzzle.hints[place] for place in refusal.hints]
    spelt = [f"{row},{col}={serial}{'' if turns is None else f'@{turns}'}" for row, col, serial, turns in hints]
    if len(hints) == 2:
        return f"the hints {spelt[0]} and {spelt[1]} cannot both hold"
    if hints and hints[0].turns and not puzzle.turn:
        return f"the hint {spelt[0]} turns its piece, but pieces do not turn"
    if hints:
        return (
            f"the hint {spelt[0]} does not agree with the rim, which needs its label {puzzle.rim} on every outer edge"
        )
    from ._obstacles import diagnose

    if puzzle.rim in puzzle._labels:
        cells = [f"{cell // puzzle.cols},{cell % puzzle.cols}" for cell in refusal.cells]
        listed = " ".join(cells[:4]) + " ..." * (len(cells) > 4)
        fault = f"that leaves {counted(refusal.pieces, 'piece')} for {counted(len(cells), 'cell')} ({listed})"
    else:
        fault = "no piece has it"
    advice = diagnose(puzzle).notices or ["if outer edges are free, give --no-border"]
    return "; ".join([f"the rim needs label {puzzle.rim} on every outer edge, and {fault}", *advice])
