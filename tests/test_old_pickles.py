"""Values pickled by version 0.1 still load, and work. The sample is never regenerated."""

import pickle

from helpers import ROOT
from tilewright import InputError, Outcome, Progress, TilewrightError, TimeLimitExceeded, Verdict, boards, jigsaw


def test_every_kind_of_value():
    old = pickle.loads((ROOT / "tests" / "samples" / "values-0.1.pickle").read_bytes())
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
