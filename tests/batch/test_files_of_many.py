"""`solve`, `count` and `batch` on a file of many inputs."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import workloads
from batch_helpers import HOPELESS, IMPOSSIBLE, easy, records, write_files
from helpers import interrupted_after, run
from puzzles import mixed
from tilewright import boards, jigsaw
from tilewright._batch import _files
from tilewright._cli import main
from tilewright.jigsaw._formats import _many, _splitting

HERE = Path()
HARDER = workloads.jigsaw(7, 7, 8, "5")  # beyond the light search
TEXTS = [*map(easy, range(30)), IMPOSSIBLE, HARDER, *(workloads.jigsaw(1 + n % 3, 3, 4, str(n)) for n in range(30))]


@pytest.fixture(params=[True, False], ids=["bulk", "singly"])
def small_blocks(request, monkeypatch):
    monkeypatch.setattr(_splitting, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(_files, "_CHUNK_BYTES", 2000)
    monkeypatch.setattr(_many, "_LEAST_BULK_BYTES", 0 if request.param else 1 << 30)
    monkeypatch.setattr("tilewright._io._text._CHUNK", 500)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(name, text, *flags):
        write_files(HERE, {"f": text})
        return main(["jigsaw", name, "f", *map(str, flags)]), *capsys.readouterr()

    return call


def answer(text, **keywords):
    return jigsaw.format_answer(jigsaw.solve(jigsaw.parse(text), **keywords))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("threads", [1, 3])
def test_solve_prints_each_answer_in_order(command, threads):
    code, out, err = command("solve", "".join(TEXTS), "--threads", threads, "--seed", 4)
    assert (code, out) == (0, "\n".join(answer(text, seed=4) for text in TEXTS))
    assert err.startswith("tilewright: f, the puzzle at line 391: impossible: label a appears once")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    "flags",
    ["--to url", "--engine python", "--no-turn", "--edge-order WNES", "--spare --size 1x2", "--reuse --size 2x2"],
)
def test_each_answer_is_that_of_a_file_of_one(command, flags):
    texts = [text.replace("a", "12").replace("b", "7") for text in TEXTS[:8] + TEXTS[-6:]]
    if "url" in flags:
        texts = [text.translate({ord("c") + n: str(1 + n) for n in range(6)}) for text in texts]
    for name, between in [("solve", "\n"), ("count", "")][: 1 + ("url" not in flags)]:
        expected = between.join(command(name, text, *flags.split())[1] for text in texts)
        assert command(name, "".join(texts), *flags.split())[:2] == (0, expected)


def test_json_lines_of_every_variant(command):
    puzzles = list(map(mixed, range(60)))
    texts = [json.dumps(json.loads(jigsaw.format_input(each, format="json"))) + "\n" for each in puzzles]
    out = command("solve", "".join(texts), "--strategy", "canonical")[1]
    assert out == "\n".join(
        jigsaw.format_answer(next(jigsaw.reference._searches(each, None)).solution) for each in puzzles
    )
    counts = map(json.loads, command("count", "".join(texts), "--json")[1].splitlines())
    expected = (jigsaw.reference._count(each, None, None) for each in puzzles)
    assert [(each["solutions"], each["up_to_rotation"]) for each in counts] == [
        (each.solutions, each.up_to_rotation) for each in expected
    ]


def test_json_is_an_object_a_line(command):
    def objects(text):
        return [
            json.loads(line) | {"seconds": 0}
            for line in command("solve", text, "--json", "--threads", 1)[1].splitlines()
        ]

    assert objects("".join(TEXTS[28:33])) == [objects(text)[0] for text in TEXTS[28:33]]


def test_the_time_limit_is_for_each(command):
    text, limit = easy(1) + HOPELESS + easy(2), ("--time-limit", 0.05)
    code, out, err = command("solve", text, *limit)
    assert (code, out) == (3, f"{answer(easy(1))}\ntimeout\n\n{answer(easy(2))}") and "1 of 3 puzzles" in err
    assert len(command("solve", text, *limit, "--partial")[1].split("\n\n")[1].splitlines()) == 256
    assert json.loads(command("solve", text, *limit, "--json")[1].splitlines()[1])["status"] == "timeout"
    code, out, _ = command("count", text, *limit)
    assert (code, [line.startswith("at least") for line in out.splitlines()]) == (3, [False, True, False])


@pytest.mark.usefixtures("small_blocks")
def test_a_bad_puzzle_ends_solve_after_those_before_it(command):
    text = "".join(TEXTS[:20]) + easy(0).replace("\n2 ", "\n1 ") + HOPELESS
    code, out, err = command("solve", text)
    assert (code, out) == (2, "\n".join(map(answer, TEXTS[:20]))) and "f, line 263: serial 1 is used twice" in err
    assert command("solve", text, "-o", "out")[0] == 2 and not Path("out").exists()


def test_only_the_first_notices_are_shown(command):
    code, out, err = command("solve", IMPOSSIBLE * 40)
    assert (code, out, err.count("\n")) == (0, "\n".join(["impossible\n"] * 40), 11) and "further notices" in err


def test_what_needs_one_puzzle_is_refused(command):
    for name, *flags in ("solve", "--all"), ("count", "--journal", "j"):
        code, out, err = command(name, easy(1) + easy(2), *flags)
        assert (code, out) == (2, "") and "holds many" in err


def test_ctrl_c_keeps_the_answers_so_far(command):
    with interrupted_after(1):
        assert command("solve", easy(1) + HOPELESS)[:2] == (130, answer(easy(1)))


def test_a_long_file_through_a_pipe_gets_the_baselines_bytes(baseline):
    text = "".join(TEXTS[:31]) * 150
    expected = subprocess.run([baseline("jigsaw_first")], input=text.encode(), capture_output=True).stdout
    assert run("jigsaw", "solve", stdin=text).stdout == expected.decode().replace("\r\n", "\n")


def by_item(path=Path("r.jsonl")):
    return {line["item"]: line for line in records(path)}


@pytest.mark.usefixtures("small_blocks")
def test_batch_has_a_line_for_each_and_a_bad_one_spoils_no_other(batch):
    write_files(HERE, {"f": "".join([*TEXTS, "2 2\n1 0 a\n", HOPELESS, easy(1)])})
    done = batch("f", "--time-limit", 0.4, "--out-dir", "out")
    lines = by_item()
    assert done.code == 2 and sorted(lines) == list(range(1, 66)) and "65 inputs" in done.err
    assert [lines[item].get("answer") for item in sorted(lines)] == [*map(answer, TEXTS), None, None, answer(easy(1))]
    assert lines[63]["error"].startswith(f"f, line {''.join(TEXTS).count(chr(10)) + 2}: ")
    assert lines[31]["notices"][0].startswith("f, the puzzle at line 391: impossible")
    assert Path("out/f.out").read_text() == "\n".join([*map(answer, TEXTS), "error\n", "timeout\n", answer(easy(1))])


@pytest.mark.usefixtures("small_blocks")
def test_batch_resumes_within_a_file(batch):
    write_files(HERE, {"f": "".join(TEXTS)})
    batch("f")
    kept = Path("r.jsonl").read_bytes().splitlines(keepends=True)[:40:2]
    Path("r.jsonl").write_bytes(b"".join(kept) + kept[0][:50])
    assert "(20 reused)" in batch("f").err and len(records(Path("r.jsonl"))) == len(by_item()) == 62

    edited = [*TEXTS[:5], easy(99), *TEXTS[6:], easy(98)]
    write_files(HERE, {"f": "\n".join(edited)})
    done = batch("f", "--out-dir", ".")
    assert (
        sorted(line["item"] for line in records(Path("r.jsonl"))[62:]) == [6, 63] and "label a appears once" in done.err
    )
    assert Path("f.out").read_text() == "\n".join(map(answer, edited))
    assert "63 inputs" in batch(".", "--out-dir", ".").err


@pytest.mark.parametrize("flags", [["--all"], ["--engine", "python"]])
def test_batch_takes_the_options_of_solve_for_each_item(batch, capsys, flags):
    write_files(HERE, {"f": easy(1) + easy(2), "one": easy(2)})
    batch("f", *flags)
    main(["jigsaw", "solve", "one", *flags])
    assert by_item()[2]["answer"] == capsys.readouterr().out


@pytest.mark.parametrize("flags", [[], ["--squares"], ["--pattern", "solid", "--engine", "python"]])
def test_batch_has_a_line_for_each_slice_with_its_counts(batch, capsys, flags):
    stack = np.random.default_rng(1).integers(0, 2, (12, 5, 6))
    np.save("stack.npy", stack)
    assert batch("stack.npy", "--out-dir", "out", *flags, problem="boards").code == 0
    main(["boards", "solve", "stack.npy", *flags])
    assert Path("out/stack.npy.out").read_text() == capsys.readouterr().out
    for item, sheet in enumerate(stack, 1):
        counts = boards.solve(sheet, pattern="solid" if "solid" in flags else "checker")
        assert by_item()[item]["counts"] == [{str(size): count for size, count in counts.items()}]
    assert "(12 reused)" in batch("stack.npy", *flags, problem="boards").err


def test_a_bad_slice_spoils_no_other_and_a_contest_file_is_one_input(batch):
    stack = np.ones((3, 2, 2))
    stack[1, 0, 0] = np.nan
    np.save("stack.npy", stack)
    Path("short.npy").write_bytes(Path("stack.npy").read_bytes()[:-8])
    write_files(HERE, {"cases": boards.format_input([stack[0], stack[2]])})
    batch("stack.npy", "short.npy", "cases", problem="boards")
    lines = {(line["input"], line.get("item")): line for line in records(Path("r.jsonl"))}
    assert [lines["stack.npy", item]["status"] for item in (1, 2, 3)] == ["solved", "error", "solved"]
    assert lines["stack.npy", 2]["error"].startswith("stack.npy, slice 2")
    assert lines["short.npy", 1]["status"] == "solved" and "short.npy" in lines["short.npy", 3]["error"]
    assert lines["cases", None]["counts"] == [{"1": 4}] * 2
