import hashlib
from collections import Counter
from itertools import product

import pytest

from helpers import run
from tilewright import InputError, boards, jigsaw
from tilewright._cli import main
from tilewright.boards._generator import SHAPES as SHEET_SHAPES
from tilewright.jigsaw._generator import SHAPES as PUZZLE_SHAPES
from tilewright.jigsaw._generator import has_room
from tilewright.jigsaw._labels import MATCHES, turned

BOTH = True, False

# A seed's bytes are a promise: these never change.
PUZZLE_DIGESTS = {
    "planted": "85983d1f7984",
    "identical": "89e8748cbabf",
    "symmetric": "73618b1c7d5f",
    "lookalike": "3ab2df35e167",
    "mirror": "caa9e5b712dd",
    "row": "edc4be848d51",
    "unique": "1b201f234f31",
    "impossible": "022f55cea263",
    "zero-inside": "4a0c5f204a86",
}
SHEET_DIGESTS = {
    "random": "eed65ed673f8",
    "perfect": "097ebbce8446",
    "defects": "e59e67628695",
    "blank": "a3b94a6fb917",
    "stripes": "7a69909ca944",
    "patchwork": "3329ab548e3e",
    "ties": "c7dd120aa45a",
}


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def puzzle_digest(shape):
    asked = [(3, 4, 5, 0), (5, 3, None, -7), (11, 4, 60, 2**70)]
    made = (jigsaw.generate(rows, cols, shape=shape, labels=labels, seed=seed) for rows, cols, labels, seed in asked)
    return digest("".join(map(jigsaw.format_input, made)))


def sheet_digest(shape):
    asked = [(1, 1, 0), (7, 12, -7), (70, 61, 2**70)]
    return digest(
        boards.format_input(boards.generate(rows, cols, shape=shape, seed=seed) for rows, cols, seed in asked)
    )


def test_a_seed_always_gives_the_same_bytes():
    assert {shape: puzzle_digest(shape) for shape in PUZZLE_SHAPES} == PUZZLE_DIGESTS
    assert {shape: sheet_digest(shape) for shape in SHEET_SHAPES} == SHEET_DIGESTS


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        (shape, size)
        for shape in PUZZLE_SHAPES
        for size in [(1, 4), (5, 1), (2, 3), (3, 3), (3, 4)]
        if has_room(shape, *size)
    ],
)
def test_a_puzzle_has_the_shape_asked_for(shape, size):
    for seed in range(5):
        puzzle = jigsaw.generate(*size, shape=shape, seed=seed)
        count = jigsaw.reference.count(puzzle, limit=2)
        labels = Counter(label for piece in puzzle.pieces for label in piece.edges)
        kinds = {min(turned(piece.edges, turns) for turns in range(4)) for piece in puzzle.pieces}
        assert (puzzle.rows, puzzle.cols) == ((1, size[1]) if shape == "row" else size)
        assert all(number % 2 == 0 for number in labels.values())
        assert (count.solutions == 0) == (shape == "impossible")
        assert (labels["0"] > 2 * (puzzle.rows + puzzle.cols)) == (shape == "zero-inside")
        assert shape != "unique" or count.up_to_rotation == 1
        assert shape != "identical" or len(kinds) < len(puzzle.pieces)
        assert shape != "symmetric" or any(edges == turned(edges, 2) for edges in kinds)
        assert shape != "lookalike" or any("0" not in edges and len(set(edges)) < 4 for edges in kinds)
        corners = [edges for edges in kinds if edges[:2] == ("0", "0")]
        assert shape != "mirror" or all(("0", "0", last, third) in corners for _, _, third, last in corners)


@pytest.mark.parametrize("shape", PUZZLE_SHAPES)
def test_every_shape_combines_with_the_variants(shape):
    outlines = [None] if shape in ("lookalike", "mirror", "row") else [None, "#..?/..../#...", "...#./...#./...##"]
    outlines = outlines[: 2 if shape == "unique" else 3]  # a separate part could be turned by itself
    made = 0
    for seed, (outline, turn, border, match, frame) in enumerate(product(outlines, BOTH, BOTH, MATCHES, [None, 6])):
        variants = {"turn": turn, "border": border, "match": match, "outline": outline}
        try:
            puzzle = jigsaw.generate(
                *[] if outline else [3, 4], shape=shape, labels=18, seed=seed, frame_labels=frame, **variants
            )
        except InputError as error:
            assert "no room" in str(error)
            continue
        made += 1
        assert puzzle == jigsaw.Puzzle(puzzle.rows, puzzle.cols, puzzle.pieces, **variants)
        count = jigsaw.count(puzzle, limit=2)
        kinds = {min(turned(edges, turns) for turns in range(4 if turn else 1)) for _, edges in puzzle.pieces}
        assert (count.solutions == 0) == (shape == "impossible")
        assert shape != "unique" or count.up_to_rotation == 1
        assert shape != "identical" or len(kinds) < len(puzzle.pieces)
        assert shape != "symmetric" or any(edges == turned(edges, 2) for edges in kinds)
        assert shape != "lookalike" or any("0" not in edges and len(set(edges)) < 4 for edges in kinds)
    assert made >= 12 * len(outlines)


@pytest.mark.parametrize("outline", [None, ["##......"] * 2 + ["........"] * 6])
@pytest.mark.parametrize("shape", ["planted", "identical", "symmetric"])
def test_the_frame_has_labels_of_its_own(shape, outline):
    puzzle = jigsaw.generate(8, 8, shape=shape, labels=9, frame_labels=3, outline=outline)
    beside_the_rim, facing_inwards = set(), set()
    for edges in (turned(piece.edges, turns) for piece in puzzle.pieces for turns in range(4)):
        if edges[0] == "0":
            beside_the_rim |= {edges[1], edges[3]}
            facing_inwards |= {edges[2]} if edges.count("0") == 1 else set()
    inner = [set(edges) for _, edges in puzzle.pieces if "0" not in edges]
    assert beside_the_rim == set("0abc") and facing_inwards <= set("defghijkl")
    assert sum(not labels <= set("defghijkl") for labels in inner) == (1 if outline else 0)  # in the notch's corner


