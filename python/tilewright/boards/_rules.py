"""Judging an answer against a cutter that shares nothing with the solvers. Exported to judges, so kept to Python 3.8.

The cutter holds the sheet in one long integer, a bit a cell. Shifting that and ANDing it with itself leaves the corners
of all the boards of one size at once. It costs a few passes over the bits for each distinct size.
"""

# ruff: noqa: B905, RUF007, UP006, UP035
from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterable, List, Sequence, Tuple

from .._base._errors import InputError, quoted
from .._io._answers import number, words_of

Listed = List[Tuple[int, int]]  # one case's sizes and counts, as the answer lists them

_SPARE_WORDS = 200_000  # beyond the right answer's; enough to list every size in every case of a contest input


def contest_referee(text: str) -> Callable[[str], str]:
    """The judge of answers to an input in the contest's format."""
    words = text.split()
    right, at = [], 1
    for case in range(1, number(words[0], "the number of cases") + 1 if words else 1):
        sides = [number(word, f"case {case}") for word in words[at : at + 2]]
        if len(sides) < 2 or min(sides) < 1:
            raise InputError(f"case {case}: expected the numbers of rows and columns")
        rows, cols = sides
        lines, digits = words[at + 2 : at + 2 + rows], (cols + 3) // 4
        if len(lines) < rows or not all(len(line) == digits and re.fullmatch("[0-9A-Fa-f]+", line) for line in lines):
            raise InputError(f"case {case}: expected {quoted(rows)} rows of {quoted(digits)} hexadecimal digits")
        right.append(right_counts([int(line, 16) >> -cols % 4 for line in lines], cols, "checker"))
        at += 2 + rows
    if not right or at != len(words):
        raise InputError("expected the number of cases, and then just so many")
    return partial(judge_text, right)


def judge_text(right: Sequence[dict[int, int]], text: str) -> str:
    """The first fault against each case's right counts, or "". Raises `InputError` where the text is unreadable."""
    most = sum(3 + 2 * len(counts) for counts in right) + _SPARE_WORDS
    words = words_of(text, most)
    if len(words) == most:
        raise InputError("the answer is far too long")
    return first_fault(right, _read_cases(words, len(right)))


def _read_cases(words: list[str], count: int) -> list[Listed]:
    """Raises `InputError` where the words are not `count` cases in the contest's form."""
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
        cases.append(list(zip(numbers[1::2], numbers[2::2])))
        at = end
    if at < len(words):
        raise InputError(f"the answer goes on after its last case, with {quoted(' '.join(words[at : at + 2]))}")
    return cases


def first_fault(right: Sequence[dict[int, int]], cases: Sequence[Listed]) -> str:
    for case, (counts, listed) in enumerate(zip(right, cases), 1):
        if reason := _difference(counts, listed):
            return f"case {case}: {reason}"
    return ""


def _difference(counts: dict[int, int], listed: Listed) -> str | None:
    if listed == list(counts.items()):
        return None
    given = dict(listed)
    if len(given) < len(listed):
        sizes = sorted((size for size, _ in listed), reverse=True)
        return f"size {quoted(next(a for a, b in zip(sizes, sizes[1:]) if a == b))} is listed twice"
    for size in sorted({*counts, *given}, reverse=True):
        if size not in given:
            return f"size {size} is missing: its count is {counts[size]}"
        if size not in counts:
            return f"size {quoted(size)} is listed, but no board of that size is cut"
        if given[size] != counts[size]:
            return f"size {size} has the count {quoted(given[size])}, but the right count is {counts[size]}"
    return "the sizes are not listed largest first"


def right_counts(rows: Sequence[int], cols: int, pattern: str) -> dict[int, int]:
    """Size: count, largest first. Each row is a number of `cols` bits, its first cell in the top bit."""
    stride = cols // 8 + 1  # bytes a row, with at least one bit to spare between rows
    down = 8 * stride

    def plane(rows: Iterable[int]) -> int:
        return int.from_bytes(b"".join(row.to_bytes(stride, "big") for row in rows), "big")

    # `x << 1` brings each cell its right neighbour, and `x << down` the one below.
    white = plane(rows)
    if pattern == "solid":
        free = fits = white
        cells = sum(bin(row).count("1") for row in rows)
    else:
        free = plane([(1 << cols) - 1] * len(rows))
        unlike_right = white ^ white << 1
        fits = unlike_right & unlike_right << down & (white ^ white << down)
        cells = len(rows) * cols
    counts = {}
    while pairs := fits & _grown(free, 1, down):
        side, corners = _largest(pairs, down)
        counts[side], taken = _take_in_order(corners.to_bytes(len(rows) * stride, "big"), stride, side)
        free ^= plane(taken)
        cells -= counts[side] * side**2
    if cells:
        counts[1] = cells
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


def _take_in_order(corners: bytes, stride: int, side: int) -> tuple[int, list[int]]:
    """Take boards at these corners, topmost and then leftmost. How many, and the cells of each row that they cover."""
    board = re.compile(f"1.{{{side - 1}}}")
    begun, covered, count, taken = [0] * side, 0, 0, []
    for row, at in enumerate(range(0, len(corners), stride)):
        covered ^= begun[row % side]
        clear = int.from_bytes(corners[at : at + stride], "big") & ~(covered | covered << side - 1)
        cells, boards = board.subn("1" * side, f"{clear:b}") if clear else ("0", 0)
        begun[row % side] = int(cells, 2)
        covered |= begun[row % side]
        count += boards
        taken.append(covered)
    return count, taken
