"""`--out-dir`: a file for each answer, in folders that mirror the inputs'."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import count, islice, takewhile

from .._base._clock import Deadline
from .._base._errors import InputError, TimeLimitExceeded
from .._io._writing import check_writable, clear_drafts, write_whole
from ._answering import Job
from ._inputs import STANDARD_INPUT
from ._results import WHOLE, Results, text_in

_SUFFIX = ".out"  # added, not swapped for the input's own: `a.txt` and `a.json` must not collide
_LONGEST_NAME = 255  # bytes, on every common file system
_LONGEST_CHECKED = 1 << 24
_CHECK_SECONDS = 1.0  # for reading an input again, to check an old answer file


class Mirror:
    """The mirror starts at the deepest folder that holds all of `paths`."""

    def __init__(self, folder: str, paths: Sequence[str], results: Results, job: Job) -> None:
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError("--out-dir must be a folder, and this is a file", folder)
        self._folder, self._results, self._job = folder, results, job
        self._roots = [os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path)) for path in paths]
        try:
            self._base = os.path.join(os.path.commonpath(self._roots), "")
        except ValueError:  # they are on several drives, which become folders
            self._base = ""

    def _target(self, name: str) -> str:
        if name == STANDARD_INPUT:
            return os.path.join(self._folder, f"stdin{_SUFFIX}")
        within = os.path.abspath(name)[len(self._base) :]
        if not self._base:
            within = within.replace(":", "", 1).lstrip(os.sep)
        folder, file = os.path.split(within)
        return os.path.join(self._folder, folder, _shortened(file) + _SUFFIX)

    def without_answers(self, inputs: dict[str, str], results_path: str) -> dict[str, str]:
        """`inputs` less the answer files of earlier runs. Raises where an answer would overwrite anything that is left.

        A folder of answers among the inputs' is passed over. Where the two are one, only its content tells an answer.
        """
        own = os.path.join(os.path.realpath(self._folder), "")
        if not any(os.path.join(os.path.realpath(root), "").startswith(own) for root in self._roots):
            inputs = {name: path for name, path in inputs.items() if not _is_answer_in(own, path)}
        targets: dict[tuple[int, int] | None, str] = {
            identity: name for name in inputs if (identity := _identity(self._target(name)))
        }
        if not targets:
            return inputs
        if name := targets.get(_identity(results_path)):
            raise InputError(f"the answer to {name} would overwrite the results: name another file", results_path)
        kept = {}
        for name, path in inputs.items():
            source = targets.get(_identity(path))
            if source is None:
                kept[name] = path
            elif not self._is_earlier_answer(path, source, inputs[source]):
                advice = "name another --out-dir, or leave this file out with --glob"
                raise InputError(f"the answer to {source} would overwrite this input: {advice}", name)
        return kept

    def _is_earlier_answer(self, file: str, name: str, path: str) -> bool:
        last = self._results.last(name, WHOLE)
        if (text := text_in(last)) is not None and _holds(file, [text.encode()]):
            return True
        if last.get("status") in ("timeout", "error") and self._solves(file, path):  # `update_unanswered` kept it
            return True
        return _holds(file, self._answers(name), in_part=True)

    def _solves(self, file: str, path: str) -> bool:
        """Whether `file` holds a solution of the input at `path`, as that is now."""
        problem, reading, options = self._job
        if not (os.path.isfile(file) and os.path.isfile(path)):
            return False
        try:
            if not isinstance(found := problem.open(path, reading), bytes):
                return False
            loaded = problem.load(found, path, reading, lambda _: None, Deadline(_CHECK_SECONDS))
        except (InputError, MemoryError, TimeLimitExceeded):
            return False
        with open(file, "rb") as stream:
            return problem.is_solution(loaded, options, stream.read(_LONGEST_CHECKED).decode(errors="replace"))

    def _answers(self, name: str, items: int | None = None) -> Iterator[bytes]:
        """What `solve` prints for a file of many. An item with no answer is the line `timeout` or `error`."""
        records = takewhile(bool, (self._results.last(name, item) for item in count(1)))
        for number, record in enumerate(islice(records, items)):
            text = text_in(record)
            between = self._job.problem.between * (number > 0)
            yield (between + (f"{record['status']}\n" if text is None else text)).encode()

    def update(self, name: str, text: str) -> None:
        """Make the input's answer file hold `text`."""
        self._write(name, lambda: [text.encode()])

    def update_many(self, name: str, items: int) -> None:
        """Make it hold the answers in the last lines of so many items."""
        self._write(name, lambda: self._answers(name, items))

    def _write(self, name: str, parts: Callable[[], Iterable[bytes]]) -> None:
        target = self._target(name)
        clear_drafts(os.path.dirname(target))
        if not _holds(target, parts()):
            os.makedirs(os.path.dirname(target) or os.curdir, exist_ok=True)
            write_whole(target, parts())

    def update_unanswered(self, name: str, path: str, partial: str | None) -> None:
        """An earlier answer is stale, unless it solves the input as that is now. The fullest board takes its place."""
        target = self._target(name)
        if self._solves(target, path):
            return
        if partial is not None:
            self.update(name, partial)
        elif os.path.isfile(target):
            check_writable(target)
            os.unlink(target)


def _shortened(file: str) -> str:
    """A name with no room for the suffix ends in a digest instead, which keeps it apart from its neighbours."""
    room = _LONGEST_NAME - len(_SUFFIX)
    if len(os.fsencode(file)) <= room:
        return file
    mark = "~" + sha256(os.fsencode(file)).hexdigest()[:16]
    while len(os.fsencode(file)) > room - len(mark):
        file = file[:-1]
    return file + mark


def _is_answer_in(folder: str, path: str) -> bool:
    return path.endswith(_SUFFIX) and os.path.realpath(path).startswith(folder)


def _identity(path: str) -> tuple[int, int] | None:
    """The same for every name of a file, through links and on a disk that ignores case."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _holds(path: str, parts: Iterable[bytes], *, in_part: bool = False) -> bool:
    """Whether the file is these parts, or with `in_part` the first one or more of them."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        for part in parts:
            if file.read(len(part)) != part:
                return False
            if in_part and not file.peek(1):
                return True
        return not in_part and not file.read(1)
