"""Where Windows has its own ways, the commands must still behave as they do on Unix. These run everywhere."""

import importlib.metadata
import os
import shlex
import subprocess
import sys
import threading

import pytest

from batch_helpers import easy, records, write_files
from helpers import ROOT, TILEWRIGHT, run
from tilewright._io._writing import write_whole

PUZZLE = ROOT / "examples" / "jigsaw.txt"


def test_the_installed_script_runs_a_batch_in_processes(tmp_path):
    """Where there is no fork, each child imports the main module again, and the script is not an ordinary one."""
    (script,) = (
        file.locate()
        for file in importlib.metadata.files("tilewright")
        if file.stem == "tilewright" and file.suffix in ("", ".exe")
    )
    write_files(tmp_path, {f"in/{n}": easy(n % 5) for n in range(300)})
    command = [script, "jigsaw", "batch", "in", "--results", "r", "--threads", "2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1) and "300 solved" in done.stderr


def test_wildcards_name_the_same_files_in_every_shell(tmp_path):
    write_files(tmp_path, dict.fromkeys(["b.txt", "a.txt", ".hidden.txt", "c.md", "[x]/d.txt"], easy(1)))
    on_windows = sys.platform == "win32"
    quoted = subprocess.list2cmdline if on_windows else shlex.join
    patterns = "*.txt [x]/?.txt" if on_windows else "*.txt '[x]'/?.txt"
    subprocess.run(f"{quoted(TILEWRIGHT)} jigsaw batch {patterns} --results r", shell=True, cwd=tmp_path, check=True)
    assert sorted(line["input"] for line in records(tmp_path / "r")) == ["[x]/d.txt", "a.txt", "b.txt"]


def test_a_wildcard_that_matches_nothing_is_an_error(tmp_path):
    done = run("jigsaw", "batch", "*.txt", "--results", "r", cwd=tmp_path)
    assert done.returncode == 2 and "*.txt" in done.stderr


def test_answers_and_messages_are_utf_8_with_line_feeds():
    """A Windows pipe would otherwise get the code page's encoding, which has few of these letters."""
    done = run("jigsaw", "solve", stdin="Пазл é\n1 2\n1 0 猫 0 0\n2 0 0 0 猫\n")
    assert done.stdout == "1 0 猫 0 0\n2 0 0 0 猫\n"
    assert done.stderr.endswith("'Пазл é'\n")


def test_names_beyond_the_code_page_are_read_and_written(tmp_path):
    write_files(tmp_path, {"вход/猫.txt": easy(1)})
    assert run("jigsaw", "batch", "вход", "--results", "結果", "--out-dir", "é", cwd=tmp_path).returncode == 0
    (line,) = records(tmp_path / "結果")
    assert (line["input"], line["answer"]) == ("вход/猫.txt", (tmp_path / "é" / "猫.txt.out").read_bytes().decode())


def test_the_null_device_swallows_the_answer(tmp_path):
    done = run("jigsaw", "solve", PUZZLE, "-o", os.devnull, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr, os.listdir(tmp_path)) == (0, "", "", [])


def test_a_file_is_replaced_though_a_reader_has_it_open_for_a_moment(tmp_path):
    """As a viewer does with the board that `best` keeps improving, and a virus scanner with any new file."""
    target = tmp_path / "board"
    target.write_bytes(b"old")
    with open(target, "rb") as reader:

        def chunks():
            yield b"new"
            threading.Timer(0.05, reader.close).start()

        write_whole(str(target), chunks())
    assert (target.read_bytes(), os.listdir(tmp_path)) == (b"new", ["board"])


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace a file that is open")
def test_a_file_that_stays_open_is_kept_and_named(tmp_path):
    (tmp_path / "board").write_bytes(b"old")
    with open(tmp_path / "board", "rb"):
        done = run("jigsaw", "solve", PUZZLE, "-o", "board", cwd=tmp_path)
    assert done.returncode == 2 and "board: " in done.stderr
    assert ((tmp_path / "board").read_bytes(), os.listdir(tmp_path)) == (b"old", ["board"])
