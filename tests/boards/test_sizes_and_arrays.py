"""`max_size` and `sizes` in every engine, and arrays and images in place of a sheet."""

import io
import random
import re
import threading
from collections import Counter

import numpy as np
import pytest
from PIL import Image

import shapes
import workloads
from tilewright import InputError, boards
from tilewright.boards import Sheet, reference
from tilewright.boards._engines import ENGINES
from tilewright.boards._solver import solve_cases, squares_of

MASK = np.array([[1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 0, 1]], bool)


def step_by_step(sheet, pattern, allowed):
    """The rule as it is worded: at each step, the largest allowed size that fits anywhere."""
    matrix = boards.ScoreMatrix(sheet, pattern=pattern)
    return list(iter(lambda: next(filter(None, map(matrix.cut, sorted(allowed, reverse=True))), None), None))


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_every_engine_cuts_only_the_allowed_sizes(kernel, pattern):
    rng = random.Random(pattern)
    for side in [12, 30, 70] * 4 + [300] * 4:
        mask = workloads.defects(rng.choice([0, 4 / side**2, 0.02]))(rng, side, side + 7)
        sheet = shapes.sheet([row ^ (1 << side + 7) - 1 for row in mask], side + 7, pattern)
        most = rng.choice([None, rng.randint(2, side // 2)])
        sizes = (
            [rng.randint(1, rng.choice([6, side // 2])) for _ in range(4)] if not most or rng.random() < 0.6 else None
        )
        expected = step_by_step(sheet, pattern, {n for n in sizes or range(1, most + 1) if n <= (most or n)})
        for engine in ENGINES if side < 100 and kernel == "portable" else ENGINES[:2]:
            options = {"engine": engine, "pattern": pattern, "max_size": most, "sizes": sizes}
            assert squares_of(sheet, **options) == expected
            assert squares_of(sheet, min_size=3, **options) == [cut for cut in expected if cut.size >= 3]
            assert list(solve_cases([sheet], **options)[0].items()) == list(Counter(n for *_, n in expected).items())


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"max_size": 3}, {3: 1, 2: 1, 1: 9}),
        ({"sizes": [2]}, {2: 5}),
        ({"sizes": np.array([1, 4, 2, 2]), "max_size": 3}, {2: 5, 1: 2}),
        ({"sizes": {5, 10**30}}, {}),
        ({"sizes": [4], "max_size": 3}, {}),
        ({"max_size": 10**30}, {4: 1, 2: 1, 1: 2}),
    ],
)
def test_every_function_takes_the_sizes(options, counts):
    options = options | {"pattern": "solid"}
    for module in boards, reference:
        assert module.solve(MASK, **options) == counts
        assert Counter(cut.size for cut in module.squares(MASK, **options)) == counts
    assert [outcome.value for outcome in boards.solve_many([MASK], **options)] == [counts]
    assert {int(n): int(k) for k, n in re.findall(r"(\d+) of side (\d+)", boards.draw(MASK, **options))} == counts


def test_sizes_may_be_an_iterator():
    assert [each.value for each in boards.solve_many([MASK] * 2, pattern="solid", sizes=iter([2]))] == [{2: 5}] * 2


@pytest.mark.parametrize("function", [boards.solve, boards.squares, boards.draw, boards.solve_many, reference.solve])
def test_bad_sizes(function):
    for name, value in [("max_size", 0), ("max_size", 2.0), *(("sizes", each) for each in ([], [0], [1.5], 2, "21"))]:
        with pytest.raises(InputError, match=name):
            function(MASK, **{name: value})


@pytest.mark.parametrize(
    "given",
    [
        MASK,
        MASK.tolist(),
        MASK * 0.5,
        memoryview(MASK),
        Image.fromarray(MASK),
        Image.fromarray(MASK * np.uint8(9) + 50),
    ],
    ids=["array", "lists", "floats", "buffer", "bitmap", "two greys"],
)
def test_an_array_or_an_image_stands_for_a_sheet(given):
    sheet = Sheet(MASK)
    for function in boards.solve, boards.squares, boards.draw, reference.solve, reference.squares:
        assert function(given, pattern="solid") == function(sheet, pattern="solid")
    assert [outcome.value for outcome in boards.solve_many([given])] == [boards.solve(sheet)]
    assert boards.ScoreMatrix(given).scores.tolist() == reference.ScoreMatrix(given).scores


def test_an_image_is_read_as_its_file_would_be_and_warns_at_the_callers_line():
    image, file = Image.fromarray(np.arange(24, dtype=np.uint8).reshape(4, 6) * 10), io.BytesIO()
    image.save(file, "png")
    with pytest.warns(UserWarning) as from_the_file:
        (sheet,) = boards.parse(file.getvalue())
    with pytest.warns(UserWarning) as from_the_image:
        assert boards.squares(image, pattern="solid") == boards.squares(sheet, pattern="solid")
    assert [str(each.message) for each in from_the_image] == [str(each.message) for each in from_the_file]
    assert from_the_image[0].filename == __file__


def test_a_list_of_sheets_is_not_taken_for_an_array():
    with pytest.raises(InputError, match="one Sheet, not a list"):
        boards.solve([Sheet(MASK)])


def test_a_sheet_gives_its_cells_as_booleans():
    for cols in 1, 7, 8, 9, 65:
        cells = np.random.default_rng(cols).random((5, cols)) < 0.5
        assert np.asarray(Sheet(cells)).dtype == bool and np.array_equal(Sheet(cells), cells)
    assert np.asarray(Sheet(MASK), float).sum() == 22.0


def test_an_array_that_another_thread_writes_to_is_read_once():
    """A second look at a NaN that has gone would blame a cell that never was one."""
    cells, done = np.ones((2, 4096)), threading.Event()

    def flicker():
        while not done.is_set():
            for value in (np.nan, 1.0) * 500:
                cells[1, 4095] = value

    writer, right = threading.Thread(target=flicker), Sheet(cells)
    writer.start()
    try:
        for _ in range(100):
            try:
                assert Sheet(cells) == right
            except InputError as error:
                assert "row 1, column 4095 is NaN" in str(error)
    finally:
        done.set()
        writer.join()
