"""An answer's text as both checkers see it: words, under any spacing. Exported to judges, so kept to Python 3.8."""

from __future__ import annotations

from .._base._errors import InputError, quoted

_MOST_DIGITS = 4000  # below what `int` refuses


def words_of(text: str, most: int | None = None) -> list[str]:
    """The words, or the first `most`. The rest are then not split, since a contestant may print millions."""
    return text.lstrip("\ufeff").split(None, most or -1)[:most]


def number(word: str, place: str) -> int:
    """The whole number that `word` spells. `place` begins the error where it spells none."""
    digits = word[1:] if word[0] in "+-" else word
    if not (len(digits) <= _MOST_DIGITS and digits.isascii() and digits.isdigit()):
        raise InputError(f"{place}: expected a whole number, not {quoted(word[:100])}")
    return int(word)
