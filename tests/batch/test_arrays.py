"""`jigsaw.solve_array` and `count_array`: each item gets what a single call gives it."""

import pickle
import random

import numpy as np
import pytest

import workloads
from batch_helpers import HOPELESS
from helpers import figures, interrupted_after
from puzzles import planted, with_two_labels_swapped
from tilewright import InputError, jigsaw
from tilewright.jigsaw._solver import search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
VARIANTS = [
    {"turn": turn, "border": border, "match": match}
    for turn in (True, False)
    for border in (True, False)
    for match in ("same", "opposite")
]


def array_of(puzzles, spacing=1):
    def number(label):
        return 0 if label == "0" else (ord(label[-1]) - 96) * spacing * (-1 if label[0] == "-" else 1)

    labels = [[number(label) for piece in puzzle.pieces for label in piece.edges] for puzzle in puzzles]
    return np.array(labels).reshape(-1, puzzles[0].rows, puzzles[0].cols, 4)


def singly(labels, **variants):
    return [jigsaw.Puzzle(*item.shape[:2], item.reshape(-1, 4).tolist(), **variants) for item in labels]


def assorted(rows, cols, count, **variants):
    """With twins, symmetric pictures and rims inside. Some are impossible."""
    rng = random.Random(rows * cols)
    made = [planted(rng, rows, cols, 1 + n % 4, zero_inside=n % 5 == 0, **variants) for n in range(count)]
    return [with_two_labels_swapped(rng, each) if n % 3 == 0 else each for n, each in enumerate(made)]


def assert_as_single_calls(found, puzzles, strategy="auto", seed=0):
    for item, puzzle in enumerate(puzzles):
        single = search(puzzle, strategy, seed, None, 1, None)
        placed = [(each.serial - 1, each.turns) for each in single.placements] or [(-1, -1)] * len(puzzle.pieces)
        assert list(zip(found.pieces[item].flat, found.turns[item].flat, strict=True)) == placed
        assert (found.status[item], found.nodes[item]) == (single.solution is not None, single.nodes)


@pytest.mark.parametrize("variants", VARIANTS, ids=lambda each: "-".join(map(str, each.values())))
def test_each_variant_gets_the_answers_and_counts_of_single_calls(variants):
    for size, spacing in ((2, 2), 1), ((1, 3), 8000), ((3, 3) if variants["border"] else (2, 3), 1):
        labels = array_of(assorted(*size, 24, **variants), spacing)
        puzzles = singly(labels, **variants)
        assert_as_single_calls(jigsaw.solve_array(labels, **variants), puzzles)
        for limit in None, 2:
            counted = zip(*jigsaw.count_array(labels, limit=limit, **variants), strict=True)
            assert list(counted) == [figures(jigsaw.count(puzzle, limit=limit, threads=1)) for puzzle in puzzles]


def test_hard_items_among_easy_ones_get_the_whole_portfolio():
    texts = [workloads.jigsaw(7, 7, 4 if n % 40 == 7 else 26, str(n)) for n in range(150)]
    labels = array_of(list(map(jigsaw.parse, texts)))
    found = jigsaw.solve_array(labels, seed=3, threads=1)
    assert found.nodes.max() > 10_000
    assert_as_single_calls(found, singly(labels), seed=3)
    threaded = jigsaw.solve_array(labels, seed=3, threads=3)
    assert (threaded.pieces == found.pieces).all() and (threaded.turns == found.turns).all()


def test_the_time_limit_is_for_each_item():
    labels = array_of([jigsaw.parse(text) for text in (workloads.jigsaw(16, 16, 1), HOPELESS) * 2])
    found = jigsaw.solve_array(labels, time_limit=0.05)
    assert found.status.tolist() == [1, -1, 1, -1] and found.nodes[1] > 10_000
    assert (found.pieces[1::2] == -1).all() and (found.turns[1::2] == -1).all()
    assert jigsaw.count_array(labels, time_limit=0.05).complete.tolist() == [True, False] * 2


