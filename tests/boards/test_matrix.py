"""The score matrix and its twin: every score against the definition, bad arguments, copies and the view."""

import copy
import ctypes
import gc
import pickle
import random
from collections import Counter

import numpy as np
import pytest

from tilewright import InputError, TimeLimitExceeded, boards
from tilewright.boards import ScoreMatrix, Sheet, Square, reference

PATTERNS = ["checker", "solid"]
both = pytest.mark.parametrize("kind", [ScoreMatrix, reference.ScoreMatrix], ids=["rust", "twin"])
# Pickled by the first version of the format: [[1, 1, 0], [1, 1, 1]], solid, with (0, 2) and (1, 0) removed.
STORED = bytes.fromhex(
    "8004958c000000000000008c1174696c657772696768742e626f61726473948c0b53636f72654d6174726978949394298194284b018c0862"
    "75696c74696e73948c07676574617474729493948c1874696c657772696768742e626f617264732e5f6d6f64656c948c0553686565749493"
    "948c085f7472757374656494869452944b024b034302c0e094879452944302208094887494622e"
)


def by_definition(colours, cut, pattern):
    """For each size, the windows whose cells are all uncut and in one phase. It uses no recurrence."""
    rows, cols = colours.shape
    phases = colours ^ (np.add.outer(range(rows), range(cols)) % 2 == 1)
    scores = np.zeros((rows, cols), int)
    for good in [colours] if pattern == "solid" else [phases, ~phases]:
        sums = np.pad((good & ~cut).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        for n in range(1, min(rows, cols) + 1):
            whole = sums[n:, n:] - sums[:-n, n:] - sums[n:, :-n] + sums[:-n, :-n] == n * n
            if not whole.any():
                break
            scores[: rows - n + 1, : cols - n + 1][whole] = n
    return scores


def first(scores, size):
    corners = np.argwhere(scores >= max(size, 1))
    return Square(*corners[0].tolist(), size) if len(corners) else None


def edit_at_random(kind, rows, cols, pattern):
    rng = random.Random(f"{rows} {cols} {pattern}")
    colours = np.add.outer(range(rows), range(cols)) % 2 == 0 if pattern == "checker" else np.ones((rows, cols), bool)
    colours ^= np.array([rng.random() < 0.01 for _ in range(rows * cols)]).reshape(rows, cols)
    matrix, cut = kind(colours, pattern=pattern), np.zeros((rows, cols), bool)
    for _ in range(30):
        scores = by_definition(colours, cut, pattern)
        assert np.array_equal(matrix.scores, scores)
        row, col, size, most = rng.randrange(rows), rng.randrange(cols), rng.randint(1, 6), rng.choice([1, 4, cols])
        assert (matrix[row, col], matrix.find(size)) == (scores[row, col], first(scores, size))
        assert matrix.largest() == first(scores, scores.max())
        area = row, col, rng.randint(1, min(most, rows - row)), rng.randint(1, min(most, cols - col))
        cells = np.s_[row : row + area[2], col : col + area[3]]
        match rng.choice(["remove", "restore", "restore", "paint", "cut", "pickle"]):
            case "remove" | "restore" as name:
                getattr(matrix, name)(*area)
                cut[cells] = name == "remove"
            case "paint":
                colours[cells] = value = rng.randrange(2)
                matrix.paint(*area, value=value)
            case "cut":
                size = rng.choice([size, None])
                square = matrix.cut(size)
                assert square == first(scores, size or scores.max())
                if square:
                    cut[square.row :, square.col :][: square.size, : square.size] = True
            case "pickle":
                matrix = pickle.loads(pickle.dumps(matrix))
    one_by_one = Counter(square.size for square in iter(matrix.copy().cut, None)) if rows * cols < 300 else None
    counts = matrix.cut_all()
    assert one_by_one is None or list(counts.items()) == list(one_by_one.items())
    assert sum(n * n * count for n, count in counts.items()) == np.count_nonzero(by_definition(colours, cut, pattern))
    assert not np.any(matrix.scores) and (matrix.largest(), matrix.cut(), matrix.cut_all()) == (None, None, {})
    matrix.restore(0, 0, rows, cols)
    assert list(matrix.cut_all().items()) == list(boards.solve(colours, pattern=pattern).items())


# Vectors hold 8, 16 or 32 scores, narrow sheets end at 12, padding starts at 512, and 32 lines are 1,024 cells.
@pytest.mark.parametrize("pattern", PATTERNS)
def test_random_edits_at_widths_either_side_of_each_seam(kernel, pattern):
    for cols in 1, 2, 7, 8, 9, 12, 13, 15, 16, 17, 31, 32, 33, 63, 64, 65:
        edit_at_random(ScoreMatrix, 37, cols, pattern)
    for rows, cols in (1, 1), (1, 70), (9, 511), (9, 512), (9, 513), (5, 1023), (5, 1024), (33, 1025):
        edit_at_random(ScoreMatrix, rows, cols, pattern)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_random_edits_to_the_twin(pattern):
    for rows, cols in (1, 1), (1, 9), (9, 1), (7, 8), (12, 17), (20, 33):
        edit_at_random(reference.ScoreMatrix, rows, cols, pattern)


@both
@pytest.mark.parametrize(
    "call",
    [
        "m[2, 0]", "m[0, 3]", "m[-1, 0]", "m[0]", "m[0, 0, 0]", "m[0.0, 0]", "m[:, 0]",
        "m.find(0)", "m.find(None)", "m.cut(0)", "m.cut(-1)", "m.cut(True)",
        "m.remove(0, 0, 3)", "m.remove(1, 1, 1, 3)", "m.remove(0, -1, 1, 2)", "m.remove(0, 0, 0)", "m.remove(2**70, 0)",
        "m.restore(0, 0, 2, 4)", "m.restore(0, 0, 1, -1)", "m.restore('0', 0)", "m.restore(0, 0, 2**64, 1)",
        "m.paint(0, 0, value=2)", "m.paint(0, 0, value=None)", "m.paint(0, 0, value='1')",
        "m.paint(0, 1, 1, 3, value=0)", "m.cut_all(time_limit=-1)",
        "kind([[1]], pattern='plaid')", "kind('1')", "kind([])",
    ],
)  # fmt: skip
def test_bad_arguments_change_nothing(kind, call):
    m = kind([[1, 1, 1], [1, 1, 1]], pattern="solid")
    m.remove(0, 0)
    with pytest.raises(InputError):
        eval(call)
    assert np.array_equal(m.scores, [[0, 2, 1], [1, 1, 1]])


@both
def test_numpys_numbers_and_sizes_beyond_any_sheet(kind):
    matrix = kind(np.ones((2, 3)), pattern="solid")
    matrix.paint(np.int64(0), np.uint8(0), value=np.False_)
    assert (matrix.rows, matrix.cols, matrix[np.int32(0), 1], matrix.find(np.int8(2))) == (2, 3, 2, (0, 1, 2))
    assert [matrix.cut(size) for size in (3, 2**16, 2**16 + 1, 2**16 + 2, 10**30)] == [None] * 5
    with pytest.raises(TimeLimitExceeded):
        matrix.cut_all(time_limit=0)
    assert matrix.cut_all() == {2: 1, 1: 1}


@both
def test_a_sheet_of_more_than_two_to_the_thirty_cells_is_refused(kind):
    with pytest.raises(InputError, match=r"at most 1,073,741,824 cells"):
        kind(Sheet._trusted(2**15 + 1, 2**15, bytes(2**27 + 2**12)))


@both
@pytest.mark.parametrize(
    "duplicate", [lambda m: m.copy(), copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m, 0))]
)
def test_a_copy_is_independent_and_knows_which_zeros_are_cut(kind, duplicate):
    matrix = kind([[1, 1, 0, 0], [1, 1, 1, 0]], pattern="solid")
    matrix.remove(0, 2)
    matrix.cut()
    other = duplicate(matrix)
    other.paint(0, 0, 2, 4, value=1)
    assert type(other) is kind and np.array_equal(other.scores, [[0, 0, 0, 1], [0, 0, 1, 1]])
    assert np.array_equal(matrix.scores, [[0, 0, 0, 0], [0, 0, 1, 0]])


