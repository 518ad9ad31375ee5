"""The task of `batch`: from a file to the text that `solve` would print."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from .._base._errors import InputError, TimeLimitExceeded, describe
from .._base._problem import Options, Problem
from .._base._run import OnProgress
from .._base._values import Status
from .._io._text import read_source

_LONGEST_ANSWER = 256 << 20  # it is held whole, and `--all` may never end


class Job(NamedTuple):
    """How to answer a file."""

    problem: Problem
    reading: Options
    options: Options


class Answered(NamedTuple):
    """What the results say of an input. `text` is its answer, or after a timeout its fullest board."""

    status: Status
    sha256: str | None
    text: str | None = None
    error: str | None = None
    notices: Sequence[str] = ()
    nodes: int | None = None


class OutOfTime(TimeLimitExceeded):
    """Raised, not returned, so that the scheduler can try the task again with more time."""

    answered: Answered


class AnswerFile:
    """Gives an `Answered`, or None if the file's digest is `known`: that of a line which still holds."""

    __slots__ = ("_data", "_job", "_known", "_name", "_path", "weight")

    def __init__(self, job: Job, name: str, path: str, known: str | None, data: bytes | None = None) -> None:
        """With no `data`, the worker reads the file."""
        self._job, self._name, self._path, self._known, self._data = job, name, path, known, data
        self.weight = len(data or b"")

    def __reduce__(self) -> tuple[Any, ...]:
        return AnswerFile, (self._job, self._name, self._path, self._known, self._data)

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> Answered | None:
        (problem, reading, options), name = self._job, self._name
        digest = text = nodes = None
        notices: list[str] = []
        try:
            data = read_source(self._path, problem.most_bytes)[0] if self._data is None else self._data
            if (digest := sha256(data).hexdigest()) == self._known:
                return None
            loaded = problem.load(data, path=name, notify=notices.append, **reading)
            del data
            status, texts, about, nodes = problem.answer(loaded, options, time_limit, threads, progress)
            text = _joined(texts)
            if status == "timeout":
                raise TimeLimitExceeded
        except TimeLimitExceeded as error:
            stopped = OutOfTime()
            stopped.answered = Answered("timeout", digest, text or None, f"{name}: {error}", notices, nodes)
            raise stopped from None
        except ImportError:  # the installation's fault, which every input would meet
            raise
        except Exception as error:
            return failure(name, error, digest)
        return Answered(status, digest, text, None, notices + [f"{name}: {each}" for each in about], nodes)


def failure(name: str, error: Exception, digest: str | None = None) -> Answered:
    if not isinstance(error, InputError):
        return Answered("error", digest, error=f"{name}: {describe(error)}")
    error.path = name
    return Answered("error", digest, error=str(error))


def _joined(texts: Iterable[str]) -> str:
    kept, length = [], 0
    for text in texts:
        kept.append(text)
        if (length := length + len(text)) > _LONGEST_ANSWER:
            raise InputError(f"its answer is longer than {_LONGEST_ANSWER >> 20} MiB: use solve, which streams it")
    return "".join(kept)
