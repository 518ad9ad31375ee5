"""`jigsaw solve`, `count` and `estimate`."""

import io
import itertools
import json
import random
import subprocess
import sys

import pytest

from helpers import ROOT, interrupted_after
from puzzles import mixed, planted, planted_in, verify_placements
from tilewright import TimeLimitExceeded, jigsaw
from tilewright._cli import main

EXAMPLE = ROOT / "examples" / "jigsaw.txt"
ANSWER = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
UPSIDE_DOWN = "6 0 b e 0\n4 0 b a b\n2 0 0 d b\n5 e d 0 0\n3 a c 0 d\n1 d 0 0 c\n"
HOPELESS = jigsaw.format_input(planted(random.Random(1), 10, 10, 9))
ENGINES = pytest.mark.parametrize("engine", ["rust", "python"])


def outcome(*args, stdin="", cwd=None):
    """The exit code, the output and the messages of a command that is run in this process."""
    streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="") for data in (stdin.encode(), b"", b"")]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(cwd or ".")
        for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
            patch.setattr(sys, name, stream)
        try:
            code = main(["jigsaw", *map(str, args)])
        except SystemExit as ending:
            code = ending.code
    for stream in streams:
        stream.seek(0)
    return code, streams[1].read(), streams[2].read()


@ENGINES
def test_solve_reads_a_file_or_standard_input_and_writes_either(engine, tmp_path):
    assert outcome("solve", EXAMPLE, "--engine", engine) == (0, ANSWER, "")
    assert outcome("solve", "-o", tmp_path / "out", "--engine", engine, stdin=EXAMPLE.read_text()) == (0, "", "")
    assert (tmp_path / "out").read_text() == ANSWER


@ENGINES
def test_all_and_hints_and_count(engine):
    listed = outcome("solve", EXAMPLE, "--all", "--engine", engine)[1]
    assert listed in (f"{ANSWER}\n{UPSIDE_DOWN}", f"{UPSIDE_DOWN}\n{ANSWER}")
    assert outcome("solve", EXAMPLE, "--hint", "0,0=6", "--engine", engine)[1] == UPSIDE_DOWN
    assert outcome("solve", EXAMPLE, "--all", "--no-turn", "--engine", engine)[:2] == (0, "impossible\n")
    assert outcome("count", EXAMPLE, "--engine", engine) == (0, "2 solutions, 1 up to rotation\n", "")
    code, text, _ = outcome("count", EXAMPLE, "--limit", 1, "--engine", engine)
    assert code == 0 and text.startswith("at least ") and text.endswith(", at least 1 up to rotation\n")


@ENGINES
def test_up_to_rotation_lists_one_picture_of_each_class(engine):
    assert outcome("solve", EXAMPLE, "--all", "--up-to-rotation", "--engine", engine)[1] in (ANSWER, UPSIDE_DOWN)
    assert outcome("solve", EXAMPLE, "--up-to-rotation") == (2, "", "tilewright: --up-to-rotation needs --all\n")


@pytest.mark.filterwarnings("ignore")
def test_solutions_lists_pictures_or_classes_in_every_variant():
    for puzzle in map(mixed, range(60)):
        count = jigsaw.reference.count(puzzle)
        listed = [len(set(jigsaw.solutions(puzzle, up_to_rotation=once))) for once in (False, True)]
        assert listed == [count.solutions, count.up_to_rotation]


@pytest.mark.parametrize("flags", [[], ["--spare"]])
def test_a_partial_board_keeps_to_the_outline(flags):
    outline = ["#" + "." * 15] + ["." * 16] * 14 + ["." * 15 + "#"]
    puzzle = planted_in(random.Random(1), outline, 17, extra=len(flags), spare=bool(flags))
    with pytest.raises(TimeLimitExceeded) as stopped:
        jigsaw.solve(puzzle, time_limit=0.05)
    verify_placements(puzzle, stopped.value.best)
    text = jigsaw.format_input(puzzle, format="json")
    code, out, message = outcome("solve", "--partial", "--time-limit", 0.05, stdin=text)
    assert (code, out.splitlines()[::255]) == (3, ["-", "-"]) and "of 254 pieces" in message
    assert jigsaw.score(puzzle, out).matched > 50


