"""`boards largest` and `boards rectangles`, lists of cuts as files, files of many sheets, and the default pattern."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import workloads
from tilewright import boards
from tilewright._cli import _cases, main
from tilewright.boards import _engines

THREE_CASES = "3\n3 4\n7\nF\nD\n1 4\n0\n1 4\n6\n"
LISTED = {
    "largest": [[1, 0, 1, 2, 3], [3, 0, 1, 1, 2]],
    "largest --aspect 1:3": [[1, 0, 1, 3, 1], [3, 0, 1, 1, 1]],
    "largest --case 3": [[3, 0, 1, 1, 2]],
    "largest --case 2": [],
    "rectangles": [[1, 0, 1, 1, 3], [1, 1, 0, 1, 4], [1, 2, 0, 1, 2], [1, 2, 3, 1, 1], [3, 0, 1, 1, 2]],
    "solve --squares --pattern solid --min-size 2": [[1, 0, 1, 2]],
}
MASK = np.pad(np.ones((12, 20), int), 3)


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """`call("solve --json")` runs on the file `in`, and gives the exit code and both streams."""
    monkeypatch.chdir(tmp_path)
    Path("in").write_text(THREE_CASES)
    return lambda words: (main(["boards", words.split()[0], "in", *words.split()[1:]]), *capsys.readouterr())


@pytest.mark.parametrize(("command", "rows"), LISTED.items())
def test_every_kind_of_list(call, command, rows):
    name, header = ("squares", "case,row,col,size") if "solve" in command else ("rectangles", "case,row,col,rows,cols")
    text = "".join(f"{' '.join(map(str, row))}\n" for row in rows)
    assert call(command) == (0, text, "")
    fields = json.loads(call(f"{command} --json")[1])
    assert fields.pop("seconds") >= 0 and fields == {name: rows, "status": "solved"}
    assert call(f"{command} -o x.csv") == call(f"{command} -o x.npy") == (0, "", "")
    assert Path("x.csv").read_text() == f"{header}\n{text.replace(' ', ',')}"
    assert np.load("x.npy").tolist() == rows and np.load("x.npy").shape[1] == header.count(",") + 1


@pytest.mark.parametrize("flags", ["-o x.npy", "-o x.csv", "--squares -o x.svg", "--squares -o x.png"])
def test_solve_refuses_an_ending_that_it_cannot_honour(call, flags):
    assert call(f"solve {flags}")[0] == 2 and not list(Path().glob("x.*"))


@pytest.mark.parametrize("command", ["largest", "rectangles"])
def test_a_time_limit(call, command):
    assert call(f"{command} --time-limit 0 -o x.npy")[0] == 3 and not Path("x.npy").exists()
    code, text, _ = call(f"{command} --time-limit 0 --json")
    assert (code, json.loads(text)["status"]) == (3, "timeout")


@pytest.mark.parametrize("aspect", ["16", "0:1", "1.5:1", "1:2:3"])
def test_a_bad_aspect(call, aspect):
    with pytest.raises(SystemExit, match="2"):
        call(f"largest --aspect {aspect}")


def test_pictures(call):
    assert "case 1 of 3" in call("rectangles -o x.svg")[2]
    shapes = ElementTree.parse("x.svg").findall(".//{*}g/{*}rect")
    drawn = [[1, *(int(shape.get(key)) for key in ("y", "x", "height", "width"))] for shape in shapes]
    assert drawn == LISTED["rectangles"][:4]
    assert call("largest --case 1 -o x.png") == call("largest --case 2 -o x.svg") == (0, "", "")
    assert "No rectangle" in Path("x.svg").read_text()
    with Image.open("x.png") as image:
        middles = np.asarray(image.convert("RGB"))[16::32, 16::32]
    _, kinds = np.unique(middles.reshape(-1, 3).sum(axis=1), return_inverse=True)  # dark, shaded and white
    assert kinds.reshape(3, 4).tolist() == [[0, 1, 1, 1], [2, 1, 1, 1], [2, 2, 0, 2]]


@pytest.mark.parametrize("row", [0, 1501, 2099])
def test_a_thin_largest_rectangle_shows_when_scaled_down(call, row):
    mask = np.zeros((2100, 64), bool)
    mask[row, 9:60] = True
    Path("in").write_text(boards.format_input([mask]))
    assert call("largest -o x.png") == (0, "", "")
    with Image.open("x.png") as image:
        shaded = np.argwhere(np.asarray(image.convert("RGB"))[..., 1] > 128)
    assert np.abs(shaded.mean(axis=0) - (row / 3, 34.5 / 3)).max() < 3


@pytest.mark.parametrize("engine", ["rust", "matrix", "python"])
@pytest.mark.parametrize("kind", ["contest", "npy"])
def test_a_long_file_is_cut_some_at_a_time(call, monkeypatch, kind, engine):
    monkeypatch.setattr(_engines, "_SHEETS_AT_ONCE", 7)
    monkeypatch.setattr(_cases, "_HELD_BACK", 50)
    stack = np.random.default_rng(1).random((30, 5, 8)) < 0.8
    np.save(array := io.BytesIO(), stack)
    Path("in").write_bytes(array.getvalue() if kind == "npy" else boards.format_input(list(stack)).encode())
    counts, solve = (
        [boards.solve(sheet, pattern="solid") for sheet in stack],
        f"solve --pattern solid --engine {engine} --threads 2",
    )
    assert call(solve) == (0, boards.format_answer(counts), "")
    assert json.loads(call(f"{solve} --json")[1])["counts"] == json.loads(json.dumps(counts))
    cuts = np.loadtxt(io.StringIO(call(f"{solve} --squares")[1]), int)
    assert np.array_equal(cuts - [1, 0, 0, 0], boards.squares_array(stack, pattern="solid"))


@pytest.mark.parametrize("command", ["solve --threads 2", "solve --squares --json", "largest", "rectangles"])
def test_a_fault_at_the_end_of_a_file_leaves_no_answer(call, monkeypatch, command):
    monkeypatch.setattr(_engines, "_SHEETS_AT_ONCE", 1)
    Path("in").write_text("99" + THREE_CASES[1:] * 9)
    assert call(command)[:2] == (2, "")


@pytest.mark.parametrize("command", ["solve", "draw", "scores"])
def test_a_map_is_cut_as_solid(call, command):
    Path("in").write_text("######\n#....#\n#....#\n######\n")
    assert call(command) == call(f"{command} --pattern solid") != call(f"{command} --pattern checker")


@pytest.mark.parametrize("command", ["solve", "draw", "scores"])
def test_a_mask_gets_a_notice_and_the_same_answer(call, command):
    np.savetxt("in", MASK, "%d")
    code, text, notice = call(command)
    assert "--pattern solid" in notice and call(f"{command} --pattern checker") == (code, text, "")


def test_check_and_batch_choose_the_pattern_as_solve_does(call):
    for write in lambda: Path("in").write_text("####\n#..#\n#..#\n"), lambda: np.savetxt("in", MASK, "%d"):
        write()
        _, answer, notices = call("solve")
        Path("answer").write_text(answer)
        assert call("check answer") == (0, "right\n", notices)
        assert ("--pattern solid" in call("batch --results log")[2]) == ("--pattern solid" in notices)
        assert json.loads(Path("log").read_text().splitlines()[-1])["answer"] == answer


def test_which_sheets_look_like_masks(call):
    for rows, cols in (64, 64), (2000, 600):
        for family in workloads.MASKS:
            Path("in").write_text(workloads.mask(family, rows, cols))
            if rows > 64 or family != "rooms":  # which is noise at that size
                assert bool(call("solve")[2]) == (family != "noise"), family
        for family in workloads.FAMILIES:
            Path("in").write_text(workloads.boards(family, rows, cols))
            assert not call("solve")[2], family