def test_labels_are_letters_and_then_numbers():
    def labels(count):
        return {label for piece in jigsaw.generate(20, 20, labels=count).pieces for label in piece.edges}

    assert labels(3) == set("0abc")
    assert labels(27) == set(map(str, range(28)))


def test_a_sheet_has_the_shape_asked_for():
    assert boards.solve(boards.generate(8, 12, shape="perfect")) == {8: 1, 4: 2}
    assert boards.solve(boards.generate(8, 12, shape="blank")) == {1: 96}
    assert max(boards.solve(boards.generate(40, 40, shape="stripes"))) == 3
    assert 3 < max(boards.solve(boards.generate(40, 40, shape="defects"))) < 40


def test_ties_make_the_order_of_cutting_matter():
    def order_matters(shape):
        sheets = [boards.generate(8, 8, shape=shape, seed=seed) for seed in range(300)]
        upside_down = [boards.Sheet._from_row_values(sheet._row_values()[::-1], 8) for sheet in sheets]
        return sum(boards.solve(one) != boards.solve(other) for one, other in zip(sheets, upside_down, strict=True))

    assert order_matters("ties") > 3 * order_matters("random")


@pytest.mark.parametrize(
    ("generate", "size", "options", "cause"),
    [
        (jigsaw.generate, (0, 3), {}, "rows must be at least 1"),
        (jigsaw.generate, (65, 64), {}, "at most 4,096"),
        (jigsaw.generate, (3, 3), {"labels": 0}, "labels must be at least 1"),
        (jigsaw.generate, (3, 3), {"seed": 1.5}, "seed must be a whole number"),
        (jigsaw.generate, (2, 5), {"shape": "symmetric"}, "no room"),
        (jigsaw.generate, (2, 5), {"shape": "lookalike"}, "no room"),
        (jigsaw.generate, (1, 5), {"shape": "mirror"}, "no room"),
        (jigsaw.generate, (2, 2), {"shape": "impossible", "labels": 1}, "use more labels"),
        (jigsaw.generate, (2, 2), {"shape": "identical", "turn": False}, "no room"),
        (jigsaw.generate, (), {"shape": "impossible", "outline": ".#.#."}, "no room"),
        (jigsaw.generate, (), {"shape": "mirror", "outline": "../.#"}, "takes no outline"),
        (jigsaw.generate, (2, 3), {"outline": "../.#"}, "the outline is 2x2, but the board is 2x3"),
        (jigsaw.generate, (3,), {}, "rows and cols, or an outline"),
        (jigsaw.generate, (3, 3), {"frame_labels": 0}, "frame_labels must be at least 1"),
        (boards.generate, (2**16, 2**16 + 1), {}, "at most 4,294,967,296"),
        (boards.generate, (4, 4), {"shape": ["ties"]}, "shape must be one of"),
    ],
)
def test_what_cannot_be_made_is_refused(generate, size, options, cause):
    with pytest.raises(InputError, match=cause):
        generate(*size, **options)


def test_the_command_prints_what_the_function_makes():
    done = run("jigsaw", "generate", "--size", "3x5", "--labels", 4, "--seed", 9, "--shape", "identical")
    assert done.stdout == jigsaw.format_input(jigsaw.generate(3, 5, shape="identical", labels=4, seed=9))
    sheets = boards.parse(run("boards", "generate", "--size", "9x12", "--cases", 3, "--seed", 9).stdout)
    assert sheets[0] == boards.generate(9, 12, seed=9)
    assert len(set(sheets)) == 3


def test_the_command_writes_a_variant_in_a_format_that_holds_it(tmp_path):
    flags = "--no-turn", "--no-border", "--match", "opposite", "--outline", "#../...", "--frame-labels", 2
    expected = jigsaw.generate(outline=["#..", "..."], turn=False, border=False, match="opposite", frame_labels=2)
    assert run("jigsaw", "generate", *flags).stdout == jigsaw.format_input(expected, format="json")
    done = run("jigsaw", "generate", "--outline", "#../...", "--to", "contest")
    assert done.returncode == 2 and "cannot hold" in done.stderr
    assert run("jigsaw", "generate", "-o", tmp_path / "p.json").returncode == 0
    assert (tmp_path / "p.json").read_text() == jigsaw.format_input(jigsaw.generate(4, 5), format="json")


@pytest.mark.parametrize("format", ["contest", "pieces", "json", "url", "binary-csv"])
def test_the_command_writes_each_format(format, capfd):
    assert main(["jigsaw", "generate", "--size", "4x4", "--labels", "5", "--frame-labels", "2", "--to", format]) == 0
    written, made = jigsaw.parse(capfd.readouterr().out), jigsaw.generate(4, 4, labels=5, frame_labels=2)
    renamed = set(zip(written._labels, made._labels, strict=True))
    assert len(renamed) == len(set(written._labels)) == len(set(made._labels)) and ("0", "0") in renamed


@pytest.mark.parametrize("size", ["--size=16x16", "--outline=" + "/".join(["." * 16] * 16)])
def test_a_link_gets_no_more_labels_than_its_viewer_draws(size, capfd):
    assert main(["jigsaw", "generate", size, "--frame-labels", "5", "--to", "url"]) == 0
    link, notices = capfd.readouterr()
    assert set(jigsaw.parse(link)._labels) == set(map(str, range(23))) and not notices
