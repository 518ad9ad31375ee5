"""Pairs, halves and rims; and the notices that lead from a wrong reading to the right one."""

import argparse
import itertools
import random
import re
import shlex

import pytest

from tilewright import InputError, jigsaw
from tilewright._cli._commands import values_attached
from tilewright._cli._reading import add_reading, reading_options
from tilewright.jigsaw import _rereading
from tilewright.jigsaw._formats import load
from tilewright.jigsaw._misreadings import _fits_with_rim, advice_on_halves
from tilewright.jigsaw._obstacles import diagnose

SPELLINGS = {
    "same": lambda name: (name, name),
    "case": lambda name: (name, name.upper()),
    "capital": lambda name: (f"{name}at", f"{name.upper()}at"),
    "sign": lambda name: (f"+{name}", f"-{name}"),
    "minus": lambda name: (name, f"-{name}"),
    "ending": lambda name: (f"{name}_head", f"{name}_tail"),
    "prime": lambda name: (name, f"{name}'"),
    "trailing sign": lambda name: (f"{name}+", f"{name}-"),
    "beginning": lambda name: (f"top-{name}", f"bottom-{name}"),
    "mixed": lambda name: (name, name.upper() if name > "a" else name),
}


def planted(rows, cols, seed, *, spelling="same", rim="0", order="NESW", turn=True):
    """A solvable puzzle's text. With no `rim`, the outer edges have labels like the others."""
    rng = random.Random(seed)

    def joint(outer):
        return (rim, rim) if outer and rim else rng.sample(SPELLINGS[spelling](rng.choice("abcde")), 2)

    across = [[joint(row in (0, rows)) for _ in range(cols)] for row in range(rows + 1)]
    down = [[joint(col in (0, cols)) for col in range(cols + 1)] for _ in range(rows)]
    lines = []
    for row, col in itertools.product(range(rows), range(cols)):
        edges = across[row][col][1], down[row][col + 1][0], across[row + 1][col][0], down[row][col][1]
        turns = rng.randrange(4) * turn
        lines.append(" ".join(edges["NESW".index(side) - turns] for side in order) + "\n")
    return f"{cols} {rows}\n" + "".join(rng.sample(lines, len(lines)))


def options(flags, problem="jigsaw"):
    parser = argparse.ArgumentParser()
    add_reading(parser, problem)
    return reading_options(parser.parse_args(values_attached(shlex.split(flags)), argparse.Namespace(problem=problem)))


def read(text, flags=""):
    return load(text, notify=lambda notice: None, **options(flags))


def is_solvable(puzzle):
    return jigsaw.solve(puzzle, threads=1) is not None


def suggested(puzzle):
    """Each set of flags that a notice names."""
    notices = "; ".join(diagnose(puzzle).notices)
    return [re.split(r" if | or |[,;] ", each)[0] for each in re.findall(r"(?:try|or) (?=(--.*))", notices)]


pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("order", list(map("".join, itertools.permutations("NESW"))))
@pytest.mark.parametrize("given", ["NESW", "WENS"])
@pytest.mark.parametrize("turn", [True, False])
def test_the_edge_order_that_is_named_solves_it(order, given, turn):
    text, flags = planted(4, 5, order, order=order, turn=turn), "" if turn else "--no-turn"
    puzzle = read(text, f"{flags} --edge-order {given}")
    if is_solvable(puzzle):
        assert diagnose(puzzle) == (None, [])
    else:
        assert is_solvable(read(text, f"{flags} {suggested(puzzle)[0]}"))


def test_an_edge_order_with_no_border():
    flags = "--no-turn --no-border"
    text = "5 5\n" + "".join(f"{n} {n + 100} {n + 101} {n + 5}\n" for n in range(1, 26))
    assert suggested(read(text, flags)) == ["--edge-order NWES"]
    assert is_solvable(read(text, f"{flags} --edge-order NWES"))


@pytest.mark.parametrize("rim", ["x", "-1", "-", "*", "9"])
@pytest.mark.parametrize("order", ["NESW", "NSWE"])
def test_the_rim_that_is_named_solves_it(rim, order):
    text = planted(3, 4, 1, rim=rim, order=order).replace("a", "0")
    (flag,) = suggested(read(text))
    assert is_solvable(read(text, f"{flag} --edge-order {order}"))
    with pytest.raises(InputError, match=re.escape(f"add {flag};")):
        read(text.partition("\n")[2])
    assert read(text.partition("\n")[2], flag) == read(text, flag)


def test_of_two_labels_as_common_as_a_rim_the_one_that_frames_the_board_is_named():
    pieces = "brgg bbgg prgr pbgg rppp pgbb gbpg rbpb grbp pbgp rbgb prbg"
    assert suggested(jigsaw.Puzzle(3, 4, map(tuple, pieces.split()))) == ["--rim g"]


