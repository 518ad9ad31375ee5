"""One picture from reusable tiles: clause learning against a plain dynamic programme, and on known sets."""

import random

import pytest

import wang_sets
import workloads
from puzzles import verify, verify_placements
from tilewright import TimeLimitExceeded, jigsaw
from tilewright.jigsaw import Hint, Puzzle


def wang(rows, cols, tiles, hints=()):
    return Puzzle(rows, cols, tiles, hints=hints, turn=False, border=False, reuse=True)


def can_tile(puzzle):
    """Cell by cell, every state of the labels that face down and of the one that faces right."""
    hinted = {(hint.row, hint.col): [puzzle.pieces[hint.serial - 1]] for hint in puzzle.hints}
    states = {((None,) * puzzle.cols, None)}
    for row in range(puzzle.rows):
        for col in range(puzzle.cols):
            states = {
                ((*above[:col], bottom, *above[col + 1 :]), right if col + 1 < puzzle.cols else None)
                for above, before in states
                for _, (top, right, bottom, left) in hinted.get((row, col), puzzle.pieces)
                if above[col] in (None, top) and before in (None, left)
            }
    return bool(states)


def random_tiles(rng, count, labels):
    return [[rng.randint(1, labels) for _ in range(4)] for _ in range(count)]


def assert_agrees(puzzle, seed):
    solution = jigsaw.solve(puzzle, seed=seed)
    assert (solution is not None) == can_tile(puzzle)
    if solution:
        verify(puzzle, solution)
    return solution is not None


def test_random_sets_near_the_threshold():
    outcomes = []
    for seed in range(80):
        rng = random.Random(seed)
        tiles = random_tiles(rng, rng.randint(12, 17), 5)
        hints = [Hint(row, rng.randrange(5), rng.randint(1, len(tiles))) for row in rng.sample(range(9), seed % 3)]
        outcomes.append(assert_agrees(wang(9, 5, tiles, hints), seed))
    assert 15 < sum(outcomes) < 65


@pytest.mark.parametrize("strays", [30, 200, 600])
def test_many_labels(strays):
    """Each stray tile has four labels of its own, so the sets of labels take 4, 32 and 512 words."""
    outcomes = set()
    for seed in range(6):
        rng = random.Random(seed)
        tiles = random_tiles(rng, 13, 5)
        solvable = can_tile(wang(6, 4, tiles))
        puzzle = wang(6, 4, [range(first, first + 4) for first in range(10, 10 + 4 * strays, 4)] + tiles)
        solution = jigsaw.solve(puzzle, seed=seed)
        assert (solution is not None) == solvable
        if solution:
            verify(puzzle, solution)
        outcomes.add(solvable)
    assert outcomes == {False, True}


def test_an_aperiodic_set_tiles_a_large_board_and_no_ten_of_it_do():
    puzzle = wang_sets.aperiodic(48)
    verify(puzzle, jigsaw.solve(puzzle))
    assert jigsaw.solve(wang(48, 48, wang_sets.JEANDEL_RAO[1:])) is None


@pytest.mark.parametrize("terrain", [(16, 12, 10), (24, 12, 2), (32, 3, 0)])
def test_a_map_is_varied_and_the_seed_alone_chooses_it(terrain):
    puzzle = jigsaw.parse(workloads.terrain(*terrain))
    maps = [jigsaw.solve(puzzle, seed=seed, threads=threads) for seed, threads in [(0, 1), (0, 3), (1, 1)]]
    assert maps[0] == maps[1] != maps[2]
    verify(puzzle, maps[2])
    assert len({placement.serial for placement in maps[2].placements}) > len(puzzle.pieces) / 4


@pytest.mark.parametrize(
    "outline",
    [
        wang_sets.mutilated_chessboard(8),
        wang_sets.mutilated_chessboard(40),
        ["." * 21] * 21,
        ["." * 15 + "#" + "." * 15] * 15,
    ],
    ids=["8x8", "40x40", "odd", "two odd parts"],
)
def test_dominoes_cannot_cover_more_black_cells_than_white(outline):
    assert jigsaw.solve(wang_sets.dominoes(outline), time_limit=60) is None


def test_clause_learning_alone_proves_it_too(monkeypatch):
    """That takes thousands of conflicts, so there are restarts, and clauses are forgotten."""
    monkeypatch.setenv("TILEWRIGHT_WITHOUT", "colouring")
    assert jigsaw.solve(wang_sets.dominoes(wang_sets.mutilated_chessboard(10)), time_limit=120) is None


def test_dominoes_cover_a_board_that_lacks_a_cell_of_each_colour():
    puzzle = wang_sets.dominoes(["#" + "." * 18 + "#", *["." * 20] * 19])
    verify(puzzle, jigsaw.solve(puzzle))


def test_the_fullest_board_fits():
    puzzle = wang_sets.aperiodic(64)
    with pytest.raises(TimeLimitExceeded) as stopped:
        jigsaw.solve(puzzle, time_limit=0)
    verify_placements(puzzle, stopped.value.best)
    assert 2000 < len(stopped.value.best) < 4096
