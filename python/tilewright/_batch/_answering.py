"""The tasks of `batch`: from a file, or some of its items, to the text that `solve` would print."""

from collections.abc import Iterable, Sequence
from enum import Enum
from hashlib import sha256
from typing import Any, NamedTuple

from .._base._clock import Deadline
from .._base._errors import InputError, TimeLimitExceeded, describe
from .._base._problem import Answer, Item, Options, Problem
from .._base._run import OnProgress
from .._base._values import Status

_LONGEST_ANSWER = 256 << 20  # it is held whole, and `--all` may never end


class Job(NamedTuple):
    """How to answer a file."""

    problem: Problem
    reading: Options
    options: Options


class Known(NamedTuple):
    """An earlier line that holds if the input's digest begins so, and if its `answer`, where given, proves right."""

    digest: str
    answer: str | None = None

    def is_of(self, digest: str) -> bool:
        return digest.startswith(self.digest)


class Answered(NamedTuple):
    """What the results say of an input. `text` is its answer, or after a timeout its fullest board."""

    status: Status
    sha256: str | None
    text: str | None = None
    error: str | None = None
    notices: Sequence[str] = ()
    nodes: int | None = None
    counts: list[dict[int, int]] | None = None


class Reused(NamedTuple):
    """The earlier line holds. `notices` are today's, if the input was read again."""

    notices: Sequence[str] | None = None


class Holds(Enum):
    MANY = "the file must be read as a stream"


class OutOfTime(TimeLimitExceeded):
    """Raised, not returned, so that the scheduler can try the task again with more time."""

    answered: Answered


class AnswerOne:
    __slots__ = ("_given", "_job", "_known", "_name", "weight")

    def __init__(self, job: Job, name: str, given: str | bytes | Item, known: Known | None) -> None:
        """`given` is a path for the worker to read, a file's bytes, or one of its items."""
        self._job, self._name, self._given, self._known = job, name, given, known
        self.weight = len(given.data if isinstance(given, Item) else given)

    def __reduce__(self) -> tuple[Any, ...]:
        return AnswerOne, (self._job, self._name, self._given, self._known)

    def __call__(
        self, time_limit: float | None, threads: int, progress: OnProgress | None
    ) -> Answered | Reused | Holds:
        (problem, reading, options), name, known = self._job, self._name, self._known
        digest = text = nodes = None
        notices: list[str] = []
        try:
            given = problem.open(self._given, reading) if isinstance(self._given, str) else self._given
            if not isinstance(given, bytes | Item):
                return Holds.MANY
            digest = digest_of(given.data if isinstance(given, Item) else given)
            known = known if known and known.is_of(digest) else None
            if known and known.answer is None:
                return Reused()
            deadline = Deadline(time_limit)
            loaded = problem.load(given, name, reading, notices.append, deadline)
            del given
            if known and known.answer and problem.is_solution(loaded, options, known.answer):
                return Reused(notices)
            answer = problem.answer(loaded, options, deadline.left(), threads, progress)
            nodes, text = answer.nodes, _joined(answer.texts)
            if answer.status == "timeout":
                raise TimeLimitExceeded
        except TimeLimitExceeded as error:
            stopped = OutOfTime()
            stopped.answered = Answered("timeout", digest, text or None, f"{name}: {error}", notices, nodes)
            raise stopped from None
        except ImportError:  # the installation's fault, which every input would meet
            raise
        except Exception as error:
            return failure(name, error, digest)
        return Answered(answer.status, digest, text, None, [*notices, *answer.notices], nodes, answer.counts)


class AnswerEasy(NamedTuple):
    """Gives for each item an `Answered`, or None where it needs a task of its own."""

    job: Job
    name: str
    items: list[Item]
    weight: int

    def __call__(self, time_limit: float | None, threads: int, progress: OnProgress | None) -> list[Answered | None]:
        problem, reading, options = self.job
        answers = problem.answer_easy(self.items, self.name, reading, options, time_limit, progress)
        return [self._answered(it, item) if it else None for it, item in zip(answers, self.items, strict=True)]

    def _answered(self, answer: Answer | InputError, item: Item) -> Answered:
        if isinstance(answer, InputError):
            return failure(self.name, answer, digest_of(item.data))
        status, texts, notices, nodes, counts = answer
        return Answered(status, digest_of(item.data), "".join(texts), None, notices, nodes, counts)


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def failure(name: str, error: Exception, digest: str | None = None) -> Answered:
    if not isinstance(error, InputError):
        return Answered("error", digest, error=f"{name}: {describe(error)}")
    if not (error.path or "").startswith(f"{name}, "):  # which would name an item too
        error.path = name
    return Answered("error", digest, error=str(error))


def _joined(texts: Iterable[str]) -> str:
    kept, length = [], 0
    for text in texts:
        kept.append(text)
        if (length := length + len(text)) > _LONGEST_ANSWER:
            raise InputError(f"its answer is longer than {_LONGEST_ANSWER >> 20} MiB: use solve, which streams it")
    return "".join(kept)
