"""`--out-dir`: a file for each answer, in folders that mirror the inputs'."""

from __future__ import annotations

import os
from collections.abc import Sequence

from .._base._errors import InputError
from .._io._writing import clear_drafts, write_whole
from ._inputs import STANDARD_INPUT
from ._results import Results

_SUFFIX = ".out"  # added, not swapped for the input's own: `a.txt` and `a.json` must not collide


class Mirror:
    """The mirror starts at the deepest folder that holds all of `paths`."""

    def __init__(self, folder: str, paths: Sequence[str], results: Results) -> None:
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError("--out-dir must be a folder, and this is a file", folder)
        self._folder, self._results = folder, results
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
        return os.path.join(self._folder, within + _SUFFIX)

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
            elif not _holds(path, self._results.earlier_text(source)):
                advice = "name another --out-dir, or leave this file out with --glob"
                raise InputError(f"the answer to {source} would overwrite this input: {advice}", name)
        return kept

    def update(self, name: str, text: str | None) -> None:
        """Make the input's answer file hold `text`. For None, remove the answer that an earlier run wrote."""
        target = self._target(name)
        clear_drafts(os.path.dirname(target))
        if text is None:
            if _holds(target, self._results.earlier_text(name)):
                os.unlink(target)
        elif not _holds(target, text):
            os.makedirs(os.path.dirname(target) or os.curdir, exist_ok=True)
            write_whole(target, [text.encode()])


def _is_answer_in(folder: str, path: str) -> bool:
    return path.endswith(_SUFFIX) and os.path.realpath(path).startswith(folder)


def _identity(path: str) -> tuple[int, int] | None:
    """The same for every name of a file, through links and on a disk that ignores case."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _holds(path: str, text: str | None) -> bool:
    if text is None or not os.path.isfile(path):
        return False
    data = text.encode()
    with open(path, "rb") as file:
        return file.read(len(data) + 1) == data
