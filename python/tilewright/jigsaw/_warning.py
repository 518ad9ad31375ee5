"""What to say about a puzzle that has been found impossible: why, and how else its file might be read."""

import warnings

from ._model import Puzzle


def why_impossible(puzzle: Puzzle) -> list[str]:
    """For a command: the reason, if counting shows one, and then any notices."""
    reason, notices = _diagnosis(puzzle)
    return [f"impossible: {reason}", *notices] if reason else notices


def warn_of_other_readings(puzzle: Puzzle) -> None:
    """For a public function: the notices, as warnings at the line that called it."""
    for notice in _diagnosis(puzzle)[1]:
        warnings.warn(notice, stacklevel=3)


def _diagnosis(puzzle: Puzzle) -> tuple[str | None, list[str]]:
    try:
        from ._obstacles import diagnose
    except ImportError:  # the reference runs without the engine
        return None, []
    return diagnose(puzzle)
