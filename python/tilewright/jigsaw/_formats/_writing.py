"""Writing a puzzle in each format, or refusing where the format would lose something."""

from ..._base._arguments import one_of
from ..._base._errors import InputError, quoted
from .._model import Puzzle
from . import FORMATS, are_plain, load, piece_lines


def written(puzzle: Puzzle, format: str) -> str:
    if one_of("format", format, FORMATS) == "json":
        from ._json import write_json

        return write_json(puzzle)
    _refuse_losses(puzzle, format)
    if format == "url":
        from ._url import write_url

        return write_url(puzzle)
    if format == "binary-csv":
        from ._binary import write_binary

        return write_binary(puzzle)
    if are_plain(puzzle._labels):
        return _plain(puzzle, format, puzzle._labels)
    from ..._io._lines import protected

    text = _plain(puzzle, format, tuple(map(protected, puzzle._labels)))
    if not _reads_back(text, puzzle):
        raise cannot_hold(format, "these labels as they are spelt")
    return text


def cannot_hold(format: str, what: str) -> InputError:
    return InputError(f"the {format} format cannot hold {what}: json holds any puzzle")


def numbered_labels(puzzle: Puzzle, format: str, most: int) -> list[int]:
    """The labels of a format that has only numbers."""
    for label in dict.fromkeys(puzzle._labels):
        if label_number(label, most) is None:
            raise cannot_hold(format, f"the label {quoted(label)}, only the numbers from 0 to {most:,}")
    return list(map(int, puzzle._labels))


def label_number(label: str, most: int) -> int | None:
    return int(label) if label.isascii() and label.isdigit() and len(label) < 20 and int(label) <= most else None


def _refuse_losses(puzzle: Puzzle, format: str) -> None:
    if puzzle.hints and format != "binary-csv":
        raise cannot_hold(format, "hints")
    if not puzzle.turn:
        raise cannot_hold(format, "that pieces do not turn")
    if not puzzle.border:
        raise cannot_hold(format, "that there is no border")
    if puzzle.match != "same":
        raise cannot_hold(format, "that opposite halves match")
    if format != "contest":
        for number, serial in enumerate(puzzle._serials, 1):
            if serial != number:
                raise cannot_hold(format, f"serials other than 1, 2, 3... (piece {number} has {quoted(serial)})")


def _plain(puzzle: Puzzle, format: str, labels: tuple[str, ...]) -> str:
    if format == "contest":
        return f"{puzzle.rows} {puzzle.cols}\n{piece_lines(puzzle._serials, labels)}"
    return f"{puzzle.cols} {puzzle.rows}\n" + ("%s %s %s %s\n" * len(puzzle._serials)) % labels


def _reads_back(text: str, puzzle: Puzzle) -> bool:
    try:
        return load(text, notify=lambda notice: None) == puzzle
    except InputError:
        return False
