"""Each way of counting against the reference, and against formulas where no listing could reach."""

import contextlib
import itertools
import json
import math
import pickle
import platform
import random
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workloads
from helpers import figures, run
from puzzles import assorted, cells_of, mixed, planted, planted_in, spin
from tilewright import InputError, _native, jigsaw
from tilewright._base._run import run_terms
from tilewright.jigsaw import Count, Estimate, Hint, Piece, Puzzle, reference
from tilewright.jigsaw._flat import to_engine

METHODS = ("walk", "stream", "merge")
PLENTY = 1 << 30
FEW_LABELS = jigsaw.parse(workloads.jigsaw(6, 6, 2))
HUNGRY = jigsaw.format_input(jigsaw.generate(7, 7, labels=3))
linux_only = pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() != "x86_64",
    reason="needs a limit on address space, which emulators ignore",
)


def forced(puzzle, method, memory=PLENTY, threads=1):
    """The engine takes `memory` to the byte, where `jigsaw.count` grants a few megabytes besides."""
    tally = _native.jigsaw_count(to_engine(puzzle), None, memory, run_terms(threads=threads), method)
    return tally.solutions, tally.twelfths / 12 if tally.twelfths % 12 else tally.twelfths // 12, tally.complete


def forced_in_units(puzzle, method, memory=PLENTY):
    engine, terms = to_engine(puzzle), run_terms(threads=1)
    plan = _native.jigsaw_plan(engine, memory, terms, method)
    units = [_native.JigsawUnit(engine, plan["parts"][unit["part"]], unit["prefixes"]) for unit in plan["units"]]
    tallies = [unit.count(None, memory, terms, method) for unit in units]
    twelfths = sum(each.twelfths for each in tallies)
    return sum(each.solutions for each in tallies), twelfths / 12, all(each.complete for each in tallies)


def assert_every_method_gives(expected, puzzle):
    for method, memory in itertools.product(METHODS, (PLENTY, 2000, 0)):
        assert forced(puzzle, method, memory) == expected, (method, memory)
    for method in METHODS:
        assert forced_in_units(puzzle, method) == expected, method


def test_every_method_on_assorted_puzzles(kernel):
    for number in range(70):
        puzzle = assorted(10_000 * len(kernel) + number, pairs=True)
        assert_every_method_gives(figures(reference.count(puzzle)), puzzle)


def test_every_method_on_mixes_of_all_the_variants(kernel):
    for number in range(100):
        puzzle = mixed(1000 * len(kernel) + number)
        assert_every_method_gives(figures(reference.count(puzzle)), puzzle)


@pytest.mark.parametrize("usage", ["spare", "reuse"])
@pytest.mark.parametrize("turn", [True, False])
def test_classes_where_a_rotation_may_need_pieces_that_the_box_lacks(usage, turn):
    rng, uneven = random.Random(3), 0
    outlines = ["../..", ".#./###/.#.", "#.#/.../#.#", "?.?/.../?.?", "...", ".", "..#/#..", ".../.#./..."]
    for outline, symmetric in itertools.product(outlines * 3, (True, False)):
        terms = {"extra": rng.choice([1, 2, 3, 7]), "hints": rng.choice([0, 0, 1]), "symmetric": symmetric}
        puzzle = planted_in(rng, outline.split("/"), rng.choice([1, 2]), turn=turn, **terms, **{usage: True})
        if not turn:
            spun = [spin(piece.edges, turns) for piece in puzzle.pieces for turns in (1, 2, 3) if rng.random() < 0.6]
            puzzle = puzzle._replace(pieces=[*puzzle.pieces, *map(Piece, itertools.count(1000), spun[:20])])
        expected = forced(puzzle, "walk")
        assert_every_method_gives(expected, puzzle)
        uneven += expected[0] not in (expected[1], 2 * expected[1], 4 * expected[1])
    assert uneven > 3


@pytest.mark.parametrize(
    ("outline", "labels", "variants"),
    [
        ("...../...../...../.....", 4, {"extra": 2, "spare": True}),
        ("....?/....?/?????", 3, {"extra": 12, "spare": True}),
        ("#.....#/......./...#.../......./#.....#", 5, {}),
        ("...#.../...#.../...#...", 3, {"extra": 1, "spare": True}),
        ("..../..../..../....", 3, {"reuse": True, "hints": 2}),
    ],
    ids=["few spare", "many spare", "hole", "two parts", "reuse"],
)
def test_the_methods_agree_on_larger_outlines_and_boxes(outline, labels, variants, kernel):
    puzzle = planted_in(random.Random(5), outline.split("/"), labels, **variants)
    expected = forced(puzzle, "walk")
    assert expected[0] > 0 and figures(jigsaw.count(puzzle)) == expected
    for method, memory, threads in itertools.product(METHODS[1:], (PLENTY, 300_000), (1, 3)):
        assert forced(puzzle, method, memory, threads) == expected, (method, memory, threads)


