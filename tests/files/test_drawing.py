"""Pictures: what they show, not how they look."""

import base64
import io
import itertools
import os
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import workloads
from helpers import ROOT, run
from puzzles import cells_of
from tilewright import InputError, boards, jigsaw
from tilewright._cli import main
from tilewright._io._pictures import INK, width_of
from tilewright.jigsaw._drawing._terminal import to_terminal

EXAMPLES = ROOT / "examples"
PUZZLE = jigsaw.read(EXAMPLES / "jigsaw.txt")
SOLUTION = jigsaw.reference.solve(PUZZLE)
ANSWER = jigsaw.format_answer(SOLUTION)
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def found(picture, tag):
    return list(ElementTree.fromstring(picture.encode()).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(picture):
    return [each.text for each in found(picture, "text")]


def draw(*args, stdin="", **variables):
    env = {name: value for name, value in os.environ.items() if not name.endswith("_COLOR")}
    return run(args[0], "draw", *args[1:], stdin=stdin, env=env | {"COLUMNS": "80"} | variables)


def test_a_solution_shows_each_piece_as_it_lies():
    picture = jigsaw.draw(SOLUTION)
    assert picture == SOLUTION._repr_svg_() == jigsaw.draw(PUZZLE, answer=SOLUTION)
    assert texts(picture) == [word for each in SOLUTION.placements for word in (*each.edges, str(each.serial))]
    fills = [each.get("fill") for each in found(picture, "path") if each.get("d").endswith("L48 48z")]
    pairs = set(zip([label for each in SOLUTION.placements for label in each.edges], fills, strict=True))
    assert len(pairs) == len(set(fills)) == 6


def test_a_puzzle_shows_its_pieces_without_solving():
    hard = jigsaw.parse(workloads.jigsaw(16, 16, 17))
    assert texts(hard._repr_svg_())[:-1] == [word for each in hard.pieces for word in (*each.edges, str(each.serial))]


def test_only_the_cells_of_an_outline_are_drawn():
    puzzle = jigsaw.Puzzle(2, 3, ["0ab0", "0cda", "bd00", "xxxx"], outline=["..?", ".?#"], spare=True)
    solution = jigsaw.reference.solve(puzzle)
    picture = jigsaw.draw(solution)
    cells = re.findall(r'translate\((\d+) (\d+)\)">(<path[^>]*dasharray)?', picture)
    drawn = {(int(y) // 96, int(x) // 96): "?" if dashed else "." for x, y, dashed in cells}
    assert drawn == {(0, 0): ".", (0, 1): ".", (0, 2): "?", (1, 0): ".", (1, 1): "?"}
    assert len(texts(picture)) == 15  # and so no caption about missing pieces
    stray = texts(jigsaw.draw(puzzle, answer="1 0 a b 0  -  -  3 b d 0 0  -  4 x x x x"))
    assert stray[-2:] == [
        "2 of 3 pieces placed",
        "! row 1, column 2: the cell takes no piece: it is `#` in the outline",
    ]
    assert to_terminal(puzzle._scene(solution.placements), 80, False) == (
        "┌───────────┬───────────┐\n"
        "│     0     │     0     │\n"
        "│ 0  #1   a │ a  #2   c │     ?\n"
        "│     b     │     d     │\n"
        "├───────────┼───────────┘\n"
        "│     b     │\n"
        "│ 0  #3   d │     ?\n"
        "│     0     │\n"
        "└───────────┘\n"
    )


def test_under_reuse_only_the_hinted_cell_is_marked():
    puzzle = jigsaw.Puzzle(1, 3, ["0000"], hints=[(0, 1, 1)], reuse=True)
    badges = found(jigsaw.draw(puzzle, answer="1 0 0 0 0 " * 3), "rect")[1:]
    assert [each.get("fill") == "#ffffff" for each in badges] == [True, False, True]


@pytest.mark.parametrize("count", [1, 5, 6, 17])
def test_loose_pieces_are_all_there_and_apart(count, tmp_path):
    puzzle = jigsaw.Puzzle(2, 3, [(number, 1, 2, 3) for number in range(count)], reuse=True)
    (tmp_path / "p.json").write_text(jigsaw.format_input(puzzle, format="json"))
    assert main(["jigsaw", "draw", str(tmp_path / "p.json"), "--pieces", "-o", str(tmp_path / "p.svg")]) == 0
    picture = (tmp_path / "p.svg").read_text()
    assert texts(picture)[:-1] == [word for each in puzzle.pieces for word in (*each.edges, str(each.serial))]
    places = [(int(x), int(y)) for x, y in re.findall(r"translate\((\d+) (\d+)", picture)]
    assert len(places) == count
    assert all(max(abs(x - u), abs(y - v)) >= 96 + 16 for (x, y), (u, v) in itertools.combinations(places, 2))


def test_no_label_has_an_outline_that_a_renderer_could_paint_over_it():
    picture = jigsaw.draw(jigsaw.Puzzle(1, 1, [("grass", "-grass", "sea", "100")], match="opposite"))
    around_text = [each for each in found(picture, "g") if any(child.tag.endswith("text") for child in each)]
    assert not any(each.get("stroke") for each in [*around_text, *found(picture, "text")])


def test_labels_stay_text():
    labels = ["<script>", "&amp;]]>", "\"'", "\uffff\u202e"]
    puzzle = jigsaw.Puzzle(1, 1, [labels])
    assert texts(jigsaw.draw(puzzle))[:4] == [*labels[:3], r"\uffff\u202e"]
    assert texts(jigsaw.draw(puzzle, answer="1 \x1b[2J <a> \0 0"))[:3] == [r"\x1b[2J", "<a>", r"\x00"]


def test_faults_are_marked_and_listed():
    picture = jigsaw.draw(PUZZLE, answer=ANSWER.replace("6 e 0 0 b", "6 0 0 b e"))
    assert texts(picture).count("!") == 1
    assert "! row 1, column 2: the bottom edge is on the rim, but is 'b', not 0" in texts(picture)
    partial = texts(jigsaw.draw(PUZZLE, answer=ANSWER.replace("6 e 0 0 b", "-")))
    assert "!" not in partial and partial[-1] == "5 of 6 pieces placed"
    assert "impossible" in texts(jigsaw.draw(PUZZLE, answer="impossible"))[-1]


def test_each_mismatched_joint_is_marked_once_on_the_joint():
    puzzle = jigsaw.parse(workloads.jigsaw(12, 12, 17))
    board = jigsaw.best(puzzle, time_limit=0)
    picture = board._repr_svg_()
    assert picture == jigsaw.draw(board) == jigsaw.draw(puzzle, answer=board.placements)
    marked = re.findall(
        r'translate\((\d+) (\d+)\)"><title>\S+ touches \S+</title><g transform="translate\((\d+)', picture
    )
    lying = {each[:2]: each.edges for each in board.placements}
    across = [(r, c, "96") for r in range(12) for c in range(11) if lying[r, c][1] != lying[r, c + 1][3]]
    down = [(r, c, "48") for r in range(11) for c in range(12) if lying[r, c][2] != lying[r + 1, c][0]]
    assert sorted((int(y) // 96, int(x) // 96, offset) for x, y, offset in marked) == sorted(across + down)
    assert f"{board.matched} of 264 joints matched" in texts(picture)[-1] and "!" not in texts(picture)


def looks(picture):
    """Each label's shapes and their colours."""
    shapes = []
    for path in found(picture, "path"):
        if path.get("fill", "none") != "none":
            shapes += [()] * (path.get("transform") is None)
            shapes[-1] += (path.get("fill"), path.get("transform") and path.get("d"))
    return dict(zip([word for at, word in enumerate(texts(picture)[:-1]) if at % 5 < 4], shapes, strict=True))


def test_many_labels_and_their_halves_all_look_different():
    pieces = [(0, number, -number, 0) for number in range(1, 23)]
    look = looks(jigsaw.draw(jigsaw.Puzzle(1, 22, pieces, match="opposite")))
    assert len(set(look.values())) == 45
    assert all(look[str(number)][0] in look[str(-number)] for number in range(1, 23))


@pytest.mark.parametrize("label", ["b", "red"])
def test_a_label_that_the_puzzle_lacks_changes_no_other_look(label):
    puzzle = jigsaw.Puzzle(1, 2, [("0", label, "0", "0"), ("0", "0", "0", label)])
    usual, wrong = (
        [path.get("fill") for path in found(jigsaw.draw(puzzle, answer=answer), "path")[:4]]
        for answer in (f"1 {top} {label} 0 0  2 0 0 0 {label}" for top in "0a")
    )
    assert wrong[1:] == usual[1:] and wrong[0] not in usual


def test_pairs_and_another_rim_are_drawn_as_such():
    usual = jigsaw.Puzzle(1, 2, [("0", "a", "0", "0"), ("0", "0", "0", "-a")], match="opposite")
    puzzle = jigsaw.Puzzle(1, 2, [("x", "A", "x", "x"), ("x", "x", "x", "a")], pairs=[("A", "a")], rim="x")
    assert list(looks(jigsaw.draw(puzzle)).values()) == list(looks(jigsaw.draw(usual)).values())
    solution = jigsaw.solve(puzzle)
    assert jigsaw.draw(solution) == jigsaw.draw(puzzle, answer=solution) and "touches" not in jigsaw.draw(solution)


@pytest.mark.parametrize(
    "call",
    [
        lambda: jigsaw.draw(None),
        lambda: jigsaw.draw(SOLUTION, answer=ANSWER),
        lambda: jigsaw.draw(PUZZLE, answer="1 2"),
        lambda: boards.draw([]),
        lambda: boards.draw(boards.Sheet([[1]]), pattern="plaid"),
    ],
)
def test_what_cannot_be_drawn(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_a_small_sheet_has_a_square_for_each_cut(pattern):
    (sheet,) = boards.parse(workloads.boards("defects-1e-2", 24, 36))
    shapes = [
        each
        for each in found(boards.draw(sheet, pattern=pattern), "rect")
        if set(each.keys()) == {*"xy", "width", "height"}
    ]
    drawn = [tuple(int(each.get(name)) for name in ("y", "x", "width")) for each in shapes]
    assert drawn == list(boards.reference.squares(sheet, pattern=pattern))


def test_a_png_outlines_each_cut_and_shades_it_by_size(tmp_path):
    text = workloads.boards("defects-1e-3", 200, 300)
    assert draw("boards", "-o", tmp_path / "s.PNG", stdin=text).returncode == 0
    pixels = np.asarray(Image.open(tmp_path / "s.PNG").convert("RGB"))
    assert pixels.shape == (601, 901, 3)
    light = {}
    for row, col, size in boards.squares(boards.parse(text)[0]):
        square = pixels[3 * row : 3 * (row + size) + 1, 3 * col : 3 * (col + size) + 1]
        assert (square[[0, -1]] == INK).all() and (square[:, [0, -1]] == INK).all()
        assert (square[1:-1, 1:-1] == square[1, 1]).all()
        light[size] = int(square[1, 1] @ np.array([299, 587, 114]))
    assert list(light.values()) == sorted(light.values()) and len(set(light.values())) > 10


@pytest.mark.parametrize(("rows", "cols"), [(129, 128), (2048, 2048), (1, 300_000), (50_000, 4), (9001, 900)])
def test_a_large_sheet_is_scaled_down(rows, cols):
    picture = boards.parse(workloads.boards("random", rows, cols))[0]._repr_svg_()
    (image,) = found(picture, "image")
    png = Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2])))
    png.load()
    assert 500 < max(png.size) <= 1025 and len(picture) < 1_000_000


def test_a_scaled_mask_shows_where_it_is_empty():
    mask = np.zeros((4000, 16000), bool)
    mask[:2000, 8000:10000] = True
    picture = boards.draw(boards.Sheet(mask), pattern="solid")
    png = Image.open(io.BytesIO(base64.b64decode(found(picture, "image")[0].get("href").partition(",")[2])))
    rows, cols = np.nonzero(np.asarray(png.convert("RGB"))[..., 2] > 128)
    assert (rows.min(), rows.max(), cols.min(), cols.max()) == (1, 124, 501, 624)


def test_the_terminal_shows_a_sheets_cuts():
    assert draw("boards", EXAMPLES / "boards.txt").stdout == (
        "┌───┬───┬───────┐\n"
        "│ 1 │ 1 │       │\n"
        "├───┴───┤   2   │\n"
        "│       │       │\n"
        "│   2   ├───┬───┤\n"
        "│       │ 1 │ 1 │\n"
        "└───────┴───┴───┘\n"
        "3 x 4 cells, 6 cuts\n"
    )


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ("jigsaw", workloads.jigsaw(2, 12, 20)),
        ("jigsaw", "1 2\n1 0 漢字 0 0\n2 0 0 0 漢字\n"),
        ("boards", workloads.boards("defects-1e-5", 700, 1000)),
    ],
    ids=["wide", "wide letters", "large"],
)
def test_the_terminal_fits_and_honours_no_color(problem, text):
    plain = draw(problem, stdin=text).stdout
    coloured = draw(problem, stdin=text, FORCE_COLOR="1").stdout
    assert (
        coloured != plain == COLOUR.sub("", coloured) == draw(problem, stdin=text, FORCE_COLOR="1", NO_COLOR="1").stdout
    )
    widths = {width_of(line) for line in plain.splitlines() if line[0] in "┌│├└"}
    assert len(widths) == 1 and max(widths) <= 80


