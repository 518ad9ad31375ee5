"""Puzzles in every format, as people save them."""

import io
import json
import pickle

import pytest

from helpers import ROOT
from tilewright import InputError, jigsaw
from tilewright.jigsaw import Hint, Piece, Puzzle
from tilewright.jigsaw._formats import load

CONTEST = (ROOT / "examples" / "jigsaw.txt").read_text()
EDGES = ["cd00", "0db0", "c0da", "bab0", "d00e", "00be"]
PUZZLE = Puzzle(2, 3, EDGES)
BARE = "".join(" ".join(edges) + "\n" for edges in EDGES)
SQUARE = Puzzle(2, 2, [(0, 1, 2, 0), (0, 0, 3, 1), (2, 4, 0, 0), (3, 0, 0, 4)])
SQUARE_BARE = "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n"
LINK = "https://e2.bucas.name/#puzzle=x&board_w=2&board_h=2&board_edges=abcaaadbceaadaae"
JSON = '{"name": "x", "width": 2, "height": 2,\n"pieces": [[0,1,2,0], [0,0,3,1], [2,4,0,0], [3,0,0,4]]}\n'
BINARY = "2\n" + "".join(
    ",".join(f"{int(label) or 65535:016b}" for label in piece.edges) + ",0,0,0\n" for piece in SQUARE.pieces
)


def loaded(data, **reading):
    notices = []
    return load(data, notify=notices.append, **reading), notices


def with_keys(**keys):
    return json.dumps(json.loads(JSON) | keys)


@pytest.mark.parametrize(
    ("text", "puzzle"),
    [(CONTEST, PUZZLE), ("3 2\n" + BARE, PUZZLE), (JSON, SQUARE), (LINK + "\n", SQUARE), (BINARY, SQUARE)],
    ids=["contest", "pieces", "json", "url", "binary-csv"],
)
class TestEveryFormat:
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
    def test_encodings_and_line_ends(self, text, puzzle, encoding, line_end):
        assert loaded(text.replace("\n", line_end).encode(encoding)) == (puzzle, [])

    @pytest.mark.parametrize("frame", ["\n\n{}\n \n", "# from board_edges=abca\n{}# end", "```text\n{}```\n", "{}\x1a"])
    def test_what_holds_no_data_is_passed_quietly(self, text, puzzle, frame):
        assert loaded(frame.format(text)) == (puzzle, [])

    def test_no_final_newline(self, text, puzzle):
        assert loaded(text.rstrip()) == (puzzle, [])

    @pytest.mark.parametrize("title", ["My puzzle", "Puzzle 7 of my set", "Puzzle 1 of 3", "2 x 3", "sep=,"])
    def test_a_title_is_skipped_and_reported(self, text, puzzle, title):
        assert loaded(f"{title}\n\n{text}") == (puzzle, [f"skipped line 1 as a title or column names: {title!r}"])

    def test_numbers_are_never_a_title(self, text, puzzle):
        with pytest.raises(InputError):
            loaded(f"2024 1 1\n{text}")

    def test_a_size_against_the_header(self, text, puzzle):
        assert loaded(text, size=(puzzle.rows, puzzle.cols))[0] == puzzle
        with pytest.raises(InputError, match="but --size says 1x4"):
            loaded(text, size=(1, 4))

    def test_flags_apply(self, text, puzzle):
        found, _ = loaded(text, hints=[[0, 1, 2, None]], turn=False, border=False, match="opposite", edge_order="wsen")
        assert (found.hints, found.turn, found.border, found.match) == ((Hint(0, 1, 2),), False, False, "opposite")
        assert [piece.edges[::-1] for piece in found.pieces] == [piece.edges for piece in puzzle.pieces]


