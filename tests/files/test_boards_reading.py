"""Sheets as text, as people save them."""

import pytest

from tilewright import InputError, boards
from tilewright.boards import Sheet
from tilewright.boards._formats import load

CELLS = [[0, 0, 0, 1], [1, 0, 1, 0], [0, 1, 0, 0]]
SHEET = Sheet.from_array(CELLS)
CONTEST = "1\n3 4\n1\nA\n4\n"
BITS = "0001\n1010\n0100\n"
CSV = "0,0,0,1\n1,0,1,0\n0,1,0,0\n"


def loaded(data, **reading):
    notices = []
    return load(data, notify=notices.append, **reading), notices


@pytest.mark.parametrize("text", [CONTEST, BITS, CSV])
class TestEveryFormat:
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n", " # note\n"])
    def test_encodings_and_line_ends(self, text, encoding, line_end):
        assert loaded(text.replace("\n", line_end).encode(encoding)) == ([SHEET], [])

    @pytest.mark.parametrize("title", ["My sheet", "a,b,c,d", "Sheet 1", "mask", "BMX 12 x", "Test 1 of 3", "v1"])
    def test_a_title_is_skipped_and_reported(self, text, title):
        assert loaded(f"{title}\n{text}") == ([SHEET], [f"skipped line 1 as a title or column names: {title!r}"])

    def test_invert(self, text):
        assert loaded(text, invert=True)[0] == [Sheet.from_array([[1 - cell for cell in row] for row in CELLS])]


@pytest.mark.parametrize(
    "text",
    [
        CONTEST.lower().rstrip(),
        '"1",""\n"3";"4"\n"1"\n"A"\n"4"\n',
        "1\t\n3\t4\n1\t\nA\t\n4\t\n",
        *(CSV.replace(",", gap) for gap in (" ", "\t", ";", ", ", "  ")),
        *(CSV.replace("1", one) for one in ("255", "0.25", "1e-400", "1.0E+00", "inf", '"1,000"')),
        *(CSV.replace("0", zero) for zero in ("0.0", "-0", "0.000e+00", '"0"')),
        *(CSV.replace(",", gap).replace("0", "0,0").replace("1", "0,5") for gap in ";\t "),
        CSV.replace("0", "False").replace("1", "TRUE"),
        CONTEST.replace("\n", ",,\n"),
        BITS.replace("\n", ",,\n"),
    ],
)
def test_spellings(text):
    assert loaded(text) == ([SHEET], [])


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1", [[1]]),
        ("10\n", [[1, 0]]),
        ("1\n0\n1\n", [[1], [0], [1]]),
        ("255\n0\n255\n", [[1], [0], [1]]),
        ("0.0\n1.0\n", [[0], [1]]),
        ("1 0\n", [[1, 0]]),
        ("1\n2 5\nF8\n08\n", [[1] * 5, [0, 0, 0, 0, 1]]),
        ("1\n1 1\n8\n", [[1]]),
    ],
)
def test_narrow_sheets(text, cells):
    assert loaded(text) == ([Sheet.from_array(cells)], [])


@pytest.mark.parametrize(
    ("title", "text"),
    [("10x10", CONTEST), ("2 x 3 4", CONTEST), ("Case 1", "0,1\n1,0\n"), ("10x10", "0101010101\n"), ("x0,x1", "0,1\n")],
)
def test_a_title_with_digits_in_it(title, text):
    assert loaded(f"{title}\n{text}") == (loaded(text)[0], [f"skipped line 1 as a title or column names: {title!r}"])


@pytest.mark.parametrize("row", ["x,x,0", "NA,NA,1", "n/a,null,None", "?,?,?", "-,1,-", "5%,0%,0%", "\uff11,\uff10,0"])
def test_a_first_row_with_gaps_is_not_taken_for_a_title(row):
    with pytest.raises(InputError, match=r"line 1: the cell in column 0 is .*, not a number"):
        loaded(f"{row}\n1,0,1\n0,1,0\n")


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (CSV.replace("1", "-1"), "every value but 0 became 1 (-1): --ones"),
        (CSV.replace("1", "\u22121"), "(-1)"),
        ("0,0,0,7\n2.0,0,2,0\n0,TRUE,0,0\n", "(1, 2, 7)"),
        (CSV.replace("\n", ";\n"), "last column is empty, and was dropped, which leaves 4"),
        (CSV.replace("\n", ',""\n'), "last column is empty"),
        (CSV.replace(",", "\t").replace("\n", "\t\n"), "last column is empty"),
        ("".join(f",{line}\n" for line in CSV.splitlines()), "first column is empty"),
        ("0,0 0 0 1\n1,0 0 1 0\n0,0 1 0 0\n", "a comma was read as a decimal point, as on line 1"),
    ],
)
def test_a_rule_that_may_surprise_is_reported(text, notice):
    sheets, (said,) = loaded(text)
    assert sheets == [SHEET] and notice in said


