"""Every wrong solver is caught and shrunk, and no right one is accused. Runs bound these tests, never the clock."""

import itertools

import pytest

from tilewright import boards, jigsaw
from tilewright._base._dice import Dice
from tilewright._stress import _puzzles
from tilewright._stress._boards import Boards
from tilewright._stress._hunt import Hunt, Shrinker
from tilewright._stress._jigsaw import Jigsaw
from tilewright._stress._problem import CRASH, WRONG
from tilewright._stress._program import Program
from tilewright.boards import _validator as sheets_validator
from tilewright.jigsaw import _validator as puzzle_validator

PROBLEMS = {"jigsaw": Jigsaw, "boards": Boards}
VALIDATORS = {"jigsaw": puzzle_validator, "boards": sheets_validator}
NO_HURRY = 600
PYTHON_RUNS = 200  # what a solver in Python gets through in the default time, with some to spare

# The fault, its kind, and the most pieces or cells that it may be shrunk to.
JIGSAW_ZOO = [
    ("missed-turn", WRONG, 2),
    ("flips", WRONG, 6),
    ("uses-twice", WRONG, 6),
    ("never-frees", WRONG, 6),
    ("prints-unturned", WRONG, 2),
    ("ignores-above", WRONG, 9),
    ("no-bottom-rim", WRONG, 12),
    ("first-turn-only", WRONG, 12),
    ("false-symmetry", WRONG, 12),
    ("pins-a-corner", WRONG, 6),
    ("remembers-too-little", WRONG, 12),
    ("shallow-backtracking", WRONG, 20),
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
    ("row-in-a-word", WRONG, 136),
    ("results-of-99", CRASH, 400),
    ("array-of-500", CRASH, 504),
    ("byte-score", WRONG, 256 * 256),
    ("short-count", WRONG, 66_000),
    ("queue-of-200000", CRASH, 201_000),
]


def hunted(problem, command, runs, shapes=()):
    """The shrunk input and its fault, or None."""
    with Program(list(map(str, command)), NO_HURRY, None) as program:
        hunt = Hunt(PROBLEMS[problem](shapes), program, NO_HURRY, 0)
        found = hunt.find(NO_HURRY, runs, None)
        if found is None:
            assert hunt.runs == runs
            return None
        shrinker = Shrinker(hunt, *found)
        shrinker.shrink(NO_HURRY, None)
        assert hunt.repeats(shrinker.case, found[1])
        return hunt.problem.text(shrinker.case), shrinker.fault


@pytest.mark.parametrize(("fault", "kind", "most"), JIGSAW_ZOO)
def test_a_wrong_jigsaw_solver_is_caught_and_shrunk(zoo, fault, kind, most):
    data, found = hunted("jigsaw", [zoo("jigsaw"), fault], PYTHON_RUNS)
    puzzle_validator.validate(data)
    puzzle = jigsaw.parse(data)
    assert found.kind == kind
    assert len(puzzle.pieces) <= most
    assert jigsaw.reference.solve(puzzle) is not None
    assert kind == CRASH or not jigsaw.check(puzzle, found.output.decode())


@pytest.mark.parametrize(("fault", "kind", "most"), BOARDS_ZOO)
def test_a_wrong_boards_solver_is_caught_and_shrunk(zoo, fault, kind, most):
    data, found = hunted("boards", [zoo("boards"), fault], 40)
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
    sent = list(itertools.islice(Jigsaw(()).sweep(Dice(2)), 360))
    assert len({(case.rows, case.cols) for case in sent}) == 100
    assert (4, 5, 4) in {(case.rows, case.cols, len({*itertools.chain(*case.cells)})) for case in sent}
    assert all(_puzzles.solved_within(case, _puzzles.DEEP) for case in sent)


def test_sheets_with_dozens_of_sizes_come_only_after_a_slow_solver_has_run_out_of_time():
    sent = itertools.islice(Boards(()).sweep(Dice(2)), 700)
    sizes = [len(boards.solve(case[0])) if case[0].rows * case[0].cols > 400**2 else 0 for case in sent]
    assert max(sizes[:500]) <= 6
    assert max(sizes[500:]) > 12


@pytest.mark.parametrize("shape", Jigsaw.shapes)
def test_each_shape_can_be_sent_by_itself(shape):
    for case in itertools.islice(Jigsaw([shape]).sweep(Dice(3)), 60):
        assert _puzzles.solved_within(case, _puzzles.DEEP) == (shape != "impossible")
        assert shape != "row" or 1 in (case.rows, case.cols)
