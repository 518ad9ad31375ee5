"""What a reader is told: the keywords of `parse`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, SupportsFloat, get_args

from ..._base._arguments import instance, one_of
from ..._base._errors import InputError, quoted
from ..._io._lines import is_number, whole_number

Format = Literal["contest", "grid", "map", "npy", "image"]
Values = Iterable[str | SupportsFloat]
FORMATS: tuple[str, ...] = get_args(Format)
_WORDS = {"true": 1, "false": 0, **{word: float(word) for word in ("inf", "+inf", "-inf", "infinity", "-infinity")}}


class Choice(NamedTuple):
    """`--ones` or `--zeros`: these values are that colour, and all others are the other."""

    values: tuple[str, ...]
    colour: int

    @property
    def flag(self) -> str:
        return "--ones" if self.colour else "--zeros"

    def numbers(self, *words: str) -> set[float]:
        """The values, where the cells are numbers. Only these `words` may be among them, and are left out."""
        numbers = set()
        for value in self.values:
            if (number := number_of(value)) is not None:
                numbers.add(number)
            elif value not in words:
                raise InputError(f"the cells here are numbers, so {self.flag} cannot name {quoted(value)}")
        return numbers


class Reading(NamedTuple):
    format: str | None = None
    threshold: float | None = None
    invert: bool = False
    choice: Choice | None = None


def checked_reading(
    format: Any = None, threshold: Any = None, invert: Any = False, ones: Any = None, zeros: Any = None
) -> Reading:
    if threshold is not None:
        from numbers import Real

        if not (isinstance(threshold, Real) and abs(threshold) < 1e300):  # type: ignore[operator]
            raise InputError(f"threshold must be a number, not {quoted(threshold)}")
        threshold = float(threshold)
    if ones is not None and zeros is not None:
        raise InputError("give ones or zeros, not both: every other value is the other colour")
    choice = None
    if ones is not None or zeros is not None:
        choice = Choice(_values("zeros", zeros), 0) if ones is None else Choice(_values("ones", ones), 1)
    format = None if format is None else one_of("format", format, FORMATS)
    return Reading(format, threshold, instance("invert", invert, bool), choice)


def _values(name: str, given: Any) -> tuple[str, ...]:
    from numbers import Real

    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not values or not all(isinstance(value, str | Real) and value == value != "" for value in values):
        raise InputError(f"{name} must be a list of strings or numbers, not {quoted(given)}")
    return tuple(value if isinstance(value, str) else str(value + 0) for value in values)


def number_of(word: str) -> float | None:
    """The value of a cell. One too small for a float is still not zero."""
    word = word.replace("\u2212", "-")
    if not is_number(word):
        return _WORDS.get(word.lower())
    value = float(word.replace(",", "."))
    if value == 0:
        return math.ulp(0) if word.lower().partition("e")[0].strip("+-0.,") else 0
    return (whole_number(word) or value) if value.is_integer() else value
