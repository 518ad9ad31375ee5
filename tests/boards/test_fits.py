"""Where a square or a rectangle fits on a score matrix: first, nearest and everywhere."""

import random

import numpy as np
import pytest

from tilewright import InputError
from tilewright.boards import Rectangle, ScoreMatrix, Square, reference

both = pytest.mark.parametrize("kind", [ScoreMatrix, reference.ScoreMatrix], ids=["rust", "twin"])


def fits_by_definition(colours, cut, pattern, rows, cols):
    """The windows whose cells are all uncut and in one phase."""
    phases, fits = colours ^ (np.add.outer(*map(range, colours.shape)) % 2 == 1), np.zeros(colours.shape, bool)
    for good in [colours] if pattern == "solid" else [phases, ~phases]:
        sums = np.pad((good & ~cut).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        whole = sums[rows:, cols:] - sums[:-rows, cols:] - sums[rows:, :-cols] + sums[:-rows, :-cols] == rows * cols
        fits[: whole.shape[0], : whole.shape[1]] |= whole
    return fits


def search_at_random(kind, rows, cols, pattern):
    rng = random.Random(f"{rows} {cols} {pattern}")
    colours = np.add.outer(range(rows), range(cols)) % 2 == 0 if pattern == "checker" else np.ones((rows, cols), bool)
    colours ^= np.random.default_rng(rows * cols).random((rows, cols)) < rng.choice([0.002, 0.02, 0.2])
    colours[rng.randrange(rows) :, rng.randrange(cols) :] ^= True
    matrix, cut = kind(colours, pattern=pattern), np.zeros((rows, cols), bool)
    for _ in range(25):
        shape = tuple(rng.randint(1, rng.choice([2, 5, side + 1])) for side in (rows, cols))
        size, shape = (shape[0], shape[:1] * 2) if rng.random() < 0.25 else (shape, shape)
        fits, near = fits_by_definition(colours, cut, pattern, *shape), (rng.randrange(rows), rng.randrange(cols))
        assert np.array_equal(matrix.fits(size), fits)
        places = np.argwhere(fits)
        if not len(places):
            assert matrix.find(size) is matrix.find(size, near=near) is matrix.cut(size, near=near) is None
            continue
        first, nearest = places[0], places[((places - near) ** 2).sum(axis=1).argmin()]
        sides = size if isinstance(size, tuple) else (size,)
        assert (matrix.find(size), matrix.find(size, near=near)) == ((*first, *sides), (*nearest, *sides))
        if rng.random() < 0.5:
            assert matrix.cut(size, near=near) == (*nearest, *sides)
            cut[nearest[0] :, nearest[1] :][: shape[0], : shape[1]] = True


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_at_widths_either_side_of_each_seam(kernel, pattern):
    for cols in 1, 2, 5, 12, 31, 32, 33, 64, 70:
        search_at_random(ScoreMatrix, 45, cols, pattern)
    for rows, cols in (1, 1), (1, 90), (9, 511), (9, 512), (20, 1100), (400, 3):
        search_at_random(ScoreMatrix, rows, cols, pattern)


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_the_twin(pattern):
    for rows, cols in (1, 1), (1, 9), (9, 1), (7, 8), (12, 17):
        search_at_random(reference.ScoreMatrix, rows, cols, pattern)


def test_ties_and_a_fit_in_the_far_corner(kernel):
    matrix = ScoreMatrix(np.zeros((300, 2100)), pattern="solid")
    matrix.paint(298, 2097, 2, 3, value=1)
    assert matrix.find((2, 3), near=(0, 0)) == (298, 2097, 2, 3)
    ring = [(5, 10), (6, 7), (6, 13), (10, 5), (10, 15), (14, 7), (15, 10)]  # each is 5 from (10, 10)
    for cell in ring:
        matrix.paint(*cell, value=1)
    assert [matrix.cut(1, near=(10, 10))[:2] for _ in ring] == ring


@both
def test_an_edit_takes_what_was_found(kind):
    matrix = kind(np.ones((3, 5)), pattern="solid")
    before = np.array(matrix)
    for size, result in (
        (2, Square),
        ((2, 2), Rectangle),
        ([1, 4], Rectangle),
        (np.array([3, 1]), Rectangle),
        (None, Square),
    ):
        found = matrix.cut(size, near=(2, 4))
        assert type(found) is result and matrix[found.row, found.col] == 0
        matrix.restore(found)
        assert np.array_equal(matrix, before)
    assert found == (0, 2, 3)
    matrix.paint(Square(0, 0, 2), value=0)
    matrix.remove(Rectangle(2, 0, 1, 5))
    assert np.asarray(matrix).tolist() == [[0, 0, 2, 2, 1], [0, 0, 1, 1, 1], [0] * 5]
    assert matrix.find((1, 10**30)) is None and not matrix.fits((2**40, 1)).any()


def test_the_array_is_a_view_and_the_fits_are_a_copy():
    matrix = ScoreMatrix(np.ones((2, 2)), pattern="solid")
    view, copy, fits = np.asarray(matrix), np.array(matrix), matrix.fits(1)
    matrix.remove(1, 1)
    fits[0, 0] = False
    assert (view[0, 0], copy[0, 0], fits.dtype, fits.tolist()) == (1, 2, bool, [[False, True], [True, True]])


@both
@pytest.mark.parametrize(
    "call",
    [
        "m.find((0, 1))", "m.cut((1, -1))", "m.fits(0)", "m.fits((1, 2, 3))", "m.find((1.0, 1))", "m.find('12')",
        "m.find(1, near=(2, 0))", "m.cut(1, near=(0, -1))", "m.cut(near=(0, 3))", "m.find(1, near=3)",
        "m.remove(1)", "m.restore(None)", "m.remove(Square(1, 1, 2))", "m.remove(Square(0, 0, 1), 1)",
        "m.remove(Square(0, 0, 1), rows=2)", "m.paint(Rectangle(0, 0, 0, 1), value=0)",
    ],
)  # fmt: skip
def test_bad_arguments_change_nothing(kind, call):
    m = kind([[1, 1, 1], [1, 1, 1]], pattern="solid")
    with pytest.raises(InputError):
        eval(call)
    assert np.array_equal(m, [[2, 2, 1], [1, 1, 1]])
