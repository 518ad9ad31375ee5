"""Which files `batch` reads, and which it writes."""

import os
import sys
from pathlib import Path

import pytest

from batch_helpers import IMPOSSIBLE, easy, write_files

HERE = Path()
unix = pytest.mark.skipif(sys.platform == "win32", reason="links and pipes are Unix's")


def inputs(batch, *args):
    """In the order in which they were read."""
    Path("r.jsonl").unlink(missing_ok=True)
    return list(batch(*args, "--engine", "python").new)


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def test_folders_are_walked_in_order_past_hidden_files_and_the_results(batch):
    write_files(HERE, dict.fromkeys(["c", "b/z", "b/y/x", "a", ".hidden", "b/.git/file"], IMPOSSIBLE))
    assert inputs(batch, ".") == ["a", "b/y/x", "b/z", "c"]
    assert inputs(batch, "c", "./c", Path("c").absolute(), "r.jsonl", "b/y/..", ".hidden", "b/z") == [
        *("c", "b/y/x", "b/z", ".hidden")
    ]


def test_glob_chooses_within_folders(batch):
    write_files(HERE, dict.fromkeys(["in/a.txt", "in/a.md", "in/deep/b.txt", "in/deep/c.csv", "d.md"], IMPOSSIBLE))
    assert inputs(batch, "in", "d.md", "--glob", "*.txt") == ["in/a.txt", "in/deep/b.txt", "d.md"]
    assert inputs(batch, "in", "--glob", "**/*.txt") == ["in/a.txt", "in/deep/b.txt"]
    assert inputs(batch, "in", "--glob", "deep/*.txt", "--glob", "*.md") == ["in/a.md", "in/deep/b.txt"]
    done = batch("in", "--glob", "*.png")
    assert done.code == 2 and "no input that matches *.png in in" in done.err


