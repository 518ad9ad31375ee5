"""Checks on what callers pass, each raising `InputError` with the argument's name."""

import operator
from collections.abc import Collection
from typing import Any, TypeVar

from ._errors import InputError, quoted

_T = TypeVar("_T")


def whole(name: str, value: Any, least: int | None = None) -> int:
    """`value` as an `int`. NumPy's integers pass; `True` and `2.0` do not."""
    if type(value) is not int:
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            raise InputError(f"{name} must be a whole number, not {quoted(value)}")
        value = operator.index(value)
    if least is not None and value < least:
        raise InputError(f"{name} must be at least {least}, not {quoted(value)}")
    return int(value)


def one_of(name: str, value: object, choices: Collection[_T]) -> _T:
    if value not in tuple(choices):
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {quoted(value)}")
    return value


def instance(name: str, value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, not {quoted(value)}")
    return value
