"""The engine against the plain Python search."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import differences
from helpers import figures
from puzzles import assorted, changed, mixed, planted, verify
from tilewright import jigsaw
from tilewright.jigsaw import Hint, Puzzle, reference

KERNELS = ["avx512", "avx2", "portable"]


def assert_agrees(puzzle):
    expected = reference.solve(puzzle)
    assert jigsaw.solve(puzzle, strategy="canonical") == jigsaw.solve(puzzle) == expected
    if expected:
        verify(puzzle, expected)
    assert figures(jigsaw.count(puzzle)) == figures(reference.count(puzzle))


@pytest.mark.parametrize("turn", [True, False])
@pytest.mark.parametrize("border", [True, False])
@pytest.mark.parametrize(("match", "labels"), [("same", ("0", "a", "b")), ("opposite", ("0", "a", "-a"))])
def test_every_puzzle_of_one_or_two_pieces(turn, border, match, labels):
    pieces = list(itertools.product(labels, repeat=4))
    pairs = itertools.combinations_with_replacement(pieces, 2)
    for rows, cols, chosen in [*((1, 1, [piece]) for piece in pieces), *((1, 2, pair) for pair in pairs)]:
        puzzle = Puzzle(rows, cols, chosen, turn=turn, border=border, match=match)
        assert jigsaw.solve(puzzle) == reference.solve(puzzle)
        assert figures(jigsaw.count(puzzle)) == figures(reference.count(puzzle))


def test_every_framed_two_by_two_with_three_labels():
    corners = [("0", one, other, "0") for one in "abc" for other in "abc"]
    for pieces in itertools.combinations_with_replacement(corners, 4):
        assert_agrees(Puzzle(2, 2, pieces))


def test_assorted_small_puzzles(kernel):
    for number in range(200):
        assert_agrees(assorted(1000 * len(kernel) + number, pairs=True))


@pytest.mark.filterwarnings("ignore:no edge has the label")
@pytest.mark.parametrize("compare", differences.COMPARISONS)
def test_any_mix_of_the_variants(compare, kernel):
    for seed in range(KERNELS.index(kernel), 300, 3):  # a different third on each kernel
        compare(mixed(seed))


@pytest.mark.parametrize("without", ["light", "light,textbook", "light,textbook,dive"])
def test_the_later_stages_of_a_search_on_any_mix(without, monkeypatch):
    """The first stages answer every puzzle that the reference can, so they are switched off."""
    monkeypatch.setenv("TILEWRIGHT_WITHOUT", without)
    for puzzle in map(mixed, range(300)):
        found = jigsaw.solve(puzzle, threads=1)
        assert bool(found) == bool(reference.solve(puzzle))
        if found:
            verify(puzzle, found)


@settings(max_examples=60)
@given(st.randoms(use_true_random=False), st.integers(2, 4), st.integers(3, 4), st.integers(3, 6), st.integers(0, 2))
def test_larger_puzzles(rng, rows, cols, labels, hints):
    assert_agrees(planted(rng, rows, cols, labels, hints=hints, match=rng.choice(["same", "opposite"])))


@pytest.mark.parametrize("turns", [None, 0, 1])
@pytest.mark.parametrize("centre", ["aaaa", "abab", "aabb", "aaab"])
def test_a_hint_in_the_centre_leaves_the_rotations_that_keep_it(centre, turns, kernel):
    sides = [("0", "c" if side % 2 else "d", label, "d" if side % 2 else "c") for side, label in enumerate(centre)]
    corners = [("0", "c", "c", "0"), ("0", "d", "d", "0")] * 2
    puzzle = Puzzle(3, 3, [centre, *sides, *corners], hints=[Hint(1, 1, 1, turns)])
    assert jigsaw.count(puzzle).solutions > 0
    assert_agrees(puzzle)


def test_a_picture_that_is_its_own_rotation_is_one_class():
    assert figures(jigsaw.count(Puzzle(2, 2, ["0aa0"] * 4))) == (1, 1, True)
    assert figures(jigsaw.count(Puzzle(2, 2, ["0ab0", "0ba0"] * 2))) == (2, 1, True)


def test_solutions_lists_each_picture_once():
    for number in range(150):
        differences.listing(assorted(number, pairs=True))


@pytest.mark.parametrize(
    ("outline", "expected"),
    [
        ("../..", (2, 1)),  # two dominoes, lying or standing
        ("..#/..#", (2, 2)),  # the margin is part of the outline as written
        ("..#../..#..", (4, 3)),  # a half turn swaps the two parts
        (".../.#./...", (2, 2)),  # two pinwheels, each its own rotation
        (".?.", (1, 1)),  # each half of a domino reaches into the `?`
        ("#..#/..../..../#..#", (8, 3)),  # the Aztec diamond of order 2
    ],
)
def test_the_reference_on_domino_tilings_that_can_be_counted_by_eye(outline, expected):
    rows = outline.split("/")
    puzzle = Puzzle(len(rows), len(rows[0]), ["a000"], outline=rows, reuse=True)
    assert figures(reference.count(puzzle))[:2] == expected


def test_a_limit_stops_at_that_many_classes():
    for number in range(150):
        puzzle = assorted(number, pairs=True)
        differences.counting(puzzle)
        assert figures(jigsaw.count(puzzle, limit=2))[1:] == figures(reference.count(puzzle, limit=2))[1:]


def test_repeated_hints_are_one_hint():
    puzzle = planted(random.Random(1), 3, 3, 2)
    first = jigsaw.solve(puzzle).placements[0]
    loose, exact = Hint(0, 0, first.serial), Hint(0, 0, first.serial, first.turns)
    assert jigsaw.count(changed(puzzle, hints=[loose, exact, loose, exact])).solutions > 0
    assert_agrees(changed(puzzle, hints=[loose, exact, loose, exact]))