@unix
def test_links_are_followed_but_not_in_circles_and_pipes_are_passed(batch):
    write_files(HERE, {"in/a": IMPOSSIBLE, "elsewhere/b": IMPOSSIBLE})
    for name, target in {"back": ".", "broken": "nothing", "more": "../elsewhere", "r": "../r.jsonl"}.items():
        Path("in", name).symlink_to(target)
    os.mkfifo("in/pipe")
    statuses = {name: line["status"] for name, line in batch("in").new.items()}
    assert statuses == {"in/a": "impossible", "in/broken": "error", "in/more/b": "impossible"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_any_name_survives_and_stays_text(batch):
    names = ["in/line\nbreak", "in/\x1b[31m", 'in/"\u2028', os.fsdecode(b"in/\xff")]
    write_files(HERE, dict.fromkeys(names, IMPOSSIBLE) | {"in/\x1b[2J": "?"})
    done = batch("in", "--out-dir", "out")
    assert set(done.new) == {*names, "in/\x1b[2J"} and "\x1b" not in done.err
    assert list(batch("in").new) == ["in/\x1b[2J"]


def test_out_dir_mirrors_the_folders(batch):
    write_files(HERE, {"in/x/a.txt": easy(1), "in/x/a.csv": easy(2), "in/y/a.txt": easy(3), "in/y/bad": "?"})
    answers = {name: line.get("answer") for name, line in batch("in/x", "in/y/a.txt", "--out-dir", "out").new.items()}
    assert len(set(answers.values())) == 3
    assert tree("out") == {f"{name.removeprefix('in/')}.out": answer for name, answer in answers.items()}
    assert list(batch("in", "--out-dir", "later").new) == ["in/y/bad"]
    assert tree("later") == tree("out")


def test_an_answer_file_never_outlives_its_input(batch):
    for text, files in [(easy(1), None), (IMPOSSIBLE, {"a.out": "impossible\n"}), ("?", {})]:
        write_files(HERE, {"a": text})
        done = batch("a", "--out-dir", "out")
        assert tree("out") == (files if files is not None else {"a.out": done.new["a"]["answer"]})


@pytest.mark.parametrize("between", ["a run with no --out-dir", "new results"])
def test_a_stale_answer_is_removed_whatever_the_last_line_says(batch, between):
    write_files(HERE, {"a": easy(1)})
    batch("a", "--out-dir", "out")
    write_files(HERE, {"a": "?"})
    Path("r.jsonl").unlink() if between == "new results" else batch("a")
    assert batch("a", "--out-dir", "out").code == 2 and tree("out") == {}


@pytest.mark.parametrize("flags", [[], ["--partial"]])
def test_an_answer_that_is_still_right_outlives_a_timeout(batch, flags):
    write_files(HERE, {"a": easy(1)})
    answers = {"a.out": batch("a", "--out-dir", "out").new["a"]["answer"]}
    hurried = "a", "--out-dir", "out", "--engine", "python", "--time-limit", 0, *flags
    assert batch(*hurried).code == 3 and tree("out") == answers
    write_files(HERE, {"a": easy(2)})
    assert batch(*hurried).code == 3 and tree("out") == ({"a.out": "-\n" * 12} if flags else {})


@pytest.mark.parametrize("flags", [[], ["--partial"]])
def test_an_answer_that_outlived_a_timeout_is_not_taken_for_an_input(batch, flags):
    write_files(HERE, {"in/a": easy(1)})
    beside = "in", "--out-dir", "in"
    assert (batch(*beside).code, batch(*beside, "--engine", "python", "--time-limit", 0, *flags).code) == (0, 3)
    done = batch(*beside)
    assert (done.code, list(done.new)) == (0, ["in/a"])


@unix
def test_a_name_with_no_room_for_the_suffix_is_shortened(batch):
    names = ["n" * 251, "n" * 252 + "a", "n" * 252 + "b", "é" * 127, "z"]
    write_files(HERE, {f"in/{name}": easy(seed) for seed, name in enumerate(names)})
    done = batch("in", "--out-dir", "out")
    assert done.code == 0 and sorted(tree("out").values()) == sorted(line["answer"] for line in done.new.values())
    assert len(tree("out")) == 5 and {"n" * 251 + ".out", "z.out"} < tree("out").keys()
    assert batch("in", "--out-dir", "out").code == 0 and len(tree("out")) == 5


def test_an_answer_that_cannot_be_written_spoils_no_other(batch):
    write_files(HERE, {"in/a": easy(1), "in/b": easy(2), "out/a.out/mine": "kept"})
    done = batch("in", "--out-dir", "out")
    assert (done.code, sorted(done.new), sorted(tree("out"))) == (2, ["in/a", "in/b"], ["a.out/mine", "b.out"])
    assert "a.out: " in done.err and "1 file in out could not be written" in done.err


@pytest.mark.parametrize("out", ["in", "in/answers", "."])
def test_answers_are_not_taken_for_inputs(batch, out):
    write_files(HERE, {"in/a": easy(1), "in/sub/b": IMPOSSIBLE, "in/answers/c": easy(2)})
    runs = [batch("in", "--out-dir", out) for _ in range(2)]
    assert [(done.code, len(done.new)) for done in runs] == [(0, 3), (0, 0)]
    assert "3 inputs" in runs[1].err


@pytest.mark.parametrize("way", ["by name", pytest.param("by a link", marks=unix), "named in the answers' folder"])
def test_an_input_is_never_overwritten(batch, way):
    write_files(HERE, {"in/a": easy(1), "in/a.out": easy(2), "in/sub/a.out": easy(3)})
    before = tree("in")
    if way == "by a link":
        Path("out").symlink_to("in")
    args = {"by name": ["in"], "by a link": ["out"]}.get(way, ["in/sub", "in/sub/a.out"])
    done = batch("--out-dir", *args, "in")
    assert (done.code, done.new, tree("in")) == (2, {}, before)
    assert "the answer to in/a would overwrite this input" in done.err


def test_the_results_are_never_overwritten(batch):
    write_files(HERE, {"a": easy(1)})
    done = batch("a", "--out-dir", ".", "--results", "a.out")
    assert done.code == 2 and "would overwrite the results" in done.err
