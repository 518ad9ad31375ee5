"""Maps, and saying which values are 1."""

import pytest

from tilewright import InputError, boards
from tilewright.boards._formats import load

MAP = "#..#.\n#####\n....#\n"
CELLS = ["01101", "00000", "11110"]
MOVING_AI = "type octile\nheight 3\nwidth 5\nmap\n@.GTS\n@OWTT\n....@\n"


def loaded(data, **reading):
    """The rows as digits, and the notices."""
    notices = []
    (sheet,) = load(data, notify=notices.append, **reading)
    return [f"{row:0{sheet.cols}b}" for row in sheet._row_values()], notices


def each_row(form, text=MAP):
    return "".join(form(row) + "\n" for row in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.rstrip(),
        MAP.replace("#", "\u2588").encode("utf-16"),
        MAP.replace("#", "X").replace("\n", "\r\n"),
        MAP.replace("#", " "),
        f"\n```\n{MAP}```\n\n",
        f"Level\n{MAP}",
        f"My first level\n# by me\n{MAP}# the end\n",
        *(f"{size}\n{MAP}" for size in ("3 5", "5 3", "3", "3x5", "3.#x", "3.#x ")),
        *(each_row(form) for form in ("{}  ".format, "\t{}".format, "{},,".format, '"{}"'.format)),
        *(each_row(gap.join) for gap in (" ", ",", "\t", ", ")),
        MOVING_AI,
        "Arena\n" + MOVING_AI.replace("height 3\nwidth 5", "width 5\nheight 3"),
    ],
)
def test_spellings(text):
    assert loaded(text)[0] == loaded(text, format="map")[0] == CELLS


def test_a_guess_is_reported():
    assert loaded(MAP)[1] == ["this is a map: '.' was read as 1, and '#' as 0; --ones or --zeros says otherwise"]
    assert loaded(MAP, ones=["."]) == loaded(MAP, zeros="#") == (CELLS, [])
    assert "'.', 'G', 'S' became 1, and '@', 'O', 'T', 'W' became 0" in loaded(MOVING_AI)[1][0]
    assert loaded("type octile\nheight 1\nwidth 2\nmap\n@.\n") == (["01"], [])
    assert "skipped line 1 as a title" in loaded(f"Level\n{MAP}", ones=["."])[1][0]


@pytest.mark.parametrize(
    ("text", "reading", "cells"),
    [
        (MAP, {"ones": ["#"], "invert": True}, CELLS),
        (MOVING_AI, {"ones": ["T", "W"]}, ["00010", "00111", "00000"]),
        ("###\n#@ \n# .\n", {"zeros": ["#"]}, ["000", "011", "011"]),
        ("# #\n# #\n", {"ones": [" "]}, ["010", "010"]),
        ("###\n   \n###\n", {"ones": ["#"]}, ["111", "000", "111"]),
        ("#.#\n   \n##.\n", {"zeros": ["#"]}, ["010", "111", "001"]),
        ("    \n ## \n ## \n", {"zeros": ["#"]}, ["1111", "1001", "1001"]),
        ("..,,\n..,,\n", {"ones": [","]}, ["0011", "0011"]),
        ("AB\nBA\n", {"ones": ["A"]}, ["10", "01"]),
        ("0120\n2101\n", {"ones": [2, "1"]}, ["0110", "1101"]),
        ("2 3\n012\n210\n", {"ones": [2], "format": "map"}, ["001", "100"]),
        ("0110\n1001\n", {"ones": [0]}, ["1001", "0110"]),
        ("011\n100\n", {"ones": [0, 1]}, ["111", "111"]),
        ("1\n1 3\nA\n", {"zeros": [1]}, ["010"]),
        ("-1,0,2.0\n2,TRUE,0.1\n", {"ones": ["2", 0.1]}, ["001", "101"]),
        ("-1,0,2.0\n2,TRUE,0.1\n", {"zeros": [-1, True]}, ["011", "101"]),
    ],
)
def test_chosen_values(text, reading, cells):
    assert loaded(text, **reading) == (cells, [])


def test_a_header_may_name_the_space():
    assert loaded("2 ox\n o \n  o\n")[0] == ["101", "110"]


def test_an_emptied_row_of_spaces_is_reported():
    cells, (notice,) = loaded("###\n\n###\n", ones=["#"])
    assert cells == ["111", "111"] and "skipped line 2, which is blank" in notice


@pytest.mark.parametrize("text", [MAP, "0,1\n1,0\n", "01\n10\n"])
def test_a_value_that_no_cell_has_is_reported(text):
    assert loaded(text, ones=[7])[1] == ["no cell has a value that --ones names, so every cell became 0"]


def test_a_file_of_another_format_is_no_map():
    assert loaded("#..#\n0110\n") == (["0110"], [])


