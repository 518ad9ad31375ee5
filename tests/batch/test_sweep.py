"""The sweep through many easy files in child processes. It forks only where no other thread runs: not in pytest's."""

import os
import subprocess
import sys

import pytest

import workloads
from batch_helpers import HOPELESS, IMPOSSIBLE, easy, records, write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")

# No file is too slow for a child, however loaded the machine, unless it is hopeless.
SCRIPT = """
import os, sys
from tilewright._batch import _files
from tilewright._cli import main
_files._SWEEP_SECONDS = 0.2
run = _files.Batch.run
_files.Batch.run = lambda self, runner: (print(self.finished), run(self, runner))
{sabotage}
sys.exit(main())
"""
EASY = {f"in/{n:03}": easy(n) for n in range(300)}


def batch(folder, *args, problem="jigsaw", sabotage=""):
    """The exit code, and the number of inputs that the sweep finished."""
    command = [sys.executable, "-c", SCRIPT.format(sabotage=sabotage), problem, "batch", "in", *map(str, args)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, int(done.stdout)


def lines(path):
    return sorted((line | {"seconds": None} for line in records(path)), key=lambda line: line["input"])


def tree(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_it_takes_the_easy_files_and_changes_no_line(tmp_path):
    others = {"in/impossible": IMPOSSIBLE, "in/notice": "0 0 0 0\n", "in/100 bad": "?", "in/200 slow": HOPELESS}
    write_files(tmp_path, EASY | others | {"in/large": easy(1) + " " * 300_000})
    limit = ("--time-limit", 0.3)
    assert batch(tmp_path, *limit, "--results", "one", "--out-dir", "out1", "--threads", 1) == (2, 0)
    assert batch(tmp_path, *limit, "--results", "three", "--out-dir", "out3", "--threads", 3) == (2, 302)
    assert lines(tmp_path / "three") == lines(tmp_path / "one") and len(lines(tmp_path / "one")) == 305
    assert batch(tmp_path, *limit, "--results", "three", "--out-dir", "again", "--threads", 2) == (2, 303)
    assert [line["input"] for line in records(tmp_path / "three")[305:]] == ["in/100 bad"]
    assert tree(tmp_path / "out1") == tree(tmp_path / "out3") == tree(tmp_path / "again")


def test_sheets_are_swept_too(tmp_path):
    write_files(tmp_path, {f"in/{n}": workloads.boards("random", 4, 8, str(n)) for n in range(300)})
    for threads, swept in [(1, 0), (2, 300)]:
        assert batch(tmp_path, "--results", threads, "--threads", threads, problem="boards") == (0, swept)
    assert lines(tmp_path / "1") == lines(tmp_path / "2")


@pytest.mark.parametrize(
    "sabotage",
    [
        "def refuse(): raise BlockingIOError\nos.fork = refuse",
        "parent, read = os.getpid(), _files.read_small\n"
        "_files.read_small = lambda path: os._exit(9) if '150' in path and os.getpid() != parent else read(path)",
    ],
    ids=["no process can start", "a child dies"],
)
def test_what_the_children_leave_undone_is_done(tmp_path, sabotage):
    write_files(tmp_path, EASY)
    code, swept = batch(tmp_path, "--results", "r", "--threads", 2, sabotage=sabotage)
    assert code == 0 and swept < len(EASY)
    assert [line["input"] for line in lines(tmp_path / "r")] == list(EASY)


def test_a_pipe_is_left_for_the_one_reader_that_will_answer_it(tmp_path):
    write_files(tmp_path, EASY)
    reading, writing = os.pipe()
    os.write(writing, IMPOSSIBLE.encode())
    os.close(writing)
    command = [sys.executable, "-m", "tilewright", "jigsaw", "batch", "in", f"/dev/fd/{reading}", "--results", "r"]
    subprocess.run([*command, "--threads", "2"], cwd=tmp_path, pass_fds=[reading], check=True, capture_output=True)
    os.close(reading)
    assert lines(tmp_path / "r")[0]["answer"] == "impossible\n"
