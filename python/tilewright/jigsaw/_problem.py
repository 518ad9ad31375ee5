"""Puzzles, as `batch` sees them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO, NamedTuple

from .._base._clock import Deadline
from .._base._errors import InputError, TimeLimitExceeded
from .._base._problem import Answer, Item, Notify, Options
from .._base._run import OnProgress
from ._answer import check_style, found_for, text_of
from ._formats import load
from ._formats._many import block_of, entries_of, entry_of, place
from ._formats._options import Reading
from ._formats._splitting import opened
from ._model import Puzzle
from ._warning import why_impossible


class _Input(NamedTuple):
    name: str  # as a notice gives it
    puzzle: Puzzle


class _Jigsaw:
    between = "\n"

    def open(self, source: str | IO[bytes], reading: Options) -> bytes | Iterator[Item]:
        found = opened(source, reading.get("format"))
        return found if isinstance(found, bytes) else (item for block in found for item in block.items())

    def load(self, given: bytes | Item, path: str, reading: Options, notify: Notify, deadline: Deadline) -> _Input:
        """A puzzle is too small for its reading to need the clock."""
        if isinstance(given, bytes):
            return _Input(path, load(given, path=path, notify=notify, **reading))
        line, puzzle, notices = entry_of(given, path, Reading(**reading).checked())
        if isinstance(puzzle, InputError):
            raise puzzle
        for notice in notices:
            notify(notice)
        return _Input(place(path, line), puzzle)

    def answer(
        self, loaded: _Input, options: Options, time_limit: float | None, threads: int, progress: OnProgress | None
    ) -> Answer:
        name, puzzle = loaded
        notices = check_style(puzzle, options)
        rest = found_for(puzzle, options, time_limit, threads, progress)
        found = next(rest)
        if found.stopped and not isinstance(found.stopped, TimeLimitExceeded):
            raise found.stopped
        texts = chain([text_of(puzzle, options, found)], (text_of(puzzle, options, each, later=True) for each in rest))
        if found.status == "impossible":
            notices += why_impossible(puzzle)
        nodes = None if "all" in options else found.nodes
        return Answer(found.status, texts, [f"{name}: {notice}" for notice in notices], nodes)

    def is_solution(self, loaded: _Input, options: Options, text: str) -> bool:
        from ._checker import check

        if "all" in options or text.split() == ["impossible"]:
            return False
        try:
            return bool(check(loaded.puzzle, text, time_limit=0))
        except (InputError, TimeLimitExceeded):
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
        if options["engine"] != "rust" or "all" in options or "to" in options:
            return [None] * len(items)
        from ._blocks import Searched, puzzle_of
        from ._chunks import SOLVED
        from ._formats._many import TidyEntries

        entries = entries_of(block_of(items), path, Reading(**reading).checked(), items)
        is_tidy = isinstance(entries, TidyEntries)
        answers: list[Answer | InputError | None] = []
        for at, found in enumerate(Searched(entries, options, progress).texts()):
            if found is None:
                read = entries[at].puzzle
                answers.append(read if isinstance(read, InputError) else None)
                continue
            state, nodes, text = found
            notices = () if is_tidy else entries[at].notices
            if state != SOLVED:
                why = why_impossible(puzzle_of(entries[at]))
                notices = [*notices, *(f"{place(path, items[at].place)}: {notice}" for notice in why)]
            answers.append(Answer("solved" if state == SOLVED else "impossible", [text], notices, nodes))
        return answers


PROBLEM = _Jigsaw()
