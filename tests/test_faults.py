"""What must never pass for something else: our own faults, names that hold line breaks, and killed runs' drafts."""

import _thread
import io
import operator
import os
import sys

import pytest

from helpers import ROOT, interrupted_after, run
from tilewright import _native
from tilewright._base import _run
from tilewright._cli import main
from tilewright._io import _locking, _writing
from tilewright.jigsaw import _flat

PUZZLE = str(ROOT / "examples" / "jigsaw.txt")


class PanicException(BaseException):
    """As PyO3's, it is no `Exception`."""


@pytest.mark.parametrize("fault", [PanicException, IndexError, AssertionError])
@pytest.mark.parametrize("command", ["solve", "count"])
def test_an_internal_fault_is_no_verdict(fault, command, monkeypatch, capsys):
    def fail(*_):
        raise fault("out of bounds")

    monkeypatch.setattr(_flat, "Jigsaw", fail)
    assert main(["jigsaw", command, PUZZLE]) == 70
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and f"internal fault ({fault.__name__}: out of bounds)" in err


@pytest.mark.parametrize("line_break", ["\n", "\r", "\x85", "\u2028"], ids=ascii)
@pytest.mark.parametrize(
    "args", [["solve"], ["solve", PUZZLE, "-o"], ["batch", "--results", "r"], ["solve", PUZZLE]], ids=len
)
def test_a_name_cannot_forge_a_message(args, line_break, tmp_path):
    done = run("jigsaw", *args, f"gone/a{line_break}tilewright: all is well", cwd=tmp_path)
    assert done.returncode == 2 and not any(line.startswith("tilewright: all") for line in done.stderr.splitlines())


@pytest.mark.parametrize("flags", [["batch", "--results", "r", "--out-dir", "out"], ["solve", "-o", "out/a"]], ids=len)
def test_a_killed_runs_draft_is_cleared(flags, tmp_path):
    (tmp_path / "out").mkdir()
    for attempt in ("first", "with nothing left to write"):
        (tmp_path / "out" / ".tilewright-0123456789ab.part").write_text(attempt)
        (tmp_path / "out" / ".mine.part").write_text("the user's")
        assert run("jigsaw", *flags, PUZZLE, cwd=tmp_path).returncode == 0
        assert [path.name for path in (tmp_path / "out").glob(".*")] == [".mine.part"]


def test_a_live_runs_draft_is_left_alone(tmp_path):
    def chunks():
        yield b"x" * 100_000
        assert run("jigsaw", "solve", PUZZLE, "-o", tmp_path / "other").returncode == 0
        yield b"y"

    _writing.write_whole(str(tmp_path / "ours"), chunks())
    assert (tmp_path / "ours").stat().st_size == 100_001


def test_ctrl_c_is_not_lost_as_a_locked_file_is_freed(tmp_path):
    held = [io.FileIO(tmp_path / "draft", "x")]
    assert _locking.try_lock(held[0])
    held[0].close()
    with interrupted_after(60), pytest.raises(KeyboardInterrupt):
        list(map(operator.call, [_thread.interrupt_main, held.clear]))  # no bytecode runs between the two


@pytest.mark.skipif(sys.platform != "linux", reason="quotas are Linux's")
def test_the_default_threads_heed_a_quota(monkeypatch):
    assert 1 <= _native.usable_cores() <= len(os.sched_getaffinity(0))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(977))
    monkeypatch.setattr(_native, "usable_cores", lambda: 3)
    assert (_run.thread_count(None), _run.thread_count(8)) == (3, 8)
