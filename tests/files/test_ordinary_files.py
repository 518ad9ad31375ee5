"""Files in the manner of public ones. Each gives the right result, or a message that names the way to it."""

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


SHEETS = {
    "map-hash-dot.txt": ("", "--ones", "--ones '#'", None, "143 022 041 111 301 331 431 441 561"),
    "map-movingai.map": ("", "", "", None, "003 152 322 031 131 231 401"),
    "map-bsq.txt": ("", "'.' as free ground", "", None, "143 412 401 451 461"),
    "tiled.csv": ("", "--zeros -1", "--zeros -1", None, "123 052 102 001 031 431 441"),
    "palette-three-classes.png": ("", "--zeros 0", "--zeros 0", None, "253 402 101 111"),
    "bitmap.pbm": ("", "1 is black", "--invert", None, "033 012 202 432 271 551"),
    "sprite-dark.png": ("", "--ones opaque", "--ones opaque", None, "213 002 352 201 401 501 511"),
    "maxval-15.pgm": ("--threshold 8", "", "--threshold 8", None, "123 002 152 301 311 411 421 431"),
    "grid-comma-space.txt": ("", "decimal point", "", (",", " "), "113 432 011 031 101 201 341 401"),
    "grid-letter-row.txt": ("", "line 1: a row is made of 0 and 1", "", ("O", "0"), "103 422 231 331 501"),
    "empty-last-column.csv": (
        *("--invert", "last column is empty, and was dropped", "--invert", (",\n", ",0\n")),
        "333 002 022 041 051 061 071 141 171 231 271 371 471 501 511 521 561 571",
    ),
}


@pytest.mark.parametrize("name", SHEETS)
def test_sheets(command, name):
    """A square is three digits: its row, its column and its size."""
    flags, message, right_flags, replacement, squares = SHEETS[name]
    solve = "boards solve --pattern solid --squares"
    assert message in command(solve, name, flags)[2]
    code, output, _ = command(solve, name, right_flags, replacement and (lambda text: text.replace(*replacement)))
    assert (code, ["".join(line.split()[1:]) for line in output.splitlines()]) == (0, squares.split())
