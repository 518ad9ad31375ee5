"""Every public function that takes a puzzle, against the reference. Each comparison asserts."""

from helpers import figures
from puzzles import cells_of, verify, verify_placements
from tilewright import InputError, jigsaw
from tilewright.jigsaw import reference

MOST_TO_SCORE = 6  # cells, where the reference tries every board


def solving(puzzle):
    expected = reference.solve(puzzle)
    assert jigsaw.solve(puzzle, strategy="canonical") == expected
    found = jigsaw.solve(puzzle, seed=5)
    assert bool(found) == bool(expected) and (puzzle.reuse or found == expected)
    assert [each.value for each in jigsaw.solve_many([puzzle] * 2, seed=5, threads=1)] == [found] * 2
    if found:
        verify(puzzle, found)
        verify(puzzle, expected)


def counting(puzzle):
    expected = reference.count(puzzle)
    assert figures(jigsaw.count(puzzle)) == figures(expected)
    for limit in 1, 2, expected.up_to_rotation + 1:
        count = jigsaw.count(puzzle, limit=limit)
        assert figures(count)[1:] == (min(limit, expected.up_to_rotation), limit > expected.up_to_rotation)
        assert count.up_to_rotation <= count.solutions <= expected.solutions


def estimating(puzzle):
    """A tree this small is measured, not sampled."""
    assert bool(jigsaw.estimate(puzzle, threads=1).solutions) == bool(reference.solve(puzzle))


def listing(puzzle):
    expected, listed = list(reference.solutions(puzzle)), list(jigsaw.solutions(puzzle))
    assert len(listed) == len(expected) and set(listed) == set(expected)
    chosen = list(jigsaw.solutions(puzzle, up_to_rotation=True))
    assert set(chosen) <= set(expected)
    assert sorted(map(class_of, chosen)) == sorted(set(map(class_of, expected)))
    assert len(chosen) == reference.count(puzzle).up_to_rotation


def class_of(solution):
    """The least of the picture's rotations, worked out in another way than the reference's."""
    outline = solution.outline or ["." * solution.cols] * solution.rows
    cells = {(row, col): (mark,) for row, line in enumerate(outline) for col, mark in enumerate(line)}
    cells |= {(each.row, each.col): each.edges for each in solution.placements}
    rotations = []
    for rows in (solution.rows, solution.cols) * 2:
        cells = {(col, rows - 1 - row): shown[-1:] + shown[:-1] for (row, col), shown in cells.items()}
        rotations.append(tuple(sorted(cells.items())))
    return min(rotations)


def scoring(puzzle):
    if len(cells_of(puzzle)) > MOST_TO_SCORE:
        return
    expected = reference.best_score(puzzle)
    try:
        board = jigsaw.best(puzzle, target=expected, threads=1)
    except InputError:
        assert expected is None
        return
    assert [each[:2] for each in board.placements] == cells_of(puzzle)
    assert board.matched == verify_placements(puzzle, board.placements, perfect=False) == expected
    assert jigsaw.score(puzzle, jigsaw.format_answer(board)).matched == expected


def judging(puzzle):
    """The text of a puzzle and of its answer, and what reads or draws those."""
    assert jigsaw.parse(jigsaw.format_input(puzzle, format="json")) == puzzle
    solution = reference.solve(puzzle)
    answer = jigsaw.format_answer(solution)
    assert jigsaw.check(puzzle, answer) and jigsaw.check(puzzle, solution)
    assert bool(jigsaw.check(puzzle, None)) == (solution is None)
    if solution:
        board = jigsaw.score(puzzle, answer)
        assert board.placements == solution.placements and jigsaw.check(puzzle, board)
        assert board.matched == board.joints == verify_placements(puzzle, solution.placements)
        assert "touches" not in jigsaw.draw(solution) and ">!<" not in jigsaw.draw(puzzle, answer=answer)


COMPARISONS = solving, counting, estimating, listing, scoring, judging
