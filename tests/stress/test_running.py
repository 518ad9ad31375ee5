"""`stress` as a command: its report, and how it treats a program that misbehaves."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest

from helpers import TILEWRIGHT, run
from tilewright import _cli, boards, jigsaw
from tilewright._base._dice import Dice
from tilewright._judging._contest import SLOW, WRONG, Fault
from tilewright._stress._hunt import Hunt
from tilewright.boards._testing import _contest as sheets_contest
from tilewright.jigsaw._generator import lay_out
from tilewright.jigsaw._testing import _contest as puzzle_contest

Jigsaw, Boards = puzzle_contest.Contest, sheets_contest.Contest
unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals or permissions")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands us a program's orphans")
PYTHON = [sys.executable, "-S", "-c"]


# `solve(text)` is the answer of the program that is named after the script.
SOLVE = """
import os, subprocess, sys, time
from pathlib import Path
def solve(text): return subprocess.check_output([sys.argv[1]], input=text, text=True)
"""


def wrapper(script, program):
    return *PYTHON, SOLVE + script, program


def stress(folder, problem, *args):
    return run(problem, "stress", "--save", "found", *args, cwd=folder)


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_report_shows_saves_and_replays_the_fault(tmp_path, zoo):
    shutil.copy(zoo("boards"), tmp_path / "my solver.exe")
    done = stress(tmp_path, "boards", "--seconds", 100, "--", "./my solver.exe", "right-first")
    saved, output, right = ((tmp_path / "found" / f"{name}.txt").read_text() for name in ("input", "output", "answer"))
    reason = boards.check(boards.parse(saved), output).reason
    assert done.returncode == 1 and boards.check(boards.parse(saved), right)
    assert f"input:\n{saved}\noutput:\n{output}\na right answer:\n{right}\nwrong answer: {reason}\n" in done.stdout
    replay = done.stdout.splitlines()[-1].removeprefix("replay: ")
    again = subprocess.run(replay, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (again.returncode, again.stdout.splitlines()[-1]) == (1, f"wrong answer: {reason}")
    mended = subprocess.run(
        replay.removesuffix(" right-first"), shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert (mended.returncode, mended.stdout) == (0, "no fault\n")


@pytest.mark.parametrize(
    ("code", "time_limit", "expected"),
    [
        ("print('1 0 0 0 a')", 60, "wrong answer: row 0, column 0: "),
        ("pass", 60, "wrong answer: the answer is empty"),
        ("import os; os.write(1, bytes(range(256)))", 60, "wrong answer: "),
        (
            "import sys; print('1 0 0 0 0'); sys.exit('\\033[2Joops')",
            60,
            "\\x1b[2Joops\n\ncrash: it exited with code 1",
        ),
        ("def f(): f()\nf()", 60, "it ran out of stack. Python limits recursion"),
        ("while True: print('a' * 999)", 60, "endless output: "),
        ("import time; time.sleep(99)", 0.2, "too slow: it was still running after 0.2 s"),
    ],
)
def test_each_kind_of_fault_is_told_apart(tmp_path, code, time_limit, expected):
    done = stress(tmp_path, "jigsaw", "--time-limit", time_limit, "--seconds", 0, "--", *PYTHON, code)
    assert done.returncode == 1
    assert expected in done.stdout
    assert len(done.stdout) < 5000
    assert (tmp_path / "found" / "output.txt").stat().st_size <= 1 << 16


def test_saving_replaces_no_other_file(tmp_path, capsys):
    (tmp_path / "output.txt").write_text("the user's own")
    command = ["jigsaw", "stress", "--seconds=0", "--time-limit=60", "--save", str(tmp_path), "--", *PYTHON, "pass"]
    assert _cli.main(command) == _cli.main(command) == 1
    assert f"saved: {tmp_path / 'input-2.txt'}\n" in capsys.readouterr().out
    assert sorted(os.listdir(tmp_path)) == ["answer-2.txt", "input-2.txt", "output-2.txt", "output.txt"]
    assert (tmp_path / "output.txt").read_text() == "the user's own"
    assert jigsaw.check(jigsaw.read(tmp_path / "input-2.txt"), (tmp_path / "answer-2.txt").read_text())


@unix
def test_a_signal_is_named(tmp_path):
    assert "crash: it was ended by SIGKILL" in stress(tmp_path, "jigsaw", "--", "sh", "-c", "kill -9 $$").stdout


def test_chatter_on_standard_error_is_no_fault(tmp_path, baseline):
    script = "os.write(2, bytes(30_000_000)); print(solve(sys.stdin.read()))"
    done = stress(tmp_path, "boards", "--runs", 2, "--time-limit", 60, "--", *wrapper(script, baseline("boards")))
    assert (done.returncode, done.stdout[:25]) == (0, "no fault found in 2 runs ")
    assert not (tmp_path / "found").exists()


def test_files_are_in_a_fresh_folder_and_relative_paths_still_work(tmp_path, baseline):
    shutil.copy(baseline("jigsaw_first"), tmp_path / "mine.exe")
    (tmp_path / "jigsaw.in").write_text("the user's own")
    script = "assert os.listdir() == ['jigsaw.in']; Path('litter').touch(); print('chatter')\n"
    script += "Path('jigsaw.out').write_text(solve(Path(sys.argv[2]).read_text()))"
    (tmp_path / "wrap.py").write_text(SOLVE + script)
    options = "--io", "files", "--runs", 3, "--seconds", 100, "--time-limit", 60, "--"
    assert stress(tmp_path, "jigsaw", *options, sys.executable, "wrap.py", "./mine.exe", "jigsaw.in").returncode == 0
    assert sorted(os.listdir(tmp_path)) == ["jigsaw.in", "mine.exe", "wrap.py"]
    assert (
        "wrong answer: it wrote no file named jigsaw.out"
        in stress(tmp_path, "jigsaw", *options, *PYTHON, "pass").stdout
    )
    endless = "out = open('jigsaw.out', 'w')\nwhile True: out.write('y' * 99999)"
    assert "endless output" in stress(tmp_path, "jigsaw", *options, *PYTHON, endless).stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./absent", "no such program"),
        ("echo a; touch b", "no shell"),
        ("./text", "name its interpreter first"),
        pytest.param("./bare", "#!", marks=unix),
    ],
)
def test_a_command_that_cannot_start_is_bad_usage(tmp_path, command, cause):
    for name, mode in (("text", 0o644), ("bare", 0o755)):
        (tmp_path / name).write_text("echo impossible\n")
        (tmp_path / name).chmod(mode)
    done = stress(tmp_path, "jigsaw", "--", command)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


SPAWNER = "sleep 99 & echo $! >>pids; setsid sleep 99 & echo $! >>pids; echo $$ >>pids; "


@linux
@pytest.mark.parametrize(("then", "code"), [("sleep 99", 1), ('exec "$0"', 0)])
def test_no_process_outlives_its_run(tmp_path, baseline, then, code):
    limit = 0.5 if code else 60
    command = "sh", "-c", SPAWNER + then, baseline("jigsaw_first")
    assert stress(tmp_path, "jigsaw", "--runs", 3, "--time-limit", limit, "--", *command).returncode == code
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert not any(is_alive(int(pid)) for pid in pids)


@linux
@pytest.mark.parametrize(("ending", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_no_process_outlives_an_interrupt(tmp_path, ending, code):
    command = [*TILEWRIGHT, "jigsaw", "stress", "--time-limit", "90", "--", "sh", "-c", SPAWNER + "wait"]
    pids = tmp_path / "pids"
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as us:
        while us.poll() is None and not (pids.exists() and len(pids.read_text().split()) == 3):
            time.sleep(0.01)
        us.send_signal(getattr(signal, ending))
        assert us.wait(60) == code
    assert not any(is_alive(int(pid)) for pid in pids.read_text().split())


def test_time_running_out_is_a_fault_only_where_every_board_could_be_tried():
    tiny, small = (lay_out(Dice(0), "planted", 2, cols, "abcdef") for cols in (2, 3))
    easy = lay_out(Dice(0), "planted", 10, 10, "abcdefghijklmnopqrstuvwxyz", evenly=True)
    hard = lay_out(Dice(0), "planted", 4, 5, "abc")
    on_tiny, on_small, on_hard = (Jigsaw().excuse(case, 2, None) for case in (tiny, small, hard))
    assert on_tiny is None
    assert [on_small.spares(case) for case in (tiny, small, easy)] == [False, True, True]
    assert [on_hard.spares(case) for case in (easy, hard)] == [False, True]


@pytest.mark.skipif(sys.platform == "win32", reason="only sh starts quickly enough for its time limit")
def test_a_solver_that_may_only_prune_less_is_not_accused_and_the_doubt_is_told(tmp_path, baseline):
    script = 'tee copy | "$0"; [ "$(wc -l <copy)" -le 10 ] || sleep 99'
    options = "--runs", 50, "--seconds", 100, "--time-limit", 1
    done = stress(tmp_path, "jigsaw", *options, "--", "sh", "-c", script, baseline("jigsaw_first"))
    assert (done.returncode, done.stdout[:14]) == (0, "no fault found")
    assert "cannot tell slow from hung" in done.stderr
    assert os.listdir(tmp_path / "found") == ["slow.txt"]


@pytest.mark.parametrize(
    ("io", "script", "advice"),
    [
        ("stdio", "Path('boards.out').write_text(solve(Path('boards.in').read_text()))", "use --io files"),
        ("stdio", "print(solve(Path('boards.in').read_text()))", "use --io files"),
        ("files", "print(solve(sys.stdin.read()))", "use --io stdio"),
        ("files", "Path('boards.in').read_text(); Path('boards.out').write_text('1')", None),
        ("stdio", "print('wrong')", None),
    ],
)
def test_the_wrong_kind_of_input_and_output_is_named(tmp_path, baseline, io, script, advice):
    done = stress(tmp_path, "boards", "--io", io, "--time-limit", 60, "--", *wrapper(script, baseline("boards")))
    assert done.returncode == 1
    assert re.findall(r"use --io \w+", done.stdout) == ([advice] if advice else [])
    assert os.listdir(tmp_path) == ["found"]


@linux
def test_a_solver_gets_a_judges_stack_or_else_is_told_of_the_limit(tmp_path, zoo):
    import resource

    def within(hard):
        command = "boards", "stress", "--runs", 1, "--seconds", 0, "--time-limit", 60, "--save", tmp_path, "--"
        limit = partial(resource.setrlimit, resource.RLIMIT_STACK, (8 << 20, hard))
        return run(*command, zoo("boards"), "deep", preexec_fn=limit).stdout

    assert "its stack could not be raised beyond 16 MiB" in within(16 << 20)
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the stack has a hard limit here")
    assert within(resource.RLIM_INFINITY).startswith("no fault found")


@linux
def test_where_python_may_not_raise_the_stack_as_on_macos_a_shell_does(tmp_path, zoo, monkeypatch):
    import resource

    def refuse(*_):
        raise ValueError("current limit exceeds maximum limit")

    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the stack has a hard limit here")
    monkeypatch.setattr(resource, "setrlimit", refuse)
    options = "--runs", "1", "--seconds", "0", "--time-limit", "60", "--save", str(tmp_path)
    assert _cli.main(["boards", "stress", *options, "--", str(zoo("boards")), "deep"]) == 0


@pytest.mark.parametrize(
    ("seconds", "excused"),
    [
        (lambda cells: 0.02 + cells * 1e-5, True),
        (lambda cells: 0.02 + cells**2 * 1e-7, True),
        (lambda cells: 0.02 + (cells / 60_000) ** 3, True),
        (lambda cells: 0.02 + cells**2 * 1e-5, True),
        (lambda cells: 0.02 if cells < 70_000 else 99, False),
        (lambda cells: 0.5 if cells < 512 * 512 else 99, False),
    ],
)
def test_a_slow_cutter_is_excused_and_one_that_hangs_is_not(seconds, excused):
    problem = Boards(())

    def timer(case):
        taken = seconds(problem.size(case))
        return taken if taken < 2 else None

    assert bool(problem.excuse([boards.generate(512, 512)], 2, timer)) == excused


@pytest.mark.parametrize(("on_small", "kind"), [(b"impossible", WRONG), (None, None)])
def test_a_solver_that_hangs_is_reported_by_a_wrong_answer_if_it_gives_one(on_small, kind):
    hung = []

    def solver(data):
        puzzle = jigsaw.parse(data)
        if len(puzzle.pieces) > 80:
            hung.append(data)
            return Fault(SLOW, "it hangs")
        return (hung and on_small) or jigsaw.format_answer(jigsaw.solve(puzzle)).encode()

    hunt = Hunt(Jigsaw(()), SimpleNamespace(run=solver), 600, 0)
    found = hunt.find(600, 100, None)
    assert hunt.excused
    assert (found and found[1].kind) == kind


@pytest.mark.parametrize("problem", ["jigsaw", "boards"])
def test_with_no_command_the_engine_meets_the_reference(tmp_path, problem):
    done = stress(tmp_path, problem, "--runs", 25, "--seconds", 100, "--shape", "all")
    assert (done.returncode, done.stdout[:26]) == (0, "no fault found in 25 runs ")


@pytest.mark.parametrize("broken", ["rust", "matrix"])
def test_a_difference_from_the_reference_is_found(monkeypatch, broken):
    squares_of = sheets_contest.squares_of
    monkeypatch.setattr(
        sheets_contest, "squares_of", lambda sheet, **how: () if how["engine"] == broken else squares_of(sheet, **how)
    )
    _, fault = Hunt(Boards(), None, 60, 0).find(60, 20, None)
    assert fault.reason == f"with --engine {broken}, the squares are not the reference's"


def test_a_difference_that_needs_pairs_is_found(monkeypatch):
    solve = puzzle_contest._solve
    monkeypatch.setattr(puzzle_contest, "_solve", lambda puzzle, *how: None if puzzle.pairs else solve(puzzle, *how))
    _, fault = Hunt(Jigsaw(), None, 60, 0).find(60, 20, None)
    assert "in pairs" in fault.reason and "has a solution" in fault.reason
