"""Telling from their spelling whether a puzzle's labels come in halves, such as `A` and `a`."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from ._labels import RIM, Pair, flag, paired_halves, spelling_of
from ._model import Puzzle

SLIPS = 3  # so many wrong labels may be typing slips
_MOST_PAIRS_SHOWN = 40


class Pairing(NamedTuple):
    flags: str
    condition: str
    pairs: list[Pair]  # what the flags make. A half that lacks its other half is paired with a label that no edge has


def ways_to_pair(puzzle: Puzzle) -> list[Pairing]:
    """Most labels fall into pairs by their spelling, and the halves of a pair are about equally common."""
    names = list(dict.fromkeys((puzzle.rim, *puzzle._labels)))
    if puzzle.pairs or _are_one_series(names):
        return []
    present = set(puzzle._labels)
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