def test_a_label_that_names_a_colour_has_it():
    svg = jigsaw.draw(jigsaw.Puzzle(1, 1, [("red", "Green", "blue", "0")]))
    fills = [bytes.fromhex(fill) for fill in re.findall(r'48z" fill="#(\w+)"', svg)]
    assert [fill.index(max(fill)) for fill in fills[:3]] == [0, 1, 2]


def test_an_answer_from_a_file(tmp_path):
    (tmp_path / "a.txt").write_text(ANSWER.replace("2 d b", "2 d x"), encoding="utf-16")
    done = draw("jigsaw", EXAMPLES / "jigsaw.txt", "--answer", tmp_path / "a.txt")
    assert done.returncode == 0 and "2 faults, the first at row 1, column 0" in done.stderr
    assert done.stdout.count("│ ! ") == 1 and done.stdout.count("\u00d7") == 2
    done = draw("jigsaw", EXAMPLES / "jigsaw.txt", "--answer", "-", stdin="1 0")
    assert done.returncode == 2 and "standard input: row 0, column 0" in done.stderr


def test_impossible_and_out_of_time(tmp_path):
    done = draw("jigsaw", stdin="1 1\n1 a 0 0 0\n")
    assert done.returncode == 0 and "impossible" in done.stdout and "impossible" in done.stderr
    done = draw("jigsaw", "--time-limit", "0.2", "-o", tmp_path / "p.svg", stdin=workloads.jigsaw(16, 16, 17))
    assert done.returncode == 3 and texts((tmp_path / "p.svg").read_text())[-1].endswith("of 256 pieces placed")


