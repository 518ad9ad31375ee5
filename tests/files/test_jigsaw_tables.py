"""Pieces among titles, column names and notes: none is dropped, and nothing else is taken for one."""

import itertools
import json
import random
import re

import pytest

from tilewright import InputError, jigsaw
from tilewright.jigsaw import Hint, Puzzle
from tilewright.jigsaw._formats import load

LABELS = {
    "numbers": lambda n: (str(n + 1),) * 2,
    "letters": lambda n: ("abcdefgh"[n],) * 2,
    "words": lambda n: (["red", "green", "blue", "yellow", "pink", "grey", "orange", "purple"][n],) * 2,
    "endings": lambda n: (f"c{n}_head", f"c{n}_tail"),
    "spaces": lambda n: tuple(["red", "green", "blue", "sky blue"][n % 4] + end for end in (" head", " tail")),
    "some spaces": lambda n: (["red", "dark blue", "green", "sea"][n % 4],) * 2,
}
TITLES = ["My puzzle", "Eternity II clue puzzle", "Author: J. Smith, 2019", "// pieces", "Top row left to right", "---"]
NOTES = ["END", "Made by my aunt", "Total: 9 pieces", "Source: a box, bought in 1998", "Solution: 1 2 3 4 5 6 7 8 9"]
NAMES = {
    "top right bottom left": (0, 1, 2, 3),
    "N E S W": (0, 1, 2, 3),
    "e1 e2 e3 e4": (0, 1, 2, 3),
    "Oben Rechts Unten Links": (0, 1, 2, 3),
    "Top Bottom Left Right": (0, 2, 3, 1),
    "W N E S": (3, 0, 1, 2),
}
BARE = "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n"
SQUARE = Puzzle(2, 2, map(str.split, BARE.splitlines()))


def loaded(text, **reading):
    notices = []
    return load(text, notify=notices.append, **reading), notices


def saved(rng, spelling):
    """A 3x3 puzzle, the lines above its pieces, the pieces' lines, and those below."""
    border = rng.random() < 0.6

    def joint(outer):
        return ("0", "0") if outer and border else rng.sample(LABELS[spelling](rng.randrange(8)), 2)

    across, down = ([[joint(at in (0, 3)) for _ in range(3)] for at in range(4)] for _ in range(2))
    cells = itertools.product(range(3), repeat=2)
    pieces = [(across[y][x][1], down[x + 1][y][0], across[y + 1][x][0], down[x][y][1]) for y, x in cells]
    gap, serials, names = rng.choice([" ", ",", ";", "\t", ", "]), rng.random() < 0.5, rng.choice([None, *NAMES])
    rows = [
        [str(n)] * serials + [piece[side] for side in NAMES.get(names, range(4))] for n, piece in enumerate(pieces, 1)
    ]
    lines = [gap.join(f'"{cell}"' if gap == " " and " " in cell else cell for cell in row) for row in rows]
    above = rng.sample(TITLES, rng.randrange(2)) + ["3 3"] * rng.randrange(2)
    above += [gap.join(["id"] * serials + names.split())] if names else []
    return Puzzle(3, 3, pieces, border=border), above, lines, rng.sample(NOTES, rng.randrange(2))


@pytest.mark.parametrize("spelling", LABELS)
def test_every_way_of_saving_gives_the_puzzle_and_a_slip_is_refused(spelling):
    rng = random.Random(spelling)
    for _ in range(40):
        puzzle, above, lines, below = saved(rng, spelling)
        text = "\n".join(above + lines + below)
        assert loaded(text, border=puzzle.border)[0] == puzzle, text
        try:
            assert loaded(text, border=puzzle.border, size=(2, 2), spare=True)[0].pieces == puzzle.pieces, text
        except InputError as error:
            assert "put # before it" in str(error), text
            assert re.search("Oben|Eternity|aunt|Author|e1", text.split("\n")[error.line - 1]), text
        for slipped in [lines[0], *lines], [*lines, lines[-1]], [*lines[:4], *lines[5:]][:-1]:
            with pytest.raises(InputError):
                loaded("\n".join(above + slipped + below), border=puzzle.border, size=(3, 3))


