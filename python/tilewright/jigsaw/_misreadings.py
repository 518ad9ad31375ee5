"""Other readings that an impossible puzzle's pieces suggest, each with the flags to try. Nothing here searches."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise, permutations
from typing import NamedTuple

from .._base._errors import InputError
from .._native import Jigsaw
from ._flat import label_names, to_engine
from ._labels import CLOCKWISE, RIM, Pair, flag, paired_halves, spelling_of
from ._model import Puzzle

_USUAL_ORDERS = (CLOCKWISE, "NSWE", "NWES", "WNES", "WENS", "WNSE")  # where several fit alike, the first is named
_LABELS_FIT = 2  # of `Jigsaw.fit_reordered`: nothing is wrong, unless it is a hint
_ABOUT_THE_RIM = ("rim_pieces", "rim_edges", "hint_misfits")
_IN_ANY_ORDER = (None, "rim_edges", "unpaired", "unmet")  # obstacles that no other edge order would lift
SLIPS = 3  # so many wrong labels may be typing slips
_MOST_PAIRS_SHOWN = 40


class Pairing(NamedTuple):
    flags: str
    condition: str
    pairs: list[Pair]  # what the flags make. A half that lacks its other half is paired with a label that no edge has


def other_readings(puzzle: Puzzle, names: list[str], engine: Jigsaw, obstacle: str | None) -> list[str]:
    """`names` and `engine` are the puzzle's labels and its flat form, and `obstacle` the kind of its obstacle."""
    if puzzle.outline or puzzle.spare or puzzle.reuse:  # the other arguments count the rim of a full rectangle
        lacks_rim = puzzle.border and puzzle.rim not in puzzle._labels
        advice = "if the outer edges are free, try --no-border; if the rim has another label, --rim LABEL"
        return [f"no edge has the rim's label {puzzle.rim}: {advice}"] * lacks_rim + advice_on_halves(puzzle)
    rim = _other_rim(puzzle, names, engine) if puzzle.border and obstacle in _ABOUT_THE_RIM else None
    order = None if rim or obstacle in _IN_ANY_ORDER else _other_order(puzzle, engine, obstacle)
    return list(filter(None, (rim, order, _other_halves(puzzle, names))))


def advice_on_halves(puzzle: Puzzle) -> list[str]:
    """The notice, if the labels seem to come in halves that the puzzle does not pair."""
    return list(filter(None, [_other_halves(puzzle, label_names(puzzle))]))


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


def _other_halves(puzzle: Puzzle, names: list[str]) -> str | None:
    if not (ways := ways_to_pair(puzzle, names)):
        return None
    example = " and ".join(ways[0].pairs[0])
    instead = "in place of --match opposite, " * (puzzle.match == "opposite")
    flags = ", or ".join(way.flags + way.condition for way in ways)
    return f"the labels seem to come in halves, such as {example}: {instead}try {flags}"


def ways_to_pair(puzzle: Puzzle, names: list[str]) -> list[Pairing]:
    """Most labels fall into pairs by their spelling, and the halves of a pair are about equally common."""
    if puzzle.pairs or _are_one_series(names):
        return []
    present = set(puzzle._labels if puzzle.match == "opposite" else names)
    if puzzle.border or puzzle.rim == RIM:
        present.discard(puzzle.rim)
    option, whole, lone = _pairing(frozenset(present))
    if not whole or 4 * len(whole) < len(present):
        return []
    counts = Counter(puzzle._labels)
    spare = SLIPS if puzzle.border else 2 * (puzzle.rows + puzzle.cols)  # edges that may lack a partner
    if puzzle.outline or puzzle.spare or puzzle.reuse:
        spare = len(puzzle._labels)
    if (spare := spare - sum([abs(counts[one] - counts[other]) for one, other in whole])) < 0:
        return []
    ways = []
    if option not in ("", f"--match {puzzle.match}") and sum(map(counts.__getitem__, lone)) <= spare:
        ways.append(Pairing(option, "", whole + [(label, f"{label} alone") for label in lone]))
    if lone or not option:
        with_plus = spelling_of(puzzle).with_plus
        listed = [flag("--pair", f"{'+' * (one in with_plus)}{one},{other}") for one, other in whole]
        more = " and so on" * (len(whole) > _MOST_PAIRS_SHOWN)
        condition = f" if label {lone[0]} touches itself" if lone else ""
        ways.append(Pairing(" ".join(listed[:_MOST_PAIRS_SHOWN]) + more, condition, whole))
    return ways


def _are_one_series(names: list[str]) -> bool:
    """Plain numbers, single letters of one case, or numbers after one prefix. The rim's name comes first."""
    spelt = "".join(names)
    if spelt.isdigit() or (len(spelt) <= len(names) and (spelt.islower() or spelt.isupper())):
        return True
    prefix = names[-1].rstrip("0123456789")
    return spelt.count(prefix) == len(names) - 1 and spelt.replace(prefix, "").isdigit()


@lru_cache(maxsize=1024)
def _pairing(labels: frozenset[str]) -> tuple[str, list[Pair], list[str]]:
    """The spelling that pairs the most labels: its flag if it has one, its pairs, and labels that lack their half."""
    best: tuple[str, list[Pair], list[str]] = "", [], []
    for option, pairs in _spellings(sorted(labels)):
        whole = [pair for pair in pairs if labels.issuperset(pair)]
        if len(whole) > len(best[1]):
            best = option, whole, sorted(labels.intersection(chain(*pairs)).difference(*whole))
        if 4 * len(whole) > len(labels) + 1:  # most are paired, so look no further
            break
    return best


def _spellings(labels: list[str]) -> Iterator[tuple[str, list[Pair]]]:
    """Ways to pair these sorted labels, each with its flag if it has one."""
    if any(label[0] == "-" for label in labels):
        plus = {label[1:]: label for label in labels if label[0] == "+"}
        stems = dict.fromkeys(label[label[0] in "+-" :] for label in labels)
        if all(stem and stem[0] not in "+-" for stem in stems):
            yield "--match opposite", [(plus.get(stem, stem), f"-{stem}") for stem in stems if stem != RIM]
    if len(set(map(str.lower, labels))) < len(labels):
        yield "--halves case", paired_halves(labels, "case")
    if (endings := _endings(labels)) and "," not in "".join(endings):
        yield flag("--halves", ",".join(endings)), paired_halves(labels, endings)
    backwards = sorted(label[::-1] for label in labels)
    if beginnings := _endings(backwards):
        yield "", [(one[::-1], other[::-1]) for one, other in paired_halves(backwards, beginnings)]


def _endings(labels: list[str]) -> Pair | None:
    """The two endings that most often tell a label from the next in sorted order, such as `B` and `T`."""
    found: Counter[Pair] = Counter()
    for one, other in pairwise(labels):
        stem = next((at for at, letter in enumerate(one) if letter != other[at]), len(one))
        if stem and not (one + other).isdigit():
            found[one[stem:], other[stem:]] += 1
    enough = 1 if len(labels) == 2 else max(len(labels) / 4, 2)
    return next((endings for endings, times in found.most_common(1) if times >= enough), None)
