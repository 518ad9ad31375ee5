import itertools
import multiprocessing
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import workloads
from batch_helpers import HOPELESS, IMPOSSIBLE, easy
from tilewright import InputError, Outcome, TimeLimitExceeded, boards, jigsaw

PUZZLES = [jigsaw.parse(easy(seed)) for seed in range(60)]
ENDLESS = jigsaw.parse(HOPELESS)


@pytest.fixture(scope="module", params=["none", "threads", "processes"])
def executor(request):
    if request.param == "none":
        yield None
        return
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if request.param == "threads" else ProcessPoolExecutor(2, spawn) as pool:
        yield pool


def test_puzzles_get_the_references_answers_in_order(executor):
    outcomes = jigsaw.solve_many(PUZZLES, executor=executor, strategy="canonical")
    assert list(outcomes) == [Outcome("solved", jigsaw.reference.solve(puzzle)) for puzzle in PUZZLES]


@pytest.mark.parametrize("pattern", ["checker", "solid"])
def test_sheets_get_the_references_answers_in_order(executor, pattern):
    sheets = [boards.parse(workloads.boards("random", 1 + seed % 9, 12, str(seed)))[0] for seed in range(40)]
    outcomes = boards.solve_many(iter(sheets), executor=executor, pattern=pattern)
    assert list(outcomes) == [Outcome("solved", boards.reference.solve(sheet, pattern=pattern)) for sheet in sheets]


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_harder_puzzles_get_the_answers_of_solve_under_the_same_seed(threads):
    puzzles = [jigsaw.parse(workloads.jigsaw(6, 6, 2 + seed % 4, str(seed))) for seed in range(8)]
    values = [outcome.value for outcome in jigsaw.solve_many(puzzles, seed=5, threads=threads)]
    assert values == [jigsaw.solve(puzzle, seed=5, threads=1) for puzzle in puzzles]


def test_a_bad_item_spoils_no_other(executor):
    items = [PUZZLES[0], lambda: "does not pickle", jigsaw.parse(IMPOSSIBLE), ENDLESS, None, PUZZLES[1]]
    outcomes = list(jigsaw.solve_many(items, executor=executor, time_limit=0.2))
    assert [each.status for each in outcomes] == ["solved", "error", "impossible", "timeout", "error", "solved"]
    assert outcomes[2] == Outcome("impossible")
    assert isinstance(outcomes[1].error, InputError) and "must be a Puzzle" in str(outcomes[1].error)
    assert isinstance(outcomes[3].error, TimeLimitExceeded) and len(outcomes[3].error.best) > 16


def test_an_outcome_has_its_seconds_but_is_not_compared_by_them(executor):
    quick, slow = jigsaw.solve_many([PUZZLES[0], ENDLESS], executor=executor, time_limit=0.2)
    assert quick.seconds > 0 and slow.seconds >= 0.2
    assert {quick} == {Outcome("solved", quick.value)} and pickle.loads(pickle.dumps(quick)).seconds == quick.seconds


def test_nothing_is_read_before_it_is_asked_for():
    items = iter(PUZZLES)
    jigsaw.solve_many(items)
    assert next(items) is PUZZLES[0]


def test_the_look_ahead_past_a_slow_item_is_bounded(executor):
    taken = itertools.count()
    items = itertools.chain([ENDLESS], (PUZZLES[0] for _ in taken))
    outcomes = jigsaw.solve_many(items, executor=executor, time_limit=0.3, threads=2)
    assert [each.status for each in itertools.islice(outcomes, 3)] == ["timeout", "solved", "solved"]
    outcomes.close()
    assert 2 <= next(taken) <= 1300


def test_items_are_not_kept():
    class Watched(jigsaw.Puzzle):
        pass

    alive = weakref.WeakValueDictionary()
    items = (alive.setdefault(number, Watched(1, 1, ["0000"])) for number in itertools.count())
    assert max(len(alive) for _ in itertools.islice(jigsaw.solve_many(items, threads=2), 6000)) <= 1300


def test_an_iterators_own_error_comes_after_the_outcomes_before_it(executor):
    def items():
        yield from (ENDLESS, PUZZLES[0])
        raise KeyError("mine")

    outcomes = jigsaw.solve_many(items(), executor=executor, time_limit=0.05)
    assert [next(outcomes).status, next(outcomes).error] == ["timeout", None]
    with pytest.raises(KeyError, match="mine"):
        next(outcomes)


def test_progress_comes_on_the_callers_thread_and_can_stop_the_work():
    def progress(report):
        assert threading.current_thread() is caller
        if report.nodes == 2:
            raise LookupError(report.done)

    caller = threading.current_thread()
    with pytest.raises(LookupError, match=r"0\.5"):
        list(jigsaw.solve_many([*PUZZLES[:2], ENDLESS, ENDLESS], progress=progress))
    assert "tilewright" not in [thread.name for thread in threading.enumerate()]


def test_an_iterator_left_open_does_not_keep_the_process_alive():
    script = f"""
from tilewright import jigsaw
hard = jigsaw.parse({HOPELESS!r})
slow = jigsaw.solve_many([hard] * 9, time_limit=0.1, threads=2)
never = jigsaw.solve_many([jigsaw.parse({IMPOSSIBLE!r}), hard], threads=2)
print(next(slow).status, next(never).status)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "timeout impossible\n", "")


@pytest.mark.parametrize(
    "wrong", [{"threads": 0}, {"time_limit": -1}, {"strategy": "best"}, {"seed": "1"}, {"executor": 4}], ids=str
)
def test_a_wrong_option_is_refused_at_the_call(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        jigsaw.solve_many([], **wrong)


@pytest.mark.parametrize("items", [PUZZLES[0], IMPOSSIBLE, None], ids=["puzzle", "text", "none"])
def test_one_input_is_not_a_stream_of_them(items):
    with pytest.raises(InputError, match="items must be"):
        jigsaw.solve_many(items)
