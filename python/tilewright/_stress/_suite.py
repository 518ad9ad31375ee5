"""A test set: the most telling of a problem's tests, in order of size."""

from .._base._dice import Dice
from .._judging._contest import Case, Contest


def suite(contest: Contest[Case], count: int, seed: int) -> list[tuple[bytes, bytes]]:
    """So many distinct inputs, small to large, each with the jury's answer."""
    cases: dict[bytes, Case] = {}
    for case in contest.tests(Dice("suite", seed)):
        cases.setdefault(contest.text(case), case)
        if len(cases) == count:
            break
    ordered = sorted(cases, key=lambda text: (contest.size(cases[text]), len(text)))
    return [(text, contest.answer(cases[text])) for text in ordered]