def test_a_count_too_large_for_the_array_is_a_lower_bound(monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_WITHOUT", "light")
    monkeypatch.setattr("tilewright.jigsaw._engines.count", lambda *_, **__: jigsaw.Count(2**64, 2**62, True, 0))
    counted = jigsaw.count_array(np.zeros((1, 1, 1, 4), int))
    assert [each[0] for each in counted] == [2**63 - 1, 2**62, False]


def test_progress_and_ctrl_c_end_an_endless_item():
    labels = array_of([jigsaw.parse(text) for text in (HOPELESS, workloads.jigsaw(16, 16, 1))])

    def progress(report):
        if report.nodes:
            raise LookupError(report.done, report.nodes)

    with pytest.raises(LookupError, match=r"0\.5, 1"):
        jigsaw.solve_array(labels, progress=progress)
    with pytest.raises(KeyboardInterrupt), interrupted_after(0.1):
        jigsaw.solve_array(labels)


def test_any_integer_type_and_layout_will_do():
    labels = array_of(assorted(2, 3, 10))
    expected = jigsaw.solve_array(labels)
    assert type(pickle.loads(pickle.dumps(expected))) is jigsaw.SolvedArray
    others = [labels.astype(kind) for kind in ("u1", "i1", ">i4", "u8", object)]
    for other in *others, np.asfortranarray(labels), labels.repeat(2, 0)[::2], labels.tolist():
        assert all(map(np.array_equal, jigsaw.solve_array(other), expected))
    assert [each.shape for each in jigsaw.solve_array(labels[:0])] == [(0,), (0, 2, 3), (0, 2, 3), (0,)]
    assert jigsaw.count_array(labels[:0]).complete.shape == (0,)


def spoilt(label, kind=np.int64):
    labels = np.zeros((300, 1, 1, 4), kind)
    labels[[271, 290], 0, 0, 2] = label
    return labels


@pytest.mark.parametrize("function", [jigsaw.solve_array, jigsaw.count_array])
@pytest.mark.parametrize(
    ("labels", "keywords", "message"),
    [
        (spoilt(65_536), {}, "item 271 has the label 65536"),
        (spoilt(-1), {}, 'item 271 has the label -1.*match="opposite"'),
        (spoilt(-32_768), {"match": "opposite"}, "item 271 has the label -32768"),
        (spoilt(2**63, np.uint64), {}, "item 271 has the label"),
        (spoilt(2**70, object), {}, "item 271"),
        (spoilt(None, object), {}, "item 271 has None"),
        (spoilt(np.nan, float), {}, "item 271 holds float64"),
        (spoilt(True, bool), {}, "holds bool"),
        (np.ma.masked_equal(spoilt(5), 5), {}, "item 271 has a label that is masked"),
        ([[[[0] * 4]], [[[0] * 3]]], {}, r"item 1 has \(1, 1, 3\)"),
        (np.zeros((2, 2, 4), int), {}, "for one puzzle"),
        (np.zeros((2, 0, 2, 4), int), {}, "rows"),
        (np.zeros((1, 65, 64, 4), int), {}, "4,096"),
        ("puzzles.txt", {}, "shape"),
        (spoilt(0), {"match": "halves"}, "match"),
        (spoilt(0), {"turn": 1}, "turn"),
        (spoilt(0), {"threads": 0}, "threads"),
    ],
    ids=range(17),
)
def test_a_wrong_array_is_an_error_that_names_the_item(function, labels, keywords, message):
    with pytest.raises(InputError, match=message):
        function(labels, **keywords)


def test_no_long_search_comes_before_an_error():
    labels = array_of([jigsaw.parse(HOPELESS)]).repeat(70, 0)
    labels[69, 0, 0, 0] = -1
    with pytest.raises(InputError, match="item 69"):
        jigsaw.solve_array(labels, threads=1)