def test_one_half_of_a_pair_is_not_tried_as_the_rim():
    puzzle = jigsaw.Puzzle(1, 3, [("a", "a", "a", "-a"), *[("a", "a", "b", "b")] * 2], match="opposite")
    assert not _fits_with_rim(puzzle, "a")


@pytest.mark.parametrize(("misread", "flag"), [({"rim": "1"}, "--rim 1"), ({"order": "NWES"}, "--edge-order")])
def test_best_names_the_same_flags(misread, flag):
    with pytest.raises(InputError, match=f"no full board.*try {flag}"):
        jigsaw.best(read(planted(4, 4, 0, **misread)))


def test_a_header_of_four_numbers_that_makes_a_square_is_named():
    notices = []
    load("5 3 3 0\n" + planted(3, 5, 0).partition("\n")[2], notify=notices.append)
    assert "without line 1 this is a 3x5" in notices[-1]


@pytest.mark.parametrize("spelling", list(SPELLINGS)[1:])
@pytest.mark.parametrize("rim", ["0", None])
@pytest.mark.parametrize("match", ["same", "opposite"])
def test_the_halves_that_are_named_solve_it(spelling, rim, match):
    flags, misread = "" if rim else "--no-border", 0
    for seed in range(4):
        text = planted(3, 3 + bool(rim), seed, spelling=spelling, rim=rim)
        if not is_solvable(puzzle := read(text, f"{flags} --match {match}")):
            assert any(is_solvable(read(text, f"{flags} {each}")) for each in suggested(puzzle)), diagnose(puzzle)
            misread += 1
    assert misread or (match == "opposite" and spelling in ("sign", "minus")) or (match, rim) == ("same", None)


@pytest.mark.parametrize("seed", range(40))
def test_a_typing_slip_suggests_nothing(seed):
    words = planted(4, 4, seed).replace("e", "A").split()
    at = random.Random(seed).randrange(2, len(words))
    words[at] = "b" if words[at] != "b" else "c"
    found = diagnose(jigsaw.Puzzle(4, 4, zip(*[iter(words[2:])] * 4, strict=True)))
    assert found.reason and not found.notices


def test_python_warns_only_of_an_impossible_puzzle(recwarn):
    text = planted(4, 4, 1, order="NSWE")
    assert jigsaw.solve(jigsaw.parse(text, edge_order="NSWE")) and not recwarn
    with pytest.warns(UserWarning, match="--edge-order NSWE"):
        assert jigsaw.solve(jigsaw.parse(text, edge_order="NWES")) is None


@pytest.mark.parametrize(
    ("text", "flags", "reason"),
    [
        ("2 2\nx a a x\nx a a x\nx a a x\nx a x a", "--rim x", "4 pieces with label x round a corner"),
        ("2 1\n0 a 0 0\n0 a 0 0", "--no-turn", "with label 0 at the top, right and bottom and nowhere else"),
        ("2 1\n0 0 0 0\n0 0 0 a", "", "label 0 appears 7 times, but the rim has 6 edges, so one has no partner"),
        ("2 1\nx a x x\nx x x a", "--rim x --hint 0,0=2@0", "label x must be on every outer edge of that cell"),
        ("2 1\n0 a 0 0\n0 0 0 a", "--pair a,b", "label a appears twice, but its partner b appears nowhere"),
        ("2 2\n" + "0 a b 0\n" * 4, "", "label a appears 4 times on a piece's leading edge, but nowhere on a trailing"),
    ],
)
def test_reasons(text, flags, reason):
    assert reason in diagnose(read(text, flags)).reason


@pytest.mark.parametrize(
    ("labels", "flags", "pairs"),
    [
        ("A a 7 b", "--halves case", {"A a", "B b"}),
        ("Cat cat 0 ß", "--halves case", {"Cat cat"}),
        ("x A a 0", "--halves case --rim x", {"A a"}),
        ("cat/T cat/B dog/T dot", "--halves /T,/B", {"cat/B cat/T", "dog/B dog/T"}),
        ("a a' 0 0", '--halves ",\'"', {"a a'"}),
        ("a+ a- 1 2", "--halves -,+ --pair 01,2", {"a+ a-", "1 2"}),
        ("-1 1 a,b c", "--pair -1,1 --pair '\"a,b\",c'", {"-1 1", "a,b c"}),
    ],
)
def test_which_labels_are_paired(labels, flags, pairs):
    text = "1\n" + " ".join(f'"{label}"' for label in labels.split())
    assert {" ".join(sorted(pair)) for pair in read(text, flags).pairs} == pairs


