"""The formats that are only words: `contest` (a serial and four labels a line), `pieces` (four labels) and `packed`."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ..._base._errors import InputError, quoted
from ..._io._lines import Line, Lines, is_bare, whole_number, whole_numbers
from .._model import MOST_PIECES
from ._draft import Draft, counting, header_size

_MOST_TIDY = 1 << 18  # characters
_MOST_WORDS = 32 * MOST_PIECES  # labels may be several words, and a table may have more columns
_COMMENTS = r"(?:(?:#(?: .*+)?)?\n)*+"
_MARKDOWN_RULE = r"(?m)^\|?(?: *+:?--++:? *+\|){3,}+[ :-]*+$"  # below the column names of a table
NAME_COLUMNS = "other columns are skipped if a line names them all, as `name,top,right,bottom,left` does"
WIDTHS: dict[str | None, int] = {"contest": 5, "pieces": 4, "packed": 4}  # the words in a line


def read_tidy(text: str, format: str | None) -> Draft | None:
    """A file that is a header and as many pieces as it gives, with only comments above them. Otherwise None."""
    top = re.match(_COMMENTS, text) if text[0] in "#\n" else None
    start, first_piece = (top.end(), top[0].count("\n") + 2) if top else (0, 2)
    header, _, body = text[start:_MOST_TIDY].rstrip().partition("\n")
    if " " not in body and "\t" not in body and ",," not in (cells := f"{header.rstrip(',')}\n{body}"):  # plain CSV
        header, _, body = cells.replace(",", " ").partition("\n")
    if len(text) > _MOST_TIDY or not is_bare(header + body) or ("\t" in body and " " in body):
        return None  # between tabs, a space may be part of a label
    count = body.count("\n") + 1
    # With a word for each line's end, one split does for all the lines.
    words = f"{body}\n".replace("\n", " , ").split()
    width = len(words) // count - 1
    if len(words) % count or width not in (4, 5) or words[width :: width + 1].count(",") != count:
        return None
    del words[width :: width + 1]
    sides = sides_of(header.split())
    if not sides or sides[0] * sides[-1] != count or format not in (None, "contest" if width == 5 else "pieces"):
        return None
    if width == 5:
        is_clear = words[0].isdigit() and words[-5].isdigit()
    else:  # the first line could be column names, the last a note, and the first column serials
        shared = [sum(words.count(word) > 1 for word in line) for line in (words[:4], words[-4:])]
        is_clear = min(shared) > 1 and words[::4] != spelt(count)
    return draft_of(sides, words, width, lambda piece: piece + first_piece) if is_clear else None


def sides_of(words: list[str]) -> list[int] | None:
    """The one or two numbers of a header."""
    return whole_numbers(words, len(words)) if len(words) < 3 else None


def serial_of(word: str) -> int | None:
    """The number in `7`, or in `7:`, `7.` or `7)` as a list is typed."""
    return whole_number(word[:-1] if word[-1:] in (":", ".", ")") else word)


def lines_of(text: str) -> list[Line]:
    if "=" in text:
        text = re.sub(r"\A\s*+#(?=\w++=\S++\s*+\Z)", "", text)  # a link copied from its # on is no comment
    if "|" in text and (rule := re.search(_MARKDOWN_RULE, text)):
        rows = (text[: rule.start()] + text[rule.end() :]).split("\n", _MOST_WORDS)
        text = "\n".join(row.strip(" |").replace("|", ";") for row in rows)
    return within_limit(Lines(text, _MOST_WORDS))


def within_limit(lines: Iterable[Line]) -> list[Line]:
    kept, words = [], 0
    for line in lines:
        kept.append(line)
        if (words := words + max(len(line.words), 4)) > _MOST_WORDS:
            from ._mistakes import cause_of

            raise cause_of(line.error(f"too many pieces: a puzzle has at most {MOST_PIECES:,}"), kept)
    return kept


def draft_of(sides: list[int] | None, words: list[str], width: int, line_of: Callable[[int], int | None]) -> Draft:
    """From the header's numbers, and `width` words a piece. The rows come first only where there are serials."""
    if width == 4:
        return Draft(
            header_size(sides[-1], sides[0], line_of) if sides else None, counting(len(words) // 4), words, line_of
        )
    size = header_size(sides[0], sides[-1], line_of) if sides else None
    given = words[::5]
    del words[::5]
    if given == spelt(len(given)):
        return Draft(size, counting(len(given)), words, line_of)
    serials = []
    for place, word in enumerate(given):
        if (serial := serial_of(word)) is None:
            message = f"a piece begins with its serial, a whole number, not {quoted(word)} ({NAME_COLUMNS})"
            raise InputError(message, line=line_of(place))
        serials.append(serial)
    return Draft(size, tuple(serials), words, line_of)


@lru_cache(maxsize=128)
def spelt(count: int) -> list[str]:
    return list(map(str, counting(count)))


def piece_lines(serials: tuple[int, ...], labels: Sequence[str]) -> str:
    """A serial and four labels a line."""
    return ("%d %%s %%s %%s %%s\n" * len(serials)) % serials % tuple(labels)


def answer_lines(serials: tuple[int, ...], labels: Sequence[str]) -> str:
    """`piece_lines`, with quotes round the labels that hold a space."""
    text = piece_lines(serials, labels)
    if text.count(" ") == len(labels):
        return text
    from .._rules import in_answer

    return piece_lines(serials, [*map(in_answer, labels)])
