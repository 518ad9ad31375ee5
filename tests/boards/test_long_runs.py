"""Stopping, progress, other threads, memory, and the native entry points' own checks."""

import _thread
import contextlib
import itertools
import random
import subprocess
import sys
import sysconfig
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapes
import workloads
from tilewright import TimeLimitExceeded, _native, boards
from tilewright._base._run import run_terms
from tilewright.boards import Sheet
from tilewright.boards._solver import solve_cases


def stacked(mask, cols, copies):
    tile = shapes.sheet(mask, cols, "checker")
    return Sheet._trusted(copies * tile.rows, cols, tile._bits * copies)


@pytest.fixture(scope="module")
def slow_sheet():
    return stacked(workloads.defects(0.01)(random.Random(1), 256, 4096), 4096, 512)


@pytest.mark.parametrize("function", [boards.solve, boards.squares])
def test_a_time_limit_is_kept(slow_sheet, function):
    with pytest.raises(TimeLimitExceeded):
        function(slow_sheet, time_limit=0.005)


def test_a_time_limit_is_kept_while_single_cells_are_listed():
    blank = Sheet._trusted(1, 2**27, bytes(2**24))
    with pytest.raises(TimeLimitExceeded):
        boards.squares(blank, time_limit=0.01)


@pytest.mark.parametrize("threads", [1, 3])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_is_obeyed(slow_sheet, threads):
    """The other thread is told to act only once the engine is running."""
    running = threading.Event()
    other = threading.Thread(target=lambda: running.wait(60) and _thread.interrupt_main())
    other.start()
    with pytest.raises(KeyboardInterrupt):
        solve_cases([slow_sheet] * 100, threads=threads, progress=lambda _: running.set())
    other.join()


@pytest.mark.parametrize("shape", ["defects", "anchors", "perfect", "narrow"])
def test_every_stage_reports_and_progress_never_goes_back(slow_sheet, shape):
    sheet = {
        "defects": lambda: slow_sheet,
        "anchors": lambda: stacked(shapes.tiles(70)(142, 4096), 4096, 1000),
        "perfect": lambda: stacked([0, 0], 2**15, 2**14),
        "narrow": lambda: stacked([0] * 6, 6, 2**21),
    }[shape]()
    shares = []

    def progress(now):
        shares.append(now.done or 0)
        if len(shares) >= 4 and shares[-1] > 0:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        solve_cases([sheet] * 200, threads=1, progress=progress)
    assert shares == sorted(shares)
    assert shares[-1] <= 1


def test_cases_come_back_in_order_from_any_number_of_threads():
    sheets = [boards.parse(workloads.boards(family, 600, 600))[0] for family in workloads.FAMILIES]
    assert solve_cases(sheets, threads=2) == solve_cases(sheets, threads=7) == list(map(boards.solve, sheets))


UNDER_A_CAP = """
import resource
from tilewright import boards

sheet = boards.Sheet._trusted(4096, 8192, (b"\\xaa" * 2048 + b"\\x55" * 1024 + b"\\xaa" * 1024) * 1024)
boards.squares(boards.Sheet([[1]]))
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for megabytes in 2, 6, 12, 20, 30, 45, 70:
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (megabytes << 20), resource.getrlimit(resource.RLIMIT_AS)[1]))
    for function in boards.solve, boards.squares:
        try:
            print(function.__name__, len(function(sheet)))
        except MemoryError as error:
            print(function.__name__, error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_too_little_memory_is_a_clear_error_wherever_it_runs_out():
    # Free-threaded Python reserves its addresses as it starts, so no later cap keeps it from making the list.
    has_room = sysconfig.get_config_var("Py_GIL_DISABLED")
    listing = "11187200" if has_room else "there is not enough memory to list 11,187,200 squares: raise min_size"
    assert set(subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True).splitlines()) == {
        "solve there is not enough memory to cut this sheet",
        "solve 3",
        "squares there is not enough memory to cut this sheet",
        f"squares {listing}",
    }


MASKS_UNDER_A_CAP = """
import resource
import numpy as np
from tilewright import boards

sheet = boards.Sheet(np.random.default_rng(1).random((1024, 1024)) > 0.01)
large, stack = boards.Sheet._trusted(8192, 8192, bytes(2**23)), np.zeros((2**18, 8, 8), bool)
matrix = boards.ScoreMatrix(boards.Sheet._trusted(4096, 4096, bytes(2**21)))
calls = {
    "rectangles": lambda: boards.rectangles(sheet),
    "largest": lambda: boards.largest_rectangle(large),
    "fits": lambda: matrix.fits(1),
    "array": lambda: boards.solve_array(stack, threads=1),
}
boards.rectangles([[1]]), boards.solve_array([[[1]]])
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for megabytes in 1, 4, 8, 12, 60:
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (megabytes << 20), resource.getrlimit(resource.RLIMIT_AS)[1]))
    for name, call in calls.items():
        try:
            call()
            print(name, "fits")
        except MemoryError:
            print(name, "refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_rectangles_and_arrays_raise_memory_error():
    lines = subprocess.check_output([sys.executable, "-c", MASKS_UNDER_A_CAP], text=True).splitlines()
    names = "rectangles", "largest", "fits", "array"
    assert set(lines) == {f"{name} {end}" for name in names for end in ("fits", "refused")}


SIDES = st.integers(0, 80) | st.sampled_from([-1, 2**16, 2**31, 2**32, 2**32 + 1, 2**63, 2**64 - 1, 2**64])


@pytest.mark.parametrize("on_matrix", [False, True])
@settings(max_examples=200)
@given(SIDES, SIDES, st.binary(min_size=1, max_size=9), st.sampled_from([0, 0, 0, 1, -1]), st.booleans(), SIDES)
def test_no_sheet_makes_the_engine_panic(on_matrix, rows, cols, filling, excess, solid, min_size):
    """The spare bits hold rubbish too. A panic is no `Exception`, so it is not suppressed."""
    length = min(rows * ((cols + 7) // 8), 2**16) + excess
    flat = 1, rows, cols, bytes(itertools.islice(itertools.cycle(filling), max(length, 0)))
    with contextlib.suppress(ValueError, OverflowError, TypeError):
        (counts,) = _native.boards_counts([flat], (solid, 1, 2**17, None, on_matrix, None), run_terms())
        assert excess == 0
        assert solid or sum(size**2 * count for size, count in counts.items()) == rows * cols
        cuts = _native.boards_cuts([flat], (solid, min_size, 2**17, None, on_matrix, None), run_terms())
        found = np.frombuffer(cuts.take(None, True), "<i8").reshape(-1, 3)
        assert (found[:, :2] + found[:, 2:] <= (rows, cols)).all()
        assert cuts.take_lines(2**32 - 1)[-1:] in (b"", b"\n")
        largest, fewest = (
            _native.boards_largest(flat[1:], None, run_terms()),
            _native.boards_rectangles(flat[1:], run_terms()),
        )
        found = np.array([*np.frombuffer(fewest.take(None, True), "<i8").reshape(-1, 4), largest or (0, 0, 0, 0)])
        assert (found[:, :2] + found[:, 2:] <= (rows, cols)).all()
