"""Why a puzzle is impossible, where the variants change what counting can show."""

import pytest

from tilewright.jigsaw import Hint, Puzzle
from tilewright.jigsaw._obstacles import diagnose

FRAME = ["0aa0", "00aa", "aa00", "a00a"]


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (Puzzle(2, 2, ["0qa0", *FRAME[1:]]), "label q appears once"),
        (Puzzle(2, 2, [*FRAME[:3], "a00q"]), "label q appears once"),
        (Puzzle(2, 2, [*FRAME[:3], "a00q"], turn=False), "label q appears once"),
        (Puzzle(2, 2, [*FRAME[:3], "0aaa", "0aaa"], spare=True), "needs 4 pieces with label 0 round a corner"),
        (Puzzle(2, 2, ["0aaa"], reuse=True), "needs 1 piece with label 0 round a corner, but the puzzle has none"),
        (Puzzle(1, 2, ["0000"], outline=".?"), "going by label 0, 1 cell can take none of the pieces"),
        (Puzzle(1, 2, ["0000", "0a00"], outline=".?", spare=True, hints=[Hint(0, 0, 1)]), "on none that faces a ?"),
        (Puzzle(1, 3, ["0a00", "0bc0"], outline="..?"), "going by label 0"),
        (
            Puzzle(1, 3, ["0a00", "0b0c"], outline="..?"),
            "3 edges have no partner, but only 1 can lie outside or face a ?",
        ),
    ],
)
def test_the_reason(puzzle, reason):
    assert reason in diagnose(puzzle).reason


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(2, 2, [*FRAME, "wxyz"], spare=True),
        Puzzle(2, 2, [FRAME[0], "wxyz"], reuse=True),
        Puzzle(1, 5, ["0a00", "0a00", "0b00", "0b00"], outline="..#.."),
        Puzzle(1, 3, ["0a00", "0a0b"], outline="..?"),
    ],
)
def test_a_label_that_nothing_need_touch_is_no_obstacle(puzzle):
    assert diagnose(puzzle).reason is None
