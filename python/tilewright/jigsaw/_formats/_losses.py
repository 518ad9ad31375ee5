"""What each format but `json` cannot hold."""

from ..._base._errors import InputError, quoted
from .._labels import RIM
from .._model import Puzzle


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


def refuse_losses(puzzle: Puzzle, format: str) -> None:
    if puzzle.outline:
        raise cannot_hold(format, "an outline")
    if puzzle.spare or puzzle.reuse:
        raise cannot_hold(format, f"that pieces may {'repeat' if puzzle.reuse else 'be left over'}")
    if puzzle.hints and format != "binary-csv":
        raise cannot_hold(format, "hints (--no-hints drops a file's)")
    if not puzzle.turn:
        raise cannot_hold(format, "that pieces do not turn")
    if not puzzle.border:
        raise cannot_hold(format, "that there is no border")
    if puzzle.match != "same":
        raise cannot_hold(format, "that opposite halves match")
    if puzzle.pairs:
        raise cannot_hold(format, "pairs of labels")
    if puzzle.rim != RIM:
        raise cannot_hold(format, f"that the rim's label is {quoted(puzzle.rim)}")
    if format != "contest":
        for number, serial in enumerate(puzzle._serials, 1):
            if serial != number:
                raise cannot_hold(format, f"serials other than 1, 2, 3... (piece {number} has {quoted(serial)})")
