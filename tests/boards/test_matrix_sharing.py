"""A score matrix that is stopped, shared among threads, or too large for the memory."""

import _thread
import contextlib
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tilewright import TilewrightError, boards
from tilewright.boards import ScoreMatrix


@pytest.fixture(scope="module")
def mask():
    """It takes many ticks of progress to cut, on any machine."""
    return np.tile(np.random.default_rng(1).random((512, 4096)) > 0.02, (16, 1))


def assert_right(matrix):
    """Under the solid pattern, the cells that score are a sheet with the same scores."""
    scores = np.asarray(matrix.scores)
    fresh = ScoreMatrix(scores, pattern="solid")
    assert np.array_equal(scores, fresh.scores) and matrix.largest() == fresh.largest()


def test_ctrl_c_leaves_the_cuts_so_far_and_the_rest_can_follow(mask):
    matrix = ScoreMatrix(mask, pattern="solid")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            matrix.cut_all(progress=lambda now: now.nodes and _thread.interrupt_main())
    finally:
        signal.signal(signal.SIGINT, before)
    assert_right(matrix)
    rest, whole = matrix.cut_all(), boards.solve(mask, pattern="solid")
    stopped_at = max(rest)
    assert stopped_at < max(whole) and rest.pop(stopped_at) <= whole[stopped_at]
    assert rest == {size: count for size, count in whole.items() if size < stopped_at}


def test_during_cut_all_the_callback_and_other_threads_may_read_but_not_change(mask):
    matrix = ScoreMatrix(mask, pattern="solid")

    def meddle():
        for change in matrix.cut, matrix.cut_all, lambda: matrix.remove(0, 0), lambda: matrix.paint(0, 0, value=0):
            with pytest.raises(TilewrightError, match="while its cut_all is running"):
                change()
        square = matrix.largest()
        assert matrix[square.row, square.col] == square.size

    def progress(now):
        if not now.nodes:
            return
        assert 0 < now.done < 1
        meddle()
        with ThreadPoolExecutor(1) as other:
            other.submit(meddle).result()
        assert_right(matrix.copy())
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        matrix.cut_all(progress=progress)
    assert matrix.cut()


@pytest.mark.parametrize(("side", "steps"), [(40, 1500), (2100, 25)], ids=["brief calls", "long calls"])
def test_threads_that_all_use_one_matrix_leave_it_right(side, steps):
    matrix, start = ScoreMatrix(np.ones((side, side), bool), pattern="solid"), threading.Barrier(4)

    def work(seed):
        rng, view = random.Random(seed), np.asarray(matrix.scores)
        calls = [matrix.cut, matrix.cut_all, matrix.copy, matrix.largest, lambda: matrix.restore(0, 0, side, side)]
        start.wait()
        for _ in range(steps):
            with contextlib.suppress(TilewrightError):
                rng.choice(calls)()
                rng.choice([matrix.remove, matrix.restore])(rng.randrange(side), rng.randrange(side))
            assert view[0].max() <= side

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    assert_right(matrix)


def test_threads_never_cut_the_same_cell():
    cells = np.random.default_rng(2).random((200, 200)) > 0.05
    matrix = ScoreMatrix(cells, pattern="solid")
    with ThreadPoolExecutor(3) as threads:
        cuts = [cut for each in threads.map(lambda _: list(iter(matrix.cut, None)), range(3)) for cut in each]
    assert sorted(cuts) == sorted(boards.squares(cells, pattern="solid"))


UNDER_A_CAP = """
import resource
from tilewright import boards

sheet = boards.Sheet._trusted(4096, 4096, bytes(4096 * 512))
matrix = boards.ScoreMatrix(sheet)
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for megabytes in 1, 3, 20:
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (megabytes << 20), resource.getrlimit(resource.RLIMIT_AS)[1]))
    for make in matrix.copy, lambda: boards.ScoreMatrix(sheet):
        try:
            print(make())
        except MemoryError as error:
            print(error)
print(matrix.cut_all())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_too_little_memory_is_a_clear_error():
    lines = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True).splitlines()
    assert lines == ["there is not enough memory for this sheet's score matrix"] * 6 + ["{1: 16777216}"]
