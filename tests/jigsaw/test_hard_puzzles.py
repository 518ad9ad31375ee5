"""Puzzles beyond the textbook search: right answers, and the same ones on any threads and any kernel."""

import random
from functools import partial

import pytest

from puzzles import changed, planted, planted_in, verify, with_two_labels_swapped
from tilewright import Progress, TimeLimitExceeded, _native, jigsaw
from tilewright.jigsaw import Count, Estimate, Hint, Piece, Puzzle

HARD = {
    "few labels": ((8, 8, 3), {}),
    "the kernel ends it": ((10, 10, 6), {}),
    "the walk finds it": ((8, 8, 8), {}),
    "large": ((20, 20, 5), {}),
    "narrow": ((2, 60, 7), {}),
    "0 inside": ((8, 8, 4), {"zero_inside": True}),
    "hints": ((10, 10, 5), {"hints": 6}),
    "many hints": ((12, 12, 4), {"hints": 25}),
    "no turn": ((12, 12, 3), {"turn": False}),
    "no border": ((10, 10, 9), {"border": False}),
    "halves": ((12, 12, 3), {"match": "opposite"}),
    "no turn or border": ((20, 20, 3), {"turn": False, "border": False}),
    "beliefs": ((22, 22, 22), {"hints": 130}),
    "a growing patch": ((24, 30, 250), {"border": False}),
    "an Euler trail": ((1, 200, 100), {"border": False}),
    "everything": ((9, 9, 2), {"turn": False, "border": False, "match": "opposite", "hints": 3}),
}


def on_every_kernel_and_threads(monkeypatch, work):
    answers = []
    for kernel in _native.kernels():
        monkeypatch.setenv("TILEWRIGHT_KERNEL", kernel)
        answers += [work(threads=threads) for threads in (1, 2, 7)]
    assert answers == answers[:1] * len(answers)
    return answers[0]


@pytest.mark.parametrize("name", HARD)
def test_one_answer_on_any_threads_and_kernel(name, monkeypatch):
    puzzle = planted(random.Random(1), *HARD[name][0], **HARD[name][1])
    verify(puzzle, on_every_kernel_and_threads(monkeypatch, partial(jigsaw.solve, puzzle)))


SHAPES = {
    "spare pieces": (["." * 9] * 9, 6, {"extra": 3, "spare": True}),
    "spare pieces and hints": (["." * 14] * 14, 14, {"extra": 2, "hints": 70, "spare": True}),
    "a ring": (["." * 11] * 4 + ["....###...."] * 3 + ["." * 11] * 4, 4, {}),
    "two parts": (["." * 6 + "#" + "." * 6] * 7, 4, {}),
    "a corner of a larger board": (["." * 8 + "?"] * 8 + ["?" * 9], 5, {"extra": 10, "spare": True}),
}


@pytest.mark.parametrize("name", SHAPES)
def test_one_answer_for_other_shapes_and_boxes(name, monkeypatch):
    outline, labels, variants = SHAPES[name]
    puzzle = planted_in(random.Random(1), outline, labels, **variants)
    verify(puzzle, on_every_kernel_and_threads(monkeypatch, partial(jigsaw.solve, puzzle, time_limit=60)))


def test_the_seed_varies_the_answer_and_a_time_limit_does_not():
    puzzle = planted(random.Random(1), 10, 10, 5)
    answers = [jigsaw.solve(puzzle, seed=seed) for seed in (0, 1, -1, 2**70 + 3)]
    assert len(set(answers)) > 1
    assert jigsaw.solve(puzzle, time_limit=600) == answers[0]


@pytest.mark.parametrize(
    ("size", "variants"),
    [
        ((5, 6, 4), {}),
        ((4, 5, 2), {}),  # twins: every picture is examined
        ((8, 9, 10), {}),  # more pieces than a word has bits
        ((13, 13, 23), {}),
        ((7, 7, 5), {"hints": 6}),
        ((7, 7, 3), {"turn": False}),
        ((4, 4, 8), {"border": False}),
        ((7, 7, 4), {"match": "opposite"}),
    ],
)
def test_one_count_on_any_threads_and_kernel(size, variants, monkeypatch):
    puzzle = planted(random.Random(3), *size, **variants)

    def figures(threads):
        count = jigsaw.count(puzzle, threads=threads)
        return count.solutions, count.up_to_rotation, count.complete

    solutions, _, complete = on_every_kernel_and_threads(monkeypatch, figures)
    assert complete
    assert solutions == len(set(jigsaw.solutions(puzzle))) > 0


def test_impossible_is_proved_by_the_walk_where_no_counting_argument_shows_it(monkeypatch):
    rng = random.Random(5)
    puzzles = (with_two_labels_swapped(rng, planted(rng, 7, 7, 7)) for _ in range(100))
    puzzle = next(each for each in puzzles if (count := jigsaw.count(each)).nodes > 1e6 and not count.solutions)
    for strategy in ("auto", "canonical"):
        solve = partial(jigsaw.solve, puzzle, strategy=strategy)
        assert on_every_kernel_and_threads(monkeypatch, solve) is None
    assert list(jigsaw.solutions(puzzle)) == []


