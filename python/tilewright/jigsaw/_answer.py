"""The text that `solve` prints and `batch` records."""

from collections.abc import Iterator

from .._base._problem import Options
from .._base._run import OnProgress
from ._engines import search, searches
from ._formats import format_answer, format_link, format_placements
from ._model import Puzzle
from ._search import Search


def check_style(puzzle: Puzzle, options: Options) -> list[str]:
    """Before the search: refuse a board that no link can show, and give the notices about one that it shows badly."""
    notices: list[str] = []
    if "to" in options:
        format_link(puzzle, (), notices.append)
    return notices


def found_for(
    puzzle: Puzzle, options: Options, time_limit: float | None, threads: int | None, progress: OnProgress | None
) -> Iterator[Search]:
    """The one search, or under `all` one for each solution."""
    if "all" in options:
        return searches(puzzle, options, time_limit, threads, progress)
    return iter([search(puzzle, options, time_limit, threads, progress)])


def text_of(puzzle: Puzzle, options: Options, found: Search, *, later: bool = False) -> str:
    """A search that was stopped has a text only under `partial`. A `later` solution follows a blank line."""
    if found.stopped and "partial" not in options:
        return ""
    if "to" in options and found.status != "impossible":
        return format_link(puzzle, found.placements, lambda _: None)
    if found.stopped:
        return format_placements(puzzle.rows, puzzle.cols, found.fullest)
    return "\n" * later + format_answer(found.solution)


def json_fields(puzzle: Puzzle, found: Search, seconds: float) -> dict[str, object]:
    """What `--json` prints."""
    return {
        "status": found.status,
        "seconds": seconds,
        "nodes": found.nodes,
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "placements": [each._asdict() for each in found.placements],
        "techniques": {name: {"nodes": nodes, "wins": wins} for name, nodes, wins in found.techniques},
    }
