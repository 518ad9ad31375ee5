"""What a file says, and the puzzle that it makes together with the reader's options."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..._base._errors import InputError, quoted
from ..._io._lines import whole_number
from ..._io._text import Notify
from .._labels import AS_USUAL, CLOCKWISE, RIM, Pair, Spelling, checked_pairs, normal_label, paired_halves
from .._model import IF_TOO_MANY, MOST_PIECES, Puzzle, checked_size
from .._outline import outline_for, places
from ._options import AS_WRITTEN, Reading

HEADER = -1
_AS_THEY_STAND = frozenset([*"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", *map(str, range(100))])


class Draft(NamedTuple):
    """A file's content, not yet checked."""

    size: tuple[int, int] | None
    serials: tuple[int, ...]
    labels: list[str]  # four a piece, as the file spells and orders them
    line_of: Callable[[int], int | None]  # of a piece, by its place, or of the `HEADER`
    settings: Reading = AS_WRITTEN  # the file's own hints and variants
    motifs_order: str | None = None
    is_link_from_zero: bool = False


@lru_cache(maxsize=128)
def counting(count: int) -> tuple[int, ...]:
    """The serials of a file that has none."""
    return tuple(range(1, count + 1))


def are_plain(labels: Iterable[str]) -> bool:
    """Whether these are all single letters and small numbers, which have one spelling and need no quotes."""
    return _AS_THEY_STAND.issuperset(labels)


def header_size(rows: int, cols: int, line_of: Callable[[int], int | None]) -> tuple[int, int]:
    try:
        if rows < 1 or cols < 1:
            raise InputError(f"a board's sides are at least 1, but the header gives {quoted(min(rows, cols))}")
        return checked_size(rows, cols)
    except InputError as error:
        error.line = line_of(HEADER)
        raise


def finish(draft: Draft, reading: Reading, notify: Notify) -> Puzzle:
    """The puzzle, once its size, serials, labels and hints have been checked."""
    file_hints = draft.settings.hints if reading.file_hints else ()
    if draft.settings is not AS_WRITTEN:
        reading = _over(draft.settings._replace(hints=file_hints), reading)
    _, size, edge_order, hints, turn, border, match, given_pairs, halves, rim, outline, spare, reuse, _ = reading
    turn, border, match = turn is not False, border is not False, match or "same"
    if size := given_size(draft.size, reading, draft.line_of):
        outline = outline and outline_for(*size, outline)
        _check_count(draft, size, outline, reading)
    if draft.serials is not counting(len(draft.serials)):
        _check_serials(draft)
    labels = draft.labels if are_plain(draft.labels) else _normal_labels(draft, match, notify)
    labels = clockwise(labels, edge_order)
    rim = RIM if rim is None else normal_label(rim, match)
    is_inferred = not size
    if not size:
        from ._size import inferred_size, refuse_lost_piece

        size = inferred_size(labels, rim, reading, notify)
    pairs = _pairs(labels, reading, rim if border else None, notify) if given_pairs or halves else ()
    variants = turn, border, match, pairs, rim, outline, bool(spare), bool(reuse)
    puzzle = Puzzle._trusted(*size, draft.serials, tuple(labels), (), *variants)
    if size != draft.size or outline != draft.settings.outline:
        for row, col, *_ in file_hints:
            if (row, col) not in puzzle._places:
                raise InputError(f"the file hints cell {row},{col}, which takes no piece: --no-hints drops its hints")
    if hints or pairs or rim != RIM:  # the model checks these against the pieces
        puzzle = puzzle._replace(hints=hints)
    if is_inferred and border:
        refuse_lost_piece(puzzle)
    with_plus = AS_USUAL.with_plus
    if match == "opposite":
        with_plus = frozenset(label[1:] for label in draft.labels if label[0] == "+" and not label[1:].isdigit())
    if (spelling := (edge_order, with_plus, draft.motifs_order, draft.is_link_from_zero)) != AS_USUAL:
        object.__setattr__(puzzle, "_spelling", Spelling(*spelling))
    return puzzle


def clockwise(labels: list[str], edge_order: str) -> list[str]:
    """Four labels a piece, from that order into the usual one."""
    if edge_order == CLOCKWISE:
        return labels
    columns = [edge_order.index(side) for side in CLOCKWISE]
    return [labels[first + column] for first in range(0, len(labels), 4) for column in columns]


def _over(settings: Reading, reading: Reading) -> Reading:
    """Options override the file's settings, but hints add up."""
    if reading.halves and reading.pairs is None:
        reading = reading._replace(pairs=())
    merged = Reading._make(own if given is None else given for own, given in zip(settings, reading, strict=True))
    return merged._replace(hints=(*settings.hints, *reading.hints))


