"""`tilewright boards solve`."""

import json
import subprocess
import sys

import pytest

import ctrl_c
import workloads
from helpers import TILEWRIGHT, run
from tilewright import boards

TWO_CASES = "2\n3 4\n1\nA\n4\n2 4\nE\nE\n"
ANSWER = "Case #1: 2\n2 2\n1 4\nCase #2: 1\n1 8\n"
WITHOUT_NATIVE = (
    "import sys; sys.modules['tilewright._native'] = None; from tilewright._cli import main; sys.exit(main())"
)


def solve(*args, stdin=TWO_CASES):
    return run("boards", "solve", *args, stdin=stdin)


@pytest.mark.parametrize("engine", ["rust", "matrix"])
@pytest.mark.parametrize("name", ["sample", "small", "large"])
def test_the_contest_answers_byte_for_byte(public_data, name, engine):
    done = solve("--engine", engine, public_data / "codejam" / f"{name}.in")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.encode() == (public_data / "codejam" / f"{name}.ans").read_bytes()


@pytest.mark.parametrize("engine", ["rust", "matrix", "python"])
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", ANSWER),
        ("--pattern solid", "Case #1: 1\n1 4\nCase #2: 2\n2 1\n1 2\n"),
        ("--max-size 1", "Case #1: 1\n1 12\nCase #2: 1\n1 8\n"),
        ("--sizes 3,2", "Case #1: 1\n2 2\nCase #2: 0\n"),
        ("--squares --pattern solid --sizes 9,2,1 --max-size 2 --min-size 2", "2 0 0 2\n"),
        ("--squares --min-size 2", "1 0 2 2\n1 1 0 2\n"),
        ("--squares --pattern solid", "1 0 3 1\n1 1 0 1\n1 1 2 1\n1 2 1 1\n2 0 0 2\n2 0 2 1\n2 1 2 1\n"),
    ],
)
def test_every_engine(engine, flags, expected):
    assert solve("--engine", engine, *flags.split()).stdout == expected


def test_only_the_reference_runs_without_the_native_module():
    def blocked(*args):
        command = [sys.executable, "-c", WITHOUT_NATIVE, "boards", "solve", *args]
        return subprocess.run(command, input=TWO_CASES, capture_output=True, text=True)

    assert blocked("--engine", "python").stdout == ANSWER
    assert blocked("--engine", "python", "--squares", "--min-size", "2").stdout == "1 0 2 2\n1 1 0 2\n"
    done = blocked()
    assert (done.returncode, done.stdout) == (2, "")
    assert "reinstall" in done.stderr


def test_json():
    fields = json.loads(solve("--json").stdout)
    assert fields.pop("seconds") >= 0
    assert fields == {"status": "solved", "counts": [{"2": 2, "1": 4}, {"1": 8}]}
    assert json.loads(solve("--json", "--squares", "--min-size", 9).stdout)["squares"] == []


def test_a_long_list_of_squares_as_lines_and_as_json():
    text = workloads.boards("random", 300, 300)
    expected = [[1, *square] for square in boards.squares(boards.parse(text)[0])]
    assert [list(map(int, line.split(" "))) for line in solve("--squares", stdin=text).stdout.splitlines()] == expected
    fields = json.loads(solve("--squares", "--json", stdin=text).stdout)
    assert (fields["status"], fields["squares"]) == ("solved", expected)


@pytest.mark.parametrize("flags", ["", "--squares", "--engine matrix", "--engine python", "--squares --engine python"])
def test_a_time_limit_leaves_the_output_file_as_it_was(tmp_path, flags):
    output = tmp_path / "answer.txt"
    output.write_text("before")
    done = solve("--time-limit", 0, "-o", output, *flags.split())
    assert (done.returncode, output.read_text()) == (3, "before")
    assert "time limit" in done.stderr


@pytest.mark.parametrize("flags", [[], ["--squares"]])
def test_json_reports_a_time_limit(flags):
    done = solve("--time-limit", 0, "--json", *flags)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "timeout")


def test_the_time_limit_is_for_the_whole_file():
    case = workloads.boards("random", 20, 20).removeprefix("1\n")
    assert solve("--engine", "python", "--time-limit", 0.2, stdin="5000\n" + case * 5000).returncode == 3


def test_an_output_file(tmp_path):
    assert solve("-o", tmp_path / "answer.txt").stdout == ""
    assert (tmp_path / "answer.txt").read_bytes() == ANSWER.encode()


@pytest.mark.parametrize("flags", ["--sizes=", "--sizes=2,,1", "--sizes=0", "--max-size=0"])
def test_bad_sizes(flags):
    done = solve(flags)
    assert (done.returncode, done.stdout) == (2, "") and "1 or more" in done.stderr


def test_a_batch_takes_the_matrix_and_the_sizes(tmp_path):
    (tmp_path / "two.in").write_bytes(TWO_CASES.encode())
    flags = "--engine", "matrix", "--sizes", "2"
    assert run("boards", "batch", tmp_path / "two.in", "--results", tmp_path / "r.jsonl", *flags).returncode == 0
    assert json.loads((tmp_path / "r.jsonl").read_text())["answer"] == "Case #1: 1\n2 2\nCase #2: 0\n"


def test_min_size_needs_squares():
    done = solve("--min-size", 2)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "tilewright: --min-size needs --squares\n")


@pytest.mark.parametrize(
    ("ending", "code", "message"), [("pipe", 0, b""), ("signal", 130, b"tilewright: interrupted\n")]
)
def test_squares_are_streamed_until_the_pipe_closes_or_ctrl_c(tmp_path, ending, code, message):
    (tmp_path / "blank.in").write_text("1\n4096 4096\n" + ("0" * 1024 + "\n") * 4096)
    command = [*TILEWRIGHT, "boards", "solve", tmp_path / "blank.in", "--squares"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **ctrl_c.hearing()) as process:
        assert process.stdout.readline() == b"1 0 0 1\n"
        if ending == "signal":
            ctrl_c.press(process)
            assert len(process.stdout.read()) < 1 << 20
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (code, message)
