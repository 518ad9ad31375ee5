"""The largest rectangle and the fewest, each against its definition."""

import itertools
import pickle
import random
from functools import cache

import numpy as np
import pytest
from PIL import Image

import shapes
import workloads
from helpers import interrupted_after
from tilewright import InputError, TimeLimitExceeded, boards
from tilewright.boards import Rectangle, Sheet, reference

both = pytest.mark.parametrize("engine", [boards, reference], ids=["rust", "twin"])
ASPECTS = [None, (1, 1), (16, 9), (2, 3), (1, 7), (40, 1)]


def random_mask(rng, rows, cols):
    """Overlapping blocks or a grid of lines with many ties, and then holes."""
    mask = np.full((rows, cols), rng.random() < 0.7)
    for _ in range(rng.choice([0, 3, 20])):
        row, col = rng.randrange(rows), rng.randrange(cols)
        mask[row : rng.randint(row + 1, rows), col : rng.randint(col + 1, cols)] ^= True
    if rng.random() < 0.25:
        mask[:: rng.randint(2, 9)] = mask[:, :: rng.randint(2, 70)] = False
    holes = np.random.default_rng(rng.getrandbits(32)).random(mask.shape)
    return mask ^ (holes < rng.choice([0, 0.002, 0.02, 0.1, 0.5]))


