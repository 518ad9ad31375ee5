"""Results that another release wrote. The samples are never rewritten: every later release must open them."""

import json
import shutil
from pathlib import Path

import pytest

from batch_helpers import SAMPLES, easy, records, write_files
from tilewright import __version__, jigsaw

HERE, RESULTS = Path(), Path("r.jsonl")


def as_older(**changes):
    RESULTS.write_text("".join(json.dumps(line | {"release": "0.0.1"} | changes) + "\n" for line in records(RESULTS)))


def test_version_1_opens_whole_and_only_its_checked_solutions_are_reused(batch):
    shutil.copytree(SAMPLES / "results-1", HERE, dirs_exist_ok=True)
    before, old = RESULTS.read_bytes(), {line["input"]: line for line in records(RESULTS)}
    done = batch("puzzles", "--time-limit", 0.05, "--out-dir", "out")
    assert sorted(done.new) == ["puzzles/hard.txt", "puzzles/impossible.txt", "puzzles/short.txt"]
    assert "1 solved, 1 impossible, 1 timeout, 1 error (1 reused)" in done.err
    assert Path("out/easy.txt.out").read_text() == old["puzzles/easy.txt"]["answer"]
    assert "(3 reused)" in batch("puzzles", "--time-limit", 0.05).err
    for problem, args in [
        ("jigsaw", "variants.txt --size 2x3 --edge-order NSWE --hint 0,0=1 --no-border --seed 7 --all"),
        ("boards", "sheets.txt --pattern solid --invert --squares --min-size 2"),
    ]:
        (line,) = batch(*args.split(), problem=problem).new.values()
        assert line["options"] == old[line["input"]]["options"]
        assert sorted(line["answer"].split("\n")) == sorted(old[line["input"]]["answer"].split("\n"))
    assert RESULTS.read_bytes().startswith(before)


def test_version_2_opens_whole(batch, monkeypatch):
    shutil.copytree(SAMPLES / "results-2", HERE, dirs_exist_ok=True)
    monkeypatch.setattr("tilewright._batch._results.RELEASE", "0.3.0")
    assert "3 solved, 1 impossible, 1 error (4 reused)" in batch("one.txt", "many.txt").err
    assert "2 solved (2 reused)" in batch("stack.npy", problem="boards").err
    monkeypatch.setattr("tilewright._batch._results.RELEASE", "9.0.0")
    assert "3 solved, 1 impossible, 1 error (3 reused)" in batch("one.txt", "many.txt").err


@pytest.mark.parametrize(
    "misread",
    [
        {"status": "impossible", "answer": "impossible\n"},
        {"answer": jigsaw.format_answer(jigsaw.solve(jigsaw.parse(easy(2))))},
    ],
    ids=["impossible", "another solution"],
)
@pytest.mark.parametrize("text", [easy(1), easy(1) * 2], ids=["one", "many"])
def test_an_answer_to_a_misread_file_is_replaced(batch, misread, text):
    write_files(HERE, {"a": text})
    right = batch("a", "--out-dir", "right").new["a"]["answer"]
    as_older(**misread)
    write_files(HERE, {"out/a.out": misread["answer"]})
    line = batch("a", "--out-dir", "out").new["a"]
    assert (line["answer"], line["release"]) == (right, __version__)
    assert Path("out/a.out").read_text() == Path("right/a.out").read_text()


@pytest.mark.parametrize("flags", [[], ["--to", "url"]])
def test_a_solution_that_checks_needs_no_search_and_gets_todays_notices(batch, monkeypatch, flags):
    write_files(HERE, {"a": "0 0 0 0\n"})
    batch("a", *flags)
    as_older(notices=["an old notice"])
    monkeypatch.setattr("tilewright.jigsaw._problem.found_for", None)
    done = batch("a", *flags)
    assert (done.code, done.new) == (0, {}) and "1x1" in done.err and "an old notice" not in done.err
