"""Other readings that an impossible puzzle's pieces suggest, each with the flags to try. Nothing here searches."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, permutations

from .._native import Jigsaw
from ._labels import CLOCKWISE, Pair, flag, paired_halves, spelling_of
from ._model import Puzzle

_USUAL_ORDERS = (CLOCKWISE, "NSWE", "NWES", "WNES", "WENS", "WNSE")  # where several fit alike, the first is named
_LABELS_FIT = 2  # of `Jigsaw.fit_reordered`: nothing is wrong, unless it is a hint
_ABOUT_THE_RIM = ("rim_pieces", "rim_edges", "hint_misfits")
_IN_ANY_ORDER = (None, "rim_edges", "unpaired", "unmet")  # obstacles that no other edge order would lift
_SLIPS = 3  # so many wrong labels may be typing slips
_MOST_PAIRS_SHOWN = 40


def other_readings(puzzle: Puzzle, names: list[str], engine: Jigsaw, obstacle: str | None) -> list[str]:
    """`names` and `engine` are the puzzle's labels and its flat form, and `obstacle` the kind of its obstacle."""
    notices = (
        puzzle.border and obstacle in _ABOUT_THE_RIM and _other_rim(puzzle, names, engine),
        obstacle not in _IN_ANY_ORDER and _other_order(puzzle, engine),
        _may_have_halves("".join(names), len(names)) and not puzzle.pairs and _other_halves(puzzle),
    )
    return [notice for notice in notices if notice]


def _other_rim(puzzle: Puzzle, names: list[str], engine: Jigsaw) -> str | None:
    found, outer = puzzle._labels.count(puzzle.rim), 2 * (puzzle.rows + puzzle.cols)
    number = engine.likely_rim()
    lacking = f"{'too few edges have' if found else 'no edge has'} the rim's label {puzzle.rim}"
    free = "--no-border" + (", or --no-turn --no-border if pieces do not turn, as in Tetravex" if puzzle.turn else "")
    if number is None:
        other = "; if the rim has another label, --rim LABEL" * (not found)
        return f"{lacking}: if the outer edges are free, try {free}{other}" if found < outer - _SLIPS else None
    label = names[number]
    if puzzle._labels.count(label) == outer:
        return f"label {label} is on just the edges that a rim takes: try {flag('--rim', label)}"
    return f"{lacking}: if it is {label}, try {flag('--rim', label)}; if the outer edges are free, {free}"


def _other_order(puzzle: Puzzle, engine: Jigsaw) -> str | None:
    if (best := engine.fit_reordered((0, 1, 2, 3))) >= _LABELS_FIT:
        return None
    symmetric = puzzle.turn or puzzle.rows == puzzle.cols
    orders: list[str] = []
    for order, sides in _orders(spelling_of(puzzle).edge_order, bool(puzzle.hints), symmetric):
        if (fit := engine.fit_reordered(sides)) > best:
            best, orders = fit, [order]
        elif fit == best and orders:
            orders.append(order)
    if not orders:
        return None
    gain = "frame the board" if puzzle.border else "pair up"
    return f"in another edge order the labels would {gain}: try --edge-order {' or --edge-order '.join(orders[:2])}"


@cache
def _orders(given: str, hinted: bool, symmetric: bool) -> list[tuple[str, tuple[int, ...]]]:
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


def _may_have_halves(spelt: str, labels: int) -> bool:
    """Not plain numbers, and not single letters of one case. `spelt` is that many labels, run together."""
    return not spelt.isdigit() and (len(spelt) > labels or not (spelt.islower() or spelt.isupper()))


def _other_halves(puzzle: Puzzle) -> str | None:
    """Most labels fall into pairs by their spelling, and the halves of a pair are about equally common."""
    with_plus = spelling_of(puzzle).with_plus
    counts = Counter({"+" * (label in with_plus) + label: times for label, times in Counter(puzzle._labels).items()})
    if puzzle.border or puzzle.rim == "0":
        del counts[puzzle.rim]
    allowed = _SLIPS if puzzle.border else 2 * (puzzle.rows + puzzle.cols)

    def unmatched(pairs: Iterable[Pair]) -> int:
        return sum(abs(counts[one] - counts[other]) for one, other in pairs)

    def whole(pairs: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in pairs if pair[0] in counts and pair[1] in counts]

    option, pairs = max(_spellings(sorted(counts)), key=lambda each: len(whole(each[1])))
    both = whole(pairs)
    if 4 * len(both) < len(counts) or not both or unmatched(both) > allowed:
        return None
    ways = [option] if option and option != f"--match {puzzle.match}" and unmatched(pairs) <= allowed else []
    if both != pairs or not option:
        listed = " ".join(flag("--pair", f"{one},{other}") for one, other in both[:_MOST_PAIRS_SHOWN])
        alone = min(counts.keys() - {label for pair in both for label in pair}, default=None)
        more = " and so on" * (len(both) > _MOST_PAIRS_SHOWN)
        ways.append(listed + more + (f" if label {alone} touches itself" if alone else ""))
    if not ways:
        return None
    instead = "in place of --match opposite, " * (puzzle.match == "opposite")
    return f"the labels seem to come in halves, such as {' and '.join(both[0])}: {instead}try {', or '.join(ways)}"


def _spellings(labels: list[str]) -> Iterable[tuple[str | None, list[Pair]]]:
    """Ways to pair these sorted labels, each with its flag if it has one."""
    plus = {label[1:]: label for label in labels if label[0] == "+"}
    stems = dict.fromkeys(label[label[0] in "+-" :] for label in labels)
    if all(stem and stem[0] not in "+-" for stem in stems):
        yield "--match opposite", [(plus.get(stem, stem), f"-{stem}") for stem in stems if stem != "0"]
    yield "--halves case", paired_halves(labels, "case")
    if (endings := _endings(labels)) and "," not in "".join(endings):
        yield flag("--halves", ",".join(endings)), paired_halves(labels, endings)
    backwards = sorted(label[::-1] for label in labels)
    if beginnings := _endings(backwards):
        yield None, [(one[::-1], other[::-1]) for one, other in paired_halves(backwards, beginnings)]


def _endings(labels: list[str]) -> Pair | None:
    """The two endings that most often tell a label from the next in sorted order, such as `B` and `T`."""
    found: Counter[Pair] = Counter()
    for one, other in pairwise(labels):
        stem = next((at for at, letter in enumerate(one) if letter != other[at]), len(one))
        if stem and not (one + other).isdigit():
            found[one[stem:], other[stem:]] += 1
    return next((endings for endings, times in found.most_common(1) if times > 1 or len(labels) == 2), None)
