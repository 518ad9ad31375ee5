"""Files in the manner of public ones. Each gives the right result, or a message that names the way to it."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tilewright._cli import main

SAMPLES = Path(__file__).parent / "samples" / "ordinary"
HALVES = "--no-border --match opposite"
PAIRS = "--pair +a,-a --pair +b,-b --pair +c,-c"


def without_first_line(text):
    return text.partition("\n")[2]


def unpacked(text):
    return "".join(" ".join(word[:4]) + "\n" for word in text.split())


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """The exit code, the output and the messages of a command on a sample, perhaps after an edit."""

    def run(words, name, flags, edit=None):
        path = SAMPLES / name
        if edit:
            (path := tmp_path / name).write_text(edit((SAMPLES / name).read_text()))
        monkeypatch.setattr(sys, "argv", ["tilewright", *words.split(), str(path), *shlex.split(flags)])
        return main(), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "flags", "message", "right_flags", "edit", "counts"),
    [
        ("order-nswe.txt", "", "--edge-order NSWE", "--edge-order NSWE", None, (4, 1)),
        ("halves-case.txt", HALVES, "--halves case", "--no-border --halves case", None, (8, 2)),
        ("halves-suffix.txt", HALVES, "--halves B,T", "--no-border --halves B,T", None, (8, 2)),
        ("halves-mixed.txt", HALVES, PAIRS, f"--no-border {PAIRS}", None, (8, 2)),
        ("tuples-round.txt", "", "brackets", "", None, (4, 1)),
        ("tetravex-size-line.txt", "", "--no-turn --no-border", "--no-turn --no-border", None, (1, 1)),
        ("header-zero.txt", "", "remove it", "", without_first_line, (4, 1)),
        ("header-four-numbers.txt", "", "without line 1 this is a 4x4", "", without_first_line, (4, 1)),
        ("tetravex-packed.txt", "--no-turn --no-border", "packed pieces", "--no-turn --no-border", unpacked, (3, 3)),
        ("trailing-prose.txt", "", "skipped line 13 as a note", "", None, (4, 1)),
        ("id-column.csv", "", "column 1 was read as the serials", "", None, (12, 3)),
        ("notes-column.csv", "", "skipped the column 'notes'", "", None, (2, 1)),
        ("unknown-rule.json", "", "'torus'", "", None, (600, 150)),
        ("link-motifs.txt", "", "", "", None, (2, 1)),
    ],
)
def test_puzzles(command, name, flags, message, right_flags, edit, counts):
    assert message in command("jigsaw count", name, flags)[2]
    code, output, _ = command("jigsaw count", name, right_flags, edit)
    assert (code, tuple(int(word) for word in output.split() if word.isdigit())) == (0, counts)


def test_a_link_with_other_motifs(command):
    _, link, messages = command("jigsaw convert", "link-motifs.txt", "--to url")
    assert link.endswith("&motifs_order=jblackwood\n") and "letters end at w" in messages


@pytest.mark.parametrize(
    ("words", "name", "flags", "code", "output", "message"),
    [
        ("count", "labels-with-spaces.csv", "--no-border", 0, "4", "inferred: 1x1"),
        ("solve", "labels-with-spaces.csv", "--no-border", 0, '1 "red head" "blue tail" "red tail" "green head"', ""),
        ("count", "missing-side.csv", "--no-border", 2, "", "line 1: no column names the top"),
        ("solve", "side-typo.csv", "", 2, "", "no column names the top: is 'tpo' a slip"),
        ("solve", "short-row.csv", "", 2, "", "line 3: '2,0,0,a' is a cell short"),
        ("solve", "serials-no-header.txt", "--size 2x2", 0, "1 0 p q 0\n2 0 0 r p\n", "read as the serials"),
        ("count", "packed.txt", "--format packed --no-border --no-turn", 0, "solutions", "inferred: 2x2"),
        ("count", "packed.txt", "--no-border --no-turn", 2, "", "--format packed"),
        ("count", "tetravex-packed.txt", "--no-border --no-turn", 2, "", "--format packed"),
        ("solve", "tetravex-nswe.txt", "--no-border --no-turn", 0, "impossible", "--edge-order NSWE"),
        ("count", "tetravex-nswe.txt", "--no-border --no-turn --edge-order NSWE", 0, "2", ""),
        ("score", "score-puzzle.txt", f"'{SAMPLES}/board-commas.csv'", 0, "4 of 4", ""),
        ("score", "score-puzzle.txt", f"'{SAMPLES}/board-index-turns.txt'", 2, "", "not a piece and its turns"),
    ],
)
def test_results_and_messages(command, words, name, flags, code, output, message):
    result = command(f"jigsaw {words}", name, flags)
    assert result[0] == code and output in result[1] and message in result[2], result


@pytest.mark.parametrize(
    ("name", "flags", "style"), [("labels-with-spaces.csv", "--no-border", ""), ("link-halves.txt", HALVES, "--to url")]
)
def test_check_reads_our_own_answer(command, tmp_path, name, flags, style):
    (tmp_path / "answer").write_text(command("jigsaw solve", name, f"{flags} {style}")[1])
    assert command("jigsaw check", name, f"'{tmp_path}/answer' {flags}")[:2] == (0, "right\n")


def test_a_saved_board_becomes_a_link_and_a_link_is_a_puzzle(command, capsys):
    code, link, score = command("jigsaw score", "score-puzzle.txt", f"'{SAMPLES}/board-commas.csv' --to url")
    assert (code, score) == (0, "4 of 4\n") and link.endswith("board_edges=abcaaadbceaadaae\n")
    assert main(["jigsaw", "score", link.strip(), link.strip()]) == 0
    assert capsys.readouterr() == ("4 of 4\n", "")


@pytest.mark.parametrize("rows", [".#\n..\n", "\n  . #\r\n  . .", ".,#\n.,.\n", ".#/.."])
def test_an_outline_in_a_file(command, tmp_path, rows):
    (tmp_path / "map").write_text(rows)
    inline, filed = (
        command("jigsaw convert", "score-puzzle.txt", f"--spare --to json --outline '{given}'")
        for given in (".#/..", tmp_path / "map")
    )
    assert inline == filed and json.loads(filed[1])["outline"] == [".#", ".."]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--to json --outline ../.x", "row 1 of the outline has 'x'"),
        ("--to json --outline no-such-map.txt", "no-such-map.txt: there is no such file"),
        ("--to json --outline '#x'", "no such file, nor is this an outline: row 0 of the outline has 'x'"),
        ("--to json --outline ../.#", "the outline takes 3, but the file has 4 (--spare"),
        ("--to json --outline ../.. --size 1x4", "the outline is 2x2, but the board is 1x4"),
        ("--to contest --outline ../.# --spare", "cannot hold an outline"),
        ("--to pieces --reuse", "cannot hold that pieces may repeat"),
    ],
)
def test_variants_that_do_not_fit(command, flags, message):
    code, _, said = command("jigsaw convert", "score-puzzle.txt", flags)
    assert code == 2 and message in said
