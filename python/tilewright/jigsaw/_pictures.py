"""`draw`, and what a picture of an answer shows."""

from .._base._arguments import instance
from .._base._errors import InputError, quoted
from ._board import Board, read_board
from ._drawing._scene import Scene
from ._drawing._svg import to_svg
from ._model import Puzzle, Scored, Solution
from ._scoring import faults_of, laid


def draw(item: Puzzle | Solution | Scored, *, answer: Board | None = None) -> str:
    """SVG of `item`: the board of a `Solution` or a `Scored`, or a puzzle's loose pieces. It never solves.

    With a puzzle and an `answer`, in any form that `score` takes, it is that board with its faults marked.

    >>> jigsaw.draw(jigsaw.solve(jigsaw.generate(2, 3)))
    '<svg xmlns=...</svg>\\n'
    """
    if answer is not None:
        return to_svg(answer_scene(instance("an item with an answer", item, Puzzle), answer))
    if not isinstance(item, Puzzle | Solution | Scored):
        raise InputError(f"the item to draw must be a Puzzle, a Solution or a Scored, not {quoted(item)}")
    return item._repr_svg_()


def answer_scene(puzzle: Puzzle, answer: Board) -> Scene:
    if (cells := read_board(puzzle, answer)) is None:
        return puzzle._scene()._replace(caption="The answer is `impossible`. These are the pieces, as given")
    return puzzle._scene(laid(puzzle, cells))._replace(faults=faults_of(puzzle, cells))
