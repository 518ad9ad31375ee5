"""Every command that writes a file, against each kind of target: nothing is lost, and the name's ending is true."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from helpers import ROOT, TILEWRIGHT
from tilewright import jigsaw
from tilewright._cli import _commands, _files, _streams, main
from tilewright._io import _writing

unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such links, devices, owners or signals")

# Each command ends in the flag that takes the target. It reads `in`, and perhaps `board` and `outline`.
WRITERS = [
    "jigsaw solve in -o",
    "jigsaw solve in --all --json -o",
    "jigsaw solve in --outline outline -o",
    "jigsaw count in -o",
    "jigsaw estimate in -o",
    "jigsaw best in -o",
    "jigsaw best in --start board -o",
    "jigsaw score in board -o",
    "jigsaw draw in -o",
    "jigsaw draw in --answer board -o",
    "jigsaw convert in --to contest -o",
    "jigsaw batch in --results log -o",
    "jigsaw generate -o",
    "jigsaw generate --outline outline -o",
    "boards solve in -o",
    "boards solve in --squares -o",
    "boards scores in -o",
    "boards largest in -o",
    "boards rectangles in -o",
    "boards draw in -o",
    "boards batch in --results log -o",
    "boards generate -o",
]
LOGGERS = ["jigsaw count in --journal", "jigsaw batch in --results", "boards batch in --results"]
MAY_REPLACE = [("jigsaw convert in --to contest -o", "in"), ("jigsaw best in --start board -o", "board")]
INPUTS = [
    (command, name) for command in WRITERS + LOGGERS for name in ("in", "board", "outline") if name in command.split()
]
REFUSED_INPUTS = [pair for pair in INPUTS if pair not in MAY_REPLACE]


@pytest.fixture
def call(command, tmp_path, monkeypatch, capsys):
    """`call(target)` runs the command in a folder that holds its inputs, and gives the exit code."""
    monkeypatch.chdir(tmp_path)
    Path("in").write_bytes((ROOT / "examples" / f"{command.split()[0]}.txt").read_bytes())
    Path("board").write_bytes(b"1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n")
    Path("outline").write_bytes(b"...\n...\n")
    return lambda *target, words=command: main([*words.split(), *target])


@pytest.fixture
def out(command):
    return "out.svg" if " draw " in command else "out"


def snapshot():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def assert_refused(call, *target, **how):
    before = snapshot()
    assert call(*target, **how) == 2
    assert snapshot() == before


def test_the_table_and_the_frame_know_every_file():
    for problem, commands in _commands.COMMANDS.items():
        for name in commands:
            for action in _commands.parser_of(problem, name)._actions:
                if action.metavar in ("FILE", "PATH", "PUZZLE", "BOARD", "MAP"):
                    assert action.dest in ("output", *_files.READ, *_files.RESUMED), (name, action.dest)
                if action.dest in ("output", *_files.RESUMED):
                    ends = [(*each.split()[:2], each.split()[-1]) for each in WRITERS + LOGGERS]
                    assert (problem, name, action.option_strings[0]) in ends


@pytest.mark.parametrize(("command", "name"), REFUSED_INPUTS)
def test_an_input_is_refused_by_any_name(call, name, out, capsys):
    assert_refused(call, name)
    assert_refused(call, os.path.abspath(name))
    for link in (os.link,) if sys.platform == "win32" else (os.link, os.symlink):
        link(name, out)
        assert_refused(call, out)
        os.unlink(out)
    said, reasons = capsys.readouterr()
    assert not said and all("overwrite this input" in line or "untouched" in line for line in reasons.splitlines())


@pytest.mark.parametrize(("command", "name"), [pair for pair in REFUSED_INPUTS if pair[1] != "outline"])
def test_an_input_is_refused_as_standard_input(call, command, name, out, monkeypatch, capsys):
    os.rename(name, out)
    with open(out) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert_refused(call, out, words=command.replace(f" {name} ", " - "))
    assert "standard input: the " in capsys.readouterr().err


@pytest.mark.parametrize(("command", "name"), [pair for pair in INPUTS if pair[0] in WRITERS])
def test_an_input_is_refused_as_standard_output(call, command, name, monkeypatch):
    with open(name, "a") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        assert_refused(call, words=command.removesuffix(" -o"))


@pytest.mark.parametrize(("command", "name"), MAY_REPLACE)
def test_two_commands_may_replace_an_input_and_lose_nothing(call, name):
    assert call(name) == 0
    assert jigsaw.read("in") == jigsaw.read(ROOT / "examples" / "jigsaw.txt")
    assert jigsaw.check(jigsaw.read("in"), Path("board").read_text())


@pytest.mark.parametrize("command", LOGGERS)
def test_the_output_is_not_the_log(call):
    assert_refused(call, "log", "-o", "./log")
    assert call("log") == 0
    os.link("log", "other")
    assert_refused(call, "log", "-o", "other")
    assert_refused(call, "-")
    assert_refused(call, "")


@pytest.mark.parametrize("command", ["jigsaw batch folder --results log -o"])
@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=unix)])
def test_an_input_in_a_folder_is_refused_through_a_link(call, link):
    os.mkdir("folder")
    link(os.path.abspath("in"), "folder/a")
    os.link("board", "folder/b")
    Path("log").touch()
    assert_refused(call, "in")


@pytest.mark.parametrize("command", WRITERS + LOGGERS)
def test_a_bad_place_and_a_read_only_file_are_refused(call, out, capsys):
    os.mkdir(f"folder.{out}")
    assert_refused(call, f"folder.{out}")
    assert_refused(call, f"missing/{out}")
    Path(out).touch(0o444)
    assert_refused(call, out)
    assert "read-only" in capsys.readouterr().err


@unix
@pytest.mark.parametrize("command", ["jigsaw count in --journal log -o"])
def test_a_name_that_the_system_refuses_is_refused_before_the_work(call):
    os.symlink("circle", "circle")
    assert_refused(call, "circle")
    assert_refused(call, "x" * 300)


@pytest.mark.parametrize("command", ["jigsaw batch in --results log --out-dir"])
def test_a_read_only_answer_of_a_batch_is_kept(call):
    os.mkdir("answers")
    Path("answers/in.out").write_text("mine")
    os.chmod("answers/in.out", 0o444)
    assert call("answers") == 2
    assert Path("answers/in.out").read_text() == "mine"


@unix
@pytest.mark.parametrize("command", WRITERS)
def test_a_replaced_file_keeps_its_link_owner_and_permissions_but_not_setuid(call, out):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    Path("real").touch()
    os.chown("real", *owner)
    os.chmod("real", 0o6750)
    os.symlink("real", out)
    assert call(out) == 0
    status = os.stat("real")
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (*owner, 0o750)
    assert status.st_size and os.path.islink(out) and not list(Path().glob(".tilewright*"))


@unix
@pytest.mark.parametrize("command", WRITERS)
def test_a_descriptor_is_a_stream(call, out):
    Path("stream").write_text("before\n")
    with open("stream", "a") as appending, open("stream") as reading:
        os.symlink(f"/dev/fd/{appending.fileno()}", out)
        assert call(out) == 0
        appending.write("after")
        os.symlink(f"/dev/fd/{reading.fileno()}", f"read.{out}")
        assert_refused(call, f"read.{out}")
    first, *middle, last = Path("stream").read_text().split("\n")
    assert (first, last) == ("before", "after") and middle


@unix
@pytest.mark.parametrize("command", WRITERS)
def test_a_pipe_is_written_and_not_replaced(call, out):
    os.mkfifo(out)
    with open(os.open(out, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert call(out) == 0
        assert pipe.read() and stat.S_ISFIFO(os.stat(out).st_mode)


ENDINGS = {
    "npy": lambda data: data.startswith(b"\x93NUMPY"),
    "csv": lambda data: b"," in data and b" " not in data,
    "svg": lambda data: b"<svg" in data[:200],
    "PNG": lambda data: data.startswith(b"\x89PNG"),
    "json": lambda data: json.JSONDecoder().raw_decode(data.decode())[0],
    "jsonl": lambda data: all(map(json.loads, data.splitlines())),
    "jpg": lambda data: False,
}
HONOURED = {
    "jigsaw draw": {"svg"},
    "boards draw": {"svg", "PNG"},
    "boards scores": {"npy", "csv", "PNG"},
    "boards largest": set(ENDINGS) - {"jpg"},
    "boards rectangles": set(ENDINGS) - {"jpg"},
    "jigsaw count": {"json"},
}


@pytest.mark.parametrize("command", [*WRITERS, "jigsaw convert in --to json -o", "jigsaw generate --to json -o"])
def test_an_ending_is_honoured_or_refused(call, command):
    for ending, is_such in ENDINGS.items():
        file = Path(f"out.{ending}")
        if call(file.name) == 0:
            assert is_such(file.read_bytes()), ending
        else:
            assert not file.exists() and ending not in HONOURED.get(" ".join(command.split()[:2]), ())


@pytest.fixture
def synced(monkeypatch):
    """The numbers of the files that were synced."""
    inodes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: inodes.append(os.fstat(descriptor).st_ino))
    return inodes


@unix
@pytest.mark.parametrize("command", ["jigsaw best in -o", *LOGGERS])
def test_work_that_may_have_taken_a_night_is_synced_with_its_folder(call, synced):
    assert call("out") == 0
    assert {os.stat("out").st_ino, os.stat(".").st_ino} <= set(synced)


@pytest.mark.parametrize("command", ["jigsaw count in -o"])
def test_an_answer_is_synced_only_after_a_long_run(call, synced, monkeypatch):
    monkeypatch.setattr(_streams, "_STARTED", time.monotonic() + 60)
    assert (call("out"), synced) == (0, [])
    monkeypatch.setattr(_streams, "_STARTED", time.monotonic() - 60)
    assert call("out") == 0 and os.stat("out").st_ino in synced


@unix
def test_a_private_files_draft_is_private(tmp_path):
    def chunks():
        [draft] = tmp_path.glob(".tilewright*")
        yield oct(stat.S_IMODE(draft.stat().st_mode)).encode()

    (tmp_path / "out").touch(0o600)
    _writing.write_whole(str(tmp_path / "out"), chunks())
    assert (tmp_path / "out").read_text() == "0o600"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("boards suite --tests 2 --out", "02.ans"),
        ("boards suite --tests 2 --out", "01.in"),
        ("jigsaw checker --judge kattis --out", "build"),
        ("boards checker --judge cms --out", "checker"),
    ],
)
def test_a_folder_is_filled_only_where_nothing_is_lost(call, name):
    assert call("fresh") == call("fresh") == 0
    os.mkdir("mine")
    Path("mine", name).write_text("made by hand")
    assert_refused(call, "mine")
    os.chmod(f"mine/{name}", 0o444)
    assert_refused(call, "mine", "--force")
    os.chmod(f"mine/{name}", 0o644)
    assert call("mine", "--force") == 0
    assert all(file.read_bytes() == Path("mine", file.name).read_bytes() for file in Path("fresh").iterdir())


@pytest.mark.parametrize("olds", ["in ans", "in", "ans"])
def test_at_no_moment_is_a_new_file_beside_an_old_one(olds, tmp_path, monkeypatch):
    def watched(step):
        def watching(*names):
            step(*names)
            seen.append({file.read_bytes() for file in tmp_path.glob("01.*")})

        return watching

    seen = []
    for ending in olds.split():
        (tmp_path / f"01.{ending}").write_bytes(b"old")
    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    _writing.write_together({str(tmp_path / name): b"new" for name in ("01.in", "01.ans")})
    assert {b"old", b"new"} not in seen and seen[-1] == {b"new"} and len(os.listdir(tmp_path)) == 2


@pytest.mark.parametrize("command", ["jigsaw check --judge testlib in board board"])
def test_testlibs_report_is_no_input(call):
    assert call("in") == 3 and jigsaw.read("in")


@unix
@pytest.mark.parametrize(
    ("words", "ending", "code"),
    [
        ("best in --time-limit inf --json -o out", "SIGTERM", 143),
        ("best in --time-limit inf --json -o out", "SIGHUP", 129),
        ("count in --journal log --json -o out", "SIGTERM", 143),
    ],
)
def test_a_kill_saves_what_ctrl_c_would(words, ending, code, tmp_path):
    (tmp_path / "in").write_text(jigsaw.format_input(jigsaw.generate(16, 16, labels=17)))
    begun = tmp_path / ("log" if "log" in words else "out")
    command = [*TILEWRIGHT, "jigsaw", *words.split(), "--threads", "1"]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as us:
        while us.poll() is None and not begun.exists():
            time.sleep(0.01)
        for _ in range(2):  # as `timeout` sends it
            us.send_signal(getattr(signal, ending))
        assert us.wait(60) == code
    assert json.loads((tmp_path / "out").read_text())["status"] == "interrupted"


@unix
@pytest.mark.parametrize("command", ["jigsaw solve in -o"])
def test_nohup_is_heeded_and_the_handlers_are_put_back(call, monkeypatch):
    monkeypatch.setattr(_writing, "clear_drafts", lambda _: signal.raise_signal(signal.SIGHUP))
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.getsignal(signal.SIGTERM)
    try:
        assert call("out") == 0
        assert signal.getsignal(signal.SIGTERM) == before[1]
    finally:
        signal.signal(signal.SIGHUP, before[0])
