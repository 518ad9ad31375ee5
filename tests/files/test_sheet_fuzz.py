"""Damaged files of sheets: each is read or refused with `InputError`, and a comment changes nothing."""

import io
import random

import numpy as np
import pytest
from PIL import Image

from damage import RUNS, damaged
from tilewright import InputError, boards
from tilewright.boards._formats import _contest
from tilewright.boards._formats import load as load_sheets

MASK = np.arange(30).reshape(3, 10) % 4


def ignore(notice):
    pass


def sheet_files(kind):
    if kind == "text":
        yield from (
            b"2\n2 8\n5A\nFF\n1 5\nA8\n",
            b"0110\n1001\n",
            b"a,b\n0,1.5\n2,0\n",
            b"0,5;0\n1;0\n",
            b"1\t0\n0\t1\n",
            b"..#.\n####\n#...\n",
            b"2 3\n1 0 1\n0 1 1\n",
            b"m = [[1, 0], # a\n [0, 1]]\n",
            b"type octile\nheight 2\nwidth 3\nmap\n.@T\nG..\n",
        )
    for dtype in ("?", ">f2", "<f8") if kind == "npy" else ():
        np.save(file := io.BytesIO(), np.asfortranarray(MASK, dtype))
        yield file.getvalue()
    for format in ("PNG", "GIF", "BMP", "PPM", "TIFF") if kind == "image" else ():
        Image.fromarray(MASK.astype("u1") * 80).save(file := io.BytesIO(), format)
        yield file.getvalue()
    if kind == "image":
        Image.fromarray(MASK.astype("u2") * 20_000).save(file := io.BytesIO(), "TIFF")
        yield file.getvalue()


@pytest.mark.filterwarnings("ignore:::PIL", "ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", ["text", "npy", "image"])
def test_sheets(kind):
    read = 0
    for at, data in enumerate(damaged(list(sheet_files(kind)))):
        try:
            sheets = load_sheets(data, notify=ignore, **({}, {}, {"ones": [1]}, {"zeros": ["."]})[at % 4])
        except InputError as error:
            assert len(str(error)) < 400, data
            continue
        assert boards.parse(boards.format_input(sheets)) == sheets, data
        read += 1
    assert RUNS / 20 < read < RUNS


def outcome(load, text):
    try:
        return load(text, notify=ignore, format="contest")
    except InputError as error:
        return error.line


def check_against_commented(load, seeds):
    """Bare lines are split or decoded many at a time, and lines with a comment one by one."""
    for data in damaged(seeds):
        if data.isascii() and not set(data) & set(b"\r\"'=\x1a") and data.strip():
            text = data.decode()
            assert outcome(load, text) == outcome(load, text.replace("\n", " # a note\n")), data


@pytest.mark.parametrize("block", [1 << 16, 8, 1])
def test_a_comment_changes_no_sheet(monkeypatch, block):
    monkeypatch.setattr(_contest, "BLOCK", block)
    seeds = [b"2\n7 8\n5A\nA5\n5A\nA5\nff\nff\nff\n1 5\nA8\n", b"1\n3 12\n000\n010\n010", b"1\n4 3\n2\n2\n2\n4\n\n"]
    check_against_commented(load_sheets, seeds)


@pytest.mark.parametrize("cols", [2044, 2047, 2048, 300_000])
def test_a_sheet_of_many_blocks(cols):
    rng = random.Random(cols)
    sheet = boards.Sheet._from_row_values([rng.getrandbits(cols) for _ in range(2_000_000 // cols)], cols)
    text = boards.format_input([sheet])
    for data in text, text.encode(), text.replace("\n", "\r\n").rstrip():
        assert boards.parse(data) == [sheet]
    with pytest.raises(InputError, match=f"line {sheet.rows + 2}: 'G' is not"):
        boards.parse(text[:-2] + "G\n")