@pytest.mark.parametrize(
    ("form", "header"),
    [
        ("{n} {} {} {} {}", ""),
        ("{n} {} {} {} {}", "2\n"),
        ("{n}. {} {} {} {}", ""),
        ("{n}: {},{},{},{}", ""),
        ("Piece {n}: {}, {}, {}, {}", ""),
        ("{n},{},{},{},{}", ",0,1,2,3\n"),
        ("{n}  {}  {}  {}  {}", "   0  1  2  3\n"),
        ("{n},{},{},{},{}", "id,top,right,bottom,left\n,-,-,-,-\n"),
        ("{} {} {} {}", "top right bottom left\n--- --- --- ---\n"),
        ("{} {} {} {}", "Zero is on the top, bottom, left and right rims\n"),
        ("| {n} | {} | {} | {} | {} |", "| id | top | right | bottom | left |\n|--:|---|---|---|---|\n"),
        ("{} {} {} {}", "Sides: top right bottom left\n"),
        ('{{"{}", "{}", "{}", "{}"}},', ""),
        ('{n},"{} {} {} {}"', "id,edges\n"),
    ],
)
def test_serials_and_names(form, header):
    lines = (form.format(*edges, n=serial) for serial, edges in SQUARE.pieces)
    assert loaded(header + "\n".join(lines))[0] == SQUARE


@pytest.mark.parametrize(
    "text",
    ["0120\n0031\n2400\n3004", "Tiles of mine\n2 2\n0120\n0031\n2400\n3004\n", '[\n"0120", "0031",\n"2400", "3004"\n]'],
)
def test_packed_pieces(text):
    assert loaded(text, format="packed")[0] == SQUARE
    with pytest.raises(InputError, match="--format packed"):
        loaded(text)


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        ("0120\n0031\n240\n3004", {"format": "packed"}, "line 3: a packed piece is four characters"),
        (BARE, {"format": "packed"}, "line 1: a packed piece"),
        ("1234 4351 6125 1563", {}, "--format packed"),
        ("top right bottom left\n" + "red head blue tail red tail sea head\n" * 9, {}, "line 2: .* in quotes"),
        ("My own little puzzle\n" + "red head blue tail red tail sea head\n" * 9, {}, "line 2: 9 lines such as"),
        ("top,rihgt,bottom,left\n" + BARE.replace(" ", ","), {}, "no column names the right: is 'rihgt'"),
        ("id top right bottom left\n1 a b c\n2 b c a\n3 c a b\n4 a b c", {}, "line 2: .* a cell short"),
        (BARE.replace(" ", ",").replace("\n", " corner\n", 1), {}, "line 1: .*put # before a note"),
        ("\n1 2\n1 0 a 0 0\n1 0 0 0 a", {}, r"used twice \(first on line 3\)$"),
        ("".join(f"{name}: {line}\n" for name in "AB" for line in ("0 1 2 0", "1 2 0 0")), {}, "its serial"),
        ("N:0 E:p S:q W:0\nN:0 E:0 S:r W:p\nN:q E:s S:0 W:0\nN:r E:0 S:0 W:s", {}, "too many to skip"),
        ("name,top,right,bottom,left\nA,a,b,c,d\nB,a,b,c\nC,a,b,c,d\nD,a,b,c,d", {}, "line 3: .* a cell short"),
        ("Dear Ann,\nthe box is lost\nSorry\nBob", {}, "line 2: only 'the box is lost' is like a piece"),
        (BARE, {"reuse": True}, "give --size"),
        ("2 2\n" + BARE, {"size": (3, 3), "spare": True}, "too few pieces"),
    ],
)
def test_a_fault_is_named(text, reading, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text, border=False, **reading)


def test_labels_with_spaces_in_every_format_that_holds_them():
    puzzle = Puzzle(1, 2, [("0", "red  head", "0", "0"), ("0", "0", "0", 'a "b", c')])
    assert puzzle.pieces[0].edges[1] == "red head"
    for format in ("contest", "pieces", "json"):
        assert jigsaw.parse(jigsaw.format_input(puzzle, format=format)) == puzzle
    assert loaded("[('red head', 'a', 'b', 'c')]", border=False)[0].pieces[0].edges == ("red head", *"abc")


def test_tabs_part_labels_that_hold_one_space_a_line():
    assert loaded("2 1\n1\t0\t0\tred tail\n2\tred head\t0\t0\n")[0].pieces[0].edges == (*"100", "red tail")


def test_pieces_that_all_name_their_sides_are_not_skipped_as_column_names():
    text = "".join("N:{} E:{} S:{} W:{}\n".format(*edges) for _, edges in SQUARE.pieces)
    assert len(loaded(text, border=False)[0].pieces) == 4


def test_a_data_frames_column_numbers_are_no_tile():
    tiles = {"size": (3, 3), "reuse": True, "border": False}
    assert loaded("0,1,2,3\na,b,a,b\n", **tiles)[0].pieces == ((1, tuple("abab")),)
    puzzle, (notice,) = loaded("0,1,2,3\n2,3,0,1\n", **tiles)
    assert len(puzzle.pieces) == 2 and "column numbers" in notice


ANY_NUMBER = [{"size": (1, 1), "border": False, variant: True} for variant in ("spare", "reuse")]