def test_the_seed_varies_a_map_of_reusable_tiles_but_no_easy_puzzle():
    tiles = jigsaw.Puzzle(6, 6, itertools.product("ab", repeat=4), border=False, reuse=True)
    easy = jigsaw.read(EXAMPLE)
    assert [len({jigsaw.solve(each, seed=seed) for seed in range(4)}) for each in (tiles, easy)] == [4, 1]
    assert [each.value for each in jigsaw.solve_many([tiles] * 2, seed=2)] == [jigsaw.solve(tiles, seed=2)] * 2
    assert jigsaw.solve(tiles, strategy="canonical") == jigsaw.reference.solve(tiles)


def test_the_reference_runs_with_the_native_module_blocked():
    code = "import sys; sys.modules['tilewright._native'] = None; from tilewright._cli import main; sys.exit(main())"

    def blocked(*args):
        return subprocess.run([sys.executable, "-c", code, "jigsaw", *args, EXAMPLE], capture_output=True, text=True)

    assert blocked("solve", "--engine", "python").stdout == ANSWER
    assert blocked("count", "--engine", "python").stdout == "2 solutions, 1 up to rotation\n"
    assert blocked("solve").returncode == 2


def test_json_has_the_results_fields():
    solved = json.loads(outcome("solve", EXAMPLE, "--json")[1])
    assert (solved["status"], solved["rows"], solved["cols"], solved["seconds"] >= 0) == ("solved", 2, 3, True)
    assert solved["placements"][0] == {"row": 0, "col": 0, "serial": 1, "turns": 1, "edges": ["0", "c", "d", "0"]}
    assert solved["techniques"] == {"light": {"nodes": solved["nodes"], "wins": 1}}
    assert json.loads(outcome("solve", EXAMPLE, "--json", "--no-turn")[1])["status"] == "impossible"
    count = json.loads(outcome("count", EXAMPLE, "--json")[1])
    assert count.keys() == {"status", "seconds", "solutions", "up_to_rotation", "complete", "nodes"}
    assert (count["solutions"], count["up_to_rotation"], count["complete"]) == (2, 1, True)
    estimate = json.loads(outcome("estimate", EXAMPLE, "--json")[1])
    assert estimate.keys() >= {"status", "seconds", "solutions", "nodes"} and estimate["solutions"] == 2


def test_estimate_speaks_of_years():
    code, text, _ = outcome("estimate", stdin=HOPELESS)
    assert (code, [line.split(":")[0] for line in text.splitlines()]) == (0, ["placements", "time", "solutions"])
    assert " years\n" in outcome("estimate", stdin=jigsaw.format_input(planted(random.Random(1), 12, 12, 8)))[1]


@ENGINES
def test_a_time_limit_is_exit_3(engine, tmp_path):
    limited = "--time-limit", 0.05, "--engine", engine
    code, text, message = outcome("solve", *limited, "-o", tmp_path / "out", stdin=HOPELESS)
    assert (code, text, list(tmp_path.iterdir())) == (3, "", []) and "--partial" in message
    code, text, _ = outcome("solve", *limited, "--partial", stdin=HOPELESS)
    assert (code, len(text.splitlines())) == (3, 100) and "-" in text.splitlines()
    code, text, _ = outcome("solve", *limited, "--json", stdin=HOPELESS)
    assert (code, json.loads(text)["status"]) == (3, "timeout")
    assert outcome("count", *limited, stdin=HOPELESS)[:2] == (3, "at least 0 solutions, at least 0 up to rotation\n")


@ENGINES
def test_json_counts_the_placements(engine):
    assert 6 <= json.loads(outcome("solve", EXAMPLE, "--json", "--engine", engine)[1])["nodes"] < 20
    stopped = json.loads(outcome("solve", "--json", "--time-limit", 0.2, "--engine", engine, stdin=HOPELESS)[1])
    assert stopped["nodes"] >= len(stopped["placements"]) > 0 and "best" not in stopped


@ENGINES
@pytest.mark.parametrize("flags", [["--partial"], ["--partial", "--json"], []], ids=len)
def test_ctrl_c_prints_the_fullest_board_if_asked(engine, flags, tmp_path, capsys):
    (tmp_path / "in").write_text(HOPELESS)
    main(["jigsaw", "solve", str(EXAMPLE), "--engine", engine, "-o", str(tmp_path / "out")])  # the imports are done
    with interrupted_after(1):
        code = main(["jigsaw", "solve", str(tmp_path / "in"), "--engine", engine, *flags])
    out, err = capsys.readouterr()
    assert (code, err) == (130, "tilewright: interrupted\n")
    if "--json" in flags:
        assert len(json.loads(out)["placements"]) > 10
    else:
        assert len(out.splitlines()) == 100 * len(flags) and out.count("-\n") < 90


