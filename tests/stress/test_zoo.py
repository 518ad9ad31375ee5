"""Every wrong solver is caught and shrunk, and no right one is accused. Runs bound these tests, never the clock."""

import itertools
from functools import cache

import pytest

from tilewright import TimeLimitExceeded, boards, jigsaw
from tilewright._base._dice import Dice
from tilewright._judging._contest import CRASH, WRONG
from tilewright._stress._hunt import Hunt, Shrinker
from tilewright._stress._program import Program
from tilewright.boards import _validator as sheets_validator
from tilewright.boards._testing._contest import Contest as Boards
from tilewright.jigsaw import _validator as puzzle_validator
from tilewright.jigsaw._testing import _effort
from tilewright.jigsaw._testing._contest import Contest as Jigsaw

PROBLEMS = {"jigsaw": Jigsaw, "boards": Boards}
VALIDATORS = {"jigsaw": puzzle_validator, "boards": sheets_validator}
NO_HURRY = 600
PYTHON_RUNS = 200  # what a solver in Python gets through in the default time, with some to spare

# The fault, its kind, and the most pieces or cells that it may be shrunk to.
JIGSAW_ZOO = [
    ("misses-turn-3", WRONG, 2),
    ("flips", WRONG, 6),
    ("uses-twice", WRONG, 6),
    ("never-frees", WRONG, 6),
    ("prints-unturned", WRONG, 2),
    ("ignores-above", WRONG, 9),
    ("no-bottom-rim", WRONG, 12),
    ("first-turn-only", WRONG, 12),
    ("false-symmetry", WRONG, 12),
    ("pins-a-corner", WRONG, 6),
    ("remembers-only-pieces", WRONG, 12),
    ("backtracks-by-12", WRONG, 20),
    ("skips-twins", WRONG, 2),
    ("twins-by-sorted-labels", WRONG, 6),
    ("serial-by-labels", WRONG, 2),
    ("drops-symmetric", WRONG, 9),
    ("index-for-serial", WRONG, 1),
    ("short-serial", WRONG, 1),
    ("needs-four-corners", WRONG, 2),
    ("rows-for-columns", WRONG, 2),
    ("table-ends-at-y", CRASH, 2),
    ("mask-of-64", WRONG, 70),
    ("array-of-99", CRASH, 100),
]
BOARDS_ZOO = [
    ("bottom-first", WRONG, 16),
    ("right-first", WRONG, 16),
    ("left-before-top", WRONG, 16),
    ("stale-above", WRONG, 24),
    ("stale-left", WRONG, 16),
    ("stale-corner", WRONG, 24),
    ("repair-of-1", WRONG, 32),
    ("repair-of-16", WRONG, 1200),
    ("no-diagonal", WRONG, 8),
    ("low-bit-first", WRONG, 16),
    ("cuts-left-over", WRONG, 8),
    ("counts-left-over", WRONG, 12),
    ("row-in-bits-64", WRONG, 136),
    ("results-of-99", CRASH, 400),
    ("array-of-500", CRASH, 504),
    ("byte-score", WRONG, 256 * 256),
    ("short-count", WRONG, 66_000),
    ("queue-of-200000", CRASH, 201_000),
]
# Tables of a fixed size. Shrinking these takes thousands of runs and shows nothing more.
TABLES = {
    "jigsaw": ["table-of-5", "table-of-16", "backwards-table-of-16", "index-of-5", "index-of-16", "index-of-64"],
    "boards": ["ties-of-65536", "sizes-of-32"],
}
# More faults, which only `suite` is held to.
RARER = {
    "jigsaw": """misses-turn-1 misses-turn-2 misses-turn-4 inner-misses-turn one-axis-symmetry one-turn-if-symmetric
        one-turn-if-three-alike drops-plain o-for-zero two-zeros-at-most nine-rows nine-columns needs-two-columns
        needs-two-pieces needs-inner-pieces pins-first-corner table-by-serial mask-of-32 backtracks-by-50 keeps-rows-1
        keeps-rows-5 gives-up-after-1000 remembers-only-edges no-top-rim no-left-rim no-right-rim ignores-beside
        a-for-zero z-for-zero never-impossible shouts prints-by-columns""",
    "boards": """repair-of-250 repair-falls-short two-corners-checked drops-stale black-corner-only sides-to-511
        never-whole sizes-of-80 always-lists-1 short-count-above-1 needs-two-rows row-in-bits-32 row-in-bits-256
        letters-off-by-one""",
}
EVERY_FAULT = [
    (problem, fault)
    for problem, shrunk in (("jigsaw", JIGSAW_ZOO), ("boards", BOARDS_ZOO))
    for fault in (*(each[0] for each in shrunk), *TABLES[problem], *RARER[problem].split())
]


@cache
def suite_tests(problem, folder):
    return [(PROBLEMS[problem]().read(str(file)), file.read_bytes()) for file in sorted(folder.glob("*.in"))]


def fails_suite(problem, command, folder):
    with Program(list(map(str, command)), NO_HURRY, problem) as program:
        hunt = Hunt(PROBLEMS[problem](), program, NO_HURRY, 0)
        return any(hunt.timed_attempt(*test)[0] for test in suite_tests(problem, folder))


@pytest.mark.parametrize(("problem", "fault"), EVERY_FAULT)
def test_the_default_suite_fails_a_wrong_solver(zoo, suite, problem, fault):
    assert fails_suite(problem, [zoo(problem), fault], suite(problem))


