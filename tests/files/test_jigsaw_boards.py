"""Boards of a puzzle, as Tilewright prints them and as people save them."""

import random

import pytest

from puzzles import mixed
from tilewright import InputError, jigsaw
from tilewright._cli._board import as_json
from tilewright.jigsaw import Placement, Puzzle
from tilewright.jigsaw._formats import format_link
from tilewright.jigsaw._labels import turned

PUZZLE = Puzzle(2, 2, ["0pq0", "00rp", "qs00", "r00s"])
SPACED = Puzzle(1, 2, [("0", "red head", "0", "0"), ("0", "0", "0", "red head")])


def each_cell(form, puzzle=PUZZLE):
    lines = (form.format(*edges, n=n, row=(n - 1) // 2, col=(n - 1) % 2) for n, edges in puzzle.pieces)
    return "".join(f"{line}\n" for line in lines)


def random_board(rng, puzzle):
    """Pieces in random cells, wherever they keep the rules. Joints need not match."""
    placements = []
    for row, col in rng.sample(puzzle._places, len(puzzle._places))[rng.choice([0, 0, 1, 3]) :]:
        for _ in range(12):
            (serial, edges), turns = rng.choice(puzzle.pieces), rng.randrange(4) * puzzle.turn
            more = [*placements, Placement(row, col, serial, turns, turned(edges, turns))]
            try:
                jigsaw.score(puzzle, more)
            except InputError:
                continue
            placements = more
            break
    return jigsaw.score(puzzle, placements)


def with_awkward_labels(rng, puzzle):
    names = [
        "red head",
        "a,b",
        "#c",
        '"d"',
        'e "f',
        "-",
        "g;h i",
        "'j'",
        "impossible",
        "top",
        "1.0",
        "{",
        "board_edges",
    ]
    if puzzle.match != "same":
        return puzzle
    new = dict(
        zip(
            sorted({*puzzle._labels, *sum(puzzle.pairs, ())} - {puzzle.rim}),
            rng.sample(names, len(names)),
            strict=False,
        )
    )
    pieces = [(serial, [new.get(label, label) for label in edges]) for serial, edges in puzzle.pieces]
    return puzzle._replace(pieces=pieces, pairs=[[new.get(label, label) for label in pair] for pair in puzzle.pairs])


@pytest.mark.parametrize("seed", range(10))
def test_every_printed_board_reads_back_to_its_score(seed):
    rng = random.Random(seed)
    for puzzle in (mixed(rng.random()) for _ in range(15)):
        puzzle = with_awkward_labels(rng, puzzle) if rng.random() < 0.4 else puzzle
        board = random_board(rng, puzzle)
        link = format_link(puzzle, board.placements, lambda notice: None)
        for text in jigsaw.format_answer(board), as_json(board, "scored", 0), link:
            read = jigsaw.score(puzzle, text)
            assert read.matched == board.matched, (puzzle, text)
            assert [(*each[:2], each.edges) for each in read.placements] == [
                (*each[:2], each.edges) for each in board.placements
            ]


def test_a_link_of_over_999_halves():
    rng = random.Random(0)
    puzzle = Puzzle(
        25, 40, [rng.choices(["a", "-a", "b", "-b"], k=4) for _ in range(1000)], border=False, match="opposite"
    )
    board = jigsaw.score(puzzle, [(*divmod(serial - 1, 40), serial, 0, edges) for serial, edges in puzzle.pieces])
    assert jigsaw.score(puzzle, format_link(puzzle, board.placements, pytest.fail)) == board


@pytest.mark.parametrize("more", ["&board_pieces=001002", "&board_pieces=000001", "&placed=0-99", ""])
def test_a_link_that_does_not_say_how_its_halves_lie(more):
    puzzle = Puzzle(1, 2, [("a", "a", "-a", "a"), "aaaa"], border=False, match="opposite")
    assert jigsaw.check(puzzle, f"board_w=2&board_h=1&board_edges=bbbbbbbb{more}")


@pytest.mark.filterwarnings("ignore:skipped|the labels were read")
@pytest.mark.parametrize(
    "text",
    [
        *(each_cell(gap.join(["{n}", "{}", "{}", "{}", "{}"])) for gap in (",", ";", "\t", ", ")),
        each_cell(',"{n}","{}","{}","{}","{}",,'),
        each_cell("{n}: {} {} {} {}  # a note"),
        "# last night\n```\n" + each_cell("{n}.0 {} {} {} {}") + "```",
        *(f"{title}\n" + each_cell("{n} {} {} {} {}") for title in ("Best", "4 of 4", "2 x 2", "1 board of my own")),
        "Board 0\nid,top,right,bottom,left\n" + each_cell("{n},{},{},{},{}"),
        "0,1,2,3,4\n" + each_cell("{n},{},{},{},{}"),
        "x,y,id,top,right,bottom,left\n" + "".join(sorted(each_cell("{col},{row},{n},{},{},{},{}").splitlines(True))),
        "N S W E serial\n" + each_cell("{0} {2} {3} {1} {n}"),
        "piece;left;top;right;bottom;note\n" + each_cell("{n};{3};{0};{1};{2};as good as new"),
        ",row,col,serial,top,right,bottom,left\n"
        + "".join(each_cell("{row}{col},{row},{col},{n},{},{},{},{}").splitlines(True)[::-1]),
    ],
)
def test_a_board_as_people_save_it(text):
    assert jigsaw.score(PUZZLE, text) == jigsaw.score(PUZZLE, each_cell("{n} {} {} {} {}"))
    assert jigsaw.check(PUZZLE, text.encode())


@pytest.mark.parametrize("form", ["{n},{},{},{},{}", "{n}\t{}\t{}\t{}\t{}", '{n} "{}" "{}" "{}" "{}"'])
def test_labels_with_spaces(form):
    assert jigsaw.check(SPACED, each_cell(form, SPACED))


def test_a_title_is_reported_and_an_empty_cell_kept():
    with pytest.warns(UserWarning, match="skipped line 1"):
        board = jigsaw.score(PUZZLE, "id,top,right,bottom,left\n-,,,,\n2,0,0,r,p\n-\n4,r,0,0,s\n")
    assert (board.matched, [each[:3] for each in board.placements]) == (1, [(0, 1, 2), (1, 1, 4)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 2\n" + each_cell("{n} {} {} {} {}"), "no header"),
        (each_cell("{},{},{},{}"), "needs a serial and four labels"),
        (each_cell("{n},{},{},{},{}").replace("1,0,p", "1,,p"), "line 1: a cell is empty"),
        (each_cell("{n},{},{},{},{}").replace("1,", "x,"), "expected a whole number"),
        (each_cell("{n},{},{},{},{}").replace("1,0,p,q,0", "1,w,x,y,z"), "piece 1 is changed"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        jigsaw.score(PUZZLE, text)
