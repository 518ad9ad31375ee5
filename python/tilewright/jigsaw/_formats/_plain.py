"""The formats that are only words: `contest` (a serial and four labels a line), `pieces` (four labels) and `packed`."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ..._base._errors import InputError, quoted
from ..._io._lines import Line, Lines, is_bare, whole_numbers
from .._model import MOST_PIECES
from ._draft import Draft, counting, header_size

_MOST_TIDY = 1 << 18  # characters
_MOST_WORDS = 32 * MOST_PIECES  # labels may be several words, and a table may have more columns
_MARKDOWN_RULE = r"(?m)^\|?(?: *+:?--++:? *+\|){3,}+[ :-]*+$"  # below the column names of a table
_WIDTHS = {None: (4, 5), "contest": (5,), "pieces": (4,)}


def read_tidy(text: str, format: str | None) -> Draft | None:
    """A file that is a header and as many pieces as it gives, with nothing else to classify. Otherwise None."""
    if len(text) > _MOST_TIDY or not is_bare(text):
        return None
    header, _, body = text.rstrip().partition("\n")
    count = body.count("\n") + 1
    # With a word for each line's end, one split does for all the lines.
    words = f"{body}\n".replace("\n", " , ").split()
    width = len(words) // count - 1
    if len(words) % count or width not in _WIDTHS.get(format, ()) or words[width :: width + 1].count(",") != count:
        return None
    del words[width :: width + 1]
    sides = whole_numbers(header.split(), 2) or whole_numbers(header.split(), 1)
    if not sides or sides[0] * sides[-1] != count:
        return None
    if width == 5:
        is_clear = words[0].isdigit() and words[-5].isdigit()
    else:  # the first line could be column names, the last a note, and the first column serials
        shared = [sum(words.count(word) > 1 for word in line) for line in (words[:4], words[-4:])]
        is_clear = min(shared) > 1 and words[::4] != spelt(count)
    return draft_of(sides, words, width, lambda piece: piece + 2) if is_clear else None


def lines_of(text: str) -> list[Line]:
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
            from ._mistakes import another_puzzle, sheet_error

            too_many = line.error(f"too many pieces: a puzzle has at most {MOST_PIECES:,}")
            raise another_puzzle(kept) or sheet_error(kept) or too_many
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
    from ._columns import serial_of

    serials = []
    for place, word in enumerate(given):
        if (serial := serial_of(word)) is None:
            raise InputError(f"a piece begins with its serial, a whole number, not {quoted(word)}", line=line_of(place))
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
