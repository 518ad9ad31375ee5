"""The engine against the C baselines and the published counts."""

import csv
import random
import subprocess

import pytest

import workloads
from puzzles import planted, verify, with_two_labels_swapped
from tilewright import jigsaw

TAKE_MINUTES = {"pieces_07x07.txt", "pieces_09x09.txt"}


def textbook(baseline, text):
    return subprocess.run([baseline("jigsaw_first")], input=text, capture_output=True, text=True, check=True).stdout


def test_canonical_prints_the_textbooks_bytes(baseline):
    rng, impossible = random.Random(2), 0
    sizes = [(1, 1), (1, 2), (1, 7), (6, 1), (2, 2), (2, 5), (3, 3), (3, 4), (4, 3)]
    for number in range(360):
        puzzle = planted(rng, *sizes[number % len(sizes)], rng.randint(2, 5), zero_inside=number % 4 == 0)
        if number % 5 < 2:
            puzzle = with_two_labels_swapped(rng, puzzle)
        expected = textbook(baseline, jigsaw.format_input(puzzle))
        assert jigsaw.format_answer(jigsaw.solve(puzzle, strategy="canonical")) == expected
        impossible += expected == "impossible\n"
    assert impossible > 30


@pytest.mark.parametrize("seed", "kop")
def test_canonical_stays_the_textbooks_on_the_kernels(baseline, kernel, seed):
    """Each takes over a million placements, after which the search moves to the kernel and to several threads."""
    text = workloads.jigsaw(2, 12, 4, seed)
    solution = jigsaw.solve(jigsaw.parse(text), strategy="canonical", threads=3)
    assert jigsaw.format_answer(solution) == textbook(baseline, text)


def textbook_search(puzzle, most):
    """The textbook's board, as serials and labels, and its placements; or None beyond `most` of them."""
    ways = {}
    for serial, edges in puzzle.pieces:
        for shift in range(4):
            lying = edges[shift:] + edges[:shift]
            ways.setdefault((lying[0], lying[3]), []).append((serial, lying))
    board, used, placements = [], set(), 0

    def fill():
        nonlocal placements
        row, col = divmod(len(board), puzzle.cols)
        if row == puzzle.rows:
            return True
        needed = board[-puzzle.cols][1][2] if row else "0", board[-1][1][1] if col else "0"
        for serial, lying in ways.get(needed, ()):
            off_rim = (col == puzzle.cols - 1 and lying[1] != "0") or (row == puzzle.rows - 1 and lying[2] != "0")
            if serial in used or off_rim or placements > most:
                continue
            placements += 1
            board.append((serial, lying))
            used.add(serial)
            if fill():
                return True
            used.remove(board.pop()[0])
        return False

    return (board, placements) if fill() and placements <= most else None


def test_auto_gives_the_textbooks_answer_within_a_million_placements():
    """With few labels the engine merges twins, and must work out how far the textbook would have got."""
    longest = 0
    for seed in (4, 5, 9, 18, 26, 39):
        puzzle = planted(random.Random(seed), 4 + seed % 2, 5, 2 + seed % 3 // 2)
        if reached := textbook_search(puzzle, 1_000_000):
            assert [(each.serial, each.edges) for each in jigsaw.solve(puzzle, seed=seed).placements] == reached[0]
            longest = max(longest, reached[1])
    assert longest > 600_000


def owens_counts(public_data):
    with open(public_data / "owen" / "counts.tsv") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["file"] not in TAKE_MINUTES]
    assert len(rows) == 17
    return [
        (jigsaw.read(public_data / "owen" / r["file"]), int(r["solutions"]), int(r["up_to_rotation"])) for r in rows
    ]


def test_owens_counts(public_data, kernel):
    for puzzle, solutions, classes in owens_counts(public_data):
        count = jigsaw.count(puzzle)
        assert (count.solutions, count.up_to_rotation, count.complete) == (solutions, classes, True)


def test_listing_owens_solutions(public_data):
    for puzzle, solutions, _ in owens_counts(public_data)[:9]:
        listed = list(jigsaw.solutions(puzzle))
        assert len(listed) == len(set(listed)) == solutions
        verify(puzzle, listed[-1])


def test_the_estimate_for_owens_7x7_is_near_its_known_figures(public_data):
    """A row scan with a pinned corner makes 6.8e10 placements, and the best order somewhat fewer."""
    estimate = jigsaw.estimate(jigsaw.read(public_data / "owen" / "pieces_07x07.txt"))
    assert 2e10 < estimate.nodes < 1e11
    assert 2_518 < estimate.solutions < 251_880
    assert estimate.seconds > 0