@pytest.mark.parametrize("gap", [" ", ",", "\t", "; "])
@pytest.mark.parametrize(
    ("tiles", "odd"),
    [
        (["a a a a", "b b b b"], "grass sand water rock"),
        (["sea sea sea sea", "ice sea ice sea", "ice ice sea sea"], "grass sand water rock"),
        (["g1 g1 g2 g1", "g2 g2 g1 g1"], "road1 wall2 roof3 door4"),
    ],
)
def test_a_tile_with_labels_of_its_own_is_never_skipped(gap, tiles, odd):
    first, last = ([gap.join(tile.split()) for tile in order] for order in ([odd, *tiles], [*tiles, odd]))
    for lines in first, last:
        text, edges = "\n".join(lines), [tuple(line.split(gap)) for line in lines]
        readings = [{"size": (1, len(lines)), "border": False}, *(each | {"format": "pieces"} for each in ANY_NUMBER)]
        for reading in readings + ANY_NUMBER * (lines is last):
            assert [piece.edges for piece in loaded(text, **reading)[0].pieces] == edges
    for reading in ANY_NUMBER:  # at the top it could be the columns' names
        with pytest.raises(InputError, match=r"line 1: .* give --format pieces, and if not, put # before it"):
            loaded("\n".join(first), **reading)
    assert len(loaded("\n".join(last), size=(1, len(tiles)), border=False)[0].pieces) == len(tiles)


@pytest.mark.parametrize("reading", ANY_NUMBER)
def test_titles_and_names_of_a_tile_set(reading):
    words = "grass grass sand sand\nwater grass sand grass\nsand sand sand water\n"
    for text in f"My Wang tile set\n{words}", f"{words}drawn by my aunt\n":
        with pytest.raises(InputError, match="put # before it"):
            loaded(text, **reading)
    for top in "My Wang tile set", "north,east,south,west", "N,E,S,W", "e1,e2,e3,e4":
        assert len(loaded(f"{top}\n{words.replace(' ', ',')}", **reading)[0].pieces) == 3
    assert len(loaded(f"top right bottom left\n--- --- --- ---\n{words}", **reading)[0].pieces) == 3
    assert len(loaded("R,B,W,Y\nY,G,Y,K\n", **reading)[0].pieces) == 2
    assert len(loaded("A B C D\nB A D C\nC C A D\n", **reading)[0].pieces) == 3


def test_comments_above_a_tidy_file_keep_its_lines_and_notices():
    with pytest.raises(InputError, match=r"line 6: serial 1 is used twice \(first on line 5\)"):
        loaded("# two pieces\n#\n\n1 2\n1 0 a 0 0\n1 0 0 0 a\n")
    puzzle, (notice,) = loaded("# top bottom left right\n2 2\n" + BARE)
    assert puzzle == SQUARE and "--edge-order NSWE" in notice


def test_a_word_among_numbers_is_reported():
    assert "piece 3 has 'NaN' among labels that are numbers" in loaded("2\n" + BARE.replace("2 4", "NaN 4"))[1][0]


def test_an_accent_is_the_same_however_it_is_stored():
    assert jigsaw.solve(jigsaw.parse("2 1\n0 \u00e9 0 0\n0 0 0 e\u0301"))


def test_a_link_may_number_its_pieces_from_zero():
    puzzle, notices = loaded("puzzle_size=2&board_edges=abcaaadbceaadaae&board_pieces=003000001002")
    assert ([piece.serial for piece in puzzle.pieces], notices) == ([3, 0, 1, 2], [])


@pytest.mark.parametrize("variants", [{"spare": True}, {"reuse": True}])
def test_the_variants_override_a_file_and_json_keeps_them(variants):
    text = jigsaw.format_input(SQUARE._replace(hints=[Hint(1, 1, 4)]), format="json")
    with pytest.raises(InputError, match="cell 1,1, which takes no piece: --no-hints"):
        jigsaw.parse(text, size=(1, 2), **variants)
    assert jigsaw.parse(text, size=(1, 2), file_hints=False, hints=[(0, 0, 1)], **variants) == Puzzle(
        1, 2, SQUARE.pieces, hints=[Hint(0, 0, 1)], **variants
    )
    shaped = jigsaw.parse(text, outline=["#.?", "#.."], **variants)
    assert shaped == Puzzle(2, 3, SQUARE.pieces, hints=[Hint(1, 1, 4)], outline="#.?/#..", **variants)
    fields = json.loads(jigsaw.format_input(shaped, format="json"))
    assert fields.items() >= {"outline": ["#.?", "#.."], **variants}.items()
    assert (
        jigsaw.parse(json.dumps(fields)) == jigsaw.parse(json.dumps(fields | {"width": None, "height": None})) == shaped
    )