def dominoes(outline):
    return Puzzle(len(outline), len(outline[0]), ["a000"], outline=outline, reuse=True)


def test_domino_tilings_have_their_published_counts():
    """Kasteleyn's count of a square, and the Aztec diamond's power of two."""
    assert jigsaw.count(dominoes(["." * 8] * 8)).solutions == 12_988_816
    assert jigsaw.count(dominoes(["." * 12] * 12), memory=1).solutions == 53_060_477_521_960_000
    assert jigsaw.count(dominoes(["." * 16] * 16)).solutions == 2_444_888_770_250_892_795_802_079_170_816
    half = [("." * 2 * row).center(16, "#") for row in range(1, 9)]
    assert jigsaw.count(dominoes(half + half[::-1])).solutions == 2**36
    assert figures(jigsaw.count(dominoes(["#.......", *["." * 8] * 6, ".......#"]))) == (0, 0, True)


def test_domino_tilings_have_the_classes_that_examining_each_one_gives():
    half = [("." * 2 * row).center(8, "#") for row in range(1, 5)]
    for outline in (["." * 6] * 6, ["." * 5] * 6, half + half[::-1]):
        assert_every_method_gives(forced(dominoes(outline), "walk"), dominoes(outline))


def test_a_long_strip_of_many_reusable_tiles_has_the_count_of_its_formula():
    tiles = [(f"t{kind}", "a", "b", "a") for kind in range(40)]
    assert jigsaw.count(Puzzle(1, 4000, tiles, border=False, turn=False, reuse=True)).solutions == 40**4000


def own_rotation(rng, rows, cols, turns, turn, border):
    """The pieces of a picture that so many quarter turns leave unchanged, with up to two of them hinted."""
    labels = {}

    def label(row, col, side):
        joint = (2 * row + 1 - rows + (-1, 0, 1, 0)[side], 2 * col + 1 - cols + (0, 1, 0, -1)[side])
        images = [joint, (-joint[0], -joint[1])]
        images += [(x, -y) for y, x in images if turns == 1]
        is_outer = abs(joint[0]) == rows or abs(joint[1]) == cols
        return "0" if border and is_outer else labels.setdefault(min(images), rng.choice("aab"))

    pieces = [[label(row, col, side) for side in range(4)] for row in range(rows) for col in range(cols)]
    cells = rng.sample(range(rows * cols), rng.choice([0, 1, 1, 2]))
    hints = [Hint(*divmod(cell, cols), cell + 1, rng.choice([None, 0])) for cell in cells]
    return Puzzle(rows, cols, pieces, hints=hints, turn=turn, border=border)


@pytest.mark.parametrize("turn", [True, False])
def test_classes_where_no_piece_can_be_pinned(turn):
    rng, uneven = random.Random(7), 0
    shapes = [(2, 2, 1, False), (2, 2, 2, False), (1, 5, 2, False), (2, 3, 2, False), (3, 4, 2, True), (2, 5, 2, True)]
    shapes += [(3, 3, 1, True), (3, 3, 2, True), (4, 4, 1, True), (4, 4, 2, True), (3, 5, 2, True)]
    for rows, cols, turns, border in shapes * 8:
        puzzle = own_rotation(rng, rows, cols, turns, turn, border)
        expected = forced(puzzle, "walk") if rows * cols > 12 else figures(reference.count(puzzle))
        assert_every_method_gives(expected, puzzle)
        uneven += expected[0] not in (expected[1], 2 * expected[1], 4 * expected[1])
    assert uneven > (20 if turn else 3)


@pytest.mark.parametrize(
    ("size", "variants"),
    [((5, 5, 3), {}), ((4, 7, 5), {}), ((3, 3, 3), {"border": False}), ((7, 7, 11), {}), ((9, 9, 8), {"turn": False})],
)
def test_the_methods_agree_where_lists_fill_and_threads_share(size, variants, kernel):
    """The last two need two words to a board."""
    puzzle = planted(random.Random(5), *size, **variants)
    expected = forced(puzzle, "walk")
    for method, memory, threads in itertools.product(METHODS[1:], (PLENTY, 300_000), (1, 3)):
        assert forced(puzzle, method, memory, threads) == expected, (method, memory, threads)


