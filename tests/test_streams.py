"""Where answers and messages go, when a stream is closed, full or shared, or `-o` names a bad place."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT, TILEWRIGHT, run
from tilewright import jigsaw

linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's devices")

PUZZLE = str(ROOT / "examples" / "jigsaw.txt")
UNPAIRED = "1 2\n1 0 a 0 0\n2 0 0 0 b\n"
HOPELESS = jigsaw.format_input(jigsaw.generate(16, 16, labels=16))


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize(
    ("args", "stdin", "code"),
    [
        (["solve", "--all", PUZZLE], "", 0),
        (["check", PUZZLE, "-"], "impossible", 1),
        (["check", "--judge", "testlib", PUZZLE, "-", "missing"], "impossible", 3),
        (["validate"], "junk", 1),
        (["stress", "--save", "found", "--runs", "1", "--seconds", "0.2", "--", sys.executable, "-Sc", "1/0"], "", 1),
        (["solve", "missing"], "", 2),
        (["batch", "-", "--results", "results", "--json"], "junk", 2),
        (["solve", "--partial", "--time-limit", "0"], HOPELESS, 3),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_closed_pipe_leaves_the_exit_code(args, stdin, code, closed_pipe, tmp_path):
    streams = {"input": stdin.encode(), "stdout": closed_pipe, "stderr": closed_pipe}
    assert subprocess.run([*TILEWRIGHT, "jigsaw", *args], cwd=tmp_path, **streams).returncode == code


@linux
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&-"])
def test_the_answer_is_written_whatever_becomes_of_the_messages(redirection, tmp_path):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *TILEWRIGHT, "jigsaw", "solve", "-o", tmp_path / "out"]
    assert subprocess.run(command, input=UNPAIRED.encode(), capture_output=True).returncode == 0
    assert (tmp_path / "out").read_text() == "impossible\n"


@linux
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_standard_stream_by_name_is_appended_to(stream, tmp_path):
    (tmp_path / "log").write_text("before\n")
    with open(tmp_path / "log", "a") as log:
        subprocess.run([*TILEWRIGHT, "jigsaw", "count", PUZZLE, "-o", f"/dev/{stream}"], **{stream: log}, check=True)
    assert (tmp_path / "log").read_text() == "before\n2 solutions, 1 up to rotation\n"


@pytest.mark.parametrize("output", ["missing/out", ".", "out.npy"])
def test_a_bad_output_is_refused_before_the_work(output, tmp_path):
    done = run("jigsaw", "count", "-o", output, stdin=HOPELESS, cwd=tmp_path)
    assert done.returncode == 2 and f"{output}: " in done.stderr


def test_a_summary_replaces_an_earlier_one_but_never_an_input(tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(PUZZLE, tmp_path / "in" / "a.txt")
    batch = "jigsaw", "batch", "in", "--results", "results", "-o"
    assert run(*batch, "in/a.txt", cwd=tmp_path).returncode == 2
    assert jigsaw.read(tmp_path / "in" / "a.txt") == jigsaw.read(PUZZLE)
    for flags in ([], ["--json"], []):
        assert run(*batch, "in/summary", *flags, cwd=tmp_path).returncode == 0


def test_a_json_listing_ends_by_saying_that_time_ran_out():
    done = run("jigsaw", "solve", "--all", "--json", "--time-limit", 0.01, stdin=HOPELESS)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "timeout")
