"""What `batch` records, and what a later run reuses."""

import hashlib
import json
from pathlib import Path

import pytest

import workloads
from batch_helpers import HOPELESS, IMPOSSIBLE, easy, records, write_files
from helpers import run
from tilewright import __version__, jigsaw
from tilewright._batch import _answering
from tilewright._cli import main

HERE = Path()


def test_a_line_has_the_documented_fields(batch):
    write_files(HERE, {"in/a.txt": easy(1)})
    done = batch("./in//")
    line = done.new["in/a.txt"]
    assert 0 < line.pop("seconds") < 60
    assert line.pop("nodes") >= 12
    assert line == {
        "version": 2,
        "release": __version__,
        "input": "in/a.txt",
        "sha256": hashlib.sha256(easy(1).encode()).hexdigest(),
        "options": {"problem": "jigsaw", "engine": "rust", "strategy": "auto", "seed": 0},
        "time_limit": None,
        "status": "solved",
        "answer": jigsaw.format_answer(jigsaw.reference.solve(jigsaw.parse(easy(1)))),
    }
    assert (done.code, done.out, done.err.count("\n")) == (0, "", 1)
    assert "1 input in " in done.err and "1 solved (0 reused)" in done.err


def test_the_exit_code_is_the_worst_status_reused_or_not(batch):
    write_files(HERE, {"a": easy(1), "b": IMPOSSIBLE, "c": HOPELESS, "d": easy(1) + "13 a b c\n"})
    assert batch("a", "b").code == 0
    assert [batch("a", "b", "c", "--time-limit", 0.05).code for _ in range(2)] == [3, 3]
    done = batch("a", "b", "c", "d", "absent", "--time-limit", 0.05, "--json")
    assert (done.code, sorted(done.new)) == (2, ["absent", "d"])
    assert done.new["d"]["error"].startswith("d, line 14: ") and done.new["d"]["error"] in done.err
    assert done.new["absent"]["sha256"] is None and "absent: No such file" in done.err
    summary = json.loads(done.out)
    del summary["seconds"]
    assert summary == {
        "status": "error",
        "inputs": 5,
        "reused": 3,
        "solved": 1,
        "impossible": 1,
        "timeout": 1,
        "error": 2,
    }


def test_only_new_content_or_new_options_are_solved_again(batch):
    write_files(HERE, {"in/a": easy(1), "in/b": easy(2)})
    assert len(batch("in").new) == 2
    assert not batch("in", "--threads", 1, "--time-limit", 99, "--strategy", "auto", "--edge-order", "NESW").new
    write_files(HERE, {"in/b": easy(3), "in/c": easy(1)})
    assert sorted(batch("in").new) == ["in/b", "in/c"]
    for flags in (["--seed", 1], ["--hint", "0,0=1@2", "--size", "3x4"], ["--no-turn"], []):  # the last line holds
        assert [len(batch("in", *flags).new) for _ in range(2)] == [3, 0]


def test_an_error_is_always_retried_and_a_timeout_under_a_larger_limit(batch):
    write_files(HERE, {"bad": "nonsense", "slow": HOPELESS})
    retried = [sorted(batch("bad", "slow", "--time-limit", limit).new) for limit in (0.02, 0.02, 0.01, 0.03)]
    assert retried == [["bad", "slow"], ["bad"], ["bad"], ["bad", "slow"]]


def test_a_timeout_is_retried_under_no_limit(batch):
    write_files(HERE, {"a": easy(1)})
    assert batch("a", "--engine", "python", "--time-limit", 0).new["a"]["status"] == "timeout"
    assert batch("a", "--engine", "python").new["a"]["status"] == "solved"


@pytest.mark.parametrize(
    ("problem", "flags"),
    [
        ("jigsaw", "--strategy canonical"),
        ("jigsaw", "--engine python"),
        ("jigsaw", "--seed 3 --no-border --hint 1,1=2"),
        ("jigsaw", "--no-turn"),
        ("jigsaw", "--match opposite --edge-order NSWE --format contest"),
        ("jigsaw", "--all"),
        ("jigsaw", "--all --no-turn"),
        ("jigsaw", "--to url"),
        ("jigsaw", "--to url --all --engine python"),
        ("jigsaw", "--partial"),
        ("boards", "--format contest"),
        ("boards", "--pattern solid --invert"),
        ("boards", "--engine python --squares"),
        ("boards", "--squares --min-size 2"),
    ],
)
def test_an_answer_is_what_solve_prints(batch, capsys, problem, flags):
    text = workloads.jigsaw(3, 3, 3) if problem == "jigsaw" else workloads.boards("defects-1e-2", 20, 20)
    write_files(HERE, {"a": text})
    assert main([problem, "solve", "a", *flags.split()]) == 0
    printed = capsys.readouterr().out
    line = batch("a", *flags.split(), problem=problem).new["a"]
    assert (line["answer"], line["status"]) == (printed, "impossible" if printed == "impossible\n" else "solved")


