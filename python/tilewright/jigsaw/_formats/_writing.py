"""Writing a puzzle in each format, or refusing where the format would lose something."""

from ..._base._arguments import one_of
from ..._base._errors import InputError
from ..._io._lines import protected
from ..._io._text import Notify
from .._labels import spelling_of
from .._model import Puzzle
from ._draft import are_plain
from ._losses import cannot_hold, refuse_losses
from ._options import AS_WRITTEN, FORMATS
from ._plain import piece_lines
from ._recognise import read_any


def written(puzzle: Puzzle, format: str, notify: Notify) -> str:
    if one_of("format", format, FORMATS) != "json":
        refuse_losses(puzzle, format)
    if format == "url":
        from ._url import write_url

        return write_url(puzzle, notify)
    if motifs := spelling_of(puzzle).motifs_order:
        notify(f"only a link holds motifs_order={motifs}: the labels keep their numbers, but not their pictures")
    if format == "json":
        from ._json import write_json

        return write_json(puzzle)
    if format == "binary-csv":
        from ._binary import write_binary

        return write_binary(puzzle)
    if are_plain(puzzle._labels):
        return _plain(puzzle, format, puzzle._labels)
    text = _plain(puzzle, format, tuple(map(protected, puzzle._labels)))
    if not _reads_back(text, puzzle):
        raise cannot_hold(format, "these labels as they are spelt")
    return text


def _plain(puzzle: Puzzle, format: str, labels: tuple[str, ...]) -> str:
    if format == "contest":
        return f"{puzzle.rows} {puzzle.cols}\n{piece_lines(puzzle._serials, labels)}"
    return f"{puzzle.cols} {puzzle.rows}\n" + ("%s %s %s %s\n" * len(puzzle._serials)) % labels


def _reads_back(text: str, puzzle: Puzzle) -> bool:
    try:
        return read_any(text, AS_WRITTEN, lambda notice: None) == puzzle
    except InputError:
        return False
