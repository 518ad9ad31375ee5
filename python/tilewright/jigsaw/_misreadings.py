"""Other readings that an impossible puzzle's pieces suggest, each with the flags to try. Nothing here searches."""

from collections import Counter
from functools import cache
from itertools import permutations

from .._base._errors import InputError
from .._native import Jigsaw
from ._flat import to_engine
from ._halves import SLIPS, ways_to_pair
from ._labels import CLOCKWISE, flag, spelling_of
from ._model import Puzzle

_USUAL_ORDERS = (CLOCKWISE, "NSWE", "NWES", "WNES", "WENS", "WNSE")  # where several fit alike, the first is named
_LABELS_FIT = 2  # of `Jigsaw.fit_reordered`: nothing is wrong, unless it is a hint
_ABOUT_THE_RIM = ("rim_pieces", "rim_edges", "hint_misfits")
_IN_ANY_ORDER = (None, "rim_edges", "unpaired", "unmet")  # obstacles that no other edge order would lift


def other_readings(puzzle: Puzzle, names: list[str], engine: Jigsaw, obstacle: str | None) -> list[str]:
    """`names` and `engine` are the puzzle's labels and its flat form, and `obstacle` the kind of its obstacle."""
    if puzzle.outline or puzzle.spare or puzzle.reuse:  # the other arguments count the rim of a full rectangle
        lacks_rim = puzzle.border and puzzle.rim not in puzzle._labels
        advice = "if the outer edges are free, try --no-border; if the rim has another label, --rim LABEL"
        return [f"no edge has the rim's label {puzzle.rim}: {advice}"] * lacks_rim + advice_on_halves(puzzle)
    rim = _other_rim(puzzle, names, engine) if puzzle.border and obstacle in _ABOUT_THE_RIM else None
    order = None if rim or obstacle in _IN_ANY_ORDER else _other_order(puzzle, engine, obstacle)
    return [*filter(None, (rim, order)), *advice_on_halves(puzzle)]


def advice_on_halves(puzzle: Puzzle) -> list[str]:
    """The notice, if the labels seem to come in halves that the puzzle does not pair."""
    if not (ways := ways_to_pair(puzzle)):
        return []
    example = " and ".join(ways[0].pairs[0])
    instead = "in place of --match opposite, " * (puzzle.match == "opposite")
    flags = ", or ".join(way.flags + way.condition for way in ways)
    return [f"the labels seem to come in halves, such as {example}: {instead}try {flags}"]


def _other_rim(puzzle: Puzzle, names: list[str], engine: Jigsaw) -> str | None:
    found, outer = puzzle._labels.count(puzzle.rim), 2 * (puzzle.rows + puzzle.cols)
    number = engine.likely_rim()
    if number is not None and abs(found - outer) <= SLIPS and not _fits_with_rim(puzzle, names[number]):
        number = None  # a slip explains the puzzle better than a label that may be so common by chance
    if number is None and found >= outer - SLIPS:
        return None
    lacking = f"{'too few edges have' if found else 'no edge has'} the rim's label {puzzle.rim}"
    free = "--no-border" + (", or --no-turn --no-border if pieces do not turn, as in Tetravex" if puzzle.turn else "")
    if number is None:
        other = "; if the rim has another label, --rim LABEL" * (not found)
        return f"{lacking}: if the outer edges are free, try {free}{other}"
    label = names[number]
    rivals = [name for name, edges in Counter(puzzle._labels).items() if edges == outer and name != puzzle.rim]
    if len(rivals) > 1:
        label = next((name for name in rivals if _fits_with_rim(puzzle, name)), label)
    if puzzle._labels.count(label) == outer:
        return f"label {label} is on just the edges that a rim takes: try {flag('--rim', label)}"
    return f"{lacking}: if it is {label}, try {flag('--rim', label)}; if the outer edges are free, {free}"


def _fits_with_rim(puzzle: Puzzle, rim: str) -> bool:
    pairs = [pair for pair in puzzle.pairs if rim not in pair]
    try:
        other = to_engine(Puzzle(puzzle.rows, puzzle.cols, puzzle.pieces, match=puzzle.match, pairs=pairs, rim=rim))
    except InputError:  # under `--match opposite`, it is one half of a pair
        return False
    return any(other.fit_reordered(sides) >= _LABELS_FIT for sides in ((0, 1, 2, 3), (0, 2, 1, 3), (0, 1, 3, 2)))


def _other_order(puzzle: Puzzle, engine: Jigsaw, obstacle: str | None) -> str | None:
    best = engine.fit_reordered((0, 1, 2, 3)) if puzzle.hints else int(obstacle != "rim_pieces")  # as it is now
    if best >= _LABELS_FIT:
        return None
    symmetric = puzzle.turn or puzzle.rows == puzzle.cols
    orders: list[str] = []
    for order, sides in other_orders(spelling_of(puzzle).edge_order, bool(puzzle.hints), symmetric):
        if (fit := engine.fit_reordered(sides)) > best:
            best, orders = fit, [order]
        elif fit == best and orders:
            orders.append(order)
    if not orders:
        return None
    gain = "frame the board" if puzzle.border else "pair up"
    return f"in another edge order the labels would {gain}: try --edge-order {' or --edge-order '.join(orders[:2])}"


@cache
def other_orders(given: str, hinted: bool, symmetric: bool) -> list[tuple[str, tuple[int, ...]]]:
    """Each order that differs from the given one by more than a mirror, and the sides whose labels it would take.

    A hint tells a board from its mirror image. A `symmetric` puzzle is also the same with rows and columns swapped.
    """

    def kind(order: str) -> object:
        upright = tuple(side in "NS" for side in order)
        return order if hinted else tuple(each == upright[0] for each in upright) if symmetric else upright

    kinds: dict[object, str] = {}
    for order in (given, *_USUAL_ORDERS, *map("".join, permutations(CLOCKWISE))):
        kinds.setdefault(kind(order), order)
    return [
        (order, tuple(CLOCKWISE.index(given[order.index(side)]) for side in CLOCKWISE))
        for order in kinds.values()
        if order != given
    ]
