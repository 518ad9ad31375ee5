"""Sets of Wang tiles, and boards for them, that have known answers."""

from tilewright.jigsaw import Puzzle

# Jeandel and Rao's aperiodic set, clockwise from the top.
JEANDEL_RAO = ["4212", "2202", "1113", "2123", "1333", "1013", "0010", "1320", "2021", "2141", "3321"]


def aperiodic(side: int) -> Puzzle:
    return Puzzle(side, side, JEANDEL_RAO, turn=False, border=False, reuse=True)


def dominoes(outline: list[str]) -> Puzzle:
    """Two tiles that touch by `a` are a domino."""
    return Puzzle(len(outline), len(outline[0]), ["a000"], outline=outline, reuse=True)


def mutilated_chessboard(side: int) -> list[str]:
    return ["#" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "#"]