def test_a_stored_pickle_loads_and_a_later_version_is_refused():
    matrix = pickle.loads(STORED)
    matrix.paint(0, 0, 2, 3, value=1)
    assert matrix.scores.tolist() == [[1, 1, 0], [0, 1, 1]]
    with pytest.raises(InputError, match="version 2"):
        matrix.__setstate__((2, *matrix.__getstate__()[1:]))


@pytest.mark.parametrize("cols", [5, 1500])
def test_the_view_is_live_and_read_only_and_outlives_the_matrix(cols):
    matrix = ScoreMatrix(np.ones((800, cols)), pattern="solid")
    view, array = matrix.scores, np.asarray(matrix.scores)
    assert (view.shape, array.dtype) == ((800, cols), np.uint16) and np.shares_memory(array, np.asarray(matrix.scores))
    matrix.remove(2, 2)
    assert array[0, 0] == view[0, 0] == 2
    with pytest.raises(ValueError):
        array.setflags(write=True)
    with pytest.raises(TypeError):
        view[0, 0] = 9
    with pytest.raises((TypeError, BufferError)):
        ctypes.c_uint16.from_buffer(view.obj)
    expected = array.copy()
    del matrix, view
    gc.collect()
    others = [ScoreMatrix(np.zeros((800, cols))) for _ in range(3)]  # these would take over freed memory
    assert np.array_equal(array, expected) and others[0][0, 0] == 1
