"""A puzzle that is written is read back whole, or refused."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, run
from tilewright import InputError, jigsaw
from tilewright.jigsaw import Hint, Piece, Placement, Puzzle
from tilewright.jigsaw._formats import FORMATS, format_link, format_placements
from tilewright.jigsaw._formats._url import in_motifs_of, link_board

EXAMPLE = ROOT / "examples" / "jigsaw.txt"
EDGES = [(0, 1, 2, 0), (0, 0, 3, 1), (2, 4, 0, 0), (3, 0, 0, 4)]
AWKWARD = [
    "#f00",
    "c#",
    "a,b",
    ";",
    '"',
    "'a'",
    "a'",
    "{",
    "[",
    ":",
    "1.0",
    "1" * 16,
    "é",
    "a\u200b",
    "```",
    "top",
    "-",
]


@st.composite
def puzzles(draw):
    rows, cols = draw(st.sampled_from([(1, 1), (1, 2), (2, 1), (2, 2), (3, 3)]))
    labels = draw(st.sampled_from([range(5), range(30), "0abc", AWKWARD, ["board_edges=abca", "#N/A", "1"]]))
    count = rows * cols
    edges = draw(st.lists(st.tuples(*[st.sampled_from(labels)] * 4), min_size=count, max_size=count))
    serials = draw(st.just(range(1, count + 1)) | st.permutations(range(-1, count - 1)))
    hint = st.builds(
        Hint,
        st.integers(0, rows - 1),
        st.integers(0, cols - 1),
        st.sampled_from(serials),
        st.none() | st.integers(0, 3),
    )
    variants = draw(
        st.just({})
        | st.sampled_from([{"turn": False}, {"border": False}, {"rim": labels[1]}, {"pairs": [list(labels[1:3])]}])
    )
    return Puzzle(rows, cols, map(Piece, serials, edges), hints=draw(st.lists(hint, max_size=1)), **variants)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", FORMATS)
@given(puzzle=puzzles())
def test_nothing_is_lost(format, puzzle):
    try:
        text = jigsaw.format_input(puzzle, format=format)
    except InputError as error:
        assert format != "json" and "cannot hold" in str(error)
    else:
        assert jigsaw.parse(text) == jigsaw.parse(text.encode(), format=format) == puzzle


def test_the_exact_shapes():
    puzzle = Puzzle(1, 2, [(0, 1, 0, 0), (0, 0, 0, 1)])
    assert jigsaw.format_input(puzzle) == "1 2\n1 0 1 0 0\n2 0 0 0 1\n"
    assert jigsaw.format_input(puzzle, format="pieces") == "2 1\n0 1 0 0\n0 0 0 1\n"
    assert jigsaw.format_input(puzzle, format="url").endswith("&board_w=2&board_h=1&board_edges=abaaaaab\n")
    hinted = Puzzle(2, 2, EDGES, hints=[Hint(1, 0, 1, 3)])
    assert json.loads(jigsaw.format_input(hinted, format="json")) == {
        "name": "tilewright",
        "numColors": 4,
        "width": 2,
        "height": 2,
        "pieces": list(map(list, EDGES)),
        "hints": [{"pos": 2, "piece": 0, "rot": 3}],
    }
    assert jigsaw.format_input(hinted, format="binary-csv").splitlines()[:2] == [
        "2",
        "1111111111111111,0000000000000001,0000000000000010,1111111111111111,0,1,3",
    ]
    assert jigsaw.format_input(Puzzle(1, 1, [("#f00", "a,b", '"', "c")])) == '1 1\n1 "#f00" "a,b" """" c\n'


@pytest.mark.parametrize(
    ("format", "puzzle", "lost"),
    [
        ("contest", Puzzle(2, 2, EDGES, hints=[Hint(0, 0, 1)]), "hints"),
        ("contest", Puzzle(2, 2, EDGES, match="opposite"), "opposite halves"),
        ("pieces", Puzzle(2, 2, EDGES, turn=False), "do not turn"),
        ("pieces", Puzzle(1, 1, [Piece(2, EDGES[0])]), "serials"),
        ("url", Puzzle(2, 2, EDGES, border=False), "no border"),
        ("url", Puzzle(1, 1, ["0000"]), "all 0"),
        ("url", Puzzle(1, 1, [(0, 0, 0, 26)]), "the label '26'"),
        ("binary-csv", Puzzle(1, 4, EDGES), "not square"),
        ("binary-csv", Puzzle(1, 1, [(0, 0, 0, 65535)]), "the label '65535'"),
        ("binary-csv", Puzzle(1, 1, ["000a"]), "the label 'a'"),
        ("binary-csv", Puzzle(2, 2, EDGES, hints=[Hint(0, 1, 1)]), "no turns"),
        ("binary-csv", Puzzle(2, 2, EDGES, hints=[Hint(0, 0, 1, 0)]), "takes for no hint"),
        ("binary-csv", Puzzle(2, 2, EDGES, hints=[Hint(0, 1, 1, 0), Hint(1, 1, 1, 0)]), "two hints"),
    ],
)
def test_a_loss_is_refused(format, puzzle, lost):
    with pytest.raises(InputError, match=f"cannot hold .*{lost}"):
        jigsaw.format_input(puzzle, format=format)


