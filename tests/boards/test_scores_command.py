"""`tilewright boards scores`, the heat map, and how a sheet shows itself."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import workloads
from helpers import run
from tilewright import boards
from tilewright._cli import main

TWO_CASES = "2\n3 4\n1\nA\n4\n2 4\nE\nE\n"


def scores(*args, stdin=TWO_CASES):
    return run("boards", "scores", *args, stdin=stdin)


def image_in(svg):
    ElementTree.fromstring(svg)
    return Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', svg)[1])))


def lightness(image, zoom):
    return np.asarray(image.convert("L"))[::zoom, ::zoom]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--case 1 --after 0", "1 1 2 1\n2 2 1 1\n1 1 1 1\n"),
        ("--case 1 --after 1", "1 1 0 0\n2 1 0 0\n1 1 1 1\n"),
        ("--case 2 --pattern solid", "2 2 1 0\n1 1 1 0\n"),
        (f"--case 2 --after {10**30}", "0 0 0 0\n0 0 0 0\n"),
    ],
)
def test_the_text(flags, expected):
    done = scores(*flags.split())
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, "")


@pytest.mark.parametrize(("flags", "message"), [("--case 3", "no case 3"), ("--after -1", "0 or more")])
def test_bad_flags(flags, message):
    done = scores(*flags.split())
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


@pytest.mark.parametrize("name", ["s.npy", "s.CSV", "s.txt"])
def test_the_name_chooses_the_format(tmp_path, name):
    text = workloads.boards("defects-1e-3", 150, 600)
    assert scores("-o", tmp_path / name, stdin=text).returncode == 0
    load = {"s.npy": np.load, "s.CSV": lambda file: np.loadtxt(file, delimiter=","), "s.txt": np.loadtxt}[name]
    assert np.array_equal(load(tmp_path / name), boards.ScoreMatrix(boards.parse(text)[0]).scores)


def test_the_heat_map_is_darker_where_scores_are_higher(tmp_path):
    grid = "1111\n1111\n1111\n1110\n"
    assert scores("--pattern", "solid", "-o", tmp_path / "s.png", stdin=grid).returncode == 0
    with Image.open(tmp_path / "s.png") as image:
        light = lightness(image, image.width // 4)
    assert light[0, 0] == light[0, 1] < light[0, 2] < light[0, 3] and light[3, 3] < light[0, 0] - 30
    for kind in boards.ScoreMatrix, boards.reference.ScoreMatrix:
        svg = kind(boards.parse(grid)[0], pattern="solid")._repr_svg_()
        assert np.array_equal(lightness(image_in(svg), 32), light)
        assert "".join(re.findall(r">(\d)</text>", svg)[:16]) == "3321322122111110"


@pytest.mark.parametrize(("rows", "cols", "value"), [(1, 1, 0), (1, 70_000, 1), (9001, 3, 1)])
def test_any_matrix_draws_itself_at_a_sensible_size(rows, cols, value):
    svg = boards.ScoreMatrix(np.full((rows, cols), value), pattern="solid")._repr_svg_()
    assert 32 <= max(image_in(svg).size) <= 1024


def test_a_sheet_shows_its_plain_cells_and_no_cuts():
    cells = np.random.default_rng(1).random((9, 13)) < 0.5
    svg = boards.Sheet(cells)._repr_svg_()
    assert np.array_equal(lightness(image_in(svg), 32) > 128, cells) and "cut" not in svg


def test_the_ending_is_honoured_or_refused(tmp_path):
    (tmp_path / "s.in").write_text("11\n10\n")
    words = ["boards", "scores", str(tmp_path / "s.in"), "-o"]
    assert main([*words, str(tmp_path / "s.svg")]) == 0 and image_in((tmp_path / "s.svg").read_text("utf-8"))
    assert main([*words, str(tmp_path / "s.json")]) == 2 and not (tmp_path / "s.json").exists()
