"""The file beneath both stored formats."""

import os
import sys
from types import SimpleNamespace

import pytest

from tilewright import InputError, TilewrightError
from tilewright._io import _records
from tilewright._io._records import RecordFile

FIRST, SECOND = b'{"version": 1, "text": "\\u00e9\\n"}\n', b'{"unit": 12, "more": {"a": [1]}}\n'


def reopen(path, content):
    """The number of records that it holds; and one more is appended."""
    path.write_bytes(content)
    with RecordFile(str(path), "a test's file") as file:
        count = len(list(file.lines()))
        file.append({"new": 1})
    return count


def test_a_file_cut_at_any_byte_keeps_its_whole_records(tmp_path):
    for length in range(len(FIRST + SECOND) + 1):
        whole = [FIRST, SECOND][: (length >= len(FIRST) - 1) + (length >= len(FIRST + SECOND) - 1)]
        assert reopen(tmp_path / "f", (FIRST + SECOND)[:length]) == len(whole)
        assert (tmp_path / "f").read_bytes() == b"".join(whole) + b'{"new": 1}\n'


@pytest.mark.parametrize("tail", [b"\0" * 100, b'{"uni\n', b'{"uni\n\n', b"\xff\xfe"])
def test_what_a_power_cut_or_an_editor_leaves_last_is_cut_off(tmp_path, tail):
    assert reopen(tmp_path / "f", FIRST + tail) == 1
    assert (tmp_path / "f").read_bytes() == FIRST + b'{"new": 1}\n'


def test_a_file_that_an_editor_saved_is_read(tmp_path):
    assert reopen(tmp_path / "f", b"\xef\xbb\xbf" + (FIRST + b"\n" + SECOND).replace(b"\n", b"\r\n")) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"my only copy", "line 1: this is not a test's file"),
        (b"2 3\n1 c d 0 0", "line 1: this is not"),
        (b'{"width": 2', "line 1: this is not"),
        (b'{\n "version": 1\n}', "line 1: this is not"),
        (b"\x89PNG\r\n", "line 1: this is not"),
        (b'{"version": ' + b"[" * 100_000 + b"\n", "line 1: this is not"),
        (FIRST + b'{"uni\n' + SECOND, "line 2: this line is damaged"),
        (FIRST + b"a note of mine\n", "line 2: this line is damaged"),
    ],
    ids=range(8),
)
def test_anything_else_is_refused_and_left_untouched(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        reopen(tmp_path / "f", content)
    assert (tmp_path / "f").read_bytes() == content


def test_a_second_holder_is_refused_until_the_first_lets_go(tmp_path):
    path = str(tmp_path / "f")
    with RecordFile(path, "a file"), pytest.raises(TilewrightError, match="another run is using this file"):
        RecordFile(path, "a file")
    assert reopen(tmp_path / "f", FIRST) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_does_not_keep_the_lock(tmp_path):
    (wait_for_child, child_ready), (wait_for_parent, parent_done) = os.pipe(), os.pipe()
    with RecordFile(str(tmp_path / "f"), "a file"):
        if not (child := os.fork()):
            os.write(child_ready, b".")
            os.read(wait_for_parent, 1)
            os._exit(0)
    try:
        os.read(wait_for_child, 1)
        assert reopen(tmp_path / "f", FIRST) == 1
    finally:
        os.write(parent_done, b".")
        os.waitpid(child, 0)


def test_only_an_ordinary_file_will_do(tmp_path):
    with pytest.raises(InputError, match="must be an ordinary file"):
        RecordFile(str(tmp_path), "a file")


def test_many_records_in_one_write_are_found_at_their_offsets(tmp_path):
    records = [{"version": 1, "text": "\u00e9" * length} for length in range(4)]
    with RecordFile(str(tmp_path / "f"), "a test's file") as file:
        offsets = file.extend(records[:1]) + file.extend([]) + file.extend(records[1:])
        assert list(map(file.record_at, offsets)) == records


@pytest.mark.parametrize(("work", "fewest", "most"), [(60, 1000, 1000), (0.01, 8, 12)])
def test_slow_work_is_synced_record_by_record_and_quick_work_now_and_then(work, fewest, most, tmp_path, monkeypatch):
    """On a clock that the work moves, and each sync by 10 ms."""
    steps = []
    monkeypatch.setattr(_records, "time", SimpleNamespace(monotonic=lambda: sum(steps)))
    monkeypatch.setattr(os, "fsync", lambda _: steps.append(0.01))
    (tmp_path / "f").touch()
    with RecordFile(str(tmp_path / "f"), "a test's file") as file:
        for _ in range(1000):
            steps.append(work)
            file.append({"version": 1})
        assert fewest <= len(steps) - 1000 <= most
