"""Counting a board's matched joints, and finding what makes it no board of the puzzle."""

from .._base._errors import InputError, quoted
from ._board import Board, Cells, read_board, rules_of, unknown_pieces
from ._joints import Laid, joints
from ._labels import turned
from ._model import Puzzle, Scored
from ._rules import CellFault, faults


def score(puzzle: Puzzle, board: Board) -> Scored:
    """How many joints match on a board of `puzzle`. One beside an empty cell does not.

    `board` is a `Solution`, a `Scored`, placements, or text or bytes: an answer, JSON or a viewer's link. It is an
    `InputError` if the board uses a piece that the puzzle lacks, or breaks a hint, the rim or the outline.

    >>> board = jigsaw.score(jigsaw.Puzzle(1, 3, ["0a00", "0b0a", "000c"]), "1 0 a 0 0  2 0 b 0 a  3 0 0 0 c")
    >>> board.matched, board.joints
    (1, 2)
    """
    cells = cells_of(puzzle, board)
    for fault in faults_of(puzzle, cells):
        raise InputError(str(fault))
    return scored(puzzle, cells)


def cells_of(puzzle: Puzzle, board: Board) -> Cells:
    if (cells := read_board(puzzle, board)) is None:
        raise InputError("this is no board: it says `impossible`")
    return cells


def faults_of(puzzle: Puzzle, cells: Cells) -> list[CellFault]:
    """Row by row. A mismatched joint is none, and nor is an empty cell."""
    known = [(each[0], each[1]) if each and each[0] is not None else None for each in cells]
    found = [*unknown_pieces(puzzle, cells), *faults(rules_of(puzzle), known, perfect=False)]
    places = {each[0]: cell for cell, each in enumerate(known) if each}
    for row, col, serial, _ in puzzle.hints:
        if serial in places and not puzzle.reuse and not cells[row * puzzle.cols + col]:
            reason = f"a hint puts piece {quoted(serial)} at row {row}, column {col}, not here"
            found.append(CellFault(*divmod(places[serial], puzzle.cols), reason))
    return sorted(dict.fromkeys(found), key=lambda fault: fault[:2])


def laid(puzzle: Puzzle, cells: Cells) -> list[Laid]:
    """The filled cells. `turns` is the hinted one, else the smallest that gives the labels, else 0."""
    pieces = dict(puzzle.pieces)
    hinted: dict[tuple[object, ...], tuple[int]]
    hinted = {hint[:3]: (hint.turns,) for hint in puzzle.hints if hint.turns is not None}
    placements = []
    for cell, each in enumerate(cells):
        if each:
            (row, col), (serial, edges) = divmod(cell, puzzle.cols), each
            ways = (*hinted.get((row, col, serial), ()), 0, 1, 2, 3) if serial in pieces else ()
            turns = next((turns for turns in ways if serial is not None and turned(pieces[serial], turns) == edges), 0)
            placements.append((row, col, serial, turns, edges))
    return placements


def scored(puzzle: Puzzle, cells: Cells) -> Scored:
    """The cells must have no fault."""
    placements = laid(puzzle, cells)
    places: dict[int | None, int] = {serial: place for place, serial in enumerate(puzzle._serials)}
    codes = {(row, col): 4 * places[serial] + turns for row, col, serial, turns, _ in placements}
    matched = sum(puzzle._partner(joint.label) == joint.other for joint in joints(placements))
    return Scored._trusted(puzzle, tuple(map(codes.get, puzzle._places)), matched)