@pytest.mark.parametrize("problem", ["jigsaw", "boards"])
def test_it_has_every_flag_of_solve(capsys, problem):
    def flags(command):
        with pytest.raises(SystemExit):
            main([problem, command, "--help"])
        return {word.rstrip(",") for word in capsys.readouterr().out.split() if word.startswith("--")}

    assert flags("solve") < flags("batch")


@pytest.mark.parametrize("size", [(1, 1), (1, 4), (4, 4), (3, 11), (8, 8)], ids=str)
def test_the_short_cut_to_an_answer_keeps_serials_labels_and_turns(batch, size):
    pieces = jigsaw.parse(workloads.jigsaw(*size, 26)).pieces
    renamed = [
        (7 - 3 * serial, [{"a": "%s", "b": "é{0}"}.get(each, each) for each in edges]) for serial, edges in pieces
    ]
    puzzle = jigsaw.Puzzle(*size, renamed)
    write_files(HERE, {"a": jigsaw.format_input(puzzle, format="json")})
    assert batch("a", "--seed", -1).new["a"]["answer"] == jigsaw.format_answer(jigsaw.reference.solve(puzzle))


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_a_counting_argument_is_recorded_and_shown(batch, flags):
    write_files(HERE, {"a": IMPOSSIBLE})
    done = batch("a", *flags)
    (notice,) = done.new["a"]["notices"]
    assert notice.startswith("a: impossible: label a appears once") and notice in done.err
    again = batch("a", *flags)
    assert not again.new and notice in again.err


def test_an_endless_answer_is_an_error_and_does_not_fill_the_memory(batch, monkeypatch):
    monkeypatch.setattr(_answering, "_LONGEST_ANSWER", 100_000)
    write_files(HERE, {"countless": workloads.jigsaw(8, 8, 2), "few": easy(1)})
    done = batch("countless", "few", "--all")
    assert "use solve" in done.new["countless"]["error"] and done.new["few"]["status"] == "solved"


def test_min_size_needs_squares(batch):
    done = batch("a", "--min-size", 2, problem="boards")
    assert done.code == 2 and "--min-size needs --squares" in done.err


def test_the_summary_can_go_to_a_file_which_is_no_input_and_replaces_none(batch):
    write_files(HERE, {"in/a": easy(1)})
    assert batch("in", "-o", "in/summary").code == 0 and "1 solved (0 reused)" in Path("in/summary").read_text()
    assert batch("in", "-o", "in/summary", "--json").out == ""
    assert json.loads(Path("in/summary").read_text())["inputs"] == 1
    for output, message in {"in/a": "would overwrite", "./r.jsonl": "would overwrite", "in": "a folder"}.items():
        done = batch("in/a", "-o", output)
        assert (done.code, done.new) == (2, {}) and message in done.err
    assert Path("in/a").read_text() == easy(1)


def test_partial_records_the_fullest_board_beside_the_error(batch):
    write_files(HERE, {"a": HOPELESS})
    line = batch("a", "--partial", "--time-limit", 0.2, "--out-dir", "out").new["a"]
    cells = line["partial"].splitlines()
    assert (line["status"], "answer" in line, len(cells)) == ("timeout", False, 256)
    assert 0 < cells.count("-") < 240
    assert Path("out/a.out").read_text() == line["partial"]


def test_all_keeps_the_time_limit_with_or_without_solutions(batch):
    write_files(HERE, {"none": HOPELESS, "countless": workloads.jigsaw(6, 6, 2)})
    done = batch("none", "countless", "--all", "--time-limit", 0.05)
    assert [line["status"] for line in done.new.values()] == ["timeout"] * 2


def test_notices_are_kept_and_only_the_first_messages_are_shown(batch):
    write_files(HERE, {f"in/{n}.txt": "0 0 0 0\n" for n in range(30)} | {f"in/{n}.bad": "?" for n in range(30)})
    done = batch("in")
    assert all("1x1" in done.new[f"in/{n}.txt"]["notices"][0] for n in range(30))
    assert done.err.count("\n") == 21 and "30 solved, 30 error" in done.err


def test_standard_input_is_an_input(tmp_path):
    assert run("jigsaw", "batch", "-", "--results", "r", stdin=IMPOSSIBLE, cwd=tmp_path).returncode == 0
    assert [(line["input"], line["answer"]) for line in records(tmp_path / "r")] == [("-", "impossible\n")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (easy(1), "line 1: this is not a file of batch results"),
        ('{"version": 1, "name": "mine"}', "line 1: this is not a file of batch results"),
        ('{"version": 3, "input": "a", "sha256": "", "status": "new"}\n{"ver', "needs a later Tilewright"),
        ('{"version": 1, "input": "a", "sha256": "", "status": "solved"}\n', "line 1: this line is damaged"),
        ('{"version": 1, "input": [], "sha256": "", "status": "error"}\n', "line 1: this line is damaged"),
    ],
    ids=range(5),
)
def test_another_file_is_refused_and_left_untouched(tmp_path, capsys, content, message):
    write_files(tmp_path, {"a": easy(1), "r": content})
    assert main(["jigsaw", "batch", str(tmp_path / "a"), "--results", str(tmp_path / "r")]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "r").read_text() == content