def largest_by_definition(mask, aspect):
    """Every window of every size, by the sum of its cells."""
    sums, found = np.pad(mask.cumsum(0).cumsum(1), ((1, 0), (1, 0))), []
    for rows in range(1, mask.shape[0] + 1):
        for cols in [-(-rows * aspect[0] // aspect[1])] if aspect else range(1, mask.shape[1] + 1):
            ones = sums[rows:, cols:] - sums[:-rows, cols:] - sums[rows:, :-cols] + sums[:-rows, :-cols]
            if not (whole := ones == rows * cols).any():
                break
            found.append(Rectangle(*divmod(int(whole.argmax()), whole.shape[1]), rows, cols))
    return min(found, key=lambda each: (-each.rows * each.cols, each.row, each.col, -each.cols), default=None)


def fewest_by_definition(mask):
    """Try every rectangle at the first cell that is left."""

    @cache
    def fewest(left):
        if not left:
            return 0
        (top, first), counts = min(left), []
        for bottom, last in itertools.product(range(top, mask.shape[0]), range(first, mask.shape[1])):
            if (cells := frozenset(itertools.product(range(top, bottom + 1), range(first, last + 1)))) <= left:
                counts.append(1 + fewest(left - cells))
        return min(counts)

    return fewest(frozenset(map(tuple, np.argwhere(mask).tolist())))


def assert_partition(mask, found):
    cover = np.zeros(mask.shape, int)
    for row, col, rows, cols in found:
        cover[row : row + rows, col : col + cols] += 1
    assert np.array_equal(cover, mask) and sum(rows * cols for _, _, rows, cols in found) == mask.sum()
    assert list(found) == sorted(found)


@cache
def small_cases():
    rng = random.Random(1)
    every = (np.array(cells).reshape(3, 3) for cells in itertools.product([False, True], repeat=9))
    holed = (np.array([[rng.random() < 0.8 for _ in range(5)] for _ in range(5)]) for _ in range(150))
    return [(mask, largest_by_definition(mask, None), fewest_by_definition(mask)) for mask in (*every, *holed)]


@cache
def larger_cases():
    """Words have 64 cells and vectors 512, and rows are whole words up to 255 cells."""
    rng = random.Random(2)
    sizes = [(rng.randint(1, 40), cols) for cols in (1, 2, 7, 8, 9, 31, 33, 57, 63, 64, 65, 127, 128) for _ in "abc"]
    sizes += [(9, 255), (9, 256), (7, 511), (7, 512), (7, 513), (5, 1100), (300, 5), (64, 20), (127, 9), (70, 70)]
    masks = [random_mask(rng, *size) for size in sizes]
    return [
        (mask, [largest_by_definition(mask, each) for each in ASPECTS], reference.rectangles(mask)) for mask in masks
    ]


def check_small_masks(engine):
    for mask, largest, fewest in small_cases():
        found = engine.rectangles(mask)
        assert (engine.largest_rectangle(mask), len(found)) == (largest, fewest), mask
        assert_partition(mask, found)


def test_small_masks_against_brute_force(kernel):
    check_small_masks(boards)


def test_the_twins_against_brute_force():
    check_small_masks(reference)
    for mask, largest, _ in larger_cases()[:24]:
        assert [reference.largest_rectangle(mask, aspect=each) for each in ASPECTS] == largest


def test_masks_either_side_of_each_seam(kernel):
    for mask, largest, fewest in larger_cases():
        assert [boards.largest_rectangle(mask, aspect=each) for each in ASPECTS] == largest
        assert boards.rectangles(mask) == fewest
        assert_partition(mask, fewest)


def test_turning_a_large_mask_changes_neither_the_area_nor_the_count():
    masks = [boards.parse(workloads.mask(family, 300, 400))[0] for family in workloads.MASKS]
    masks += [shapes.sheet(shape(300, 400), 400, "solid") for shape in shapes.SHAPES.values()]
    for mask in map(np.asarray, masks):
        turned = [mask, mask.T, mask[::-1], mask[:, ::-1].T]
        assert len({(each.rows * each.cols) for each in map(boards.largest_rectangle, turned)}) == 1
        assert len({len(boards.rectangles(each)) for each in turned}) == 1


@both
def test_cells_that_touch_at_a_corner_and_a_ring(engine):
    assert list(engine.rectangles([[1, 0], [0, 1]])) == [(0, 0, 1, 1), (1, 1, 1, 1)]
    assert len(engine.rectangles([[1, 1, 1], [1, 0, 1], [1, 1, 1]])) == 4


@both
def test_no_ones_and_no_room(engine):
    assert (engine.largest_rectangle([[0, 0]]), list(engine.rectangles([[0, 0]]))) == (None, [])
    assert engine.largest_rectangle([[1, 1]], aspect=(3, 1)) is None
    assert engine.largest_rectangle([[1, 1]], aspect=(np.int8(2), np.uint64(1))) == (0, 0, 1, 2)
    assert engine.largest_rectangle([[1, 1]], aspect=(10**30, 10**30)) == (0, 0, 1, 1)


@both
@pytest.mark.parametrize("aspect", [(0, 1), (1, -1), (1.5, 1), 2, (1, 2, 3), "16:9", (2**32, 1)])
def test_bad_aspects(engine, aspect):
    with pytest.raises(InputError, match="aspect"):
        engine.largest_rectangle([[1]], aspect=aspect)


def test_sides_beyond_sixteen_bits():
    for mask in np.ones((3, 70_000), bool), np.ones((70_000, 3), bool):
        mask[0, 0] = False
        assert boards.largest_rectangle(mask) in [(0, 1, 3, 69_999), (1, 0, 69_999, 3)]
        assert_partition(mask, boards.rectangles(mask))


def test_the_sequence_is_a_value_that_numpy_views():
    found = boards.rectangles(Image.fromarray(np.array([[255, 0, 255], [255, 0, 0]], np.uint8)))
    assert found == pickle.loads(pickle.dumps(found)) == [(0, 0, 2, 1), (0, 2, 1, 1)]
    assert (type(found[-1]), type(found[1:]), found[1:]) == (Rectangle, boards.Rectangles, [(0, 2, 1, 1)])
    assert np.asarray(found).tolist() == [[0, 0, 2, 1], [0, 2, 1, 1]] and np.asarray(found[:0]).shape == (0, 4)


@both
def test_no_time(engine):
    for function in engine.largest_rectangle, engine.rectangles:
        with pytest.raises(TimeLimitExceeded):
            function([[1]], time_limit=0)


@pytest.mark.parametrize("function", [boards.largest_rectangle, boards.rectangles])
def test_a_long_search_is_stopped_by_time_and_by_ctrl_c(function):
    tile = shapes.sheet(shapes.tiles(5)(6, 4096), 4096, "solid")
    sheet = Sheet._trusted(6 << 15, 4096, tile._bits * 2**15)
    with pytest.raises(TimeLimitExceeded):
        function(sheet, time_limit=0.02)
    with pytest.raises(KeyboardInterrupt), interrupted_after(0.02):
        function(sheet)