@pytest.mark.parametrize(
    "text",
    [
        *(CONTEST.replace(" ", gap) for gap in ("\t", ",", ";", ", ", "   ", "\u00a0", " ;\t")),
        CONTEST.replace(" ", ",").replace("2,3\n", "2,3,,,\n,,,,\n"),
        "".join(f",{line},,\n" for line in CONTEST.replace(" ", ",").splitlines()),
        *(
            "".join(",".join(form % word for word in line.split()) + "\n" for line in CONTEST.splitlines())
            for form in ('"%s"', "'%s'", "\u201c%s\u201d", '" %s "')
        ),
        "".join(f'"{line}"\n' for line in CONTEST.splitlines()),
        '"# a comment, as a spreadsheet saves it",,\n' + CONTEST,
        CONTEST.replace("\n", " # it's a \"note\n"),
        CONTEST.replace("0", "00").replace("1 c", "01 c\u200b"),
        " ".join(CONTEST.split()),
        "\n".join(CONTEST.split()),
        "2 3\n" + "".join(word + " \n"[at % 4 == 3] for at, word in enumerate(CONTEST.split()[2:])),
    ],
)
def test_spellings_of_a_contest_file(text):
    assert loaded(text) == (PUZZLE, [])


@pytest.mark.parametrize(
    ("text", "puzzle", "notices"),
    [
        (BARE, PUZZLE, ["inferred: 2x3"]),
        ("top,right,bottom,left\n" + BARE, PUZZLE, ["skipped line 1", "inferred: 2x3"]),
        ("Set A\ne1 e2 e3 e4\n" + BARE, PUZZLE, ["skipped line 1", "skipped line 2", "inferred"]),
        ("rows cols\n" + CONTEST.replace("\n", "\nid t r b l\n", 1), PUZZLE, ["skipped line 1", "skipped line 3"]),
        ("2\nleft bottom right top\n" + "\n".join(SQUARE_BARE[::-1].split("\n")[::-1]), SQUARE, ["line 2", "WSEN"]),
        ("2\n" + SQUARE_BARE.replace("0", "0.0"), SQUARE, ["read as whole numbers"]),
        ("2\n" + SQUARE_BARE.replace(" ", ".000e+00 "), SQUARE, ["read as whole numbers"]),
        ("2\n" + SQUARE_BARE.replace(" ", "E+00 "), SQUARE, ["read as whole numbers"]),
        ("Size 2 2\n" + SQUARE_BARE, SQUARE, ["skipped line 1", "inferred"]),
        ("Puzzle 0 of 3\n2\n" + SQUARE_BARE, SQUARE, ["skipped line 1"]),
        ("10 puzzles for the kids\n" + CONTEST, PUZZLE, ["skipped line 1"]),
        ("1\nLeftEdge TopEdge RIGHT bottom_edge\n4 1 2 3\n", Puzzle(1, 1, ["1234"]), ["line 2", "WNES"]),
        ('1,1\nPiece no,"Left edge",Top edge,Right,Bottom\n1,4,1,2,3', Puzzle(1, 1, ["1234"]), ["line 2", "WNES"]),
        ("# top bottom left right\n" + CONTEST, PUZZLE, ["line 1 names the sides in another order: if so, give"]),
        ("#,top,right,bottom,left\n" + CONTEST, PUZZLE, []),
        (("Größe\n" + CONTEST).encode("cp1252"), PUZZLE, ["Windows-1252", "'Größe'"]),
        ("1 1 9 0 0 0 0", Puzzle(1, 1, [Piece(9, tuple("0000"))]), ["every fifth word"]),
        ("1\nn e s w\n", Puzzle(1, 1, ["nesw"]), ["looks like column names"]),
        ("1 4\n1 a b c\n2 a b c\n3 a b c\n4 a b c\n", Puzzle(4, 1, [f"{n}abc" for n in "1234"]), ["like serials"]),
        (with_keys(hint=[]), SQUARE, ["'hint' in the file: did you mean \"hints\"?"]),
        (with_keys(Border=False, numColors=4, maxScore=4, id="x"), SQUARE, ['"border"']),
        (LINK + "&board_pieces=001001001001", SQUARE, ["skipped board_pieces"]),
        ("board_edges=abcaaadbceaadaae", SQUARE, ["inferred: 2x2"]),
    ],
)
def test_what_is_assumed_is_reported(text, puzzle, notices):
    found, said = loaded(text)
    assert found == puzzle
    assert len(said) == len(notices)
    assert all(part in notice for part, notice in zip(notices, said, strict=True)), said


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "empty"),
        ("# nothing\n", None, "only comments"),
        ("Dear all,\nhere it is\n", 1, "expected a header"),
        (CONTEST[:-10], 1, "too few pieces: a 2x3 board takes 6, but the file has 5"),
        ("Title\n" + CONTEST[:-10], 2, "too few pieces"),
        (CONTEST + "7 0 0 a b\n", 8, "too many pieces"),
        ("3 2\n" + BARE + "a b c d\n", 8, "too many pieces"),
        ("3 2\na b c d\n" + BARE, 8, "too many pieces"),
        ("2 2\n5 1 2 0\n0 6 3 1\n2 4 7 0\n3 0 0 8\n1 2 3 4\n", 6, "too many pieces"),
        (CONTEST.replace("4 b", "2 b"), 5, r"serial 2 is used twice \(first on line 3\)"),
        (CONTEST.replace("1 c d 0 0", "1 c d 0"), 2, "has 4 words"),
        (CONTEST.replace("3 c 0 d a", "3 c 0 d a a").replace("\n", "\r"), 4, "has 6 words"),
        (CONTEST.replace("3 c", "x c"), 4, "serial, a whole number, not 'x'"),
        (CONTEST.replace("3 c 0", "3,c,,0"), 4, "a cell is empty"),
        (CONTEST.replace("3 c", "3 #c"), 4, "a # begins a comment"),
        (CONTEST.replace("3 c", "3 \x1b"), 4, "control characters"),
        ("top,right,bottom,left\n", 1, "no piece below"),
        (CONTEST + "\n" + CONTEST, 9, "more than one puzzle.*read_many"),
        (CONTEST * 5000, 8, "more than one puzzle.*read_many"),
        (("3 2\n" + BARE) * 2, 8, "more than one puzzle.*a file of its own"),
        ("c d 0\n" + BARE, 1, "has 3 words"),
        (BARE + "#N/A,0,0,0\n", 7, "spreadsheet error #N/A"),
        (BARE.replace(" ", "|"), 1, r"by spaces, tabs, commas or semicolons, not by \|"),
        (BARE.replace(" ", " - "), 1, "not by -"),
        (BARE.replace("\n", " 7 ok\n"), 1, "other columns are skipped if a line names them"),
        ("A 1x6 strip\n" + BARE, 1, "the title says 1x6, but"),
        ("3 2\n" + BARE[8:] + "Made by my aunt\n", 1, "too few pieces.*line 7 was skipped"),
        ("c d 0 0\n3 2\n" + BARE[8:], 1, "above the header on line 2"),
        ("3 2\nn r s w\n" + BARE[8:], 1, "too few pieces"),
        (with_keys(width=None, height=None), None, "or give --size"),
        ("id,top,right,bottom,left\n" + CONTEST[4:].replace(" ", ",").replace("3", "x"), 4, "its serial"),
        ("t,r,b,l,note\n" + BARE.replace(" ", ",").replace("\n", ',"bent\n', 1), 2, "never closed"),
        ("2 3 5\n" + BARE, 1, "without line 1 this is a 2x3 puzzle"),
        ("4132 0241 3310\n4214 1442 3412\n1214 0104 4012\n", 1, "look like packed pieces"),
        ("4132\n0241\n3310\n1441\n", 2, "look like packed pieces"),
        ("..#\n.#.\n#..\n..#\n", 1, "boards file"),
        ("0 3\n" + BARE, 1, "at least 1"),
        ("65 64\n1 0 0 0 0\n", 1, "at most 4,096"),
        ("9" * 5000 + " 1\n1 0 0 0 0\n", 1, "header"),
        ("1\n3 4\n1\nA\n4\n", 1, "boards file"),
        ("010\n101\n", 1, "boards file"),
        ("Mask\n" + "0 1 0 1 1\n" * 5, 1, "boards file"),
        (CONTEST.replace("1 c", "NaN c"), 2, "serial, a whole number, not 'NaN'"),
        ("about " + BARE, 1, "has 5 words"),
        ("3 2\ntree d 0 0\n" + BARE, 8, "too many pieces"),
        ("6\n" + BARE, 1, "not the number of pieces"),
        (CONTEST.replace("3 c 0 d a", ",c,0,d,a"), 4, "a cell is empty"),
        (b"PK\x03\x04\x14\x00", None, "zip archive"),
        (b"2 3\n\x81\x01", 2, "not UTF-8"),
        (CONTEST.encode("utf-16")[:-1], 7, "not UTF-16"),
        (JSON[:-3], 2, "not valid JSON"),
        (JSON + JSON, 3, "more than one puzzle"),
        (f"[{JSON}]", None, "must be a JSON object"),
        ('{"a":' * 100_000, None, "nested too deeply"),
        ('{"width": ' + "9" * 5000 + "}", None, "too many digits"),
        (JSON.replace('"name": "x"', '"width": 3'), None, "'width' appears twice"),
        (with_keys(width=True), None, "whole number"),
        (with_keys(height=None), None, 'no "height"'),
        (with_keys(width=3), None, "too few pieces"),
        (with_keys(pieces=["abcd"] * 4), None, r"pieces\[0\] must be a list of four"),
        (with_keys(pieces=[[0, 0, 0, 1.5]] * 4), None, "a word or a whole number"),
        (with_keys(serials=[1, 2, 3]), None, "3 serials for 4 pieces"),
        (with_keys(serials=[1, 2, 3, 1]), None, "used twice"),
        (with_keys(turn="no"), None, "turn must be"),
        (with_keys(hints=[{"pos": 4, "piece": 0}]), None, '"pos" .* from 0 to 3'),
        (with_keys(hints=[{"pos": 0, "piece": -1}]), None, "at least 0"),
        (with_keys(hints=[{"pos": 0, "piece": 0, "rot": 4}]), None, '"rot"'),
        (LINK[:-4] + "aaaa", 1, "1 empty cell"),
        (LINK[:-1], 1, "too few pieces"),
        (LINK + "E", 1, "letters a to z"),
        (f"{LINK}\n{LINK}", 2, "one link"),
        (LINK + "&puzzle_size=3", 1, "contradicts"),
        (LINK.replace("&board_h=2", ""), 1, "both board_w and board_h"),
        (LINK + "&hints=4.0", 1, "from 0 to 3"),
        (BINARY.replace(",0,0,0", ",2,0,0", 1), 2, "a cell of the board"),
        (BINARY.replace(",0,0,0", ",0,0", 1), 2, "has 6 cells"),
        (BINARY.replace("0000000000000001", "000000000000000l", 1), 2, "16 binary digits"),
        ("1\n1.11111E+15,1,10,1.11111E+15\n", 2, "spreadsheet has rounded"),
        ("1\n1111111111111110,1,10,1111111111111110\n", 2, "spreadsheet has rounded"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        loaded(text, path="p.txt")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.path, error.line) == (InputError, "p.txt", line)


