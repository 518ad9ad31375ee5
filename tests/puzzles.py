"""Puzzles for the engine's tests, and a verifier that shares no code with the package."""

import random

from tilewright.jigsaw import Hint, Piece, Puzzle


def spin(edges, turns):
    for _ in range(turns):
        edges = (edges[3], *edges[:3])
    return tuple(edges)


def other_half(label, match):
    if match == "same" or label == "0":
        return label
    return label[1:] if label.startswith("-") else "-" + label


def planted(rng, rows, cols, labels, *, turn=True, border=True, match="same", hints=0, zero_inside=False):
    """A solvable puzzle, cut from a random picture. Its hints come from that picture, half of them with turns."""
    names = [f"l{number}" if labels > 26 else chr(97 + number) for number in range(labels)]
    names += [other_half(name, match) for name in names] + ["0"] * zero_inside
    across = [
        ["0" if border and row in (0, rows) else rng.choice(names) for _ in range(cols)] for row in range(rows + 1)
    ]
    down = [["0" if border and col in (0, cols) else rng.choice(names) for col in range(cols + 1)] for _ in range(rows)]
    serials = rng.sample(range(1, 3 * rows * cols), rows * cols)
    pieces, clues = [], []
    for cell, serial in enumerate(serials):
        row, col = divmod(cell, cols)
        top, left = other_half(across[row][col], match), other_half(down[row][col], match)
        turns = rng.randrange(4) if turn else 0
        pieces.append(Piece(serial, spin((top, down[row][col + 1], across[row + 1][col], left), 4 - turns)))
        clues.append(Hint(row, col, serial, rng.choice([turns, None])))
    rng.shuffle(pieces)
    chosen = rng.sample(clues, min(hints, len(clues)))
    return Puzzle(rows, cols, pieces, hints=chosen, turn=turn, border=border, match=match)


def changed(puzzle, **changes):
    fields = {
        name: getattr(puzzle, name)
        for name in ("rows", "cols", "pieces", "hints", "turn", "border", "match", "pairs", "rim")
    }
    return Puzzle(**fields | changes)


def respelt(rng, puzzle):
    """Its rim gets another label, and its halves become pairs. Of those, some become one label that touches itself."""
    labels = sorted({label.removeprefix("-") for piece in puzzle.pieces for label in piece.edges} - {"0"})
    names, pairs = {"0": "rim"}, []
    for number, label in enumerate(labels):
        names[label] = names[f"-{label}"] = str(number)  # so one is called 0
        if puzzle.match == "opposite" and rng.random() < 0.6:
            names[f"-{label}"] = label
            pairs.append((str(number), label))
    pieces = [Piece(serial, [names[label] for label in edges]) for serial, edges in puzzle.pieces]
    return changed(puzzle, pieces=pieces, match="same", pairs=pairs, rim="rim")


def touching(puzzle, label):
    if label == puzzle.rim and not puzzle.pairs:
        return label
    for pair in puzzle.pairs:
        if label in pair:
            return pair[1 - pair.index(label)]
    return other_half(label, puzzle.match)


def with_two_labels_swapped(rng, puzzle):
    """Every label still pairs up, but there may be no solution."""
    edges = [list(piece.edges) for piece in puzzle.pieces]
    places = [(row, side) for row in edges for side in range(4) if row[side] != "0" or rng.random() < 0.1]
    if len(places) >= 2:
        (one, side), (other, other_side) = rng.sample(places, 2)
        one[side], other[other_side] = other[other_side], one[side]
    return changed(
        puzzle, pieces=[Piece(piece.serial, tuple(new)) for piece, new in zip(puzzle.pieces, edges, strict=True)]
    )


def assorted(seed, most_cells=9, *, pairs=False):
    """Small, with few labels, and so full of twins and symmetry: any variants, any hints, solvable or not.

    With `pairs`, a third of them have pairs or another rim.
    """
    rng = random.Random(seed)
    variants = {"turn": rng.random() < 0.7, "border": rng.random() < 0.7, "match": rng.choice(["same", "opposite"])}
    most = most_cells if variants["border"] else min(most_cells, 4 if variants["turn"] else 6)
    rows, cols = rng.choice(
        [(r, c) for r in range(1, 7) for c in range(1, 7) if r * c <= most] + [(2, 2)] * 3 + [(3, 3)] * 3 * (most >= 9)
    )
    hints = rng.choice([0, 0, 0, 1, 1, 2, 3])
    puzzle = planted(rng, rows, cols, rng.randint(1, 3), hints=hints, zero_inside=rng.random() < 0.25, **variants)
    if rng.random() < 0.25:
        puzzle = with_two_labels_swapped(rng, puzzle)
    if rng.random() < 0.15:
        stray = Hint(
            rng.randrange(rows), rng.randrange(cols), rng.choice(puzzle.pieces).serial, rng.choice([None, 0, 1, 2])
        )
        puzzle = changed(puzzle, hints=[*puzzle.hints, stray])
    return respelt(rng, puzzle) if pairs and seed % 3 == 0 else puzzle


def verify_placements(puzzle, placements):
    """These pieces are the puzzle's, each used once, and they fit each other, the rim and the hints."""
    pieces = dict(puzzle.pieces)
    board = {(each.row, each.col): each for each in placements}
    assert len(board) == len({each.serial for each in placements}) == len(placements)
    for (row, col), each in board.items():
        assert each.edges == spin(pieces[each.serial], each.turns)
        assert puzzle.turn or each.turns == 0
        for side, (r, c) in enumerate([(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]):
            if not (0 <= r < puzzle.rows and 0 <= c < puzzle.cols):
                assert each.edges[side] == puzzle.rim or not puzzle.border
            elif (r, c) in board:
                assert board[r, c].edges[(side + 2) % 4] == touching(puzzle, each.edges[side])
        for hint in puzzle.hints:
            assert (hint.serial == each.serial) == ((hint.row, hint.col) == (row, col))
            assert hint.serial != each.serial or hint.turns in (None, each.turns)


def verify(puzzle, solution):
    """A full board that fits, with twins in input order and the fewest turns."""
    cells = [(row, col) for row in range(puzzle.rows) for col in range(puzzle.cols)]
    assert [(each.row, each.col) for each in solution.placements] == cells
    verify_placements(puzzle, solution.placements)
    places = {piece.serial: place for place, piece in enumerate(puzzle.pieces)}
    last_twin = {}
    for each in solution.placements:
        edges = puzzle.pieces[places[each.serial]].edges
        hints = [hint for hint in puzzle.hints if hint.serial == each.serial]
        if all(hint.turns is None for hint in hints):
            assert all(spin(edges, fewer) != each.edges for fewer in range(each.turns))
        if not hints:
            likeness = min(spin(edges, turns) for turns in range(4 if puzzle.turn else 1))
            assert last_twin.get(likeness, -1) < places[each.serial]
            last_twin[likeness] = places[each.serial]