def test_a_partial_board_as_a_link_has_empty_cells():
    numbered = HOPELESS.translate({ord("a") + place: str(place + 1) for place in range(9)})
    code, text, _ = outcome("solve", "--time-limit", 0, "--partial", "--to", "url", stdin=numbered)
    assert code == 3 and "board_w=10" in text and "aaaa" in text


@ENGINES
@pytest.mark.filterwarnings("error")
def test_another_reading_is_suggested_wherever_a_puzzle_proves_impossible(engine, tmp_path):
    (tmp_path / "in").write_text(text := EXAMPLE.read_text().replace("0", "x"))
    for command in ["solve"], ["solve", "--all"], ["batch", "--results", "r"]:
        assert outcome(*command, "in", "--engine", engine, cwd=tmp_path)[2].count("--rim x") == 1
    assert "--rim x" in json.loads((tmp_path / "r").read_text())["notices"][-1]
    calls = {
        "rust": [jigsaw.solve, lambda it: list(jigsaw.solutions(it)), lambda it: list(jigsaw.solve_many([it]))],
        "python": [jigsaw.reference.solve, jigsaw.reference.count],
    }
    for call in calls[engine]:
        with pytest.warns(UserWarning, match="--rim x") as warned:
            call(jigsaw.parse(text))
        assert len(warned) == 1
        assert call(jigsaw.parse(text, rim="x"))


def test_a_journal_is_never_overwritten_by_the_answer(tmp_path):
    code, _, message = outcome("count", EXAMPLE, "--journal", "j", "-o", "./j", cwd=tmp_path)
    assert code == 2 and "overwrite the journal" in message


@pytest.mark.parametrize(
    ("puzzle", "flags", "reason"),
    [
        ("1 2 1 0 a 0 0 2 0 0 0 b", "", "label a appears once, so one has no partner"),
        ("2 2 1 0 a a 0 2 0 a a 0 3 0 a a 0 4 0 a 0 a", "", "the board needs 4 pieces with label 0 round a corner"),
        ("1 1 1 0 0 0 a", "", "the board needs 1 piece with label 0 on 4 edges, but the puzzle has none"),
        ("1 2 1 0 a 0 0 2 0 0 0 a", "--match opposite", "label a appears twice, but its partner -a appears nowhere"),
        ("1 2 1 0 a 0 0 2 0 0 0 a", "--hint 0,0=1 --hint 0,1=1", "the hints 0,0=1 and 0,1=1 cannot both hold"),
        ("1 2 1 0 a 0 0 2 0 0 0 a", "--hint 0,0=1@1", "the hint 0,0=1@1 does not agree with the rim"),
        ("1 2 1 0 a 0 0 2 0 0 0 a", "--hint 0,1=1@2 --no-turn", "but pieces do not turn"),
        ("1 2 1 a b c d 2 e f g h", "--no-border", "8 edges have no partner, but only 6 can lie outside"),
        ("2 2 1 0 a b 0 2 0 a b 0 3 0 a b 0 4 0 a b 0", "", "the frame cannot close"),
        ("2 2 1 0 a a 0 2 0 a a 0 3 0 b b 0 4 0 b b 0", "", "no chain of matching labels joins piece 1 to piece 3"),
        ("1 3 1 0 a 0 0 2 0 b 0 b 3 0 0 0 a", "", "too few other pieces have label b to touch piece 2"),
    ],
)
def test_a_counting_argument_is_explained(puzzle, flags, reason):
    code, text, message = outcome("solve", *flags.split(), stdin=puzzle)
    assert (code, text) == (0, "impossible\n")
    assert reason in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--hint 0,9=1", "cell 0,9"),
        ("--hint 0,0=7", "piece 7"),
        ("--hint 0,0", "ROW,COL=SERIAL"),
        ("--threads 0", "1 or more"),
        ("--time-limit nan", "seconds"),
        ("-o missing/out", "missing/out"),
    ],
)
def test_bad_usage_is_exit_2(flags, cause, tmp_path):
    code, text, message = outcome("solve", EXAMPLE, *flags.split(), cwd=tmp_path)
    assert (code, text) == (2, "") and cause in message
