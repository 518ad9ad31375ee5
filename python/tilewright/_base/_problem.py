"""What `batch` knows of a problem: how to read an input, and how to answer it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ._run import OnProgress
from ._values import Status

Options = dict[str, Any]  # those that decide an answer's text. They are JSON's values, since a batch records them


class Answer(NamedTuple):
    """The text that `solve` prints, in parts. A timeout is raised, unless it has a text."""

    status: Status
    texts: Iterable[str]
    notices: Sequence[str] = ()
    nodes: int | None = None


class Load(Protocol):
    def __call__(self, data: bytes, *, path: str, notify: Callable[[str], None]) -> Any:
        """The input in a file's bytes. It also takes the problem's own keywords for reading."""


Solve = Callable[[Any, Options, float | None, int, OnProgress | None], Answer]  # with a time limit and threads


class Problem(NamedTuple):
    load: Load
    most_bytes: int
    answer: Solve
