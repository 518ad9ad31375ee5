"""Every cut's position, on every kernel, against the reference; larger sheets against other answers."""

import functools
import random
import subprocess
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapes
import workloads
from tilewright import boards
from tilewright.boards import Sheet, reference
from tilewright.boards._solver import solve_cases

PATTERNS = ["checker", "solid"]
expected_squares = functools.cache(reference.squares)  # shared by the kernels


def assert_cut_like_the_reference(sheet, pattern, min_size=3):
    expected = expected_squares(sheet, pattern=pattern)
    assert tuple(boards.squares(sheet, pattern=pattern)) == expected
    assert list(boards.solve(sheet, pattern=pattern).items()) == list(Counter(cut.size for cut in expected).items())
    larger = tuple(cut for cut in expected if cut.size >= min_size)
    assert tuple(boards.squares(sheet, pattern=pattern, min_size=min_size)) == larger


def rectangles(rows, cols, *each):
    """A mask with 1s in each (top, left, height, width)."""
    mask = np.zeros((rows, cols), bool)
    for top, left, height, width in each:
        mask[top : top + height, left : left + width] = True
    return mask


@pytest.mark.parametrize("engine", [boards, reference])
@pytest.mark.parametrize(
    ("digits", "corners"),
    [
        ("258", [(0, 1)]),
        ("1A4", [(0, 2), (1, 0)]),
        ("69A548", [(0, 0), (0, 2), (2, 0), (2, 2), (4, 0)]),
    ],
)
def test_ties_go_to_the_topmost_and_then_the_leftmost(engine, digits, corners):
    sheet = Sheet([[int(bit) for bit in f"{int(digit, 16):04b}"] for digit in digits])
    assert list(engine.squares(sheet, min_size=2)) == [(row, col, 2) for row, col in corners]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_sheet_of_up_to_ten_cells_and_of_three_by_four(kernel, pattern):
    sizes = [(rows, cols) for rows in range(1, 11) for cols in range(1, 10 // rows + 1)]
    for rows, cols in [*sizes, (3, 4)]:
        for number in range(1 << rows * cols):
            values = [number >> row * cols & (1 << cols) - 1 for row in range(rows)]
            assert_cut_like_the_reference(Sheet._from_row_values(values, cols), pattern)


@st.composite
def masks(draw):
    rows = draw(st.integers(1, 20))
    cols = draw(st.integers(1, 20) | st.sampled_from([63, 64, 65, 66, 127, 128, 129, 130, 256, 257]))
    mask = [(1 << cols) - 1] * rows
    patch = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1), st.integers(1, 9), st.integers(1, 70))
    for top, right, height, width in draw(st.lists(patch, max_size=25)):
        flip = (1 << width) - 1 << right & (1 << cols) - 1
        mask[top : top + height] = [row ^ flip for row in mask[top : top + height]]
    return mask, cols


def test_sheets_with_widths_around_whole_words(kernel):
    @settings(max_examples=100)
    @given(masks(), st.sampled_from(PATTERNS), st.integers(1, 9))
    def check(mask, pattern, min_size):
        assert_cut_like_the_reference(shapes.sheet(*mask, pattern), pattern, min_size)

    check()


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("shape", shapes.SHAPES)
def test_each_shape(kernel, shape, pattern):
    for rows, cols in (110, 131), (1, 700), (700, 1), (2, 600), (600, 2):
        assert_cut_like_the_reference(shapes.sheet(shapes.SHAPES[shape](rows, cols), cols, pattern), pattern)


# The method changes after 4 and 64, and its level after each power of two.
@pytest.mark.parametrize("size", [2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129])
def test_overlapping_squares_on_either_side_of_each_switch(kernel, size):
    top_right, bottom_left = (0, 1, size, size), (1, 0, size, size)
    wide = (2, size + 2, size, 2 * size - 1)
    for rows, cols, each in (size + 1, size + 1, [top_right, bottom_left]), (size + 2, 3 * size + 1, [top_right, wide]):
        for min_size in size, size + 1:
            assert_cut_like_the_reference(Sheet(rectangles(rows, cols, *each)), "solid", min_size)
    corridor = rectangles(size, 2 * size + 70, (0, 0, size, 2 * size + 70))
    for mask in corridor, corridor.T:
        assert_cut_like_the_reference(Sheet(mask), "solid")


@pytest.mark.parametrize("cols", [256, 257, 512, 513, 2040, 2041])
def test_widths_on_either_side_of_each_layout(kernel, cols):
    mask = workloads.defects(0.03)(random.Random(cols), 9, cols)
    assert_cut_like_the_reference(shapes.sheet(mask, cols, "checker"), "checker")


@pytest.mark.parametrize("name", ["sample", "small", "large"])
def test_the_contest_answers(kernel, public_data, name):
    for engine in "rust", "matrix":
        answer = boards.format_answer(solve_cases(boards.read(public_data / "codejam" / f"{name}.in"), engine=engine))
        assert answer.encode() == (public_data / "codejam" / f"{name}.ans").read_bytes()


@functools.cache
def large_case(name, program):
    rows, cols = 1100, 1300
    text = workloads.sheet(shapes.SHAPES[name](rows, cols), cols) if name in shapes.SHAPES else None
    text = text or workloads.boards(name, rows, cols)
    return boards.parse(text)[0], subprocess.check_output([program], input=text, text=True)


@pytest.mark.parametrize("name", [*workloads.FAMILIES, *shapes.SHAPES])
def test_larger_sheets_agree_with_the_baseline(kernel, baseline, name):
    sheet, answer = large_case(name, baseline("boards"))
    assert boards.format_answer([boards.solve(sheet)]) == answer
    assert boards.format_answer([boards.ScoreMatrix(sheet).cut_all()]) == answer


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("shape", ["disc", "rings", "triangle", "diagonals", "staircase"])
def test_the_squares_cover_exactly_what_they_should(kernel, shape, pattern):
    rows, cols = 900, 1001
    sheet = shapes.sheet(shapes.SHAPES[shape](rows, cols), cols, pattern)
    top, left, size = np.asarray(boards.squares(sheet, pattern=pattern)).T
    edges = np.zeros((rows + 1, cols + 1), int)
    for down, along in (0, 0), (0, 1), (1, 0), (1, 1):
        np.add.at(edges, (top + down * size, left + along * size), (-1) ** (down + along))
    cells = np.unpackbits(np.frombuffer(sheet._bits, np.uint8).reshape(rows, -1), axis=1, count=cols)
    assert (edges.cumsum(0).cumsum(1)[:rows, :cols] == (cells if pattern == "solid" else 1)).all()
    assert (np.lexsort((left, top, -size)) == np.arange(len(size))).all()


def test_sides_beyond_sixteen_bits(kernel):
    side, length = 70, 70_010
    mask = np.ones((side, length), bool)
    steps = range(0, length - side + 1, side)
    assert boards.squares(Sheet(mask), pattern="solid", min_size=11) == [(0, col, side) for col in steps]
    assert boards.squares(Sheet(mask.T), pattern="solid", min_size=11) == [(row, 0, side) for row in steps]
    assert boards.solve(Sheet(mask), pattern="solid") == {side: 1000, 10: 7}


def test_threads_change_nothing():
    tile = shapes.sheet(workloads.defects(1e-4)(random.Random(1), 1024, 8192), 8192, "checker")
    sheet = Sheet._trusted(9 * 1024, 8192, tile._bits * 9)
    assert boards.squares(sheet, min_size=2, threads=1) == boards.squares(sheet, min_size=2, threads=7)
