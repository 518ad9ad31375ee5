"""Values pickle under public names, and those of earlier versions still load. The samples are never regenerated."""

import copy
import importlib
import io
import pickle
import subprocess
import sys
import typing

import numpy as np
import pytest

import tilewright
from helpers import ROOT
from tilewright import InputError, Outcome, Progress, TilewrightError, TimeLimitExceeded, Verdict, boards, jigsaw

SHEET = [[1, 0, 1], [0, 1, 1]]


def sample(version):
    return ROOT / "tests" / "samples" / f"values-{version}.pickle"


def test_every_kind_of_value_of_version_0_1():
    old = pickle.loads(sample("0.1").read_bytes())
    puzzle = jigsaw.Puzzle(1, 2, [(0, "a", 0, 0), (0, 0, 0, "-a")], hints=[jigsaw.Hint(0, 0, 1)], match="opposite")
    solution, sheet = jigsaw.solve(old["puzzle"]), boards.Sheet([[1, 0, 1], [0, 1, 1]])
    bad, late, base = old.pop("bad"), old.pop("late"), old.pop("base")
    assert old == {
        "puzzle": puzzle,
        "piece": puzzle.pieces[0],
        "solution": solution,
        "placement": solution.placements[1],
        "count": jigsaw.Count(2, 1, True, 9),
        "estimate": jigsaw.Estimate(9.0, 0.5, None),
        "sheet": sheet,
        "square": boards.Square(0, 0, 2),
        "squares": boards.squares(sheet),
        "verdict": Verdict(False, "why"),
        "progress": Progress(1.0, 0.5, 7),
        "outcome": Outcome("solved", solution),
    }
    assert (old["puzzle"].pairs, old["puzzle"].rim, old["outcome"].seconds) == ((), "0", 0)
    assert boards.solve(old["sheet"]) == {2: 1, 1: 2}
    assert (type(bad), str(bad), type(base)) == (InputError, "file, line 3: cause", TilewrightError)
    assert (type(late), late.best) == (TimeLimitExceeded, solution.placements[:1])


def test_every_kind_of_value_of_version_0_2():
    old = pickle.loads(sample("0.2").read_bytes())
    puzzle = jigsaw.Puzzle(1, 2, ["xAxx", "xxxa"], hints=[(0, 0, 1, 0)], turn=False, pairs=[("A", "a")], rim="x")
    solution, sheet = jigsaw.solve(old["puzzle"]), boards.Sheet(SHEET)
    bad, late, base, failed, matrix, solid = map(old.pop, ("bad", "late", "base", "failed", "matrix", "solid"))
    assert old == {
        "puzzle": puzzle,
        "piece": puzzle.pieces[0],
        "hint": puzzle.hints[0],
        "solution": solution,
        "placement": solution.placements[1],
        "scored": jigsaw.score(puzzle, solution),
        "partial": jigsaw.score(puzzle, solution.placements[1:]),
        "count": jigsaw.Count(2**70, 1, False, 9),
        "estimate": jigsaw.Estimate(9.0, 0.5, None),
        "sheet": sheet,
        "square": boards.Square(0, 0, 2),
        "squares": boards.squares(sheet),
        "verdict": Verdict(False, "why"),
        "progress": Progress(1.0, 0.5, 7),
        "outcome": Outcome("solved", solution),
        "cut": Outcome("solved", {2: 1, 1: 2}),
    }
    assert (old["puzzle"].outline, old["puzzle"].spare, old["puzzle"].reuse) == (None, False, False)
    assert (old["partial"].placements, old["partial"].joints) == (solution.placements[1:], 1)
    assert (old["estimate"].method, old["estimate"].reliable) == ("walk", True)
    assert (matrix.cut(), solid.cut()) == ((0, 2, 1), (0, 0, 1))
    assert failed.as_dict() == {"status": "error", "seconds": 0.5, "nodes": 0, "error": "file, line 3: cause"}
    assert (type(bad), bad.path, bad.line, type(base)) == (InputError, "file", 3, TilewrightError)
    assert (type(late), late.best) == (TimeLimitExceeded, solution.placements[:1])


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_an_old_pickle_loads_before_anything_is_imported(version):
    code = "import pickle, sys; print(pickle.loads(open(sys.argv[1], 'rb').read())['verdict'].reason)"
    assert subprocess.check_output([sys.executable, "-c", code, sample(version)], text=True) == "why\n"


def every_kind_of_value():
    puzzle = jigsaw.Puzzle(1, 3, ["0000"], hints=[(0, 2, 1)], outline=[".#."], spare=True, reuse=True)
    solution, labels = jigsaw.solve(puzzle), np.zeros((1, 1, 1, 4), int)
    with pytest.raises(InputError) as refused:
        boards.solve([[float("nan")]])
    return [
        *(puzzle, puzzle.pieces[0], puzzle.hints[0], solution, solution.placements[0], jigsaw.score(puzzle, solution)),
        *(jigsaw.count(puzzle), jigsaw.estimate(puzzle), jigsaw.solve_array(labels), jigsaw.count_array(labels)),
        *(boards.Sheet(SHEET), boards.squares(SHEET), boards.squares(SHEET)[0], boards.ScoreMatrix(SHEET)),
        *(boards.rectangles(SHEET), boards.largest_rectangle(SHEET)),
        *(Verdict(True), Progress(1.0, None, 2), Outcome("solved", solution, None, 0.5, 2)),
        *(refused.value, TimeLimitExceeded(best=solution.placements), TilewrightError("base")),
    ]


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("tilewright"):
            assert module in ("tilewright", "tilewright.jigsaw", "tilewright.boards"), f"{module}.{name} is private"
            assert name in importlib.import_module(module).__all__
        return super().find_class(module, name)


def test_every_value_pickles_under_a_public_name():
    values = every_kind_of_value()
    exported = [getattr(package, name) for package in (tilewright, jigsaw, boards) for name in package.__all__]
    assert set(map(type, values)) == {each for each in exported if isinstance(each, type)}
    for value in values:
        typing.get_type_hints(type(value))  # its names must resolve in the module that the class claims
        assert b"_trusted" not in pickle.dumps(value)
        twins = [PublicOnly(io.BytesIO(pickle.dumps(value, protocol))).load() for protocol in (0, 2, 5)]
        for twin in *twins, copy.deepcopy(value):
            assert (type(twin), repr(twin)) == (type(value), repr(value))


def test_a_value_with_fields_of_a_later_version_is_refused():
    class Later:
        def __reduce__(self):
            return Verdict, (True,), (True, "", "a later field")

    with pytest.raises(InputError, match="upgrade tilewright"):
        pickle.loads(pickle.dumps(Later()))