@pytest.mark.parametrize("size", [(64, 64, 3000), (1, 4096, 40), (4096, 1, 2), (50, 50, 2000), (64, 64, 2)])
def test_the_largest_puzzles(size):
    puzzle = planted(random.Random(1), *size)
    verify(puzzle, jigsaw.solve(puzzle))


def test_a_limit_is_reached_at_once_where_solutions_abound():
    count = jigsaw.count(planted(random.Random(1), 10, 10, 4), limit=1000, time_limit=100)
    assert (count.solutions, count.up_to_rotation, count.complete) == (4000, 1000, False)


def test_solutions_is_lazy_where_they_abound():
    puzzle = planted(random.Random(1), 12, 12, 3)
    solutions = jigsaw.solutions(puzzle, time_limit=100)
    first = {next(solutions) for _ in range(50)}
    assert len(first) == 50
    for solution in first:
        verify(puzzle, solution)


@pytest.mark.parametrize(
    ("size", "variants"),
    [((6, 7, 5), {}), ((7, 7, 3), {"turn": False}), ((7, 7, 5), {"hints": 4}), ((5, 4, 7), {"border": False})],
)
def test_an_estimate_is_near_the_count(size, variants):
    """The bounds are loose, for they must hold whether or not the estimate's own short trial gets to the end."""
    puzzle = planted(random.Random(4), *size, **variants)
    count, estimate = jigsaw.count(puzzle), jigsaw.estimate(puzzle, threads=1)
    assert 1 / 3 < estimate.nodes / count.nodes < 3
    assert 1 / 30 < estimate.solutions / count.solutions < 30


def test_an_estimate_out_of_range_is_none_and_of_an_obstacle_zero():
    assert jigsaw.estimate(planted(random.Random(1), 30, 30, 4)) == Estimate(None, None, None)
    assert jigsaw.estimate(Puzzle(1, 2, ["0a00", "000b"])) == Estimate(0, 0, 0)


def test_a_hint_that_fits_no_solution_is_impossible():
    puzzle = planted(random.Random(1), 7, 7, 9)
    wrong = jigsaw.solve(puzzle).placements[8].serial
    assert jigsaw.count(puzzle).up_to_rotation == 1
    assert jigsaw.solve(changed(puzzle, hints=[Hint(3, 3, wrong)])) is None


def test_a_counts_progress_rises_to_near_the_end():
    reports, puzzle = [], planted(random.Random(2), 7, 7, 6)
    count = jigsaw.count(puzzle, threads=1, progress=reports.append)
    assert reports and all(isinstance(each, Progress) for each in reports)
    for field in ("seconds", "nodes"):
        assert [getattr(each, field) for each in reports] == sorted(getattr(each, field) for each in reports)
    for each in (each for each in reports if each.done is not None):
        assert abs(each.done - each.nodes / count.nodes) < 0.25


def test_a_time_limit_on_listing_counts_from_the_call():
    with pytest.raises(TimeLimitExceeded):
        for _ in jigsaw.solutions(planted(random.Random(1), 8, 8, 2), time_limit=0.05):
            pass


def relabelled(puzzle, changes):
    """`changes` gives new labels by a piece's place and side."""
    pieces = [
        Piece(serial, [changes.get((place, side), label) for side, label in enumerate(edges)])
        for place, (serial, edges) in enumerate(puzzle.pieces)
    ]
    return changed(puzzle, pieces=pieces)


def plainly_impossible(name):
    rng = random.Random(1)
    if name == "island":
        return relabelled(planted(rng, 8, 8, 2, border=False), {(0, side): "z" for side in range(4)})
    if name == "island in a row":
        return relabelled(planted(rng, 1, 40, 3, border=False, turn=False), {(0, 1): "z", (0, 3): "z", (1, 0): "z"})
    puzzle = planted(rng, 10, 10, 3)
    inner = [place for place, piece in enumerate(puzzle.pieces) if "0" not in piece.edges]
    one, other = [place for place in inner if puzzle.pieces[place].edges[:2] == ("a", "a")][:2]
    if name == "both on one piece":
        return relabelled(puzzle, {(one, 0): "z", (one, 1): "z"})
    hints = [Hint(4, 1, puzzle.pieces[one].serial), Hint(7, 7, puzzle.pieces[other].serial)]
    return changed(relabelled(puzzle, {(one, 0): "z", (other, 0): "z"}), hints=hints)


@pytest.mark.parametrize("name", ["island", "island in a row", "both on one piece", "hinted apart"])
def test_a_piece_that_nothing_can_touch_needs_no_search(name):
    puzzle = plainly_impossible(name)
    assert jigsaw.count(puzzle, time_limit=20) == Count(0, 0, True, 0)
    assert jigsaw.solve(puzzle, time_limit=20) is None


def test_a_vast_tree_behind_the_hints_does_not_hold_up_the_other_searches():
    """The walk is narrow among the first hints and vast beyond them. A slice that held all of it would never end."""
    for seed in range(3):
        puzzle = planted(random.Random(seed), 30, 30, 22, hints=270)
        verify(puzzle, jigsaw.solve(puzzle, threads=2, time_limit=300))
