"""`score`, and boards in every form."""

import json
import random
import re

import pytest

from helpers import ROOT, run
from puzzles import assorted, changed, mixed, planted
from tilewright import InputError, jigsaw
from tilewright.jigsaw import Hint, Puzzle
from tilewright.jigsaw._formats import format_link, format_placements

FILE = ROOT / "examples" / "jigsaw.txt"
PUZZLE = jigsaw.read(FILE)
ANSWER = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
SWAPPED = "1 0 c d 0\n4 0 b a b\n5 0 0 e d\n2 d b 0 0\n3 a c 0 d\n6 e 0 0 b\n"
STRIP = Puzzle(1, 3, [(7, (0, 0, 0, 2)), (8, (0, 1, 0, 0)), (9, (0, 2, 0, 1))])


def link(puzzle, placements):
    return format_link(puzzle, placements, lambda notice: None)


@pytest.mark.parametrize(
    ("board", "matched"), [(ANSWER, 7), (SWAPPED, 3), (ANSWER.replace("4 a b 0 b", "-"), 4), ("-\n" * 6, 0)]
)
def test_joints_are_counted_once_and_not_beside_an_empty_cell(board, matched):
    scored = jigsaw.score(PUZZLE, board)
    assert (scored.matched, scored.joints, len(scored.placements)) == (matched, 7, 6 - board.count("-"))
    assert jigsaw.score(PUZZLE, board.encode("utf-16")) == scored == jigsaw.score(PUZZLE, scored)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_form_of_a_board_reads_back():
    """The puzzles are full of twins, halves and hints, which a link does not spell out."""
    for seed in range(300):
        rng, puzzle = random.Random(seed), assorted(seed, pairs=True) if seed % 2 else mixed(seed // 2)
        if (solution := jigsaw.solve(puzzle)) is None:
            continue
        whole = jigsaw.score(puzzle, solution)
        assert (whole.matched, whole.placements) == (whole.joints, solution.placements)
        assert jigsaw.score(puzzle, link(puzzle, solution.placements)) == whole
        some = [each for each in solution.placements if rng.random() < 0.7]
        part = jigsaw.score(puzzle, some)
        assert jigsaw.score(puzzle, format_placements(puzzle.rows, puzzle.cols, some)) == part
        assert jigsaw.score(puzzle, json.dumps({"placements": [each._asdict() for each in some]})) == part
        if not puzzle._paired() and all(set(piece.edges) != {puzzle.rim} for piece in puzzle.pieces):
            linked = jigsaw.score(puzzle, link(puzzle, some))
            assert [(*each[:2], each.edges) for each in linked.placements] == [(*each[:2], each.edges) for each in some]


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: f"```json\n{text}\n```\n",
        lambda text: f"// my best\n\n# so far\n{text}",
        lambda text: re.sub(r": (\d+),", r": \1.0,", text),
        lambda text: re.sub(r": (\d+),", r': "\1",', text),
    ],
)
def test_a_boards_json_may_be_as_untidy_as_a_puzzles(untidy):
    text = untidy(run("jigsaw", "solve", FILE, "--json").stdout)
    assert jigsaw.score(PUZZLE, text) == jigsaw.score(PUZZLE, ANSWER)
    assert jigsaw.check(PUZZLE, text)


def test_a_links_halves_are_told_apart_by_their_neighbours():
    for seed in range(20):
        puzzle = planted(random.Random(seed), 3, 3, 4, match="opposite", border=False)
        assert jigsaw.score(puzzle, link(puzzle, jigsaw.solve(puzzle).placements)).matched == 12


def test_a_link_is_a_board_of_the_puzzle_that_was_converted_from_it():
    link = "board_w=2&board_h=1&board_edges=acaaaaac&motifs_order=jblackwood"
    for label in 2, 6:  # its own letter's number, and that of the same picture in the default order
        assert jigsaw.score(Puzzle(1, 2, [(0, label, 0, 0)] * 2), link).matched == 1


