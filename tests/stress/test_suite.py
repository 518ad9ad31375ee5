"""`suite`, and `stress --replay` on its folder. The wrong solvers that it must fail are in test_zoo.py."""

import re
import subprocess
import sys

import pytest

from helpers import run
from tilewright import _cli, boards, jigsaw
from tilewright._cli._contests import part_of

BASELINES = {"jigsaw": "jigsaw_first", "boards": "boards"}


def contents(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


def cells(problem, data):
    items = [jigsaw.parse(data)] if problem == "jigsaw" else boards.parse(data)
    return sum(item.rows * item.cols for item in items)


@pytest.mark.parametrize("problem", BASELINES)
def test_the_tests_are_strict_distinct_and_in_order_with_the_baselines_answers(suite, baseline, problem):
    files = contents(suite(problem))
    assert list(files) == [f"{number:02}.{suffix}" for number in range(1, 31) for suffix in ("ans", "in")]
    answers, inputs = list(files.values())[0::2], list(files.values())[1::2]
    sizes = [cells(problem, data) for data in inputs]
    assert sizes == sorted(sizes) and len(set(inputs)) == 30
    validator = part_of(problem, "_validator")
    for data, answer in zip(inputs, answers, strict=True):
        assert len(data) <= validator.MOST_BYTES
        validator.validate(data)
        assert subprocess.check_output([baseline(BASELINES[problem])], input=data).split() == answer.split()


@pytest.mark.parametrize("problem", BASELINES)
def test_the_seed_decides_the_bytes(tmp_path, problem):
    for name, seed in (("a", "1"), ("b", "1"), ("c", "2")):
        assert _cli.main([problem, "suite", "--out", str(tmp_path / name), "--tests", "2", "--seed", seed]) == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_a_hundred_tests_sort_by_name_and_leftovers_are_mentioned(tmp_path):
    (tmp_path / "07.in").write_text("the setter's own")
    done = run("boards", "suite", "--out", tmp_path, "--tests", 100)
    assert (done.returncode, "1 other input, such as 07.in" in done.stderr) == (0, True)
    assert {file.stem for file in tmp_path.glob("*.in")} == {"07", *(f"{number:03}" for number in range(1, 101))}
    assert run("boards", "suite", "--out", tmp_path / "07.in").returncode == 2
    assert (tmp_path / "07.in").read_text() == "the setter's own"


def test_replay_gives_each_test_a_verdict_and_a_time(suite, zoo):
    def replay(*habit):
        return run("jigsaw", "stress", "--replay", suite("jigsaw"), "--time-limit", 60, "--", zoo("jigsaw"), *habit)

    right, wrong = replay("backwards"), replay("needs-two-pieces")
    assert (right.returncode, wrong.returncode) == (0, 1)
    assert re.fullmatch(r"(\d\d\.in +\d+\.\d+ s  ok\n){30}30 of 30 passed\n", right.stdout)
    assert re.fullmatch(r"01\.in .* s  wrong answer: .*\n(.* ok\n){29}29 of 30 passed\n", wrong.stdout)


def test_in_a_replay_a_time_out_has_no_excuse_and_a_bad_folder_is_bad_input(tmp_path, suite):
    def replay():
        sleeper = sys.executable, "-Sc", "import time; time.sleep(99)"
        return run("jigsaw", "stress", "--replay", tmp_path, "--time-limit", 0.1, "--", *sleeper)

    assert replay().returncode == 2
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret" / "large.in").write_bytes((suite("jigsaw") / "30.in").read_bytes())
    done = replay()
    assert done.returncode == 1 and re.match(r"secret/large\.in .* s  too slow: ", done.stdout)
    (tmp_path / "torn.in").write_text("2 2\n")
    done = replay()
    assert (done.returncode, done.stdout, "torn.in" in done.stderr) == (2, "", True)
