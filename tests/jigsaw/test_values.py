"""Puzzles and results as values, what they refuse, and the native module's own checks."""

import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright import InputError, Outcome, Progress, TimeLimitExceeded, Verdict, _native, jigsaw
from tilewright._base._run import run_terms
from tilewright.jigsaw import Hint, Piece, Puzzle

PAIR = [(0, "a", 0, 0), (0, 0, 0, "a")]


def test_values_are_immutable_and_survive_pickling():
    puzzle = Puzzle(1, 2, PAIR, hints=[Hint(0, 0, 1)])
    solution = jigsaw.solve(puzzle)
    results = [solution, solution.placements[0], jigsaw.count(puzzle), jigsaw.estimate(puzzle)]
    others = [Verdict(False, "why"), Progress(1.0, None, 2), Outcome("solved", solution, None)]
    for value in [puzzle, puzzle.pieces[0], puzzle.hints[0], *results, *others]:
        twin = pickle.loads(pickle.dumps(value))
        assert (twin, hash(twin), repr(twin)) == (copy.deepcopy(value), hash(value), repr(value))
        with pytest.raises(AttributeError):
            setattr(value, value._fields[0], 0)


def test_an_outline_is_one_value_however_it_is_given():
    ways = ["..", "#?"], ("..", "#?"), "../#?", "..\r\n#?\r\n", iter(["..", "#?"])
    ways += ".. / #?", "../#?/", "\n    ..\n    #?\n  "
    assert {Puzzle(2, 2, PAIR, outline=way).outline for way in ways} == {("..", "#?")}
    assert Puzzle(1, 2, PAIR, outline=[".."]) == Puzzle(1, 2, PAIR)


def test_a_value_shows_how_to_make_it():
    puzzle = Puzzle(2, 2, PAIR, hints=[Hint(0, 0, 1)], outline="../##", spare=True, reuse=True)
    for value in puzzle, jigsaw.reference.solve(puzzle):
        assert eval(repr(value), vars(jigsaw)) == value


def test_an_outcome_is_a_flat_row():
    solved = Outcome("solved", jigsaw.reference.solve(Puzzle(1, 2, PAIR)), None, 0.5, 2)
    assert solved.as_dict() == {"status": "solved", "seconds": 0.5, "nodes": 2, "error": None}
    assert solved == Outcome("solved", solved.value)
    assert Outcome("timeout", None, TimeLimitExceeded()).as_dict()["error"] == "the time limit was reached"


def test_errors_keep_their_fields_through_pickling():
    best = jigsaw.solve(Puzzle(1, 2, PAIR)).placements
    assert pickle.loads(pickle.dumps(TimeLimitExceeded(best=best))).best == best
    error = pickle.loads(pickle.dumps(InputError("bad", "a.txt", 3)))
    assert (error.path, error.line, str(error)) == ("a.txt", 3, "a.txt, line 3: bad")
    assert isinstance(error, ValueError) and issubclass(TimeLimitExceeded, TimeoutError)


def test_a_number_is_one_label_however_it_is_written():
    puzzle = Puzzle(1, 2, [Piece(5, ("00", 7, 0, "0")), Piece(9, (0, 0, 0, "07"))])
    assert puzzle.pieces == (Piece(5, ("0", "7", "0", "0")), Piece(9, ("0", "0", "0", "7")))
    assert jigsaw.solve(Puzzle(1, 2, [(0, "+x", 0, 0), (0, 0, 0, "-x")], match="opposite"))
    assert not jigsaw.solve(Puzzle(1, 2, [(0, "x", 0, 0), (0, 0, 0, "X")]))


