"""Pictures of puzzles and of answers."""

from ..._base._arguments import instance
from ..._base._errors import InputError, quoted
from .._formats import format_answer
from .._model import Puzzle, Solution
from ._scene import Scene, answer_scene, loose_scene
from ._svg import to_svg


def draw(item: Puzzle | Solution, *, answer: str | Solution | None = None) -> str:
    """SVG: a solution's board, or a puzzle's pieces as they are given. It never solves.

    With a puzzle and an `answer`, as the contest's text or a `Solution`, it is that answer with its faults marked.
    """
    if answer is not None:
        text = format_answer(answer) if isinstance(answer, Solution) else instance("answer", answer, str)
        return to_svg(answer_scene(instance("an item with an answer", item, Puzzle), text))
    if isinstance(item, Solution):
        return to_svg(Scene(item.rows, item.cols, item.placements))
    if isinstance(item, Puzzle):
        return to_svg(loose_scene(item))
    raise InputError(f"the item to draw must be a Puzzle or a Solution, not {quoted(item)}")