def test_what_may_not_be_cells_is_reported():
    assert "looks like the size" in loaded("3 2\n1 0\n0 1\n1 1\n")[1][0]
    assert "such as '0101', was read as one cell" in loaded("0101 0000\n0000 0101\n")[1][0]
    assert "first row counts up" in loaded("0,1,2,3\n" + CSV)[1][0]
    assert "first column counts up" in loaded("1,0\n2,0\n3,1\n")[1][0]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "empty"),
        ("\n# nothing\n", None, "only blank lines and comments"),
        ("0\n3 4\n", 1, "at least 1"),
        ("2\n", 1, "too few cases"),
        ("2" + CONTEST[1:], 1, "too few cases: this line gives 2 cases, but the file has 1"),
        (CONTEST + CONTEST[2:], 6, "too many cases"),
        (CONTEST + "the end\n", 6, "more after the last case"),
        (CONTEST + "F\n", 6, "too many rows"),
        (CONTEST[:-2], 2, "too few rows: the header of case 1 gives 3, but it has 2 rows"),
        ("2\n2 8\n55\n1 8\nAA\n", 4, "too few rows"),
        ("1\n1 12\nA5\n", 3, "too short: a width of 12 takes 3 hexadecimal digits, not 2"),
        ("1\n1 12\n55\n", 3, "dropped its leading zeros"),
        ("1\n1 12\n1.00E+05\n", 3, "a spreadsheet has turned"),
        ("1\n1 4\n0101\n", 3, "grid format"),
        ("1\n1 8\n5G\n", 3, "'G' is not a hexadecimal digit"),
        ("1\n1 8\nA 5\n", 3, "one word"),
        ("1\n1 3\n1\n", 3, "spare low bits"),
        ("1\n0 4\n", 2, "1 or more"),
        ("1\n65536 65537\n", 2, "at most 4,294,967,296 cells"),
        (CONTEST[2:], 1, "number of cases above it"),
        ("4 4\n" + CSV, 1, "gives the size as 4 x 4, but the grid has 3 rows of 4 cells"),
        ("0101 1100\n1010 0011\n", 1, "bits in groups"),
        ("Case #1: 2\n2 2\n1 4\n", 1, "an answer, not an input"),
        ("P1\n" + CONTEST, None, "if it is a title, give --format"),
        ("c d 0 0\n0 d b 0\nc 0 d a\n", 1, "jigsaw"),
        ("2 3\n1 c d 0 0\n2 0 d b 0\n", 1, "jigsaw"),
        ("2 2\n0 0 1 1\n0 0 1 2\n", 1, "jigsaw"),
        ('{"width": 1, "height": 1, "pieces": [[0, 0, 0, 0]]}', 1, "jigsaw"),
        ("0001\n101\n0100\n", 2, "too short: it has 3 cells, but the row on line 1 has 4"),
        ("1O01\n1010\n", 1, "'O'"),
        ("1001\n1210\n", 2, "not '2'"),
        ("A5\n5A\n55\n", 1, "hexadecimal rows need"),
        ("0,1\n0,1,1\n", 2, "too long"),
        ("0,x,1\n0,1,1\n", 1, "column 1 is 'x', not a number"),
        ("nan,nan\n0,1\n", 1, "'nan', not a number"),
        ("0,,1\n0,1,1\n", 1, "column 1 is empty"),
        ("0,1\n#DIV/0!,1\n", 2, "spreadsheet error"),
        ("1\t\t\n\t1\t\n\t\t1\n", 2, "first cell is empty"),
        ("1\t\t1\n1\t1\t\n", 1, "column 1 is empty"),
        (",a,b\n0,1,1\n1,0,1\n", 1, "numbers the rows"),
        (",0,1\n0,1,1\n1,0,1\n", 1, "numbers the rows"),
        (b"\x00\x00\x00\x00" * 9, 1, "not text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        loaded(text, path="s.txt")
    assert (caught.value.path, caught.value.line) == ("s.txt", line)


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        ({"format": "grid"}, "too long"),
        ({"format": "npy"}, "not a NumPy"),
        ({"format": "image"}, "not an image"),
        ({"format": "csv"}, "format must be"),
        ({"threshold": "3"}, "threshold must be"),
        ({"threshold": float("nan")}, "threshold must be"),
        ({"invert": "yes"}, "invert must be"),
    ],
)
def test_options_that_do_not_fit(reading, cause):
    with pytest.raises(InputError, match=cause):
        boards.parse(CONTEST, **reading)


@pytest.mark.parametrize("cols", range(1, 18))
def test_written_and_inverted_at_any_width(cols):
    cells = [[(row + col) % 3 == 0 for col in range(cols)] for row in range(3)]
    sheets = [Sheet.from_array(cells), SHEET]
    assert boards.parse(boards.format_input(sheets)) == sheets
    inverted = boards.parse(boards.format_input(sheets), invert=True)[0]
    assert inverted == Sheet.from_array([[not cell for cell in row] for row in cells])


@pytest.mark.parametrize("name", ["sample", "small", "large"])
def test_the_contests_files_are_written_back(public_data, name):
    path = public_data / "codejam" / f"{name}.in"
    assert boards.format_input(boards.read(path)) == path.read_text()


def test_format_answer():
    assert boards.format_answer([{1: 4, 2: 2}, {}]) == "Case #1: 2\n2 2\n1 4\nCase #2: 0\n"
    for call, value in (boards.format_answer, {1: 4}), (boards.format_answer, [4]), (boards.format_input, []):
        with pytest.raises(InputError):
            call(value)
