"""An answer's text as both checkers see it: words, under any spacing."""

from .._base._errors import InputError, quoted

_MOST_DIGITS = 4000  # below what `int` refuses


def words_of(text: str) -> list[str]:
    return text.removeprefix("\ufeff").split()


def number(word: str, place: str) -> int:
    """The whole number that `word` spells. `place` begins the error where it spells none."""
    digits = word[1:] if word[0] in "+-" else word
    if not (digits.isascii() and digits.isdigit() and len(digits) <= _MOST_DIGITS):
        raise InputError(f"{place}: expected a whole number, not {quoted(word)}")
    return int(word)
