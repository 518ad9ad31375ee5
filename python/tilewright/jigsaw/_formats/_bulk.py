"""Reading a block of tidy contest puzzles all at once, with NumPy, which lets other threads run meanwhile.

Tidy means that each line is a header or a piece, its words are parted by spaces, and every word is a short name or a
number in its one spelling. The first puzzle of each size also goes through the ordinary reader, which must agree and
have nothing to say. That applies the reader's options, and leaves every message to it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._labels import CLOCKWISE, RIM, spelling_of
from .._model import Puzzle

_LONGEST_WORD = 7
_MOST_WORDS = 32_000
_NUMBER = "0|-?[1-9][0-9]*"
_NAME = "-?[A-Za-z]+[0-9]*"


class Run(NamedTuple):
    """Puzzles that differ from `like` only in their pieces."""

    like: Puzzle
    places: NDArray[np.intp]  # among the block's puzzles
    pieces: NDArray[np.uint16]  # (puzzles, pieces, 5): a serial and four labels, by their places among the words


class Tidy(NamedTuple):
    words: list[str]
    runs: list[Run]
    offsets: NDArray[np.intp]  # of each puzzle in the block

    def puzzle(self, run: Run, nth: int) -> Puzzle:
        labels = list(itemgetter(*run.pieces[nth].ravel().tolist())(self.words))
        serials = tuple(map(int, labels[::5]))
        del labels[::5]
        return run.like._with_pieces(serials, tuple(labels))


def read_tidy(data: bytes, read: Callable[[bytes], Puzzle | None]) -> Tidy | None:
    """None if anything is untidy. `read` is the ordinary reader, and gives None for an error or a notice."""
    if not (split := _split(data)):
        return None
    words, numbers, starts, firsts = split
    lengths = np.diff(firsts, append=len(starts))
    headers = np.flatnonzero(lengths == 2)
    if lengths[0] != 2 or len(headers) + np.count_nonzero(lengths == 5) != len(lengths):
        return None
    counts, at = np.diff(headers, append=len(lengths)) - 1, firsts.take(headers)
    tidy = Tidy(words, [], starts.take(at))
    is_number = np.array([word[-1].isdigit() and not word.lstrip("-")[0].isalpha() for word in words])
    for places in _alike((counts.astype(np.int64) << 16 | numbers.take(at)) << 16 | numbers.take(at + 1)):
        first, width = places[0], 2 + 5 * int(counts[places[0]])
        like = read(data[tidy.offsets[first] : tidy.offsets[first + 1] if first + 1 < len(at) else None])
        if like is None or not _only_pieces_matter(like) or 2 + 5 * len(like._serials) != width:
            return None
        rows = numbers.reshape(-1, width) if len(places) == len(at) else numbers[at[places, None] + np.arange(width)]
        pieces = np.ascontiguousarray(rows[:, 2:]).reshape(len(places), -1, 5)
        if (order := spelling_of(like).edge_order) != CLOCKWISE:
            pieces = pieces.take([0, *(1 + order.index(side) for side in CLOCKWISE)], axis=2)
        run = Run(like, places, pieces)
        if not _are_serials(pieces[:, :, 0], is_number) or tidy.puzzle(run, 0) != like:
            return None
        tidy.runs.append(run)
    return tidy


def _split(data: bytes) -> tuple[list[str], NDArray[np.uint16], NDArray[np.intp], NDArray[np.intp]] | None:
    """The different words; each word's place among those, and its offset; and the first word of each line."""
    if b"\0" in data:
        return None
    text = np.frombuffer(b"".join((b"\n", data, b"\n" * (_LONGEST_WORD + 1))), np.uint8)
    ends_line, is_space = text == ord("\n"), text == ord(" ")
    in_word = ~(ends_line | is_space)
    starts = np.flatnonzero(in_word[1:] > in_word[:-1])
    if not len(starts) or (ends_line[:-1] & is_space[1:]).any():
        return None
    longest, reaches = 1, in_word
    while (reaches := reaches[:-1] & in_word[longest:]).any():
        if (longest := longest + 1) > _LONGEST_WORD:
            return None

    # A word's bytes make one number. Up to two bytes, that can index a table.
    letters = text * in_word.view(np.uint8)
    letter = letters[1:].take(starts)
    keys: NDArray[Any] = letter.astype(np.uint16 if longest <= 2 else np.uint64)
    for place in range(1, longest):
        letter = letters[1 + place :].take(starts) * (letter != 0).view(np.uint8)
        keys |= letter.astype(keys.dtype) << keys.dtype.type(8 * place)
    if longest <= 2:
        is_found, keys = np.zeros(1 << 8 * longest, np.bool_), keys.astype(np.intp)
        is_found[keys] = True
        found, table = np.flatnonzero(is_found), np.empty(len(is_found), np.uint16)
        table[found] = np.arange(len(found))
        numbers = table.take(keys)
    else:
        found, inverse = np.unique(keys, return_inverse=True)
        numbers = inverse.astype(np.uint16)
    if len(found) > _MOST_WORDS:
        return None
    words = [key.to_bytes(8, "little").rstrip(b"\0").decode("latin-1") for key in found.tolist()]
    return (words, numbers, starts, np.flatnonzero(ends_line.take(starts))) if are_tidy(words) else None


def are_tidy(words: list[str]) -> bool:
    """Many words of four characters might be packed pieces, which the ordinary reader has a notice for."""
    if sum(len(word.lstrip("-")) == 4 for word in words) > max(3, len(words) // 2):
        return False
    return all(map(re.compile(f"{_NUMBER}|{_NAME}").fullmatch, words))


def _alike(keys: NDArray[np.int64]) -> Iterator[NDArray[np.intp]]:
    """The places of each value."""
    for key in keys[:1] if (keys == keys[0]).all() else np.unique(keys):
        yield np.flatnonzero(keys == key)


def _only_pieces_matter(like: Puzzle) -> bool:
    """With these variants, what the reader or the engine makes of a puzzle depends on its own serials or labels."""
    return not (like.hints or like.pairs or like.outline or (like.match == "opposite" and like.rim != RIM))


def _are_serials(serials: NDArray[np.uint16], is_number: NDArray[np.bool_]) -> bool:
    """The first puzzle's are known to be."""
    if (serials == serials[0]).all():
        return True
    return bool(is_number.take(serials).all() and np.diff(np.sort(serials)).all())