def test_a_link_finds_the_hinted_twin():
    puzzle = planted(random.Random(0), 4, 4, 1)
    last = [each for each in jigsaw.solve(puzzle).placements if "0" not in each.edges][-1]
    hinted = changed(puzzle, hints=[Hint(1, 1, last.serial)])
    assert jigsaw.score(hinted, link(puzzle, jigsaw.solve(puzzle).placements)).placements[5].serial == last.serial


@pytest.mark.parametrize(
    ("board", "serials"),
    [
        ("https://e2.bucas.name/#board_w=3&board_h=1&board_edges=abaaacabaaac", [8, 9, 7]),
        ("board_edges=abaaacabaaaa&board_pieces=001002000", [8, 9]),
        ('{"board": [4, 8, 0]}', [8, 9, 7]),
        ('{"board": [4, -1, 0], "score": 99}', [8, 7]),
        ('{"board": [0, 4, 8], "board_edges": "abaaacabaaac", "board_pieces": "001002003"}', [8, 9, 7]),
    ],
)
def test_boards_that_players_share(board, serials):
    assert [each.serial for each in jigsaw.score(STRIP, board).placements] == serials


@pytest.mark.parametrize(
    ("changes", "board", "fault"),
    [
        ({}, ANSWER.replace("6 e", "9 e"), "row 1, column 2: no piece has the serial 9"),
        ({}, ANSWER.replace("4 a b 0 b", "3 a c 0 d"), "row 1, column 1: piece 3 is already at row 0, column 1"),
        ({}, ANSWER.replace("4 a b 0 b", "4 b 0 b a"), "row 1, column 1: the bottom edge is on the rim"),
        ({}, ANSWER.replace("4 a b 0 b", "4 a a 0 b"), "piece 4 is changed"),
        ({"turn": False}, ANSWER, "piece 1 is turned"),
        ({"hints": [Hint(0, 1, 3)]}, SWAPPED, "a hint puts piece 3 here"),
        ({"hints": [Hint(0, 1, 3)]}, SWAPPED.replace("4 0 b a b", "-"), "a hint puts piece 3 at row 0, column 1"),
        ({}, "board_edges=" + "adea" * 2 + "aaaa" * 4, "row 0, column 1: no unused piece has the labels '0 c d 0'"),
    ],
)
def test_a_fault_is_named(changes, board, fault):
    with pytest.raises(InputError, match=fault):
        jigsaw.score(changed(PUZZLE, **changes), board)


@pytest.mark.parametrize(
    "board",
    [
        *(None, 5, "", "impossible", "1 0 c", "words", b"\xff\x00\x01", [1], [(9, 0, 1, 0, "0cd0")]),
        *("{", "{}", '{"status": "impossible"}', '{"placements": [{}]}', '{"placements": [3]}', '{"board": [1]}'),
        *('{"board": [0, 4, 8, 12, 16, 24]}', '{"board_edges": 5}', '{"rows": 3, "placements": []}', '{"a":' * 10**5),
        *("board_edges=aaaa", "board_w=2&board_h=3&board_edges=" + "a" * 24, [(0, 0, 1, 0, "0cd0")] * 2),
    ],
    ids=lambda board: ascii(board)[:30],
)
def test_what_is_no_board(board):
    with pytest.raises(InputError):
        jigsaw.score(PUZZLE, board)


def test_the_command():
    done = run("jigsaw", "score", FILE, "-", stdin=SWAPPED)
    assert (done.returncode, done.stdout) == (0, "3 of 7\n")
    fields = json.loads(run("jigsaw", "score", FILE, link(PUZZLE, jigsaw.solve(PUZZLE).placements), "--json").stdout)
    assert (fields["status"], fields["matched"], fields["joints"]) == ("solved", 7, 7)
    done = run("jigsaw", "score", FILE, "-", "--hint", "0,1=3", stdin=SWAPPED)
    assert (done.returncode, done.stdout) == (1, "") and "a hint puts piece 3 here" in done.stderr
    done = run("jigsaw", "score", FILE, "-", stdin="1 0")
    assert done.returncode == 2 and "standard input: row 0, column 0" in done.stderr
