"""Real processes that are killed, interrupted, out of disk or in each other's way."""

import json
import os
import sys

import pytest

import ctrl_c
from batch_helpers import (
    COUNTS,
    HOPELESS,
    easy,
    line_count,
    planned_long_count,
    records,
    started,
    wait_for,
    write_files,
)
from helpers import run

unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix's limits or terminals")
BATCH = ("jigsaw", "batch", "in", "--results", "r")
COUNT = ("jigsaw", "count", "puzzle", "--journal", "r", "--json")


def kill_at(lines, folder, *args):
    with started(*args, cwd=folder) as process:
        wait_for(lambda: (folder / "r").exists() and line_count(folder / "r") >= lines)
        process.kill()
    return (folder / "r").read_bytes()


def answers(path):
    return sorted((line["input"], line["status"], line.get("answer")) for line in records(path))


def counted(done):
    fields = json.loads(done.stdout)
    return fields["solutions"], fields["up_to_rotation"], fields["complete"]


def test_batch_killed_at_several_moments_gives_the_uninterrupted_answers(tmp_path):
    write_files(tmp_path, {f"in/{n:03}": HOPELESS if n % 50 == 49 else easy(n) for n in range(600)})
    terms = ("--time-limit", 0.1, "--threads", 2)
    assert run(*BATCH, *terms, "--results", "whole", "--out-dir", "all", cwd=tmp_path).returncode == 3
    states = [kill_at(lines, tmp_path, *BATCH, *terms, "--out-dir", "out") for lines in (0, 1, 130, 260, 400)]
    assert any(0 < state.count(b"\n") < 600 for state in states)
    assert run(*BATCH, *terms, "--out-dir", "out", cwd=tmp_path).returncode == 3
    assert all((tmp_path / "r").read_bytes().startswith(state[: state.rfind(b"\n") + 1]) for state in states)
    assert answers(tmp_path / "r") == answers(tmp_path / "whole") and line_count(tmp_path / "r") == 600
    files = [{path.name: path.read_text() for path in (tmp_path / name).iterdir()} for name in ("out", "all")]
    assert files[0] == files[1] and len(files[0]) > 500


def test_a_count_killed_at_several_moments_gives_the_uninterrupted_figures(tmp_path):
    units = planned_long_count(tmp_path)
    states = [kill_at(1 + units * fifths // 5, tmp_path, *COUNT, "--threads", 2) for fifths in range(4)]
    assert any(1 < state.count(b"\n") <= units for state in states)
    assert counted(run(*COUNT, cwd=tmp_path)) == COUNTS["long"]
    assert all((tmp_path / "r").read_bytes().startswith(state[: state.rfind(b"\n") + 1]) for state in states)
    assert sorted(line["unit"] for line in records(tmp_path / "r")[1:]) == list(range(units))


def test_a_count_killed_as_it_plans_starts_again(tmp_path):
    planned_long_count(tmp_path)
    (tmp_path / "r").unlink()
    for lines in (0, 1, 2):
        kill_at(lines, tmp_path, *COUNT)
    assert counted(run(*COUNT, cwd=tmp_path)) == COUNTS["long"]


def test_a_batch_killed_among_its_processes_leaves_no_process_and_loses_nothing(tmp_path):
    write_files(tmp_path, {f"in/{n:04}": easy(n % 50) for n in range(3000)})
    for lines in (1, 1000):
        with started(*BATCH, "--threads", 2, cwd=tmp_path) as process:
            wait_for(lambda: line_count(tmp_path / "r") >= lines)  # noqa: B023
            process.kill()
            assert "Traceback" not in process.communicate(timeout=60)[1]  # its children hold the pipe while they live
    assert run(*BATCH, cwd=tmp_path).returncode == 0
    assert run(*BATCH, "--threads", 1, "--results", "whole", cwd=tmp_path).returncode == 0
    assert answers(tmp_path / "r") == answers(tmp_path / "whole")


@pytest.mark.parametrize("command", [BATCH, (*BATCH, "--all"), COUNT], ids=["batch", "all", "count"])
def test_a_second_run_is_refused_and_ctrl_c_ends_the_first(tmp_path, command):
    write_files(tmp_path, {"puzzle": HOPELESS, "in/a": HOPELESS, "in/b": easy(1), "in/c": HOPELESS})
    with started(*command, "--threads", 2, cwd=tmp_path, **ctrl_c.hearing()) as first:
        wait_for(lambda: line_count(tmp_path / "r") >= 1)
        second = run(*command, cwd=tmp_path)
        assert second.returncode == 2 and "r: another run is using this file" in second.stderr
        ctrl_c.press(first)
        assert (first.communicate(timeout=60)[1], first.returncode) == ("tilewright: interrupted\n", 130)


def with_room_for(size):
    """A cap on a file's size fails a write midway, as a full disk does."""
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@unix
def test_batch_on_a_full_disk_says_so_and_resumes(tmp_path):
    write_files(tmp_path, {f"in/{n}": easy(n) for n in range(30)})
    full = run(*BATCH, cwd=tmp_path, **with_room_for(5000))
    assert (full.returncode, full.stderr.count("\n")) == (2, 1) and "r: cannot be written" in full.stderr
    kept = len(records(tmp_path / "r"))
    assert kept > 5 and f"30 solved ({kept} reused)" in run(*BATCH, cwd=tmp_path).stderr


@unix
def test_a_count_on_a_full_disk_says_so_and_resumes(tmp_path):
    planned_long_count(tmp_path)
    for journal, room in {"new": 100, "r": (tmp_path / "r").stat().st_size + 300}.items():
        full = run(*COUNT, "--journal", journal, cwd=tmp_path, **with_room_for(room))
        assert (full.returncode, full.stdout) == (2, "") and f"{journal}: cannot be written" in full.stderr
    assert (records(tmp_path / "new"), len(records(tmp_path / "r")) > 2) == ([], True)
    assert counted(run(*COUNT, cwd=tmp_path)) == COUNTS["long"]


@unix
def test_a_terminal_gets_a_progress_bar(tmp_path):
    import termios

    write_files(tmp_path, {"in/a": HOPELESS, "in/b": easy(1)})
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    with started(*BATCH, "--threads", 2, cwd=tmp_path, stderr=theirs), open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        os.set_blocking(ours, False)
        shown = bytearray()
        wait_for(lambda: shown.extend(terminal.read(4096) or b"") or b"solving  50.0%" in shown)