def each_piece(form):
    return "".join(form.format(*edges, n=serial) + "\n" for serial, edges in enumerate(EDGES, 1))


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (each_piece("({}, {}, {}, {})"), "brackets"),
        ("(3, 2)\n" + each_piece("['{}', '{}', '{}', '{}'],  # a piece (of six)"), "brackets"),
        ("pieces = [\n" + each_piece("    Tile({}, {}, {}, {}),") + "]\n", "brackets"),
        ("2 3\n" + each_piece("{n}: {{{} {} {} {}}}"), "brackets"),
        (json.dumps(list(map(list, EDGES))), "brackets"),
        (json.dumps(list(map(list, EDGES)), indent=2), "inferred: 2x3"),
        ("n,top,bottom,left,right\n" + each_piece("{n},{0},{2},{3},{1}"), "order NSWE"),
        ("w,top,right,bottom,left,top_colour\n" + each_piece("9,{},{},{},{},red"), "skipped the column 'top_colour'"),
        ("Puzzle 1 of 3\nPuzzle 7 of my set\n" + BARE, "skipped line 2"),
        (CONTEST[:-3] + "\ne\n", "the lines do not hold a piece each"),
        ("id,top,right,bottom,left\n" + each_piece("{n},{},{},{},{}"), "column 1 was read as the serials"),
        (",top,right,bottom,left\n" + each_piece("{n},{},{},{},{}"), "column 1 was read as the serials"),
        ("Set A\nN;S;W;E;Piece no.\n" + each_piece("{0};{2};{3};{1};{n}"), "column 5 was read as the serials"),
        ("name\ttop\tright\tbottom\tleft\n" + each_piece("big one\t{}\t{}\t{}\t{}"), "skipped the column 'name'"),
        ("3,2\ntop,right,bottom,left,notes\n" + each_piece('{},{},{},{},"bent,\ntorn"'), "skipped the column 'notes'"),
        ("top right bottom left notes\n" + each_piece("{} {} {} {} as good as new"), "skipped the column 'notes'"),
        (CONTEST + "Cut from one large picture\n", "skipped line 8 as a note"),
        ("Mine\n" + BARE + "Made by my aunt\nEND\n", "skipped line 9 as a note"),
    ],
)
def test_pieces_among_other_things(text, notice):
    puzzle, said = loaded(text)
    assert puzzle == PUZZLE and any(notice in each for each in said)