def test_a_board_with_two_labels_has_its_known_count():
    assert figures(jigsaw.count(FEW_LABELS)) == figures(jigsaw.count(FEW_LABELS, memory=1))
    assert f"{jigsaw.count(FEW_LABELS).up_to_rotation:.5e}" == "8.07854e+08"


def strip(*copies):
    """Every piece fits every other, so each order of them is a picture."""
    pieces = [(f"t{kind}", "a", f"b{kind}", "a") for kind, n in enumerate(copies) for _ in range(n)]
    return Puzzle(1, len(pieces), pieces, border=False, turn=False)


def orders(*copies):
    return math.factorial(sum(copies)) // math.prod(map(math.factorial, copies))


@pytest.mark.parametrize("copies", [(34, 34), (20, 20, 21), (70, 71), (40, 30, 30), (400, 500)], ids=str)
def test_a_strip_has_the_count_of_its_formula(copies, tmp_path):
    expected = (orders(*copies), orders(*copies), True)
    assert expected[0] > 2**64
    assert figures(jigsaw.count(strip(*copies))) == expected
    assert figures(jigsaw.count(strip(*copies), journal=tmp_path / "journal", threads=2)) == expected


def test_a_strip_of_turning_pieces_has_the_classes_of_its_formula():
    """Each piece shows `a` sideways in two ways, and a half turn keeps 2**100 such pictures, and both others."""
    puzzle = Puzzle(1, 200, [("x", "a", "y", "a")] * 200, border=False)
    assert figures(jigsaw.count(puzzle)) == (2**200 + 2, (2**200 + 2**100) // 2 + 2, True)


def test_a_count_of_any_length_is_printed_and_stored(tmp_path):
    """Python can be told to refuse 640 digits, as it refuses 4,300 unasked."""
    puzzle = strip(1100, 1100)
    (tmp_path / "puzzle").write_text(jigsaw.format_input(puzzle, format="json"))
    command = [sys.executable, "-X", "int_max_str_digits=640", "-m", "tilewright", "jigsaw", "count", "puzzle"]
    for flags in (["--journal", "journal"], ["--journal", "journal", "--json"]):
        text = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, check=True, text=True).stdout
        assert f" {orders(1100, 1100)}" in text
    assert (
        repr(Count(10**5000, 1, True, 0)) == f"Count(solutions=1{'0' * 5000}, up_to_rotation=1, complete=True, nodes=0)"
    )


def test_a_limit_stops_a_count_that_could_not_be_listed():
    assert figures(jigsaw.count(FEW_LABELS, limit=10**8)) == (4 * 10**8, 10**8, False)
    assert figures(jigsaw.count(strip(70, 71), limit=10**30)) == (10**30, 10**30, False)


def test_ctrl_c_carries_lower_bounds():
    def interrupt(progress):
        if progress.nodes > 2_000_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        jigsaw.count(jigsaw.parse(workloads.jigsaw(8, 8, 2)), progress=interrupt)
    count = stopped.value.count
    assert not count.complete and 0 < count.up_to_rotation <= count.solutions


def test_a_long_count_by_levels_has_a_useful_bound_before_its_first_levels():
    def interrupt(progress):
        if progress.nodes > 2_000_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        jigsaw.count(jigsaw.generate(8, 8, labels=3), progress=interrupt)
    assert stopped.value.count.solutions > 1000  # the sample alone finds 20


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_ctrl_c_prints_lower_bounds_and_exits_130(flags):
    code = """if True:
        import sys
        from tilewright._cli import _progress, main
        def interrupt(self, progress):
            if progress.nodes > 2_000_000:
                raise KeyboardInterrupt
        _progress.ProgressBar.__enter__ = lambda self: interrupt.__get__(self)
        sys.exit(main())
    """
    command = [sys.executable, "-c", code, "jigsaw", "count", *flags]
    done = subprocess.run(command, input=workloads.jigsaw(8, 8, 2), capture_output=True, text=True)
    assert done.returncode == 130, done.stderr
    if flags:
        printed = json.loads(done.stdout)
        assert (printed["status"], printed["complete"], printed["solutions"] > 0) == ("interrupted", False, True)
    else:
        assert done.stdout.startswith("at least ") and not done.stdout.startswith("at least 0")