def given_size(
    own: tuple[int, int] | None, reading: Reading, line_of: Callable[[int], int | None]
) -> tuple[int, int] | None:
    """The size that an outline, the option or the file's `own` header gives."""
    option: tuple[int, int] | None = reading.size
    if reading.outline:
        return option or checked_size(len(reading.outline), len(reading.outline[0]))
    if own and option and own != option and not (reading.spare or reading.reuse):
        message = "the file gives the size as {}x{}, but --size says {}x{} (--spare or --reuse lets it override)"
        raise InputError(message.format(*own, *option), line=line_of(HEADER))
    return option or own


def _check_count(draft: Draft, size: tuple[int, int], outline: tuple[str, ...] | None, reading: Reading) -> None:
    found, cells = len(draft.serials), len(places(*size, outline)) if outline else size[0] * size[1]
    if found > MOST_PIECES:
        raise InputError(f"too many pieces: a puzzle has at most {MOST_PIECES:,}", line=draft.line_of(MOST_PIECES))
    if found == cells:
        return
    board = "the outline" if outline else "a {}x{} board".format(*size)
    counts = f"{board} takes {cells:,}, but the file has {found:,}"
    if found < (1 if reading.reuse else cells):
        advice = " (--reuse lets pieces repeat)" * (0 < 2 * found <= cells)
        raise InputError(f"too few pieces: {counts}{advice}", line=draft.line_of(HEADER))
    if found > cells and not (reading.spare or reading.reuse):
        raise InputError(f"too many pieces: {counts} ({IF_TOO_MANY})", line=draft.line_of(cells))


def _check_serials(draft: Draft) -> None:
    firsts: dict[int, int] = {}
    for place, serial in enumerate(draft.serials):
        if (first := firsts.setdefault(serial, place)) != place:
            before = f" (first on line {draft.line_of(first)})" if draft.line_of(first) else ""
            raise InputError(f"serial {quoted(serial)} is used twice{before}", line=draft.line_of(place))


def _normal_labels(draft: Draft, match: str, notify: Notify) -> list[str]:
    # NumPy saves `1.000e+00`, and a data frame `1.0` in a column with a gap in it, such as a header leaves.
    floats = {label: whole_number(label) for label in set(draft.labels) if "." in label or "e+" in label.lower()}
    if None in floats.values() or draft.settings is not AS_WRITTEN:  # a file with settings is no mere words
        floats = {}
    if floats:
        notify(f"labels such as {quoted(min(floats))} were read as whole numbers")
    counts = Counter(draft.labels)
    strays = [label for label in counts if whole_number(label) is None]
    are_few = 0 < len(strays) == sum(map(counts.__getitem__, strays)) <= min(2, len(draft.labels) // 16)
    if are_few and draft.settings is AS_WRITTEN:
        serial = draft.serials[draft.labels.index(strays[0]) // 4]
        notify(f"piece {quoted(serial)} has {quoted(strays[0])} among labels that are numbers: it was read as a label")
    normal: dict[str, str] = {}
    composed: dict[str, str] = {}
    for label in counts:
        # An accent may be part of its letter or follow it, and the two look the same.
        spelling = label if label.isascii() else composed.setdefault(unicodedata.normalize("NFC", label), label)
        try:
            normal[label] = normal_label(floats.get(label, spelling), match)
        except InputError as error:
            place = draft.labels.index(label) // 4
            raise InputError(f"piece {quoted(draft.serials[place])}: {error}", line=draft.line_of(place)) from None
    return list(map(normal.__getitem__, draft.labels))


def _pairs(labels: Sequence[str], reading: Reading, rim: str | None, notify: Notify) -> tuple[Pair, ...]:
    """Those that were given, and those that `halves` makes of the labels but the rim's."""
    if reading.match == "opposite":
        raise InputError("--pair and --halves cannot be combined with --match opposite: give every pair, or none")
    present = dict.fromkeys(labels)
    given: list[Any] = list(reading.pairs or ())
    for pair in checked_pairs(given, "same"):
        if absent := [label for label in pair if label not in present]:
            notify(f"no edge has the label {quoted(absent[0])}, which is paired: is it spelt as in the file?")
    if reading.halves:
        halves = [pair for pair in paired_halves(present, reading.halves) if rim not in pair]
        if not any(one in present and other in present for one, other in halves):
            notify("--halves found no label together with its other half")
        given += halves
    return checked_pairs(given, "same")