def test_brackets_may_be_labels():
    assert loaded("2 1\n( a ) [b]\n{ ] a (c)\n") == (Puzzle(1, 2, [("(", "a", ")", "[b]"), ("{", "]", "a", "(c)")]), [])


def bare(rows, cols, turn=False):
    """A solved board with no header."""
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    pieces = [[row, cols - 1 - col, rows - 1 - row, col] for row, col in cells]
    return "".join(" ".join("a" if inner else "0" for inner in piece[turn:] + piece[:turn]) + "\n" for piece in pieces)


@pytest.mark.parametrize("rows", range(1, 7))
@pytest.mark.parametrize("cols", range(1, 7))
def test_the_rim_gives_the_size(rows, cols):
    def size(**reading):
        puzzle, _ = loaded(bare(rows, cols), **reading)
        return puzzle.rows, puzzle.cols

    assert size() == (min(rows, cols), max(rows, cols))
    assert size(turn=False) == size(size=(rows, cols)) == (rows, cols)
    if rows == cols:
        assert size(hints=[Hint(0, 0, 1)]) == size(border=False) == (rows, cols)
    else:
        with pytest.raises(InputError, match=r"could be .* or .*--size"):
            size(hints=[Hint(0, 0, 1)])


def test_a_lost_inner_piece_is_refused():
    """The rim of a 3x3 also frames a 2x4."""
    text = "0 a b 0\n0 c d a\n0 0 e c\nb f g 0\ne 0 h i\ng j 0 0\nk l 0 j\nh 0 0 l\n"
    for reading in {}, {"pairs": [("d", "f")]}:
        with pytest.raises(InputError, match=r"no partner .* would make a 3x3.*--size"):
            loaded(text, **reading)
    assert loaded(text, size=(2, 4))[0].cols == 4
    with pytest.raises(InputError, match="would make a 3x7"):
        loaded(bare(3, 7).replace("a a a a\n", "", 1).replace("a a a a", "a a a b", 1))


