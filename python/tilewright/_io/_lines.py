"""From text to lines, and from a line to its cells, whether it was typed or saved by a spreadsheet.

A line can be split in two ways, and a reader chooses one for the whole file. Its `words` are parted by any mix of white
space, commas and semicolons, as people type them. Its `cells` are parted by one separator, as in CSV.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice, repeat
from typing import NamedTuple

from .._base._errors import InputError, quoted
from ._text import Notify

MOST_TITLES = 20

# The patterns are compiled where they are first used, since most files need none of them and the start must be quick.
_QUOTED = r"""(?x)
    (?<![^\s,;])
    (?: " (?P<double> (?:[^"]++|"")*+ ) "
      | ' (?P<single> [^',;]*+ ) '
      | [\u201c\u2018] (?P<curly> [^\u201c\u2018\u201d\u2019]*+ ) [\u201d\u2019]
    ) (?![^\s,;])
    | (?<![^\s,;]) (?P<comment> \#.* )
    """
_TOKEN = _QUOTED + r"| (?P<separators> [,;] [\s,;]*+ ) | [^\s,;]+"
_NUMBER = r"[+-]?+(?:[0-9]++[.,]?+[0-9]*+|[.,][0-9]++)(?:[eE][+-]?+[0-9]++)?+"
_WHOLE = r"([+-]?+)([0-9]{1,3000}+)(?:\.([0-9]{1,99}+))?+(?:[eE]\+([0-9]{1,2}+))?+"
_SPREADSHEET_ERROR = r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!)(?![^\s,;])"
_QUOTES = "\"'#\u201c\u2018"  # each may begin a quoted cell or a comment
_NOT_MARKS = bytes(byte for byte in range(128) if chr(byte) not in f",;`{_QUOTES}")


class Line(NamedTuple):
    """A line that holds something. An empty cell between two others is the word `""`."""

    number: int
    words: list[str]
    text: str
    indent: int = 0  # empty cells before the first word

    def cells(self, separator: str, *, comments: bool = True) -> list[str]:
        """The cells without their quotes and padding. Empty ones are kept, at the ends too, unless spaces part them."""
        if not _has_quotes(self.text):
            return self.text.split() if separator == " " else [cell.strip() for cell in self.text.split(separator)]
        import csv

        text = re.sub(_QUOTED, _as_in_csv, self.text) if comments else self.text
        text = " ".join(text.split()) if separator == " " else text
        try:
            return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
        except csv.Error as error:
            raise self.error(str(error)) from None

    def error(self, message: str) -> InputError:
        return InputError(message, line=self.number)

    def shown(self) -> str:
        return quoted(self.text.strip())


class Lines:
    """The lines that are neither blank nor comments, in turn. `number` is that of the next line, of whatever kind.

    The text may come in pieces, cut anywhere, of which only the current ones are kept.
    """

    __slots__ = ("_pieces", "at", "most_words", "number", "text")

    def __init__(self, text: str | Iterable[str], most_words: int = -1, number: int = 1) -> None:
        """A line is not split further once it has over `most_words`."""
        self.text, self._pieces = (text, iter(())) if isinstance(text, str) else ("", iter(text))
        self.most_words, self.at, self.number = most_words, 0, number

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> Line:
        while (text := self.raw()) is not None:
            if not text:
                blank = next(re.compile("\n*").finditer(self.text, self.at)).end() - self.at
                self.skip(blank, blank)
            elif (line := split(self.number - 1, text, self.most_words)).words and not is_fence(text):
                return line
        raise StopIteration

    def raw(self) -> str | None:
        """Take the next line as it stands, even a blank one or a comment. None at the end."""
        if (end := self.text.find("\n", start := self.at)) >= 0:
            self.at, self.number = end + 1, self.number + 1
            return self.text[start:end]
        if not (line := self.ahead(1)):
            return None
        self.skip(len(line), 1)
        return line.removesuffix("\n")

    def ahead(self, characters: int) -> str:
        """The fewest whole lines that hold so many characters, or all that is left. They stay until they are skipped.

        This is for a reader that takes many plain rows at once.
        """
        if (end := self.text.find("\n", self.at + characters - 1)) < 0:
            parts = [self.text[self.at :]]
            lacking = characters - len(parts[0])
            for piece in self._pieces:
                parts.append(piece)
                if piece.find("\n", max(lacking - 1, 0)) >= 0:
                    break
                lacking -= len(piece)
            self.text, self.at = "".join(parts), 0
            end = self.text.find("\n", characters - 1)
        return self.text[self.at : end + 1 or None]

    def skip(self, characters: int, lines: int) -> None:
        self.at += characters
        self.number += lines


def is_fence(text: str) -> bool:
    """Whether the line is left over from a copy out of Markdown."""
    return "```" in text and re.fullmatch(r"\s*+```\w*+\s*+", text) is not None


def is_bare(text: str) -> bool:
    """Whether only white space parts its words: it has no comma, semicolon, quote, comment or fence."""
    return text.isascii() and not text.encode().translate(None, _NOT_MARKS)


def _has_quotes(text: str) -> bool:
    """Or a comment."""
    return '"' in text or "'" in text or "#" in text or "\u201c" in text or "\u2018" in text


def separator_of(lines: Iterable[Line]) -> str:
    """What parts the cells of most of these lines: a semicolon, a tab, a comma, or else a space.

    A comma comes last of the three, since among the others it may be a decimal point or part of a cell.
    """
    found = ""
    for line in lines:
        text = line.text[:10_000]
        if _has_quotes(text):
            text = re.sub(_QUOTED, lambda part: "" if part["comment"] else "x", text)
        text = text.strip(";,\t ")
        has_tab = "\t" in text and re.search(r"(?<!,)\t(?!,)", text) is not None  # beside a comma it is only padding
        found += ";" * (";" in text) + "\t" * has_tab + "," * ("," in text) or " "
    return max(";\t, ", key=found.count)


def split(number: int, text: str, most_words: int = -1) -> Line:
    if is_bare(text):
        return Line(number, text.split(None, most_words), text)
    commas = text.replace(";", ",")
    if not _has_quotes(text) and not re.search(r",\s*+,", f",{commas}"):
        return Line(number, commas.replace(",", " ").split(None, most_words), text)
    words = list(islice(_words(number, text), None if most_words < 0 else most_words + 1))
    # A line that was cut short keeps its empty cells, so that it still shows as too long.
    indent = 0 if len(words) > most_words >= 0 else next((at for at, word in enumerate(words) if word), 0)
    return Line(number, words[indent:], text, indent)


def _words(number: int, text: str) -> Iterator[str]:
    """Empty cells are held back until a word follows them, so those at the end never appear."""
    empty = 0
    after_word = False
    for token in re.finditer(_TOKEN, text):
        kind = token.lastgroup
        if kind == "comment":
            if error := re.match(_SPREADSHEET_ERROR, token[0]):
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
            yield from (part[0] for part in re.finditer(r"\S+", word)) if kind else (word,)


def _as_in_csv(part: re.Match[str]) -> str:
    """A comment is dropped, and other quotes become the double ones that `csv` knows."""
    if part.lastgroup in ("comment", "double"):
        return "" if part["comment"] else part[0]
    return '"{}"'.format(part[0][1:-1].replace('"', '""'))


def protected(word: str) -> str:
    """The word as it must be written to be read back as itself."""
    return '"' + word.replace('"', '""') + '"' if any(mark in word for mark in f" ,;{_QUOTES}") else word


def is_number(word: str) -> bool:
    return (word.isdigit() and word.isascii()) or re.fullmatch(_NUMBER, word) is not None


def whole_number(word: str) -> int | None:
    """The value of `7`, `07`, `+7`, `7.0` or `7.0e+00`, else None."""
    if word.isdigit() and word.isascii() and len(word) < 20:
        return int(word)
    if not (found := re.fullmatch(_WHOLE, word)):
        return None
    sign, digits, fraction, exponent = found.groups("")
    places = int(exponent or 0)
    return None if fraction[places:].strip("0") else int(sign + digits + fraction[:places].ljust(places, "0"))


def whole_numbers(words: list[str], count: int) -> list[int] | None:
    """Their values, if the words are exactly that many whole numbers."""
    if len(words) != count:
        return None
    values = [*map(whole_number, words)]
    return None if None in values else values  # type: ignore[return-value]


def may_be_title(line: Line) -> bool:
    return not all(map(is_number, filter(None, line.words)))


def skip_asides(lines: list[Line], rows: int, notify: Notify, what: str = "a title or column names") -> None:
    """What is skipped must be a small part of the file, beside its `rows`. Eight lines leave room for a header."""
    if len(lines) > min(max(rows, 8), MOST_TITLES):
        raise lines[0].error(f"there is too much beside the rows to be titles, from {lines[0].shown()} on: remove it")
    for line in lines:
        notify(f"skipped line {line.number} as {what}: {line.shown()}")


def skip_titles(titles: list[Line], notify: Notify) -> None:
    """Report the lines above data that is whole without them."""
    for line in filterfalse(may_be_title, titles):
        raise line.error(f"{line.shown()} is neither a title nor part of the data below it")
    skip_asides(titles, MOST_TITLES, notify)