def under_a_memory_limit(code, *args):
    """`limit(megabytes)` leaves the process that much more address space."""
    start = """if True:
        import resource, sys
        from tilewright import jigsaw
        from tilewright._cli import main
        def limit(megabytes):
            used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
"""
    command = [sys.executable, "-c", start + textwrap.indent(textwrap.dedent(code), " " * 8), *args]
    return subprocess.run(command, input=HUNGRY, capture_output=True, text=True, timeout=100)


@linux_only
@pytest.mark.parametrize("in_units", [False, True])
@pytest.mark.parametrize(("megabytes", "threads"), [(50, 1), (40, 32), (120, 32), (320, 32)])
def test_a_count_fits_the_processs_memory_limit(megabytes, threads, in_units, tmp_path):
    flags = ["--time-limit=1.5", f"--threads={threads}", *[f"--journal={tmp_path / 'journal'}"] * in_units]
    done = under_a_memory_limit(f"limit({megabytes}); sys.exit(main())", "jigsaw", "count", *flags)
    assert (done.returncode, done.stdout[:9]) == (3, "at least "), done.stderr


@linux_only
def test_memory_that_is_refused_all_the_same_ends_the_command_with_the_bounds_so_far():
    code = """
        from tilewright.jigsaw._counting import _counter
        _counter.memory_budget = lambda *_: limit(25) or 1 << 30
        sys.exit(main())
    """
    done = under_a_memory_limit(code, "jigsaw", "count", "--threads=1", "--json")
    assert done.returncode == 2 and "memory" in done.stderr, done.stderr
    printed = json.loads(done.stdout)
    assert (printed["status"], printed["complete"], printed["solutions"] > 0) == ("error", False, True)


@linux_only
@pytest.mark.parametrize("method", METHODS[1:])
def test_each_method_survives_a_refusal_of_memory(method):
    code = """
        from tilewright._base._run import run_terms
        from tilewright._native import jigsaw_count
        from tilewright.jigsaw._flat import to_engine
        engine = to_engine(jigsaw.parse(sys.stdin.read()))
        for megabytes, threads in (6, 1), (11, 2), (20, 1):
            limit(megabytes)
            print(type(jigsaw_count(engine, None, 1 << 30, run_terms(threads=threads), sys.argv[1]).raised).__name__)
    """
    assert under_a_memory_limit(code, method).stdout.split() == ["MemoryError"] * 3


@pytest.mark.parametrize(("size", "code"), [("500M", 0), ("1.5gib", 0), ("1", 0), ("0", 2), ("-1", 2), ("lots", 2)])
def test_the_memory_flag(size, code):
    done = run("jigsaw", "count", f"--memory={size}", stdin=workloads.jigsaw(3, 3, 2))
    assert (done.returncode, "500M or 2G" in done.stderr) == (code, code == 2)


@pytest.mark.parametrize("memory", [0, -1, 1.5, "1G", True])
def test_memory_is_a_whole_number_of_bytes(memory):
    with pytest.raises(InputError, match="memory"):
        jigsaw.count(FEW_LABELS, memory=memory)


def test_the_estimate_for_macmahons_squares_is_near_their_count():
    squares = sorted({min(edges[at:] + edges[:at] for at in range(4)) for edges in itertools.product("0ab", repeat=4)})
    puzzle = Puzzle(4, 6, squares)
    estimate, count = jigsaw.estimate(puzzle), jigsaw.count(puzzle)
    assert figures(count) == (106_624, 53_312, True)
    # Whether its trial finishes, and so whether the work is known, depends on the machine's speed.
    assert 1 / 2 < estimate.solutions / count.solutions < 2
    assert estimate.nodes is None or 1 / 5 < estimate.nodes / count.nodes < 5


def test_an_estimate_names_the_method():
    assert jigsaw.estimate(FEW_LABELS).method == "merge"
    assert jigsaw.estimate(jigsaw.parse(workloads.jigsaw(2, 3, 4))).method == "walk"


def test_an_estimate_says_that_a_time_is_unknown_rather_than_guess_it():
    """The model of merging gives days for this count, which takes seconds."""
    done = run("jigsaw", "estimate", stdin=jigsaw.format_input(jigsaw.generate(20, 3, labels=2)))
    assert "placements: unknown" in done.stdout and "time: unknown" in done.stdout and "--time-limit" in done.stderr