@pytest.mark.parametrize("reading", [{}, {"halves": ("head", "tail")}])
def test_halves_are_not_taken_for_the_partners_of_a_lost_piece(reading):
    text = bare(2, 4).replace("a", "{}").format(*["cat-head", "cat-tail", "dog-head", "dog-tail"] * 5)
    assert loaded(text, **reading)[0].cols == 4


def test_a_list_with_escapes_is_json():
    pieces = [["0", "\u00e9", "0", "0"], ["0", "0", "0", "\u00e9"]]
    assert loaded(json.dumps(pieces))[0] == Puzzle(1, 2, pieces)


def test_labels_of_four_digits_below_column_names_are_not_packed():
    assert loaded("top,right,bottom,left\n4116,8601,4963,1492\n", border=False)[0].pieces[0].edges[0] == "4116"


def test_zeros_inside_leave_one_size_or_are_refused():
    assert loaded(bare(3, 3).replace("0 a a a", "0 a 0 a").replace("a a a a", "0 a a a"))[0].rows == 3
    with pytest.raises(InputError, match="1x4 or 2x2"):
        loaded("0 0 0 0\n" * 4)


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        (BARE[8:], {}, "5 pieces with 8 edges labelled 0 frame no board"),
        (BARE, {"border": False}, "make no square"),
        ("a b c d\n" * 4, {}, "--no-border"),
        (CONTEST[4:], {"size": (2, 2)}, "too many pieces.*--spare.*--reuse"),
        (CONTEST, {"format": "pieces"}, "four labels"),
        (CONTEST, {"format": "json"}, "JSON"),
        (CONTEST, {"format": "url"}, "one link"),
        (CONTEST, {"format": "binary-csv"}, "four labels and perhaps"),
        (CONTEST, {"format": "xml"}, "format must be one of"),
        (CONTEST, {"edge_order": "NNSW"}, "edge_order"),
        (CONTEST, {"size": "2x3"}, "size must be"),
        (CONTEST, {"turn": 0}, "turn must be"),
        (CONTEST, {"hints": [Hint(0, 0, 9)]}, "no piece has that serial"),
        ("t b l r\n" + BARE, {"edge_order": "WSEN"}, "give the order NSWE, but --edge-order says WSEN"),
    ],
)
def test_options_that_do_not_fit(text, reading, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text, **reading)


