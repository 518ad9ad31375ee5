"""What `batch` knows of a problem: how to read an input, and how to answer it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, Protocol

from ._clock import Deadline
from ._errors import InputError
from ._run import OnProgress
from ._values import Status

Options = dict[str, Any]  # they are JSON's values, since a batch records them
Notify = Callable[[str], None]


class Item(NamedTuple):
    """One of a file's many inputs. `place` is where it is: the line of a puzzle, or the number of a slice, from 1."""

    place: int
    data: bytes


class Answer(NamedTuple):
    """The text that `solve` prints, in parts. A timeout is raised, unless it has a text."""

    status: Status
    texts: Iterable[str]
    notices: Sequence[str] = ()
    nodes: int | None = None
    counts: list[dict[int, int]] | None = None  # of each size, for each sheet


class Problem(Protocol):
    """It pickles. `reading` is the reader's keywords, and `options` decide an answer's text."""

    @property
    def between(self) -> str:
        """What `solve` prints between the answers to a file's items."""

    def open(self, source: str | IO[bytes], reading: Options) -> bytes | Iterator[Item]:
        """A file's bytes, or lazily its items if it holds many inputs."""

    def load(self, given: bytes | Item, path: str, reading: Options, notify: Notify, deadline: Deadline) -> Any:
        """The input, as the next two take it."""

    def answer(
        self, loaded: Any, options: Options, time_limit: float | None, threads: int, progress: OnProgress | None
    ) -> Answer:
        """Its notices name the input."""

    def is_solution(self, loaded: Any, options: Options, text: str) -> bool:
        """Whether the text can be shown, with no search, to be a right answer."""

    def answer_easy(
        self,
        items: Sequence[Item],
        path: str,
        reading: Options,
        options: Options,
        time_limit: float | None,
        progress: OnProgress | None,
    ) -> list[Answer | InputError | None]:
        """Small items, all together. None leaves one to `load` and `answer`."""
