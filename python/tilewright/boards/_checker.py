"""`check`: the rules, applied to sheets and to an answer as text or as counts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .._base._arguments import one_of, whole
from .._base._choices import Pattern
from .._base._errors import InputError, quoted
from .._base._values import Verdict
from ._formats._given import as_sheet, is_one_sheet
from ._model import PATTERNS, Sheet, SheetLike
from ._rules import Listed, first_fault, judge_text, right_counts


def check(
    sheets: Iterable[SheetLike], answer: str | Iterable[Mapping[int, int]], *, pattern: Pattern = "checker"
) -> Verdict:
    """Whether `answer`, the contest's text or a list of counts, is right for `sheets` under `pattern`.

    The reason for a wrong one names its case and size.

    >>> bool(boards.check([[[0, 1], [1, 0]]], [{2: 1}]))
    True
    >>> boards.check([[[1, 1], [1, 1]]], "Case #1: 1  2 3", pattern="solid").reason
    'case 1: size 2 has the count 3, but the right count is 1'
    """
    one_of("pattern", pattern, PATTERNS)
    if not isinstance(sheets, Iterable) or is_one_sheet(sheets):
        raise InputError(f"sheets must be a list of sheets, not {quoted(sheets)}")
    right = right_answer([as_sheet(sheet, "each sheet") for sheet in sheets], pattern)
    if isinstance(answer, str):
        try:
            fault = judge_text(right, answer)
        except InputError as error:
            fault = str(error)
    elif len(cases := _listed(answer)) != len(right):
        fault = f"the answer has {len(cases)} cases, not {len(right)}"
    else:
        fault = first_fault(right, cases)
    return Verdict(not fault, fault)


def right_answer(sheets: Iterable[Sheet], pattern: str) -> list[dict[int, int]]:
    return [right_counts(sheet._row_values(), sheet.cols, pattern) for sheet in sheets]


def _listed(answer: object) -> list[Listed]:
    cases = list(answer) if isinstance(answer, Iterable) and not isinstance(answer, Mapping) else [None]
    listed = []
    for counts in cases:
        if not isinstance(counts, Mapping):
            raise InputError(f"answer must be text or a list of counts, one for each sheet, not {quoted(answer)}")
        listed.append(
            sorted(((whole("a size", size), whole("a count", n)) for size, n in counts.items()), reverse=True)
        )
    return listed
