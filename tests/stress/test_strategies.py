import subprocess
import sys
import warnings

import pytest
from hypothesis import find, given, settings

from tilewright import InputError, boards, jigsaw, testing
from tilewright.boards._validator import validate as validate_sheets
from tilewright.jigsaw._validator import validate as validate_puzzle

VARIANTS = "turn", "border", "match", "pairs", "rim", "outline", "spare", "reuse"


@settings(max_examples=50)
@given(testing.puzzles(), testing.sheets())
def test_the_defaults_are_contest_inputs(puzzle, sheet):
    validate_puzzle(jigsaw.format_input(puzzle).encode())
    validate_sheets(boards.format_input([sheet]).encode())
    assert jigsaw.reference.solve(puzzle) is not None


@given(testing.puzzles(max_rows=2, max_hints=3, **dict.fromkeys(VARIANTS)))
def test_hints_and_variants_leave_a_solution(puzzle):
    solution = jigsaw.reference.solve(puzzle)
    assert solution is not None
    assert jigsaw.check(puzzle, solution)


@settings(max_examples=20)
@given(testing.puzzles(min_cols=2, pairs=True, rim="a", outline=True, spare=True, reuse=True))
def test_a_variant_that_is_asked_for_is_there(puzzle):
    assert puzzle.pairs and puzzle.outline and puzzle.spare and puzzle.reuse and puzzle.rim == "a"
    assert jigsaw.check(puzzle, jigsaw.reference.solve(puzzle))


@pytest.mark.filterwarnings("error")  # making one must not warn of other readings
@settings(max_examples=30)
@given(testing.puzzles(max_rows=2, solvable=False))
def test_impossible_puzzles_can_be_asked_for(puzzle):
    with warnings.catch_warnings(action="ignore"):
        assert jigsaw.reference.solve(puzzle) is None


def test_a_puzzle_shrinks_to_the_least_that_fails():
    least = find(testing.puzzles(max_rows=5, max_cols=5, max_hints=2), lambda puzzle: puzzle.rows > 1 and puzzle.hints)
    assert least == jigsaw.Puzzle(2, 1, ["00a0", "a000"], hints=[(0, 0, 1)])


def test_a_wrong_tie_break_is_found_and_shrunk():
    def order_matters(sheet):
        return boards.solve(sheet) != boards.solve(boards.Sheet._from_row_values(sheet._row_values()[::-1], sheet.cols))

    least = find(testing.sheets(), order_matters, settings=settings(max_examples=100))
    assert least.rows * least.cols <= 64


@pytest.mark.parametrize(
    ("strategy", "options", "cause"),
    [
        (testing.puzzles, {"min_rows": 4}, "max_rows must be at least 4"),
        (testing.puzzles, {"match": "alike"}, "match must be one of"),
        (testing.puzzles, {"match": "opposite", "pairs": True}, "cannot be combined"),
        (testing.sheets, {"max_cols": 3}, "any_width"),
    ],
)
def test_bad_options_are_refused_at_once(strategy, options, cause):
    with pytest.raises(InputError, match=cause):
        strategy(**options)


def test_without_hypothesis_the_error_says_what_to_install():
    code = "import sys; sys.modules['hypothesis'] = None; import tilewright.testing"
    assert (
        "pip install hypothesis" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
