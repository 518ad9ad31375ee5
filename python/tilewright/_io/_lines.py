"""From text to lines of words, whether it was typed or saved by a spreadsheet."""

import re
from collections.abc import Iterator
from itertools import islice, repeat
from typing import NamedTuple

from .._base._errors import InputError, quoted
from ._text import Notify

MOST_TITLES = 20

_LINE = re.compile(r"[^\n]+")
_WORD = re.compile(r"\S+")
_MARKS = "\"'#\u201c\u2018"  # each may begin a quoted cell or a comment
_SPECIAL = re.compile(f"[,;{_MARKS}]")
_EMPTY_CELL = re.compile(r",\s*+,")
_TOKEN = re.compile(
    r"""
      (?P<separators> [,;] [\s,;]*+ )
    | (?P<comment> \# )
    | (?: " (?P<double> (?:[^"]++|"")*+ ) "
        | ' (?P<single> [^'\s,;]*+ ) '
        | [\u201c\u2018] (?P<curly> [^\u201c\u2018\u201d\u2019]*+ ) [\u201d\u2019]
      ) (?![^\s,;])
    | [^\s,;]+
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"[+-]?+(?:[0-9]++[.,]?+[0-9]*+|[.,][0-9]++)(?:[eE][+-]?+[0-9]++)?+")
_WHOLE = re.compile(r"([+-]?+)([0-9]{1,3000}+)(?:\.([0-9]{1,99}+))?+(?:[eE]\+([0-9]{1,2}+))?+")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!)(?![^\s,;])")
_FENCE = re.compile(r"\s*+```\w*+\s*+")  # left over from a copy out of Markdown


class Line(NamedTuple):
    """A line that holds something. An empty cell between two others is the word `""`."""

    number: int
    words: list[str]
    text: str
    indent: int = 0  # empty cells before the first word

    def error(self, message: str) -> InputError:
        return InputError(message, line=self.number)

    def shown(self) -> str:
        return quoted(self.text.strip())


def lines(text: str, most_words: int = -1) -> Iterator[Line]:
    """The lines that are neither blank nor comments. A line is not split further once it has over `most_words`."""
    number, counted = 1, 0
    for found in _LINE.finditer(text):
        number += text.count("\n", counted, found.start())
        counted = found.end()
        line = split(number, found[0], most_words)
        if line.words and not _FENCE.fullmatch(line.text):
            yield line


def split(number: int, text: str, most_words: int = -1) -> Line:
    if not _SPECIAL.search(text):
        return Line(number, text.split(None, most_words), text)
    commas = text.replace(";", ",")
    if not any(mark in text for mark in _MARKS) and not _EMPTY_CELL.search(f",{commas}"):
        return Line(number, commas.replace(",", " ").split(None, most_words), text)
    words = list(islice(_cells(number, text), None if most_words < 0 else most_words + 1))
    # A line that was cut short keeps its empty cells, so that it still shows as too long.
    indent = 0 if len(words) > most_words >= 0 else next((at for at, word in enumerate(words) if word), 0)
    return Line(number, words[indent:], text, indent)


def _cells(number: int, text: str) -> Iterator[str]:
    """Empty cells are held back until a word follows them, so those at the end never appear."""
    empty = 0
    after_word = False
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "comment":
            if error := _SPREADSHEET_ERROR.match(text, token.start()):
                raise InputError(f"a cell holds the spreadsheet error {error[0]}", line=number)
            return
        if kind == "separators":
            empty += token[0].count(",") + token[0].count(";") - after_word
            after_word = False
            continue
        word = token[kind].replace('""', '"').strip() if kind else token[0]
        after_word = True
        if not word:
            empty += 1
        elif kind and word.startswith("# "):  # a comment, after a spreadsheet has quoted it
            return
        else:
            yield from repeat("", empty)
            empty = 0
            yield from (part[0] for part in _WORD.finditer(word)) if kind else (word,)


def protected(word: str) -> str:
    """The word as it must be written to be read back as itself."""
    return '"' + word.replace('"', '""') + '"' if _SPECIAL.search(word) else word


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def whole_number(word: str) -> int | None:
    """The value of `7`, `07`, `+7`, `7.0` or `7.0e+00`, else None."""
    if not (found := _WHOLE.fullmatch(word)):
        return None
    sign, digits, fraction, exponent = found.groups("")
    places = int(exponent or 0)
    return None if fraction[places:].strip("0") else int(sign + digits + fraction[:places].ljust(places, "0"))


def whole_numbers(line: Line, count: int) -> list[int] | None:
    """The line's values, if it is exactly that many whole numbers."""
    if len(line.words) != count:
        return None
    values = [value for value in map(whole_number, line.words) if value is not None]
    return values if len(values) == count else None


def may_be_title(line: Line) -> bool:
    return not all(is_number(word) for word in line.words if word)


def skipped(line: Line) -> str:
    """The notice for a title."""
    return f"skipped line {line.number} as a title or column names: {line.shown()}"


def skip_titles(titles: list[Line], notify: Notify) -> None:
    """Report the lines above data that is whole without them."""
    for count, line in enumerate(titles, 1):
        if count > MOST_TITLES or not may_be_title(line):
            raise line.error(f"{line.shown()} is neither a title nor part of the data below it")
        notify(skipped(line))
