"""The annotations catch a caller's mistakes, and pass what works."""

import subprocess
import sys

import pytest

PROGRAM = """
from pathlib import Path
from typing import assert_type

import numpy as np

from tilewright import boards, jigsaw, testing

n = np.int64(2)
mask = np.ones((4, 4), bool)
puzzle = jigsaw.generate(n, n, labels=n, seed=n, frame_labels=n, match="opposite")
jigsaw.Puzzle(n, n, [(n, "a", 0, 0), jigsaw.Piece(n, np.zeros(4, int))], rim=n, outline=[".#", ".."], reuse=True)
jigsaw.Puzzle(2, 2, np.zeros((4, 4), int), hints=[jigsaw.Hint(n, n, n, n), (0, 0, 1)])
assert_type(jigsaw.solve(puzzle, strategy="canonical", seed=n, threads=n, time_limit=1), jigsaw.Solution | None)
jigsaw.count(puzzle, limit=n, threads=n, memory=n)
jigsaw.best(puzzle, seed=n, target=n, threads=n, memory=n)
jigsaw.read(Path("p.txt"), format="contest", size=(n, n), match="same")
jigsaw.solve_many([puzzle], seed=n, threads=n)
jigsaw.solve_array(np.zeros((1, 1, 1, 4), int), seed=n, threads=n)
assert_type(boards.solve(mask, pattern="solid", max_size=n, sizes=[n, 3], threads=n), dict[int, int])
boards.solve([[0, 1], [1, 0]])
boards.solve(boards.generate(n, n, seed=n))
boards.squares(mask, min_size=n)
boards.largest_rectangle(mask, aspect=(n, n))
matrix = boards.ScoreMatrix(mask, pattern="solid")
matrix.find(n)
matrix.find((n, n), near=(n, n))
matrix.remove(n, n, n, n)
testing.puzzles(max_rows=n, match=None)

boards.solve(mask, pattern="soild")  # wrong
boards.squares(mask, pattern="soild")  # wrong
boards.draw(mask, pattern="soild")  # wrong
boards.ScoreMatrix(mask, pattern="soild")  # wrong
boards.solve_many([mask], pattern="soild")  # wrong
boards.solve_array(np.ones((1, 4, 4)), pattern="soild")  # wrong
boards.reference.solve(mask, pattern="soild")  # wrong
boards.check([boards.Sheet(mask)], "", pattern="soild")  # wrong
boards.solve("mask.png")  # wrong
boards.solve(Path("mask.png"))  # wrong
boards.squares("mask.png")  # wrong
boards.rectangles("mask.png")  # wrong
boards.ScoreMatrix("mask.png")  # wrong
boards.solve_many(["mask.png"])  # wrong
boards.solve(mask, max_size=2.5)  # wrong
boards.generate(4, 4, shape="stripey")  # wrong
boards.read("mask.png", format="picture")  # wrong
jigsaw.solve("puzzle.txt")  # wrong
jigsaw.solve(puzzle, strategy="cannonical")  # wrong
jigsaw.solve(puzzle, threads=1.5)  # wrong
jigsaw.solve_many([puzzle], strategy="best")  # wrong
jigsaw.solve_array(np.zeros((1, 1, 1, 4), int), match="oposite")  # wrong
jigsaw.Puzzle(1, 1, ["0000"], match="oposite")  # wrong
jigsaw.read("p.txt", match="oposite")  # wrong
jigsaw.read("p.txt", format="jason")  # wrong
jigsaw.format_input(puzzle, format="jason")  # wrong
jigsaw.generate(4, 4, shape="uniqe")  # wrong
jigsaw.generate(4.0, 4)  # wrong
jigsaw.slove(puzzle)  # wrong
testing.puzzles(match="oposite")  # wrong
"""


def test_mypy_finds_just_the_mistakes(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout
    lines = PROGRAM.split("\n")
    refused = {lines[int(each.split(":")[1]) - 1] for each in report.splitlines() if ": error:" in each}
    assert refused == {line for line in lines if line.endswith("# wrong")}, report
