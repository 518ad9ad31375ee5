"""Whatever a solver starts under `stress` ends with it, on every platform."""

import sys

import psutil

import ctrl_c
from batch_helpers import started, wait_for
from helpers import run

# It starts a child that would stay, and notes both. Then it hangs, or ends with a wrong answer.
SOLVER = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"])
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
time.sleep(int(sys.argv[1]))
"""


def stress(time_limit, solver_stays):
    terms = "--runs", 1, "--seconds", 0, "--time-limit", time_limit
    return "jigsaw", "stress", *terms, "--", sys.executable, "-Sc", SOLVER, solver_stays


def noted(folder):
    return [int(pid) for pid in (folder / "pids").read_text().split()] if (folder / "pids").exists() else []


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_all_end(folder):
    assert noted(folder)
    wait_for(lambda: not any(map(is_running, noted(folder))), seconds=30)


def test_a_child_does_not_outlive_a_solver_that_ends(tmp_path):
    assert "wrong answer" in run(*stress(600, solver_stays=0), cwd=tmp_path).stdout
    assert_all_end(tmp_path)


def test_ctrl_c_ends_the_solver_and_its_child(tmp_path):
    with started(*stress(600, solver_stays=600), cwd=tmp_path, **ctrl_c.hearing()) as process:
        wait_for(lambda: noted(tmp_path))
        assert all(map(is_running, noted(tmp_path)))
        ctrl_c.press(process)
        assert (process.communicate(timeout=60), process.returncode) == (("", "tilewright: interrupted\n"), 130)
    assert_all_end(tmp_path)


def test_terminating_stress_ends_the_solver_and_its_child(tmp_path):
    """On Windows this leaves `stress` no chance to clear up."""
    with started(*stress(600, solver_stays=600), cwd=tmp_path) as process:
        wait_for(lambda: noted(tmp_path))
        process.terminate()
        process.wait(60)
    assert_all_end(tmp_path)