@pytest.mark.parametrize(
    ("problem", "habit"),
    [("boards", ""), *(("jigsaw", each) for each in ("", "backwards", "anticlockwise", "no-zero-inside", "rim-last"))],
)
def test_the_default_suite_passes_a_right_solver(zoo, suite, problem, habit):
    assert not fails_suite(problem, [zoo(problem), habit], suite(problem))


@pytest.mark.parametrize(("problem", "fault"), [(problem, each) for problem in TABLES for each in TABLES[problem]])
def test_a_table_of_a_fixed_size_overflows_early_in_the_hunt(zoo, problem, fault):
    with Program([str(zoo(problem)), fault], NO_HURRY, problem) as program:
        assert Hunt(PROBLEMS[problem](), program, NO_HURRY, 0).find(NO_HURRY, 60, None)


def hunted(problem, command, runs, shapes=(), small_enough=0):
    """The shrunk input and its fault, or None. Most of a shrink is the last, fruitless round, which can be cut off."""

    def watch(_):
        if hunt.contest.size(shrinker.case) <= small_enough:
            raise TimeLimitExceeded

    with Program(list(map(str, command)), NO_HURRY, problem) as program:
        hunt = Hunt(PROBLEMS[problem](shapes), program, NO_HURRY, 0)
        found = hunt.find(NO_HURRY, runs, None)
        if found is None:
            assert hunt.runs == runs
            return None
        shrinker = Shrinker(hunt, *found)
        shrinker.shrink(NO_HURRY, watch)
        assert hunt.repeats(shrinker.case, found[1])
        return hunt.contest.text(shrinker.case), shrinker.fault


@pytest.mark.parametrize(("fault", "kind", "most"), JIGSAW_ZOO)
def test_a_wrong_jigsaw_solver_is_caught_and_shrunk(zoo, fault, kind, most):
    data, found = hunted("jigsaw", [zoo("jigsaw"), fault], PYTHON_RUNS, small_enough=most if most > 2 else 0)
    puzzle_validator.validate(data)
    puzzle = jigsaw.parse(data)
    assert found.kind == kind
    assert len(puzzle.pieces) <= most
    assert jigsaw.reference.solve(puzzle) is not None
    assert kind == CRASH or not jigsaw.check(puzzle, found.output.decode())


@pytest.mark.parametrize(("fault", "kind", "most"), BOARDS_ZOO)
def test_a_wrong_boards_solver_is_caught_and_shrunk(zoo, fault, kind, most):
    data, found = hunted("boards", [zoo("boards"), fault], 40, small_enough=most if most > 16 else 0)
    sheets_validator.validate(data)
    sheets = boards.parse(data)
    assert found.kind == kind
    assert sum(sheet.rows * sheet.cols for sheet in sheets) <= most
    assert kind == CRASH or found.output.decode() != boards.format_answer(map(boards.solve, sheets))


def test_impossible_puzzles_are_sent_only_when_asked_for(zoo):
    command = [zoo("jigsaw"), "never-impossible"]
    assert hunted("jigsaw", command, PYTHON_RUNS) is None
    data, _ = hunted("jigsaw", command, PYTHON_RUNS, ["impossible"])
    assert jigsaw.reference.solve(jigsaw.parse(data)) is None
    assert len(jigsaw.parse(data).pieces) == 3


@pytest.mark.parametrize(
    ("problem", "name", "shapes"),
    [("jigsaw", "jigsaw_first", ()), ("jigsaw", "jigsaw_first", Jigsaw.shapes), ("boards", "boards", ())],
)
def test_the_baselines_are_not_accused(baseline, problem, name, shapes):
    assert hunted(problem, [baseline(name)], 500, shapes) is None


@pytest.mark.parametrize("command", [["jigsaw"], ["jigsaw", "backwards"], ["boards"]])
def test_the_zoo_is_right_without_a_fault_and_with_another_solution(zoo, command):
    assert hunted(command[0], [zoo(command[0]), *command[1:]], PYTHON_RUNS) is None


@pytest.mark.parametrize("name", PROBLEMS)
def test_only_strict_contest_inputs_are_sent_by_default(name):
    problem = PROBLEMS[name](())
    for case in itertools.islice(problem.sweep(Dice(1)), 400):
        data = problem.text(case)
        assert len(data) <= VALIDATORS[name].MOST_BYTES
        VALIDATORS[name].validate(data)


def test_the_sweep_reaches_every_size_and_deep_searches_early():
    sent = list(itertools.islice(Jigsaw(()).sweep(Dice(2)), 365))
    assert len({(case.rows, case.cols) for case in sent}) == 100
    assert (4, 5, 4) in {(case.rows, case.cols, len({*itertools.chain(*case.cells)})) for case in sent}
    assert all(_effort.solved_within(case, _effort.DEEP) for case in sent)


def test_sheets_with_dozens_of_sizes_come_only_after_a_slow_solver_has_run_out_of_time():
    sent = itertools.islice(Boards(()).sweep(Dice(2)), 700)
    sizes = [len(boards.solve(case[0])) if case[0].rows * case[0].cols > 400**2 else 0 for case in sent]
    assert max(sizes[:500]) <= 6
    assert max(sizes[500:]) > 80


@pytest.mark.parametrize("shape", Jigsaw.shapes)
def test_each_shape_can_be_sent_by_itself(shape):
    for case in itertools.islice(Jigsaw([shape]).sweep(Dice(3)), 60):
        assert _effort.solved_within(case, _effort.DEEP) == (shape != "impossible")
        assert shape != "row" or 1 in (case.rows, case.cols)
