"""Sheets, as `batch` sees them: the text that `solve` prints, with the counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any, NamedTuple

from .._base._clock import Deadline
from .._base._errors import InputError
from .._base._problem import Answer, Item, Notify, Options
from .._base._run import OnProgress
from ._default_pattern import chosen_pattern
from ._formats import format_answer, items_of, load
from ._model import Sheet
from ._solver import solve_cases, square_lines


class _Input(NamedTuple):
    path: str
    sheets: list[Sheet]
    case: int  # the number of the first, which for a slice is its place in the array


class _Boards:
    between = ""

    def open(self, source: str | IO[bytes], reading: Options) -> bytes | Iterator[Item]:
        found = items_of(source)
        return found if isinstance(found, bytes) else map(Item, count(1), found)

    def load(self, given: bytes | Item, path: str, reading: Options, notify: Notify, deadline: Deadline) -> _Input:
        case, data = (1, given) if isinstance(given, bytes) else given
        path = path if isinstance(given, bytes) else f"{path}, slice {case}"
        return _Input(path, load(data, path=path, notify=notify, deadline=deadline, **reading), case)

    def answer(
        self, loaded: _Input, options: Options, time_limit: float | None, threads: int, progress: OnProgress | None
    ) -> Answer:
        notices: list[str] = []
        keywords = _keywords(loaded, options, notices)
        keywords |= {"time_limit": time_limit, "threads": threads, "progress": progress}
        if "squares" not in options:
            return _counted(loaded, solve_cases(loaded.sheets, **keywords), notices)
        counts: list[dict[int, int]] = []

        def texts() -> Iterator[str]:
            """The counts are those of the cuts listed, and are whole once the text is."""
            tally: Counter[tuple[bytes, bytes]] = Counter()
            for lines in square_lines(loaded.sheets, **keywords):
                words = lines.split()
                tally.update(zip(words[::4], words[3::4], strict=True))
                yield (lines if loaded.case == 1 else re.sub(rb"(?m)^1 ", b"%d " % loaded.case, lines)).decode()
            counts.extend({} for _ in loaded.sheets)
            for (case, size), cuts in tally.items():
                counts[int(case) - 1][int(size)] = cuts

        return Answer("solved", texts(), notices, None, counts)

    def is_solution(self, loaded: _Input, options: Options, text: str) -> bool:
        """Only cutting the sheets again can tell."""
        return False

    def answer_easy(
        self,
        items: Sequence[Item],
        path: str,
        reading: Options,
        options: Options,
        time_limit: float | None,
        progress: OnProgress | None,
    ) -> list[Answer | InputError | None]:
        answers: list[Answer | InputError | None] = [None] * len(items)
        if "squares" in options:
            return answers
        easy: list[tuple[int, _Input, list[str]]] = []
        for place, item in enumerate(items):
            notices: list[str] = []
            try:
                loaded = self.load(item, path, reading, notices.append, Deadline(None))
            except InputError as error:
                answers[place] = error
                continue
            keywords = _keywords(loaded, options, notices)  # the same for every slice, but the notices may differ
            easy.append((place, loaded, notices))
        if easy:
            sheets = [loaded.sheets[0] for _, loaded, _ in easy]
            counts = solve_cases(sheets, time_limit=time_limit, threads=1, progress=progress, **keywords)
            for (place, loaded, notices), own in zip(easy, counts, strict=True):
                answers[place] = _counted(loaded, [own], notices)
        return answers


def _keywords(loaded: _Input, options: Options, notices: list[str]) -> dict[str, Any]:
    pattern = chosen_pattern(options.get("pattern"), loaded.sheets, lambda it: notices.append(f"{loaded.path}: {it}"))
    return {name: value for name, value in options.items() if name != "squares"} | {"pattern": pattern}


def _counted(loaded: _Input, counts: list[dict[int, int]], notices: list[str]) -> Answer:
    return Answer("solved", [format_answer(counts).replace("#1:", f"#{loaded.case}:", 1)], notices, None, counts)


PROBLEM = _Boards()
