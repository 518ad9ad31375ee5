"""`read_many`: each puzzle of a file reads as it would alone, in bulk or not, wherever the blocks are cut."""

import io
import itertools
import json
import random
import re
import warnings

import pytest

import workloads
from puzzles import changed, mixed, planted
from tilewright import InputError, jigsaw
from tilewright.jigsaw._formats import _many, _splitting
from tilewright.jigsaw._formats._options import Reading

TEXTS = [workloads.jigsaw(2 + n % 2, 3, 5, str(n)) for n in range(40)]
PUZZLES = list(map(jigsaw.parse, TEXTS))


@pytest.fixture(autouse=True, params=[(300, 0), (1 << 18, 0), (1 << 18, 1 << 30)], ids=["blocks", "bulk", "singly"])
def way(request, monkeypatch):
    monkeypatch.setattr(_splitting, "BLOCK_BYTES", request.param[0])
    monkeypatch.setattr(_many, "_LEAST_BULK_BYTES", request.param[1])


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, as a pipe may."""

    def read(self, size=-1):
        return super().read(37)

    read1 = read


def read(text, **reading):
    return list(jigsaw.read_many(Trickle(text.encode() if isinstance(text, str) else text), **reading))


def entries(text):
    blocks = _splitting.opened(Trickle(text.encode()), None)
    return [entry for block in blocks for entry in _many.entries_of(block, "f", Reading())]


def line_of(puzzle, **more):
    return json.dumps(json.loads(jigsaw.format_input(puzzle, format="json")) | more) + "\n"


@pytest.mark.parametrize(
    "saved",
    [
        "".join,
        "\n".join,
        lambda texts: "".join(texts).rstrip(),
        lambda texts: "".join(texts).replace("\n", "\r\n") + "\x1a",
        lambda texts: "".join(texts).replace("\n", "\r"),
        lambda texts: "".join(texts).replace("\n", " \n  "),
        lambda texts: "".join(texts).replace(" ", "\t"),
        lambda texts: "".join(text.replace("\n", ",,,\n", 1).replace(" ", ",") for text in texts),
        lambda texts: "".join(f"# puzzle {n}\n{text}\n\n" for n, text in enumerate(texts)),
        lambda texts: "".join(text.replace("\n", "\n# serial, then labels\n", 1) for text in texts),
        lambda texts: "".join(f"\ufeff{text}" for text in texts),
        lambda texts: "".join(" ".join(text.split()) + "\n" for text in texts),
        lambda texts: "".join(texts).replace("\n", "\r\n").encode("utf-16"),
        lambda texts: "".join(map(line_of, PUZZLES)),
        lambda texts: "\ufeff" + "\r\n".join(line_of(puzzle, name=f"p{n}") for n, puzzle in enumerate(PUZZLES)),
    ],
    ids=range(15),
)
@pytest.mark.filterwarnings("error")
def test_a_file_as_people_save_it(saved):
    assert read(saved(TEXTS)) == PUZZLES


@pytest.mark.parametrize(
    "reading",
    [
        {"edge_order": "WNES"},
        {"turn": False, "border": False, "match": "opposite"},
        {"rim": "a"},
        {"hints": [(0, 0, 2)]},
        {"pairs": [("a", "b")]},
        {"halves": "case"},
        {"spare": True, "size": (2, 2)},
        {"reuse": True, "outline": ["..", ".#"]},
    ],
    ids=lambda each: "-".join(each),
)
def test_the_options_hold_for_every_puzzle(reading):
    for texts in TEXTS, list(map(line_of, PUZZLES)):
        with warnings.catch_warnings(record=True) as alone:
            warnings.simplefilter("always")
            expected = [jigsaw.parse(text, **reading) for text in texts]
        with warnings.catch_warnings(record=True) as together:
            warnings.simplefilter("always")
            assert read("".join(texts), **reading) == expected
        assert len(together) == len(alone)


@pytest.mark.filterwarnings("ignore")
def test_any_serials_labels_and_variants():
    rng = random.Random(1)
    puzzles = [planted(rng, 2 + n % 2, 2, rng.choice([3, 200]), match="opposite") for n in range(150)]
    assert (
        read("".join(jigsaw.format_input(changed(each, match="same")) for each in puzzles), match="opposite") == puzzles
    )
    varied = list(map(mixed, range(40))) * 2
    assert read("".join(map(line_of, varied))) == varied


@pytest.mark.filterwarnings("ignore")
def test_one_odd_word_reads_as_it_would_alone():
    words = ["07", "+3", "-0", "1.0", "é", "x#y", '"q"', "a,b", "longer_word", "-", "2", "a", "\0", "\x0c", "", "1 1"]
    for word, column in itertools.product(words, (0, 2)):
        lines = [line.split(" ") for line in TEXTS[2].splitlines()]
        lines[3][column] = word
        odd = "".join(" ".join(line) + "\n" for line in lines)
        found = [entry.puzzle for entry in entries("".join([*TEXTS[:2], odd, *TEXTS[3:6]]))]
        assert found[:2] + found[3:] == PUZZLES[:2] + PUZZLES[3:6]
        try:
            assert found[2] == jigsaw.parse(odd)
        except InputError as error:
            assert (found[2].path, found[2].line) == ("f", 17 + error.line)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda lines: lines[:-1],
        lambda lines: lines[:1],
        lambda lines: [*lines, "7 a b c d"],
        lambda lines: ["2 x", *lines[1:]],
        lambda lines: ["2 30", *lines[1:]],
        lambda lines: [lines[0], "1 0 a", *lines[2:]],
        lambda lines: [*lines[:3], "3 7", *lines[4:]],
        lambda lines: [*lines[:-1], "6 7"],
    ],
    ids=range(8),
)
def test_a_bad_puzzle_spoils_no_other(spoil):
    bad = "\n".join(spoil(TEXTS[0].splitlines())) + "\n"
    for at in range(not bad.startswith("2 3"), 9):
        found = entries("".join([*TEXTS[:at], bad, *TEXTS[at:8]]))
        line, wrong, notices = found.pop(at)
        assert [entry.puzzle for entry in found] == PUZZLES[:8]
        assert line == 1 + "".join(TEXTS[:at]).count("\n") and (isinstance(wrong, InputError) or notices)


def test_errors_and_notices_name_lines_of_the_file(tmp_path):
    (tmp_path / "f").write_text("".join(TEXTS) + "See line 1\n" + TEXTS[0] + TEXTS[0].replace("\n2 ", "\n1 "))
    puzzles = jigsaw.read_many(tmp_path / "f")
    assert list(itertools.islice(puzzles, 40)) == PUZZLES
    with pytest.warns(UserWarning, match="the puzzle at line 341: skipped line 341 .*'See line 1'"):
        assert next(puzzles) == PUZZLES[0]
    with pytest.raises(InputError, match=r"f, line 351: serial 1 is used twice \(first on line 350\)"):
        next(puzzles)
    with pytest.raises(InputError, match="line 3: this is not valid JSON"):
        read(line_of(PUZZLES[0]) + "\n" + line_of(PUZZLES[1])[:-9] + "\n" + line_of(PUZZLES[0]))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:-1], "it ends here, before its brackets are closed"),
        (lambda line: line[:-1] + "  ", "it ends here, before its brackets are closed"),
        (lambda line: line[:14], "the line ends inside a string"),
        (lambda line: line.replace("tile", "\t"), "Invalid control character, column 11"),
    ],
    ids=range(4),
)
def test_a_broken_json_line_is_named(spoil, cause):
    whole = line_of(PUZZLES[0])
    for at in range(3):
        with pytest.raises(InputError, match=f"line {at + 1}: this is not valid JSON: {cause}$"):
            read(whole * at + spoil(whole[:-1]) + "\n" + whole * (2 - at))


def test_what_is_nearly_json_lines_is_named():
    line = line_of(PUZZLES[0]).strip()
    for text, cause in (
        (f"{line[:-1]}\n" * 3, "line 1: this is not valid JSON: it ends here"),
        (f"2\n{line}\n{line}\n", "line 1: each line of JSON Lines is a puzzle"),
        (f"[{line},\n{line}]", "a list of puzzles: .* as JSON Lines"),
    ):
        with pytest.raises(InputError, match=cause):
            read(text)


@pytest.mark.parametrize("count", [1, 2, 40])
@pytest.mark.parametrize("form", ["{}\n{}", "# cases\n{}\n\n{}"])
def test_the_number_of_puzzles_may_come_first(count, form):
    for texts in TEXTS, [" ".join(text.split()) + "\n" for text in TEXTS]:
        with pytest.warns(UserWarning, match="as the number of puzzles"):
            assert read(form.format(count, "".join(texts[:count]))) == PUZZLES[:count]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("mark", ["", ":", ".", ")"])
@pytest.mark.parametrize("names", ["", "id top right bottom left\n"])
def test_a_header_that_carries_on_the_serials(mark, names):
    texts = [workloads.jigsaw(rows, cols, 3) for rows, cols in [(1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (3, 3)]] * 5
    saved = [re.sub(r"\n([0-9]+)", rf"\n\1{mark}", text).replace("\n", f"\n{names}", 1) for text in texts]
    assert read("".join(saved)) == list(map(jigsaw.parse, texts))


def test_two_puzzles_are_many_despite_column_names_or_a_broken_first_line():
    named = entries(TEXTS[0].replace("\n", "\nid top right bottom left\n", 1) * 2)
    assert [(entry.puzzle, len(entry.notices)) for entry in named] == [(PUZZLES[0], 1)] * 2
    broken, whole = entries(line_of(PUZZLES[0])[:20] + "\n" + line_of(PUZZLES[1]))
    assert (broken.puzzle.line, whole.puzzle) == (1, PUZZLES[1])


@pytest.mark.parametrize("format", ["contest", "pieces", "json"])
def test_a_file_of_one_puzzle_gives_one(format):
    assert read(jigsaw.format_input(PUZZLES[0], format=format)) == PUZZLES[:1]


def test_it_is_lazy_and_the_limit_is_for_each_puzzle(monkeypatch):
    class Endless:
        def read(self, size):
            return "".join(TEXTS).encode()

    assert list(itertools.islice(jigsaw.read_many(Endless()), 80)) == PUZZLES * 2
    for module in "", "._splitting":
        monkeypatch.setattr(f"tilewright.jigsaw._formats{module}.MOST_BYTES", 1000)
    for texts, padding in (TEXTS, "1 a b c d\n" * 400), (list(map(line_of, PUZZLES)), "x" * 4000 + "\n"):
        found = [entry.puzzle for entry in entries("".join([*texts[:9], texts[9][:-1], padding, *texts[10:]]))]
        assert "larger than the limit" in str(found.pop(9)) and found == PUZZLES[:9] + PUZZLES[10:]


def test_tidy_text_is_read_in_bulk_and_nothing_else_is(monkeypatch):
    monkeypatch.setattr(_many, "_LEAST_BULK_BYTES", 0)

    def is_bulk(text):
        block = _splitting.Block("contest", 1, text.encode())
        return isinstance(_many.entries_of(block, None, Reading()), _many.TidyEntries)

    assert is_bulk("\n".join(TEXTS)) and is_bulk("".join(TEXTS).replace("a", "red").replace("\n", " \n"))
    assert not is_bulk("".join(TEXTS) + TEXTS[0].replace(" 0\n", "\n 0\n"))
