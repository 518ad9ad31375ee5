"""Puzzles for the engine's tests, and a verifier that shares no code with the package."""

import functools
import random

from tilewright.jigsaw import Hint, Piece, Puzzle, reference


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
    return puzzle._replace(**changes)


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


def random_outline(rng, most_cells):
    """Up to 6x6: ragged, in several parts or with holes, and more often than not its own half or quarter turn."""
    while True:
        quarters = rng.choice([1, 1, 2, 2, 4, 4])
        rows, cols = rng.randint(1, 6), rng.randint(1, 6)
        cols = rows if quarters == 1 else cols
        marks = "." * rng.choice([1, 2, 4, 8]) + rng.choice(["#", "#", "#?", "##?", "?"])
        grid = {(row, col): rng.choice(marks) for row in range(rows) for col in range(cols)}
        for row, col in grid:
            if quarters < 4:
                grid[rows - 1 - row, cols - 1 - col] = grid[row, col]
            if quarters == 1:
                grid[col, rows - 1 - row] = grid[rows - 1 - col, row] = grid[row, col]
        if rng.random() < 0.1:  # so that some are nearly symmetric
            grid[rng.choice(list(grid))] = rng.choice(".#?")
        if rng.randint(1, most_cells // 2 + 1) <= list(grid.values()).count(".") <= most_cells:
            return ["".join(grid[row, col] for col in range(cols)) for row in range(rows)]


def planted_in(rng, outline, labels, *, extra=0, hints=0, zero_inside=False, symmetric=False, **variants):
    """A solvable puzzle of that outline, with `extra` pieces more. The `variants` are the keywords of `Puzzle`.

    Some extra pieces are twins, or one label away from a piece. With `symmetric`, the picture is as near to its own
    rotation as the outline allows. Under `reuse`, most repeated pieces are dropped.
    """
    turn, border, match = variants.get("turn", True), variants.get("border", True), variants.get("match", "same")
    names = [f"l{number}" if labels > 26 else chr(97 + number) for number in range(labels)]
    names += [other_half(name, match) for name in names]
    inside = names + ["0"] * zero_inside
    rows, cols, marks, picture = len(outline), len(outline[0]), marks_of(outline), {}
    for row, col in (place for place, mark in marks.items() if mark == "."):
        edges = [rng.choice(inside) for _ in range(4)]
        for image, turns in [((rows - 1 - row, cols - 1 - col), 2), ((cols - 1 - col, row), 1)]:
            if symmetric and image in picture and (turns == 2 or rows == cols):
                edges = list(spin(picture[image], turns))
        for side, faced in enumerate(around(row, col)):
            if faced in picture:
                edges[side] = other_half(picture[faced][side ^ 2], match)
            elif border and marks.get(faced, "#") == "#":
                edges[side] = "0"
            elif border and edges[side] == "0" and (marks[faced] == "?" or not zero_inside):
                edges[side] = rng.choice(names)
        picture[row, col] = tuple(edges)
    serials = rng.sample(range(1, 3 * (len(picture) + extra)), len(picture) + extra)
    pieces, clues, seen = [], [], {}
    for (row, col), edges in picture.items():
        if not (variants.get("reuse") and edges in seen and rng.random() < 0.8):
            seen[edges] = serials.pop(), rng.randrange(4) if turn else 0
            pieces.append(Piece(seen[edges][0], spin(edges, 4 - seen[edges][1])))
        clues.append(Hint(row, col, seen[edges][0], rng.choice([seen[edges][1], None])))
    for _ in range(extra):
        edges = list(rng.choice(pieces).edges)
        for side in rng.sample(range(4), rng.choice([0, 1, 1, 2, 4])):
            edges[side] = rng.choice([*names, *names, "0", "lone"])
        pieces.append(Piece(serials.pop(), spin(edges, rng.randrange(4))))
    rng.shuffle(pieces)
    return Puzzle(rows, cols, pieces, hints=rng.sample(clues, min(hints, len(clues))), outline=outline, **variants)


@functools.cache
def mixed(seed, most_cells=12, most_nodes=500):
    """Any mix of all the variants, solvable or not, whose whole tree the reference walks within `most_nodes`."""
    rng = random.Random(seed)
    spare, reuse = rng.choice([(False, False)] * 3 + [(True, False)] * 3 + [(False, True)] * 3 + [(True, True)])
    variants = {"turn": rng.random() < 0.7, "border": rng.random() < 0.75, "match": rng.choice(["same", "opposite"])}
    while True:
        outline = random_outline(rng, most_cells)
        if rng.random() < 0.25:
            outline = ["." * len(outline[0])] * len(outline)
        if (cells := "".join(outline).count(".")) > most_cells:
            continue
        puzzle = planted_in(
            rng,
            outline,
            rng.randint(1, 2 + cells // 3),
            extra=rng.choice([0, 1, 1, 2, 3, 6]) if spare or reuse else 0,
            hints=rng.choice([0, 0, 0, 0, 1, 1, 2, 4]),
            zero_inside=rng.random() < 0.25,
            symmetric=rng.random() < 0.3,
            spare=spare,
            reuse=reuse,
            **variants,
        )
        if rng.random() < 0.25:
            puzzle = with_two_labels_swapped(rng, puzzle)
        if len(puzzle.pieces) > (1 if reuse else cells) and rng.random() < 0.2:
            kept = puzzle.pieces[1:]
            puzzle = changed(puzzle, pieces=kept, hints=[hint for hint in puzzle.hints if hint.serial in dict(kept)])
        if rng.random() < 0.15:
            stray = Hint(*rng.choice(cells_of(puzzle)), rng.choice(puzzle.pieces).serial, rng.choice([None, 0, 1, 2]))
            puzzle = changed(puzzle, hints=[*puzzle.hints, stray])
        if rng.random() < 0.3:
            puzzle = respelt(rng, puzzle)
        if _is_small(puzzle, most_nodes):
            return puzzle


def _is_small(puzzle, most_nodes):
    class Bounded(reference._Textbook):
        def choices(self):
            return super().choices() if self.nodes <= most_nodes else iter(())

    search = Bounded(puzzle, None)
    return all(search.nodes <= most_nodes for _ in search.full_boards()) and search.nodes <= most_nodes


def marks_of(outline):
    return {(row, col): mark for row, line in enumerate(outline) for col, mark in enumerate(line)}


def outline_of(puzzle):
    return puzzle.outline or ["." * puzzle.cols] * puzzle.rows


def cells_of(puzzle):
    return [place for place, mark in marks_of(outline_of(puzzle)).items() if mark == "."]


def around(row, col):
    return (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)


def verify_placements(puzzle, placements, *, perfect=True):
    """These pieces are the puzzle's, used no more often than they may be, and they fit the rim and the hints.

    It returns the joints that match, which must be all of them if `perfect`.
    """
    pieces, marks, matched = dict(puzzle.pieces), marks_of(outline_of(puzzle)), 0
    board = {(each.row, each.col): each for each in placements}
    assert len(board) == len(placements)
    assert puzzle.reuse or len({each.serial for each in placements}) == len(placements)
    for (row, col), each in board.items():
        assert marks[row, col] == "."
        assert each.edges == spin(pieces[each.serial], each.turns)
        assert puzzle.turn or each.turns == 0
        for side, faced in enumerate(around(row, col)):
            if faced in board:
                matches = board[faced].edges[side ^ 2] == touching(puzzle, each.edges[side])
                assert matches or not perfect
                matched += matches
            elif puzzle.border and marks.get(faced) != ".":
                assert (each.edges[side] == puzzle.rim) == (marks.get(faced) != "?")
        for hint in puzzle.hints:
            if (hint.row, hint.col) == (row, col):
                assert hint.serial == each.serial and hint.turns in (None, each.turns)
            else:
                assert hint.serial != each.serial or puzzle.reuse
    return matched // 2


def verify(puzzle, solution):
    """A full board that fits, with twins in input order and the fewest turns."""
    assert [(each.row, each.col) for each in solution.placements] == cells_of(puzzle)
    assert solution.outline == puzzle.outline
    verify_placements(puzzle, solution.placements)
    hinted = {hint.serial for hint in puzzle.hints if not puzzle.reuse}
    twins = {}
    for serial, edges in puzzle.pieces:
        if serial not in hinted:
            twins.setdefault(_likeness(puzzle, edges), []).append(serial)
    pieces = dict(puzzle.pieces)
    for each in solution.placements:
        hints = [hint for hint in puzzle.hints if (hint.row, hint.col) == (each.row, each.col)]
        if all(hint.turns is None for hint in hints):
            assert all(spin(pieces[each.serial], fewer) != each.edges for fewer in range(each.turns))
        if not hints:
            unused = twins[_likeness(puzzle, each.edges)]
            assert each.serial == (unused[0] if puzzle.reuse else unused.pop(0))


def _likeness(puzzle, edges):
    return min(spin(edges, turns) for turns in range(4 if puzzle.turn else 1))
