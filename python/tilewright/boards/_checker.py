"""Judging an answer against a cutter of the checker's own, which shares nothing with the solvers.

The cutter holds the sheet in one long integer, a bit a cell. Shifting that and ANDing it with itself leaves the corners
of all the boards of one size at once. It costs a few passes over the bits for each distinct size.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from .._base._arguments import instance, one_of, whole
from .._base._errors import InputError, quoted
from .._base._values import Verdict
from .._io._answers import number, words_of
from ._model import PATTERNS, Sheet

Listed = list[tuple[int, int]]  # one case's sizes and counts, as the answer lists them


def check(sheets: Iterable[Sheet], answer: str | Iterable[Mapping[int, int]], *, pattern: str = "checker") -> Verdict:
    """Whether `answer`, the contest's text or each sheet's counts, is right. A fault names its case and size."""
    one_of("pattern", pattern, PATTERNS)
    if not isinstance(sheets, Iterable):
        raise InputError(f"sheets must be a list of sheets, not {quoted(sheets)}")
    sheets = [instance("each sheet", sheet, Sheet) for sheet in sheets]
    if isinstance(answer, str):
        try:
            cases = _read_cases(answer, len(sheets))
        except InputError as error:
            return Verdict(False, str(error))
    else:
        cases = _listed(answer)
        if len(cases) != len(sheets):
            return Verdict(False, f"the answer has {len(cases)} cases, not {len(sheets)}")
    return _judge_cases((right_counts(sheet, pattern) for sheet in sheets), cases)


def judge_text(right: Sequence[dict[int, int]], text: str) -> Verdict:
    """Against each case's right counts. Raises `InputError` where the text is unreadable."""
    return _judge_cases(right, _read_cases(text, len(right)))


def _read_cases(text: str, count: int) -> list[Listed]:
    """Raises `InputError` where the text is not `count` cases in the contest's form."""
    words = words_of(text)
    cases = []
    at = 0
    for case in range(1, count + 1):
        place = f"case {case}"
        if words[at : at + 2] != ["Case", f"#{case}:"]:
            found = quoted(" ".join(words[at : at + 2])) if at < len(words) else "the end of the answer"
            raise InputError(f"{place}: expected 'Case #{case}:', not {found}")
        end = at = at + 2
        while end < len(words) and words[end] != "Case":
            end += 1
        numbers = [number(word, place) for word in words[at:end]]
        if not numbers:
            raise InputError(f"{place}: the number of sizes is missing")
        if len(numbers) != 1 + 2 * numbers[0]:
            raise InputError(f"{place}: it announces {quoted(numbers[0])} sizes, but {len(numbers) - 1} numbers follow")
        cases.append(list(zip(numbers[1::2], numbers[2::2], strict=True)))
        at = end
    if at < len(words):
        raise InputError(f"the answer goes on after its last case, with {quoted(' '.join(words[at : at + 2]))}")
    return cases


def _judge_cases(right: Iterable[dict[int, int]], cases: Sequence[Listed]) -> Verdict:
    for case, (counts, listed) in enumerate(zip(right, cases, strict=True), 1):
        if reason := _difference(counts, listed):
            return Verdict(False, f"case {case}: {reason}")
    return Verdict(True)


def _difference(counts: dict[int, int], listed: Listed) -> str | None:
    if listed == list(counts.items()):
        return None
    given = dict(listed)
    if len(given) < len(listed):
        sizes = sorted((size for size, _ in listed), reverse=True)
        return f"size {quoted(next(a for a, b in pairwise(sizes) if a == b))} is listed twice"
    for size in sorted({*counts, *given}, reverse=True):
        if size not in given:
            return f"size {size} is missing: its count is {counts[size]}"
        if size not in counts:
            return f"size {quoted(size)} is listed, but no board of that size is cut"
        if given[size] != counts[size]:
            return f"size {size} has the count {quoted(given[size])}, but the right count is {counts[size]}"
    return "the sizes are not listed largest first"


def right_counts(sheet: Sheet, pattern: str) -> dict[int, int]:
    """Size: count, largest first."""
    stride = sheet.cols // 8 + 1  # bytes a row, with at least one bit to spare between rows
    down = 8 * stride

    def plane(rows: Iterable[int]) -> int:
        return int.from_bytes(b"".join(row.to_bytes(stride) for row in rows))

    # `x << 1` brings each cell its right neighbour, and `x << down` the one below.
    white = plane(sheet._row_values())
    if pattern == "solid":
        free = fits = white
    else:
        free = plane([(1 << sheet.cols) - 1] * sheet.rows)
        unlike_right = white ^ white << 1
        fits = unlike_right & unlike_right << down & (white ^ white << down)
    counts = {}
    while pairs := fits & _grown(free, 1, down):
        side, corners = _largest(pairs, down)
        taken = _take_in_order(corners.to_bytes(sheet.rows * stride), stride, side)
        cut = plane(taken)
        counts[side] = cut.bit_count() // side**2
        free ^= cut
    if free:
        counts[1] = free.bit_count()
    return counts


def _grown(corners: int, by: int, down: int) -> int:
    """From the corners of the boards of one side, those of boards larger `by` that much, if these overlap or abut."""
    corners &= corners << by
    return corners & corners << by * down


def _largest(pairs: int, down: int) -> tuple[int, int]:
    """The largest side and its boards' corners, from the corners of the 2x2 boards: by doubling, then halving."""
    corners, side, step = pairs, 2, 1
    while larger := _grown(corners, step, down):
        corners, side, step = larger, side + step, 2 * step
    while step := step // 2:
        if larger := _grown(corners, step, down):
            corners, side = larger, side + step
    return side, corners


def _take_in_order(corners: bytes, stride: int, side: int) -> list[int]:
    """The cells of each row that are cut when boards at these corners are taken, topmost and then leftmost."""
    board = re.compile(f"1.{{{side - 1}}}")
    begun, covered, taken = [0] * side, 0, []
    for row, at in enumerate(range(0, len(corners), stride)):
        covered ^= begun[row % side]
        clear = int.from_bytes(corners[at : at + stride]) & ~(covered | covered << side - 1)
        begun[row % side] = clear and int(board.sub("1" * side, f"{clear:b}"), 2)
        covered |= begun[row % side]
        taken.append(covered)
    return taken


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