def test_choosing_a_case_and_a_kind(tmp_path):
    two = "2\n1 4\n0\n2 4\n5\nA\n"
    assert "case 1 of 2" in draw("boards", stdin=two).stderr
    done = draw("boards", "--case", 2, "--engine", "python", stdin=two)
    assert done.stdout.endswith("2 x 4 cells, 2 cuts\n") and not done.stderr
    assert "no case 3" in draw("boards", "--case", 3, stdin=two).stderr
    done = draw("jigsaw", EXAMPLES / "jigsaw.txt", "-o", tmp_path / "p.png")
    assert done.returncode == 2 and "in .svg" in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("problem", "example"), [("jigsaw", "jigsaw-4x6.txt"), ("boards", "boards-24x36.txt")])
def test_the_readmes_pictures_are_current(tmp_path, problem, example):
    assert draw(problem, EXAMPLES / example, "-o", tmp_path / "p.svg").returncode == 0
    assert (tmp_path / "p.svg").read_text() == (ROOT / "docs" / "images" / f"{problem}.svg").read_text()


@pytest.mark.parametrize("name", ["shaped", "wang"])
def test_the_manuals_pictures_of_variants_are_current(name):
    """Which map a seed gives may change between versions, so the answer is read from the picture."""
    page = (ROOT / "docs" / "solving.md").read_text(encoding="utf-8")
    box, tiles = (text.replace("\\n", "\n") for text in re.findall(r"printf '(.*)' > ", page))
    puzzle = {
        "shaped": jigsaw.parse(box, outline="..#/...", spare=True),
        "wang": jigsaw.parse(tiles, size=(4, 7), reuse=True, border=False, hints=[(1, 1, 1), (2, 5, 1)]),
    }[name]
    picture = (ROOT / "docs" / "images" / f"{name}.svg").read_text()
    words = texts(picture)
    board = [
        (*place, int(words[5 * at + 4]), 0, words[5 * at : 5 * at + 4]) for at, place in enumerate(cells_of(puzzle))
    ]
    assert jigsaw.check(puzzle, board) and jigsaw.draw(puzzle, answer=board) == picture