def test_the_estimate_for_owens_10x10_is_not_minutes(public_data):
    """One solution of it took 180 years of one core."""
    estimate = jigsaw.estimate(jigsaw.read(public_data / "owen" / "pieces_10x10.txt"), threads=1)
    assert estimate.seconds is None or estimate.seconds > 10 * 365 * 86400


def test_an_estimate_uses_no_formula_for_pieces_that_may_be_left_out():
    puzzle = jigsaw.generate(14, 14, labels=17)
    assert (
        jigsaw.estimate(Puzzle(14, 14, [*(each.edges for each in puzzle.pieces), "abcd"], spare=True)).solutions is None
    )


def test_the_figures_make_rows_of_a_data_frame():
    assert Count(8, 2, True, 40).as_dict() == {"solutions": 8, "up_to_rotation": 2, "complete": True, "nodes": 40}
    assert Estimate(**Estimate(1.0, None, 3.0, "merge").as_dict()).method == "merge"


def test_an_estimate_keeps_its_released_shape():
    released = (
        b"c__builtin__\ngetattr\np0\n(ctilewright.jigsaw._model\nEstimate\np1\nV_trusted\np2\ntp3\nRp4\n("
        b"F1.0\nF2.0\nNtp5\nRp6\n."
    )
    assert pickle.loads(released) == Estimate(1.0, 2.0, None) == Estimate(1.0, 2.0, None, "merge", True)
    match pickle.loads(pickle.dumps(Estimate(1.0, 2.0, 3.0, "merge", True))):
        case Estimate(nodes, seconds, solutions, method=method):
            assert (nodes, seconds, solutions, method) == (1.0, 2.0, 3.0, "merge")
        case _:
            pytest.fail("no match")


VARIANTS = st.tuples(st.booleans(), st.booleans(), st.sampled_from([None, None, 2, 2, 3, 65534]))
NUMBERS = st.integers(0, 5) | st.sampled_from([-1, 4096, 65535, 65536, 2**63, 2**64 - 1])
REFUSALS = ValueError, OverflowError, TypeError  # a panic is no `Exception`


@settings(max_examples=300)
@given(st.data(), st.integers(1, 3), st.integers(1, 2), VARIANTS, st.sampled_from([None, *METHODS]))
def test_no_puzzle_makes_the_counter_panic(data, rows, cols, variants, method):
    length = 4 * rows * cols
    labels = data.draw(st.lists(st.sampled_from([0, 0, 0, 1, 2, 3, 65534, 65535]), min_size=length, max_size=length))
    hints = data.draw(st.lists(st.tuples(NUMBERS, NUMBERS, st.none() | NUMBERS), max_size=2))
    try:
        engine, terms = _native.Jigsaw(rows, cols, labels, hints, *variants), run_terms(threads=1)
    except REFUSALS:
        return
    found = _native.jigsaw_count(engine, 1, PLENTY, terms, method).solutions
    assert (found > 0) == (_native.jigsaw_estimate(engine, PLENTY, terms).solutions > 0)
    _native.jigsaw_plan(engine, PLENTY, terms, method)


@settings(max_examples=200)
@given(st.data(), st.integers(0, 100), st.sampled_from([None, *METHODS]))
def test_no_stored_plan_makes_the_counter_panic(data, seed, method):
    puzzle = (assorted if seed % 2 else mixed)(seed, most_cells=6)
    pins = {"piece": NUMBERS, "cell": st.none() | NUMBERS, "turns": st.lists(NUMBERS, max_size=3)}
    required = {
        "order": st.permutations(range(len(cells_of(puzzle)))) | st.lists(NUMBERS, max_size=6),
        "pin": st.none() | st.fixed_dictionaries(pins),
        "weight": st.sampled_from([None, 1, 2, 4]) | NUMBERS,
    }
    optional = {"twelfths": NUMBERS, "fixed_by": NUMBERS, "hints_after": st.lists(NUMBERS, max_size=2)}
    part = data.draw(st.fixed_dictionaries(required, optional=optional))
    prefixes = data.draw(st.just([[]]) | st.lists(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=7), max_size=2))
    with contextlib.suppress(*REFUSALS):
        tally = _native.JigsawUnit(to_engine(puzzle), part, prefixes).count(None, PLENTY, run_terms(), method)
        assert tally.complete
        if prefixes == [[]] and not (part["pin"] or part.get("fixed_by") or part.get("hints_after")):
            weight = 1 if part["weight"] is None else part["weight"]
            assert tally.solutions == jigsaw.count(puzzle).solutions * weight
