"""A parcel is what one platform leaves for another to check: its answers, and its journals cut off halfway.

`python parcel.py FOLDER` writes one. Nothing in it is frozen, so the searches stay free to change.
"""

import sys
from pathlib import Path

from tilewright import boards, jigsaw
from tilewright.boards._generator import SHAPES as SHEET_SHAPES
from tilewright.jigsaw._generator import SHAPES as PUZZLE_SHAPES


def puzzles():
    return [jigsaw.generate(3, 4, shape=shape, labels=5, seed=7) for shape in PUZZLE_SHAPES]


def sheets():
    """Wider than any kernel's vectors, and no multiple of a word."""
    return [boards.generate(75, 531, shape=shape, seed=7) for shape in SHEET_SHAPES]


def searched_puzzles():
    """These have many solutions, so that the one found shows the path that the search took."""
    sizes = [(4, 4, 2), (6, 6, 3), (7, 9, 4), (12, 12, 5), (20, 20, 4)]
    return [jigsaw.generate(rows, cols, labels=labels, seed=7) for rows, cols, labels in sizes]


def counted_puzzles():
    planted = jigsaw.generate(4, 4, labels=3, seed=7)
    small = jigsaw.generate(3, 3, labels=3, seed=7)
    return {
        "planted": planted,
        "symmetric": jigsaw.generate(4, 5, shape="symmetric", labels=4, seed=7),
        "borderless": jigsaw.Puzzle(3, 3, small.pieces, border=False),
    }


def best_boards():
    """Hard enough that a target well short of perfect still takes a search."""
    puzzle = jigsaw.generate(8, 8, labels=10, seed=7)
    return [jigsaw.best(puzzle, target=100, time_limit=None, seed=seed, threads=1).placements for seed in (0, 1)]


def figures(count):
    return count.solutions, count.up_to_rotation, count.complete


# Each gives what must be the same everywhere, an item a line.
ANSWERS = {
    "puzzles": lambda: map(jigsaw.format_input, puzzles()),
    "sheets": lambda: (boards.format_input([sheet]) for sheet in sheets()),
    "canonical": lambda: (jigsaw.format_answer(jigsaw.solve(each, strategy="canonical")) for each in puzzles()),
    "auto": lambda: (
        jigsaw.format_answer(jigsaw.solve(each, seed=seed))
        for each in puzzles() + searched_puzzles()
        for seed in (0, 1)
    ),
    "best": best_boards,
    "counts": lambda: (figures(jigsaw.count(each)) for each in [*puzzles(), *counted_puzzles().values()]),
    "cuts": lambda: (
        [tuple(square) for square in boards.squares(sheet, pattern=pattern, min_size=2)]
        for sheet in sheets()
        for pattern in ("checker", "solid")
    ),
}


def answers(kind):
    return [repr(each) for each in ANSWERS[kind]()]


def write(folder):
    folder.mkdir(parents=True)
    for kind in ANSWERS:
        (folder / f"{kind}.txt").write_text("\n".join(answers(kind)), encoding="utf-8")
    for name, puzzle in counted_puzzles().items():
        journal = folder / f"{name}.journal"
        jigsaw.count(puzzle, journal=journal)
        header, *units = journal.read_bytes().splitlines(keepends=True)
        half = len(units) // 2
        journal.write_bytes(b"".join([header, *units[:half], units[half][:9]]))  # as a killed run leaves it


if __name__ == "__main__":
    write(Path(sys.argv[1]))
