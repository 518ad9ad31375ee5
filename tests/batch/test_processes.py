"""Many files, which child processes share out. Each run is a process of its own, so that it may fork."""

import os
import subprocess
import sys

import pytest

import workloads
from batch_helpers import HOPELESS, IMPOSSIBLE, easy, records, write_files

forks = pytest.mark.skipif(sys.platform != "linux", reason="only a forked child inherits the sabotage")

SCRIPT = """
import multiprocessing, os, sys, threading
from tilewright._batch import _files
from tilewright.jigsaw import _problem
from tilewright._cli import main
finish, children = _files.Batch._finish_file, set()
_files.Batch._finish_file = lambda *args: (children.update(multiprocessing.active_children()), finish(*args))
parent, read = os.getpid(), _problem.opened
def in_a_child(fault):
    at_fault = lambda path: "150" in path and os.getpid() != parent
    _problem.opened = lambda path, format: fault() if at_fault(path) else read(path, format)
{sabotage}
code = main()
print(len(children))
sys.exit(code)
"""
EASY = {f"in/{n:03}": easy(n) for n in range(300)}


def batch(folder, *args, problem="jigsaw", sabotage=""):
    """The exit code, and the number of children that took part."""
    command = [sys.executable, "-c", SCRIPT.format(sabotage=sabotage), problem, "batch", "in", *map(str, args)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, int(done.stdout)


def lines(path):
    steady = ({key: value for key, value in line.items() if key != "seconds"} for line in records(path))
    timeless = (line | {"nodes": 0} if "error" in line else line for line in steady)
    return sorted(timeless, key=lambda line: (line["input"], line.get("item")))


def tree(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_children_change_no_line(tmp_path):
    others = {"in/impossible": IMPOSSIBLE, "in/notice": "0 0 0 0\n", "in/100 bad": "?", "in/200 slow": HOPELESS}
    write_files(tmp_path, EASY | others | {"in/large": easy(1) + " " * 300_000, "in/150 many": easy(1) + easy(2)})
    limit = ("--time-limit", 0.3)
    assert batch(tmp_path, *limit, "--results", "one", "--out-dir", "out1", "--threads", 1) == (2, 0)
    assert batch(tmp_path, *limit, "--results", "three", "--out-dir", "out3", "--threads", 3) == (2, 3)
    assert lines(tmp_path / "three") == lines(tmp_path / "one") and len(lines(tmp_path / "one")) == 307
    assert batch(tmp_path, *limit, "--results", "three", "--out-dir", "again", "--threads", 2) == (2, 2)
    assert [line["input"] for line in records(tmp_path / "three")[307:]] == ["in/100 bad"]
    assert tree(tmp_path / "out1") == tree(tmp_path / "out3") == tree(tmp_path / "again")


def test_children_that_are_spawned_cut_sheets_too(tmp_path):
    write_files(tmp_path, {f"in/{n}": workloads.boards("random", 4, 8, str(n)) for n in range(300)})
    no_fork = "threading.Thread(target=threading.Event().wait, daemon=True).start()"
    for threads, children in [(1, 0), (2, 2)]:
        ended = batch(tmp_path, "--results", threads, "--threads", threads, problem="boards", sabotage=no_fork)
        assert ended == (0, children)
    assert lines(tmp_path / "1") == lines(tmp_path / "2")


@forks
@pytest.mark.parametrize(
    "sabotage",
    [
        "def refuse(): raise BlockingIOError\nos.fork = refuse",
        "in_a_child(lambda: os._exit(9))",
    ],
    ids=["no process can start", "a child dies"],
)
def test_what_the_children_leave_undone_is_done(tmp_path, sabotage):
    write_files(tmp_path, EASY)
    assert batch(tmp_path, "--results", "r", "--threads", 2, sabotage=sabotage)[0] == 0
    assert [line["input"] for line in lines(tmp_path / "r")] == list(EASY)


@forks
def test_an_exception_in_a_child_is_its_inputs_error(tmp_path):
    write_files(tmp_path, EASY)
    sabotage = "in_a_child(lambda: 1 / 0)"
    assert batch(tmp_path, "--results", "r", "--threads", 2, sabotage=sabotage) == (2, 2)
    (failed,) = [line for line in lines(tmp_path / "r") if line["status"] != "solved"]
    assert failed["error"].startswith("in/150: internal fault (ZeroDivisionError")


@pytest.mark.skipif(sys.platform == "win32", reason="a pipe has no such name there")
def test_a_pipe_is_read_once(tmp_path):
    write_files(tmp_path, EASY)
    reading, writing = os.pipe()
    os.write(writing, IMPOSSIBLE.encode())
    os.close(writing)
    command = [sys.executable, "-m", "tilewright", "jigsaw", "batch", "in", f"/dev/fd/{reading}", "--results", "r"]
    subprocess.run([*command, "--threads", "2"], cwd=tmp_path, pass_fds=[reading], check=True, capture_output=True)
    os.close(reading)
    assert lines(tmp_path / "r")[0]["answer"] == "impossible\n"