def test_flags_override_the_pairs_and_the_rim_of_json():
    text = '{"width": 1, "height": 1, "pieces": [["a", "A", 1, 2]], "pairs": [[1, "02"]], "rim": "x"}'
    assert (read(text).pairs, read(text).rim) == ((("1", "2"),), "x")
    assert (read(text, "--pair a,1").pairs, read(text, "--rim 0").rim) == ((("a", "1"),), "0")
    assert read(text, "--halves case").pairs == (("A", "a"),)
    assert jigsaw.parse(text, pairs=[]).pairs == ()


@pytest.mark.parametrize(
    ("reading", "message"),
    [({"pairs": [("a", "B")]}, "no edge has the label 'B'"), ({"halves": "case"}, "found no label together with")],
)
def test_pairs_that_do_nothing_are_reported(reading, message):
    with pytest.warns(UserWarning, match=message):
        jigsaw.parse("1\na b c 0", **reading)


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        ({"pairs": [("a", "b"), ("a", "c")]}, "in two pairs"),
        ({"pairs": [("a", "b")], "halves": "case"}, "in two pairs"),
        ({"pairs": [("a", "b")], "match": "opposite"}, "cannot be combined"),
        ({"halves": "case", "match": "opposite"}, "cannot be combined"),
        ({"pairs": "ab"}, "pairs must be"),
        ({"pairs": ("a", "b")}, "a pair is two labels"),
        ({"halves": "TB"}, "halves must be"),
        ({"halves": ("T", "T")}, "halves must be"),
        ({"halves": (1, 2)}, "halves must be"),
        ({"pairs": [("a", "b")], "rim": "a"}, "cannot be one half of a pair"),
        ({"rim": "a\tb"}, "control characters"),
        ({"rim": True}, "a word or a whole number"),
    ],
)
def test_options_that_do_not_fit(reading, cause):
    with pytest.raises(InputError, match=cause):
        jigsaw.parse("1\na b c 0", **reading)


def test_options_are_json_values_and_absent_unless_given():
    assert options("") == options("", "boards") == {}
    assert options("--pair a,b --halves X,Y --rim 0") == {"pairs": [["a", "b"]], "halves": ["X", "Y"], "rim": "0"}
    assert options("--zeros -1,0 --zeros ,", "boards") == {"zeros": ["-1", "0", ","]}


@pytest.mark.parametrize("seed", range(150))
def test_the_engine_agrees_with_the_reference_on_pairs_and_rims(seed):
    rng = random.Random(seed)
    labels = rng.sample(["0", "x", "-x", "y", "-y"], 3)
    variants = rng.choice([{"match": "opposite"}, {"pairs": [labels[1:]]}, {"pairs": [(labels[1], "z")]}, {}])
    rows, cols = rng.choice([(1, 2), (1, 3), (2, 2)])
    pieces = [rng.choices(labels, (4, 1, 1), k=4) for _ in range(rows * cols)]
    try:
        puzzle = jigsaw.Puzzle(rows, cols, pieces, rim=labels[0], border=seed % 4 > 0, turn=seed % 5 > 0, **variants)
    except InputError as error:
        assert "one half of a pair" in str(error)
        return
    expected = jigsaw.reference.count(puzzle).solutions
    assert jigsaw.count(puzzle, threads=1).solutions == expected
    assert not (expected and diagnose(puzzle).reason)


@pytest.mark.parametrize(
    ("planting", "flags", "named"),
    [
        ({"order": "NSWE"}, "", "--edge-order NSWE"),
        ({"order": "NSWE", "rim": "x"}, "", "--rim x --edge-order NSWE"),
        ({"order": "NSWE", "spelling": "case"}, "", "--halves case --edge-order NSWE"),
        ({"order": "NSWE", "rim": None, "turn": False}, "--no-turn", "--no-border --edge-order NSWE"),
    ],
)
def test_a_reading_that_solves_it_is_named(monkeypatch, planting, flags, named):
    monkeypatch.setattr(_rereading, "_SECONDS", 60)
    text = planted(4, 4, 2, **planting)
    assert any(f"try {named}" in notice for notice in _rereading.explain_impossible(read(text, flags)))
    assert is_solvable(read(text, f"{flags} {named}"))


def test_no_other_reading_is_named_for_a_slip():
    puzzle = read(planted(4, 4, 1).replace("a", "z", 1))
    assert len(_rereading.explain_impossible(puzzle)) == 1


def test_advice_on_halves_needs_no_impossible_puzzle():
    assert "--halves case" in advice_on_halves(read(planted(4, 4, 1, spelling="case")))[0]
    assert advice_on_halves(read(planted(4, 4, 1))) == []