@pytest.mark.parametrize(
    ("text", "reading", "line", "cause"),
    [
        ("#.@\n..#\n", {}, 1, "a map of '#', '.', '@': say which are 1 with --ones"),
        ("XO\nOX\nXX\n", {}, 1, "--ones"),
        ("###\n###\n", {}, 1, "--ones"),
        ("#..#\n" + MAP, {}, 1, "too short: it has 4 cells, but most rows of this map have 5"),
        (MAP + "..#.x.\n", {}, 4, "too long"),
        ("4 5\n" + MAP, {}, 1, "gives the size as 4 x 5, but the map has 3 rows of 5 cells"),
        ("4.#x\n" + MAP, {}, 1, "gives the size as 4"),
        (MOVING_AI[:-6], {}, 1, "but the map has 2 rows"),
        (MOVING_AI.replace("3", "three"), {}, 1, "a height and a width"),
        (MOVING_AI[:33], {}, 1, "no rows"),
        (MAP, {"ones": [".#"]}, None, "one character"),
        (MAP, {"format": "grid"}, 3, "not a number"),
        ("0,,1\n0,1,\n", {"ones": [1]}, 1, "column 1 is empty"),
        ("0,1\n", {"ones": ["#"]}, None, "numbers, so --ones cannot name '#'"),
        ("O,O\n1,0\n", {}, 1, "'O', not a number"),
        ("0,1\n1,0\nthat is all\n", {}, 3, "put # before it"),
        (MAP, {"ones": ["."], "zeros": ["#"]}, None, "not both"),
        *((MAP, {"ones": values}, None, "list of strings or numbers") for values in ([], [None], [float("nan")], b".")),
    ],
)
def test_a_fault_is_named(text, reading, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        boards.parse(text, **reading)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "ones", "cells"),
    [
        ("data:\nlevel_01\nbabaab\n", ["b"], ["101001"]),
        ("; by me\nMy mask\n# ###\n", ["#"], ["10111"]),
        ("#.#\nthe end\n", ["#"], ["101"]),
        ("Level 1\n \n \n", [" "], ["1", "1"]),
        (".\n1\n1\n.\n", ["1"], ["0", "1", "1", "0"]),
        ("1\n1\n#\n", ["1"], ["1", "1", "0"]),
        ("2\n", ["2"], ["1"]),
        ("rnb.kqBNR.p\n", ["."], ["00010000010"]),
        ("a,b,c,d,e,f,g,h\n", ["b"], ["01000000"]),
        ("4.7\n", ["."], ["010"]),
        ("4..27\n223.4\n45578\n", ["4"], ["10000", "00001", "10000"]),
        ("652.5\n23466\n", ["2"], ["00100", "10000"]),
        ("....\n>#v^\n", ["."], ["1111", "0000"]),
        ("TT,T\n,TTT\n", [","], ["0010", "1000"]),
        ("Room\n====\n1 0 1\n", None, ["101"]),
        ("1100\n####\n", None, ["1100"]),
        ("seed=42\nTest #1\n5 0 5\n", [5], ["101"]),
        ("\u2b1c\ufe0f\U0001f7e9\n\U0001f7e9\U0001f7e9\n", ["\u2b1c\ufe0f"], ["10", "00"]),
    ],
)
def test_narrow_and_titled(text, ones, cells):
    assert loaded(text, ones=ones)[0] == cells


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        *((f"{title}\n{MAP}", "line 1 is unlike the other rows") for title in ("-----", "LEVEL", "01234")),
        (f"{MAP}12345\n", "line 4 is unlike the other rows"),
        (f"{MAP}Other\n{MAP}", "line 4 is unlike the other rows"),
    ],
)
def test_a_title_as_wide_as_the_rows_is_reported(text, notice):
    (said,) = loaded(text, ones=["#"])[1]
    assert notice in said


@pytest.mark.parametrize(
    "text", ["####\n....\n....\n", "#S#E#\n#   #\n#####\n", "+--+\n|# |\n+--+\n", "abc#\ndefg\nhijk\n"]
)
def test_an_ordinary_edge_is_not_reported(text):
    assert loaded(text, ones=["#"])[1] == []


@pytest.mark.parametrize("ones", [None, [1]])
@pytest.mark.parametrize(("comment", "rows"), [("####", "0110\n1001\n"), ("# 0 1 1", "0 1 1 0\n1 0 0 1\n")])
def test_a_comment_as_wide_as_the_bits_is_reported(comment, rows, ones):
    notice = "line 1 was read as a comment: if it is a row, give --format map"
    assert loaded(f"{comment}\n{rows}", ones=ones) == (["0110", "1001"], [notice])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,x,,x\n,x,x,\n", "some cells of this map are empty"),
        ("#,#,,#\n,#,#,\n#,,,\n", "each needs one character"),
        ("## #\n#\n# ##\n", "pad every row"),
        ("0 ##.\n1 .#.\n2 #..\n", "rows of this map are numbered"),
        ("3 # # .\n2 . # .\n1 # . .\n  a b c\n", "rows of this map are numbered"),
        ("'##.',\n'.#.',\n", "list of strings"),
        ("[['#' '.']\n ['.' '#']]", "list of strings"),
        ("ROWCT:2\nRowData:01 __\nRowData:__ 01\n", "SINF wafer map"),
    ],
)
def test_what_other_tools_save_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        boards.parse(text, ones=["#"])


@pytest.mark.parametrize("gap", [" ", ",", "\t"])
@pytest.mark.parametrize("title", ["Level 1", "LEVEL 1", "Stage 2", "Room 10"])
@pytest.mark.parametrize("rows", [["#..#"], ["#LE#", "ee1#"], ["#11#", "#001"], ["2#33", "a#t#", "####"]], ids=str)
def test_a_title_as_wide_as_a_spaced_map_is_skipped(gap, title, rows):
    cells, notices = loaded("\n".join([title, *map(gap.join, rows)]), ones=["#"])
    assert cells == ["".join("01"[cell == "#"] for cell in row) for row in rows]
    assert any(title in notice for notice in notices)


@pytest.mark.parametrize("size", ["", "2 2\n"])
@pytest.mark.parametrize("gap", [" ", ",", "\t"])
def test_a_named_hash_begins_no_comment(size, gap):
    assert loaded(f"{size}#{gap}2\n#{gap}3", ones=["#"])[0] == ["10", "10"]


def test_a_size_that_could_be_a_row_is_reported():
    cells, notices = loaded("2 2\n# #\n2 #\n", ones=["#"])
    assert cells == ["11", "01"] and "line 1 looks like the size" in notices[0]
