"""Time limits, the fullest board, Ctrl-C, other threads and `fork`. How soon a stop comes is for the benchmark."""

import _thread
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import ctrl_c
from helpers import TILEWRIGHT
from puzzles import planted, verify_placements
from tilewright import TimeLimitExceeded, jigsaw

HOPELESS = {
    "contest": ((10, 10, 9), {}),
    "hints": ((16, 16, 14), {"hints": 5}),
    "variants": ((20, 20, 9), {"border": False, "turn": False}),
    "largest": ((64, 64, 40), {}),
    "largest with hints": ((64, 64, 30), {"hints": 40}),
}
SEARCHES = {
    "auto": jigsaw.solve,
    "canonical": lambda puzzle, **run: jigsaw.solve(puzzle, strategy="canonical", **run),
    "count": jigsaw.count,
    "limit": lambda puzzle, **run: jigsaw.count(puzzle, limit=2, **run),
    "solutions": lambda puzzle, **run: next(jigsaw.solutions(puzzle, **run)),
}


def hopeless(name="contest"):
    return planted(random.Random(1), *HOPELESS[name][0], **HOPELESS[name][1])


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("name", HOPELESS)
def test_every_search_reports_and_an_error_in_the_callback_ends_it(name, search):
    with pytest.raises(ZeroDivisionError):
        SEARCHES[search](hopeless(name), threads=2, time_limit=60, progress=lambda now: 1 / (now.seconds < 0.15))


@pytest.mark.parametrize("time_limit", [0, 0.15])
@pytest.mark.parametrize("name", HOPELESS)
def test_the_fullest_board_fits(name, time_limit):
    puzzle = hopeless(name)
    with pytest.raises(TimeLimitExceeded) as stopped:
        jigsaw.solve(puzzle, time_limit=time_limit)
    best = stopped.value.best
    verify_placements(puzzle, best)
    assert list(best) == sorted(best)
    assert len(best) > len(puzzle.pieces) * (0.75 if len(puzzle.pieces) <= 256 else 0.1)


def test_a_count_out_of_time_returns_lower_bounds():
    count = jigsaw.count(planted(random.Random(1), 6, 6, 3, border=False), time_limit=0.1)
    assert not count.complete
    assert count.up_to_rotation <= count.solutions


@pytest.mark.parametrize("search", SEARCHES)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_is_obeyed(search):
    """No callback runs, so the other thread can act only if the engine has let go of the interpreter."""
    puzzle, interval = hopeless(), sys.getswitchinterval()
    other = threading.Timer(0.2, _thread.interrupt_main)
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(KeyboardInterrupt):
            other.start()
            SEARCHES[search](puzzle, threads=3, time_limit=60)
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize("command", [["solve"], ["solve", "--all"], ["count"], ["solve", "--engine", "python"]])
def test_ctrl_c_is_exit_130_and_writes_nothing_but_a_counts_bounds(command, tmp_path):
    """A title is reported once the puzzle is read, so the signal comes no sooner than that."""
    (tmp_path / "in").write_text("My puzzle\n" + jigsaw.format_input(hopeless()))
    with subprocess.Popen(
        [*TILEWRIGHT, "jigsaw", *command, "in", "-o", "out"], cwd=tmp_path, stderr=-1, **ctrl_c.hearing()
    ) as process:
        assert b"My puzzle" in process.stderr.readline()
        time.sleep(0.2)
        ctrl_c.press(process)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"tilewright: interrupted\n", 130)
    if command == ["count"]:
        assert (tmp_path / "out").read_text().startswith("at least ")
        (tmp_path / "out").unlink()
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def both_on_threads(puzzle):
    return jigsaw.solve(puzzle, threads=3), jigsaw.count(puzzle, threads=3).solutions


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads_too():
    puzzle = planted(random.Random(1), 8, 8, 8)
    expected = both_on_threads(puzzle)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(both_on_threads, [puzzle]).get(100) == expected


def without_unwinding(folder):
    """The environment in which a thread's exit does not unwind."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("this exit is simulated on Linux, with a C compiler")
    source = Path(__file__).with_name("exit_without_unwinding.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "exit.so", source], check=True)
    return os.environ | {"LD_PRELOAD": str(folder / "exit.so")}


@pytest.mark.parametrize("unwinds", [True, False])
@pytest.mark.parametrize("time_limit", [None, 0.3])
def test_a_process_exits_cleanly_while_a_daemon_thread_is_in_the_engine(unwinds, time_limit, tmp_path):
    """The thread asks for the interpreter back while that is shutting down, and Python ends it there."""
    code = f"""if True:
        import threading, time
        from tilewright import TimeLimitExceeded, jigsaw
        class SlowToGo:
            def __del__(self, lock=threading.Lock()):  # on Windows, time.sleep fails this late
                lock.acquire()
                lock.acquire(timeout=0.5)
        started, hard = threading.Event(), jigsaw.generate(16, 16, labels=16)
        def tell(now):
            if now.seconds > 0.1:
                started.set()
                time.sleep(0.2)
        def solve():
            try:
                jigsaw.solve(hard, threads=3, time_limit={time_limit}, progress=tell)
            except TimeLimitExceeded:
                started.set()
        threading.Thread(target=solve, daemon=True).start()
        started.wait()
        time.keep = SlowToGo()
    """
    env = None if unwinds else without_unwinding(tmp_path)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60, env=env)
    assert (done.returncode, done.stderr) == (0, "")
