"""The light search, which every solve begins with, against the reference and against the walker."""

import random

import pytest

from puzzles import mixed, planted, verify
from tilewright import jigsaw
from tilewright.jigsaw._solver import search


def canonical(puzzle):
    return search(puzzle, "canonical", 0, None, 1, None)


@pytest.mark.filterwarnings("ignore")
def test_it_gives_the_references_answer_in_every_variant():
    for puzzle in map(mixed, range(150)):
        found = canonical(puzzle)
        assert found.techniques == [("light", found.nodes, 1)]
        assert found.solution == jigsaw.reference.solve(puzzle)


@pytest.mark.parametrize("size", [(4, 4), (1, 17), (4, 8), (3, 11), (6, 8), (7, 7), (8, 8), (5, 13), (8, 16), (16, 16)])
def test_masks_of_every_width_agree_with_the_walker(size, monkeypatch):
    rng = random.Random(1)
    puzzles = [
        planted(rng, *size, 3 * size[0] * size[1] // 4, turn=turn, match=match, hints=hints)
        for turn, match, hints in [(True, "same", 0), (True, "opposite", 3), (False, "same", 1)]
    ]
    light = list(map(canonical, puzzles))
    monkeypatch.setenv("TILEWRIGHT_WITHOUT", "light")
    for puzzle, found in zip(puzzles, light, strict=True):
        walked = canonical(puzzle)
        assert [found.techniques[-1][0], walked.techniques[0][0]] == ["light", "textbook"]
        assert found.solution == walked.solution
        verify(puzzle, found.solution)


def test_a_harder_puzzle_goes_on_to_the_next_stage():
    searches = (canonical(planted(random.Random(seed), 7, 7, 9)) for seed in range(50))
    found = next(each for each in searches if each.nodes > 10_000)
    assert [(name, wins) for name, _, wins in found.techniques] == [("light", 0), ("textbook", 1)]
    assert sum(nodes for _, nodes, _ in found.techniques) == found.nodes