@pytest.mark.parametrize("turn", [None, True, False])
@pytest.mark.parametrize("border", [None, True, False])
def test_variants_on_a_clean_file(turn, border):
    expected = Puzzle(2, 3, EDGES, turn=turn is not False, border=border is not False)
    assert jigsaw.parse(CONTEST, turn=turn, border=border, match="same") == expected


def test_edge_order_names_the_side_of_each_column():
    assert loaded("1\nn s w x\n", edge_order="NSWE")[0].pieces[0].edges == ("n", "x", "s", "w")


def test_the_contest_header_is_rows_first_and_the_pieces_header_width_first(public_data):
    puzzle = jigsaw.read(public_data / "owen" / "pieces_04x03.txt")
    assert (puzzle.rows, puzzle.cols, puzzle.pieces[1]) == (3, 4, (2, ("0", "0", "1", "2")))
    assert jigsaw.format_input(puzzle).startswith("3 4\n1 0 0 1 1\n")


def test_hints_of_each_format():
    hinted = with_keys(hints=[{"pos": 1, "piece": 3, "rot": 2}, {"pos": 2, "piece": 0}], serials=[5, 6, 7, 8])
    assert loaded(hinted, hints=[Hint(0, 0, 6)])[0].hints == (Hint(0, 1, 8, 2), Hint(1, 0, 5), Hint(0, 0, 6))
    assert loaded(BINARY[:-6] + "1,0,3\n")[0].hints == (Hint(0, 1, 4, 3),)
    assert loaded(LINK + "&board_pieces=009008007006&hints=1.3-2")[0].hints == (Hint(0, 1, 8, 0), Hint(1, 0, 7, 0))


def test_flags_override_the_json():
    text = with_keys(turn=False, match="opposite", pieces=[["+x", "-x", 0, "07"]] * 4)
    assert loaded(text)[0] == Puzzle(2, 2, [("x", "-x", 0, 7)] * 4, turn=False, match="opposite")
    assert loaded(text, turn=True, match="same")[0] == Puzzle(2, 2, [("+x", "-x", 0, 7)] * 4)


@pytest.mark.parametrize(
    "text",
    [
        "https://eternity2.dev/viewer?puzzle=x&puzzle_size=2&board_edges=abcaaadbceaadaae&motifs_order=jef",
        LINK[LINK.index("#") :],
        f"<{LINK}>",
        f"[board]({LINK}).",
        LINK.replace("&", "&amp;"),
        LINK.replace("=", "%3D").replace("&", "%26"),
        f"{LINK[:-6]}\n{LINK[-6:]}\n",
        BINARY.replace(",0,0,0", ""),
        BINARY.replace(",", ";"),
        BINARY.replace("0" * 13, ""),
        with_keys(width=2.0, height="2", hints=None),
    ],
)
def test_spellings_of_the_other_formats(text):
    assert loaded(text) == (SQUARE, [])


def test_sources(tmp_path):
    path = tmp_path / "p.txt"
    path.write_text(CONTEST)
    with path.open() as text, path.open("rb") as binary:
        sources = (path, str(path), text, binary, io.StringIO(CONTEST))
        assert [jigsaw.read(source) for source in sources] == [PUZZLE] * 5
    assert jigsaw.parse(bytearray(CONTEST.encode())) == PUZZLE
    for source, cause in (
        (tmp_path / "no", "no: "),
        (tmp_path, "."),
        (CONTEST, r"parse\(\)"),
        (3, "a path"),
        ("\0", "name"),
    ):
        with pytest.raises(InputError, match=cause):
            jigsaw.read(source)
    with pytest.raises(InputError, match=r"read\(\)"):
        jigsaw.parse(path)


def test_notices_are_warnings_at_the_callers_line():
    with pytest.warns(UserWarning, match="inferred: 2x3") as caught:
        assert jigsaw.parse(BARE) == PUZZLE
    assert caught[0].filename == __file__
