"""The errors that callers can catch."""

from __future__ import annotations

from typing import Any


class TilewrightError(Exception):
    """The base of every error that Tilewright raises on purpose.

    >>> from tilewright import TilewrightError
    >>> try:
    ...     jigsaw.read("absent.txt")
    ... except TilewrightError as error:
    ...     print(error)
    absent.txt: No such file or directory
    """

    __module__ = "tilewright"


class InputError(TilewrightError, ValueError):
    r"""A file, a value or an option is not valid. `message` says why, and `path` and `line` where, if that is known.

    >>> from tilewright import InputError
    >>> try:
    ...     jigsaw.parse("1 2\n1 0 a 0 0\n1 0 0 0 a\n")
    ... except InputError as error:
    ...     print(error.path, error.line)
    None 3
    """

    __module__ = "tilewright"

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [self.path] if self.path else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.args[0]}" if place else str(self.args[0])


class TimeLimitExceeded(TilewrightError, TimeoutError):
    """Time ran out, as `message` says. From `jigsaw.solve`, `best` holds the placements of the fullest board reached.

    >>> from tilewright import TimeLimitExceeded
    >>> try:
    ...     jigsaw.solve(jigsaw.generate(16, 16, labels=17), time_limit=0.01)
    ... except TimeLimitExceeded as error:
    ...     print(len(error.best) < 256)
    True
    """

    __module__ = "tilewright"

    def __init__(self, message: str = "the time limit was reached", best: tuple[Any, ...] = ()) -> None:
        super().__init__(message)
        self.best = best


def quoted(value: object, most: int = 40) -> str:
    """A user's value as a message shows it: escaped, and cut short."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return "a value too large to show"
    return text if len(text) <= most else f"{text[:most]}..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if abs(count) < 10**30 else f"{quoted(count)} {noun}s"


def describe(error: BaseException) -> str:
    """The message for any failure. One that Tilewright did not raise on purpose is its own fault, and says so."""
    if isinstance(error, TilewrightError):
        return str(error)
    if isinstance(error, MemoryError):
        return str(error) or "there is not enough memory for this input"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, ImportError):
        return f"part of the installation cannot be loaded ({error}): reinstall tilewright"
    return f"internal fault ({type(error).__name__}: {error}): please report this bug, with the input"
