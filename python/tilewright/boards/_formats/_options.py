"""What a reader is told: the keywords of `parse`."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from ..._base._arguments import instance, one_of
from ..._base._errors import InputError, quoted
from ..._io._lines import is_number, whole_number
from ..._io._text import Notify

FORMATS = ("contest", "grid", "map", "npy", "image")
_WORDS = {"true": 1, "false": 0, **{word: float(word) for word in ("inf", "+inf", "-inf")}}
_MOST_SHOWN = 8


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

    def digit(self, is_named: bool) -> str:
        return "01"[is_named == self.colour]

    def check_found(self, found: bool, notify: Notify) -> None:
        if not found:
            notify(f"no cell has a value that {self.flag} names, so every cell became {1 - self.colour}")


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


def listed(values: Collection[object]) -> str:
    shown = [quoted(value, 20) for value in list(values)[:_MOST_SHOWN]]
    return ", ".join(shown + ["..."] * (len(values) > _MOST_SHOWN)) or "none"