@pytest.mark.parametrize(
    ("args", "keywords", "cause"),
    [
        ((0, 2, []), {}, "rows"),
        ((1.5, 2, PAIR), {}, "rows"),
        ((64, 65, []), {}, "at most 4,096"),
        ((1, 3, PAIR), {}, "takes 3 pieces, not 2"),
        ((1, 1, iter(lambda: PAIR[0], None)), {}, "there are more: --spare .* --reuse"),
        ((1, 1, [(0, 0, 0)]), {}, "four labels"),
        ((1, 1, [(0, 0, 0, "a\nb")]), {}, "label"),
        ((1, 1, [(0, 0, 0, None)]), {}, "label"),
        ((1, 1, None), {}, "pieces"),
        ((1, 2, [Piece(1, PAIR[0]), Piece(1, PAIR[1])]), {}, "serial 1 is used twice"),
        ((1, 2, PAIR), {"hints": [Hint(0, 2, 1)]}, "cell 0,2"),
        ((1, 2, PAIR), {"hints": [Hint(-1, 0, 1)]}, "cell -1,0"),
        ((1, 2, PAIR), {"hints": [Hint(0, 0, 3)]}, "piece 3"),
        ((1, 2, PAIR), {"hints": [Hint(0, 0, 1, 4)]}, "turns"),
        ((1, 2, PAIR), {"match": "other"}, "match"),
        ((1, 2, PAIR), {"turn": "no"}, "turn"),
        ((1, 2, PAIR), {"spare": 1}, "spare"),
        ((1, 2, PAIR), {"reuse": "yes"}, "reuse"),
        ((1, 3, PAIR), {"spare": True}, "takes 3 pieces, not 2"),
        ((1, 3, []), {"reuse": True}, "at least one piece"),
        ((1, 1, iter(lambda: PAIR[0], None)), {"spare": True}, "at most 4,096 pieces"),
        ((2, 2, PAIR), {"outline": ["..", ".#"]}, "the outline takes 3 pieces, not 2"),
        ((1, 2, PAIR), {"outline": ["#?"]}, "no cell"),
        ((1, 2, PAIR), {"outline": []}, "no cell"),
        ((2, 2, PAIR), {"outline": ["..", "#"]}, "row 0 has 2 cells, and row 1 has 1"),
        ((1, 3, PAIR), {"outline": [".x."]}, "row 0 of the outline has 'x'"),
        ((2, 2, PAIR * 2), {"outline": " ../.. "}, "row 0 of the outline has ' '"),
        ((2, 2, PAIR * 2), {"outline": "\n  ..\n   ..\n"}, "row 1 of the outline has ' '"),
        ((1, 2, PAIR), {"outline": [[1, 1]]}, "a string for each row"),
        ((1, 2, PAIR), {"outline": 5}, "a string for each row"),
        ((1, 2, PAIR), {"outline": ".#."}, "the outline is 1x3, but the board is 1x2"),
        ((1, 3, PAIR), {"outline": "..?", "hints": [Hint(0, 2, 1)]}, "cell 0,2, which takes no piece"),
    ],
)
def test_a_bad_puzzle_is_refused(args, keywords, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle(*args, **keywords)


@pytest.mark.parametrize(
    ("function", "keywords"),
    [
        (jigsaw.solve, {"strategy": "best"}),
        (jigsaw.solve, {"seed": "x"}),
        (jigsaw.solve, {"threads": 0}),
        (jigsaw.solve, {"time_limit": -1}),
        (jigsaw.solve, {"time_limit": float("nan")}),
        (jigsaw.solutions, {"time_limit": "1"}),
        (jigsaw.count, {"limit": 0}),
        (jigsaw.estimate, {"threads": -2}),
    ],
)
def test_a_bad_option_is_refused(function, keywords):
    with pytest.raises(InputError, match=next(iter(keywords))):
        function(Puzzle(1, 2, PAIR), **keywords)


def test_extreme_options_are_no_trouble():
    puzzle = Puzzle(1, 2, PAIR)
    assert jigsaw.count(puzzle, limit=10**30, threads=10**9, time_limit=float("inf")).complete


VARIANTS = st.tuples(st.booleans(), st.booleans(), st.sampled_from([None, None, 2, 2, 3, 65534]))
NUMBERS = st.integers(0, 5) | st.sampled_from([-1, 4096, 65535, 65536, 2**63, 2**64 - 1])
REFUSALS = ValueError, OverflowError, TypeError  # a panic is no `Exception`


@settings(max_examples=400)
@given(st.data(), st.integers(1, 3), st.integers(1, 2), VARIANTS)
def test_no_puzzle_makes_the_engine_panic(data, rows, cols, variants):
    length = 4 * rows * cols
    labels = data.draw(st.lists(st.sampled_from([0, 0, 0, 1, 2, 3, 65534, 65535]), min_size=length, max_size=length))
    hints = data.draw(st.lists(st.tuples(NUMBERS, NUMBERS, st.none() | NUMBERS), max_size=2))
    size = data.draw(st.just((rows, cols)) | st.tuples(NUMBERS, NUMBERS))
    try:
        engine, terms = _native.Jigsaw(*size, labels, hints, *variants), run_terms(threads=1)
    except REFUSALS:
        return
    solved = _native.jigsaw_solve(engine, False, 0, terms).status == "solved"
    assert solved == (_native.jigsaw_count(engine, 1, 2**30, terms).solutions > 0)
    assert not (solved and engine.obstacle())


def test_a_piece_keeps_no_list_of_the_callers():
    labels = [0, "07", 7, "a"]
    piece = Piece(1, labels)
    labels[0] = "z"
    assert {piece} == {(1, ("0", "7", "7", "a"))}
