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
    for is_lost, what in (
        (puzzle.outline, "an outline"),
        (puzzle.reuse, "that pieces may repeat"),
        (puzzle.spare, "that pieces may be left over"),
        (puzzle.hints and format != "binary-csv", "hints (--no-hints drops a file's)"),
        (not puzzle.turn, "that pieces do not turn"),
        (not puzzle.border, "that there is no border"),
        (puzzle.match != "same", "that opposite halves match"),
        (puzzle.pairs, "pairs of labels"),
        (puzzle.rim != RIM, f"that the rim's label is {quoted(puzzle.rim)}"),
    ):
        if is_lost:
            raise cannot_hold(format, what)
    if format != "contest":
        for number, serial in enumerate(puzzle._serials, 1):
            if serial != number:
                raise cannot_hold(format, f"serials other than 1, 2, 3... (piece {number} has {quoted(serial)})")
