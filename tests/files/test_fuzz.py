"""Damaged files: each is read or refused with `InputError`, and a comment changes nothing.

TILEWRIGHT_FUZZ=100 runs a hundred times as many.
"""

import warnings
from contextlib import suppress

import pytest

from damage import RUNS, damaged
from tilewright import InputError, jigsaw
from tilewright.jigsaw._formats import FORMATS
from tilewright.jigsaw._formats import load as load_puzzle

PUZZLE = jigsaw.Puzzle(2, 2, [(0, 1, 2, 0), (0, 0, 3, 1), (2, 4, 0, 0), (3, 0, 0, 4)])


def ignore(notice):
    pass


@pytest.mark.parametrize("format", FORMATS)
def test_puzzles(format):
    text = jigsaw.format_input(PUZZLE, format=format)
    hinted = jigsaw.parse(text, hints=[(0, 1, 2, 3)], match="opposite")
    seeds = [text, text.replace(" ", ","), text.partition("\n")[2], jigsaw.format_input(hinted, format="json")]
    seeds += ['Mine\nid,top,right,bottom,left,note\n1,0,"a b",0,0,\n2,0,0,0,a b,"bent,\ntorn"\nEND\n', "(0, 0, 0, 0)"]
    read = 0
    for at, data in enumerate(damaged([each.encode() for each in seeds])):
        try:
            puzzle = load_puzzle(data, notify=ignore, **({}, {}, {"format": format}, {"size": (2, 2)})[at % 4])
        except InputError as error:
            assert len(str(error)) < 400, data
            continue
        assert jigsaw.parse(jigsaw.format_input(puzzle, format="json")) == puzzle, data
        read += 1
    assert RUNS / 20 < read < RUNS


def outcome(text, **reading):
    try:
        return load_puzzle(text, notify=ignore, **reading)
    except InputError as error:
        return error.line


@pytest.mark.parametrize("format", ["contest", None])
def test_a_comment_changes_no_puzzle(format):
    """A tidy file is split all at once, and one with a comment is classified line by line."""
    seeds = [b"1 2\n1 0 a 0 0\n2 0 0 0 a\n", b"2 1\n2 10 0 red 1\n1 1 99 B 0", b"3 1\n0 a 0 0\n0 b 0 a\n0 0 0 b\n"]
    seeds += [seeds[0].replace(b" ", b","), seeds[2].replace(b" ", b"\t")]
    for data in damaged(seeds):
        if data.isascii() and not set(data) & set(b"\r\"'=\x1a{[") and data.strip():
            text = data.decode()
            assert outcome(text, format=format) == outcome(text.replace("\n", " # a note\n"), format=format), data


def test_boards():
    answer = jigsaw.format_answer(jigsaw.solve(PUZZLE))
    table = "row,col,id,top,right,bottom,left\n0,0,1,0,1,2,0\n1,1,4,3,0,0,4\n"
    link = "board_w=2&board_h=2&board_pieces=001002003004&board_edges=abcaaadbceaadaae&placed=0-4-8-12"
    scored = 0
    for data in damaged([each.encode() for each in (answer, "Mine\n" + answer.replace(" ", ";"), table, link)]):
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            scored += jigsaw.score(PUZZLE, data).matched <= 4
    assert RUNS / 20 < scored < RUNS