def test_answers():
    solution = jigsaw.reference.solve(jigsaw.read(EXAMPLE))
    answer = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
    assert jigsaw.format_answer(solution) == format_placements(2, 3, solution.placements) == answer
    assert jigsaw.format_answer(None) == "impossible\n"
    assert format_placements(2, 3, solution.placements[1:2]) == "-\n3 0 d a c\n-\n-\n-\n-\n"
    assert format_link(jigsaw.read(EXAMPLE), solution.placements, pytest.fail).endswith(
        "w=3&board_h=2&board_edges=adeaaebdaafeecaabcacfaac\n"
    )


def link(*cells, notify=pytest.fail, **variants):
    """The parameters of a row of these pieces, whose last cell is left empty."""
    puzzle = Puzzle(1, len(cells) + 1, [cell.split() for cell in (*cells, cells[0])], **variants)
    placements = [Placement(0, col, piece.serial, 0, piece.edges) for col, piece in enumerate(puzzle.pieces[:-1])]
    return dict(parse_qsl(urlsplit(format_link(puzzle, placements, notify).strip()).fragment))


def test_a_link_keeps_numbers_and_joins_halves():
    assert link("0 1 x 99")["board_edges"] == "abdcaaaa"
    assert link("0 1 0 -1", "0 0 0 1")["board_edges"] == "abacaaabaaaa"
    assert link("x 0 x x", "x x x 0", rim="x")["board_edges"] == "abaaaaabaaaa"
    for variants in {"match": "opposite"}, {"pairs": [("x", "-x")]}:
        fields = link("0 x 0 0", "0 0 0 -x", **variants)
        assert (fields["board_edges"], fields["board_pieces"]) == ("abaaaaabaaaa", "001002000")
    with pytest.raises(InputError, match="letters for 25 labels"):
        link(*(f"a{n} b{n} c{n} d{n}" for n in range(7)))


def test_letters_that_the_viewer_cannot_draw_are_reported():
    notices = []
    assert link("0 22 0 0")["board_edges"] == "awaaaaaa"
    assert link("0 22 23 25", notify=notices.append)["board_edges"] == "awxzaaaa"
    assert notices == ["the viewer's letters end at w (22 labels and the rim), so it cannot draw x, z"]
    with pytest.warns(UserWarning, match="end at w"):
        jigsaw.format_input(Puzzle(1, 1, [(0, 0, 0, 23)]), format="url")


def test_a_link_keeps_its_motifs():
    puzzle = jigsaw.parse("board_w=2&board_h=1&board_edges=abaaaaab&motifs_order=jef")
    assert jigsaw.format_input(puzzle, format="url").endswith("=abaaaaab&motifs_order=jef\n")
    assert format_link(puzzle, (), pytest.fail).endswith("&motifs_order=jef\n")
    with pytest.warns(UserWarning, match="only a link holds motifs_order=jef"):
        jigsaw.format_input(puzzle, format="json")
    # Under `jef`, b has the picture that t has by default, and under `marie` i has it.
    for order, letter in ("", "t"), ("jef", "b"), ("marie", "i"):
        board = link_board(f"board_w=2&board_h=1&board_edges=a{letter}aaaaaa&motifs_order={order}")
        assert in_motifs_of(puzzle, board) == ["abaa", "aaaa"]


@pytest.mark.parametrize("variants", [{"pairs": [(1, "x")]}, {"rim": 4}])
def test_only_json_holds_pairs_and_a_rim(variants):
    puzzle = Puzzle(2, 2, EDGES, **variants)
    text = jigsaw.format_input(puzzle, format="json")
    assert json.loads(text).items() >= json.loads(json.dumps(variants)).items()
    for format in FORMATS[1:]:
        with pytest.raises(InputError, match=r"cannot hold (pairs|that the rim)"):
            jigsaw.format_input(puzzle, format=format)


def test_convert(tmp_path):
    flags = ["--hint", "0,1=3@1", "--hint", "1,1=4", "--no-turn", "--no-border", "--match", "opposite"]
    assert run("jigsaw", "convert", EXAMPLE, "--to", "json", *flags, "-o", tmp_path / "p.json").returncode == 0
    hints = [Hint(0, 1, 3, 1), Hint(1, 1, 4)]
    assert jigsaw.read(tmp_path / "p.json") == jigsaw.read(
        EXAMPLE, hints=hints, turn=False, border=False, match="opposite"
    )
    done = run("jigsaw", "convert", tmp_path / "p.json", "--to", "contest", "-o", tmp_path / "p.txt")
    assert (done.returncode, "cannot hold hints" in done.stderr, (tmp_path / "p.txt").exists()) == (2, True, False)
    done = run("jigsaw", "convert", "--to", "contest", "--edge-order", "nswe", stdin="0 0 0 a\n0 0 a 0\n")
    assert done.stdout == "1 2\n1 0 a 0 0\n2 0 0 0 a\n"
    assert done.stderr.startswith("tilewright: standard input: ") and "inferred: 1x2" in done.stderr


@pytest.mark.parametrize("flag", [("--hint", "1=2"), ("--hint", "0,0=1@4"), ("--edge-order", "NES"), ("--size", "6")])
def test_a_bad_flag(flag):
    done = run("jigsaw", "convert", EXAMPLE, "--to", "json", *flag)
    assert done.returncode == 2 and f"{flag[0]}: expected" in done.stderr
