"""`check` and `score` on outlines, spare pieces, reusable tiles and labels with spaces."""

import random

import pytest

from puzzles import cells_of, mixed, spin, verify_placements
from tilewright import InputError, jigsaw
from tilewright.jigsaw import Placement, Puzzle, reference
from tilewright.jigsaw._rules import contest_referee

CORNER = Puzzle(2, 2, ["0ab0", "00ca", "b000", "000a"], outline=["..", ".?"], spare=True, turn=False)


def is_a_board(puzzle, placements, perfect):
    try:
        return verify_placements(puzzle, placements, perfect=perfect) + 1
    except AssertionError:
        return False


def test_a_changed_solution_is_judged_as_the_independent_verifier_judges_it():
    rng, verdicts = random.Random(0), set()
    for puzzle in map(mixed, range(200)):
        if not (solution := reference.solve(puzzle)):
            continue
        exact = {hint[:3]: hint.turns for hint in puzzle.hints if hint.turns is not None}
        for _ in range(6):
            board = list(solution.placements)
            for cell in rng.choices(range(len(board)), k=rng.randint(1, 2)):
                serial, edges = rng.choice(
                    [rng.choice(puzzle.pieces), (board[cell].serial, dict(puzzle.pieces)[board[cell].serial])]
                )
                lying = spin(edges, rng.randrange(4))
                ways = exact.get((*board[cell][:2], serial), 0), 0, 1, 2, 3  # text does not say which of these it was
                turns = next(turns for turns in ways if spin(edges, turns) == lying)
                board[cell] = Placement(*board[cell][:2], serial, turns, lying)
            assert [each[:2] for each in board] == cells_of(puzzle)
            right, legal = is_a_board(puzzle, board, True), is_a_board(puzzle, board, False)
            assert bool(jigsaw.check(puzzle, board)) == bool(right)
            try:
                assert jigsaw.score(puzzle, board).matched + 1 == legal
            except InputError:
                assert not legal
            verdicts.add((bool(right), bool(legal)))
    assert len(verdicts) == 3


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("1 0 a b 0  2 0 0 c a  3 b c 0 0  -", "piece 3 is changed"),
        ("1 0 a b 0  4 0 0 0 a  3 b 0 0 0  -", "row 0, column 1: the bottom edge faces a `?`, but has the rim's label"),
        ("1 0 a b 0  2 0 0 c a  -  -", "row 1, column 0: the cell is empty"),
        ("1 0 a b 0  2 0 0 c a  3 b 0 0 0", "after 15 words of 16, with a `-` for each cell that takes no piece"),
    ],
)
def test_a_fault_is_named(answer, reason):
    assert reason in jigsaw.check(CORNER, answer).reason


def test_a_piece_outside_the_outline_is_a_fault():
    puzzle = Puzzle(1, 2, ["0000"], outline=[".#"], reuse=True)
    assert jigsaw.check(puzzle, "1 0 0 0 0  -")
    assert "takes no piece" in jigsaw.check(puzzle, "1 0 0 0 0  1 0 0 0 0").reason
    with pytest.raises(InputError, match="row 0, column 1: the cell takes no piece"):
        jigsaw.score(puzzle, "-  1 0 0 0 0")


def test_a_gap_in_a_scored_board_is_found_where_it_is():
    puzzle = jigsaw.generate(2, 2)
    partial = jigsaw.score(puzzle, reference.solve(puzzle).placements[1:])
    assert jigsaw.check(puzzle, partial).reason == "row 0, column 0: the cell is empty"


def test_under_reuse_a_hint_binds_only_its_own_cell():
    puzzle = Puzzle(1, 3, ["abab"], hints=[(0, 0, 1, 2)], border=False, reuse=True)
    assert [each.turns for each in jigsaw.score(puzzle, "1 a b a b " * 3).placements] == [2, 0, 0]
    assert jigsaw.score(puzzle, "-  1 a b a b  1 b a b a").matched == 0


def test_two_turns_for_one_cell_cannot_both_hold_though_they_look_alike():
    puzzle = Puzzle(1, 1, ["abab"], hints=[(0, 0, 1, 0), (0, 0, 1, 2)], border=False, reuse=True)
    assert "different turns" in jigsaw.check(puzzle, "1 a b a b").reason


@pytest.mark.parametrize("label", ["red head", 'a "b" c', '" "', "a, b", "- 1"])
@pytest.mark.parametrize("other", ["x", '"x', 'x"', '"x"', "x,y"])
def test_a_label_with_a_space_is_quoted_in_answers(label, other):
    puzzle = Puzzle(1, 3, [(0, label, 0, 0), (0, other, 0, label), (0, 0, 0, other)])
    answer = jigsaw.format_answer(reference.solve(puzzle))
    assert answer.startswith('1 0 "')
    assert jigsaw.check(puzzle, answer) and jigsaw.check(puzzle, " ".join(answer.splitlines()))
    assert not jigsaw.check(puzzle, answer.replace('"', ""))
    one, two = ('"' + each.replace('"', '""') + '"' for each in (label, other))
    assert contest_referee(f"1 3\n1 0 {one} 0 0\n2 0 {two} 0 {one}\n3 0 0 0 {two}\n")(answer) == ""
