"""Many sheets in one call: each gets the answer that it would get alone."""

import numpy as np
import pytest

from helpers import interrupted_after
from tilewright import InputError, TimeLimitExceeded, boards
from tilewright.boards import Sheet, _arrays, _stacked, reference
from tilewright.boards._allowed import rules_for
from tilewright.boards._engines import Native
from tilewright.boards._solver import solve_cases, square_lines

both = pytest.mark.parametrize("function", [boards.solve_array, boards.squares_array])


def random_stack(length, rows, cols, pattern="checker"):
    """Some are perfect, so that boards would join across the seams between them if they could."""
    rng = np.random.default_rng([length, rows, cols])
    perfect = np.add.outer(range(rows), range(cols)) % 2 == 0 if pattern == "checker" else np.ones((rows, cols), bool)
    return perfect ^ (rng.random((length, rows, cols)) < rng.choice([0, 0, 0.0005, 0.03, 0.5], (length, 1, 1)))


def assert_as_alone(stack, engine, threads=1, **rules):
    cuts = [np.asarray(engine.squares(sheet, **rules), int).reshape(-1, 3) for sheet in stack]
    counts = [np.bincount(each[:, 2], minlength=min(stack.shape[1:]) + 1) for each in cuts]
    assert np.array_equal(boards.solve_array(stack, threads=threads, **rules), counts)
    numbered = np.concatenate([np.insert(each, 0, item, axis=1) for item, each in enumerate(cuts)])
    assert np.array_equal(boards.squares_array(stack, threads=threads, **rules), numbered)


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_against_the_reference(kernel, pattern):
    for shape in (1, 3, 3), (9, 1, 1), (9, 1, 8), (9, 8, 1), (200, 2, 2), (30, 8, 8), (7, 6, 9), (5, 16, 16):
        assert_as_alone(random_stack(*shape, pattern), reference, pattern=pattern)


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_against_single_calls_over_several_mosaics(kernel, pattern):
    for shape in (70, 7, 24), (280, 32, 32), (40, 40, 63), (19, 128, 128), (5, 70, 800), (3, 200, 200), (3, 400, 400):
        assert_as_alone(random_stack(*shape, pattern), boards, pattern=pattern)
    for rules in {"max_size": 1}, {"max_size": 5}, {"sizes": [2, 7, 70]}, {"sizes": [90, 1]}:
        assert_as_alone(random_stack(20, 80, 72, pattern), boards, pattern=pattern, **rules)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(_stacked, "_CELLS_A_TASK", 70_000)
    stack = random_stack(150, 100, 100).astype(np.float32)
    assert_as_alone(stack, boards, threads=3, max_size=30)
    stack[[99, 140], 5, 5] = np.nan
    with pytest.raises(InputError, match="item 99"):
        boards.solve_array(stack, threads=3)


def test_sheets_of_mixed_sizes_keep_their_order():
    sheets = [Sheet(sheet) for side in (8, 3, 20) for sheet in random_stack(40, side, 12)]
    sheets = [sheets[at * 7 % len(sheets)] for at in range(len(sheets))]
    assert [list(each.items()) for each in solve_cases(sheets)] == [list(boards.solve(each).items()) for each in sheets]
    lines = (b"%d %d %d %d\n" % (case, *cut) for case, sheet in enumerate(sheets, 1) for cut in boards.squares(sheet))
    assert b"".join(square_lines(sheets)) == b"".join(lines)


def test_the_results_are_ordinary_arrays():
    counts, cuts = boards.solve_array([[[0, 1], [1, 0]]]), boards.squares_array([[[0, 0], [1, 0]]], min_size=2)
    counts += 1
    assert (counts.tolist(), counts.dtype, cuts.shape, cuts.flags.writeable) == ([[1, 1, 2]], np.int64, (0, 4), True)
    empty = np.zeros((0, 4, 6))
    assert (boards.solve_array(empty).shape, boards.squares_array(empty).shape) == ((0, 5), (0, 4))


@both
def test_errors_name_the_item(function):
    stack = np.ones((5, 2, 2))
    with pytest.raises(TimeLimitExceeded, match="item 0"):
        function(stack, time_limit=0)
    stack[3, 1, 0] = np.nan
    for given, cause in (stack, "item 3.*NaN"), (stack[0], "shape"), ([[[1]], [[1, 1]]], "item 1"), ("11", "array"):
        with pytest.raises(InputError, match=cause):
            function(given)


def test_the_time_limit_is_for_each_sheet_and_ctrl_c_is_obeyed():
    engine = Native(rules_for(), time_each=0.3)
    stacks = list(_arrays.stacks(np.random.default_rng(1).random((64, 64, 2048)) < 0.5)) * 4000

    def progress(now):
        if now.seconds > 0.35:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        engine.count_table(stacks, None, 1, progress)
    with pytest.raises(KeyboardInterrupt), interrupted_after(0.05):
        engine.count_table(stacks, None, 2, None)
