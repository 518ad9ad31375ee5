"""What a picture shows, whether it becomes SVG or goes to a terminal."""

import colorsys
from collections.abc import Sequence
from typing import NamedTuple

from ..._base._errors import counted
from ..._io._pictures import Colour, shown
from .._checker import CellFault, examine
from .._labels import RIM
from .._model import Hint, Placement, Puzzle

_FAULTS_LISTED = 8
_RIM_COLOUR: Colour = (95, 98, 106)
# Okabe and Ito's colours, which stay apart under every common colour blindness, then some of Paul Tol's.
_COLOURS = (
    "e69f00",
    "56b4e9",
    "009e73",
    "f0e442",
    "0072b2",
    "d55e00",
    "cc79a7",
    "ffaabb",
    "aaaa00",
    "882255",
    "99ffdd",
)
_NAMED = {
    "red": "d62f2f",
    "orange": "f08c00",
    "yellow": "f0e442",
    "green": "2e9e4f",
    "cyan": "4dd0e1",
    "blue": "1c6fd1",
    "purple": "7b3fa8",
    "magenta": "d6339c",
    "pink": "ffaabb",
    "brown": "8a5a2b",
    "grey": "b4b7bd",
    "gray": "b4b7bd",
    "black": "111111",
    "white": "fafafa",
}


class Scene(NamedTuple):
    rows: int
    cols: int
    placements: Sequence[Placement]
    hints: Sequence[Hint] = ()
    faults: Sequence[CellFault] = ()
    caption: str = ""
    loose: bool = False  # the pieces are laid out apart, not placed

    def captions(self) -> list[str]:
        listed = [f"! {shown(str(fault), 110)}" for fault in self.faults[:_FAULTS_LISTED]]
        if len(self.faults) > _FAULTS_LISTED:
            listed.append(f"and {len(self.faults) - _FAULTS_LISTED:,} more")
        return [self.caption, *listed] if self.caption else listed

    def colours(self) -> dict[str, Colour]:
        """A colour for each label. Two halves, `x` and `-x`, share one. Labels that all name colours get those."""
        labels = {label for each in self.placements for label in each.edges}
        names = sorted({label.removeprefix("-") for label in labels} - {RIM}, key=lambda name: (len(name), name))
        named = all(name in _NAMED for name in map(str.lower, names))
        by_name = {name: _from_hex(_NAMED[name.lower()]) if named else _colour(at) for at, name in enumerate(names)}
        by_name[RIM] = _RIM_COLOUR
        return {label: by_name[label.removeprefix("-")] for label in labels}


def _colour(index: int) -> Colour:
    if index < len(_COLOURS):
        return _from_hex(_COLOURS[index])
    # Steps of the golden ratio keep hues far apart.
    parts = colorsys.hls_to_rgb(index * 0.618034 % 1, (0.8, 0.36, 0.62)[index % 3], 0.6)
    red, green, blue = (round(255 * part) for part in parts)
    return red, green, blue


def _from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def loose_scene(puzzle: Puzzle, caption: str = "") -> Scene:
    pieces = enumerate(puzzle.pieces)
    placements = [Placement(*divmod(at, puzzle.cols), serial, 0, edges) for at, (serial, edges) in pieces]
    caption = caption or f"The pieces of a {puzzle.rows}x{puzzle.cols} puzzle, as given"
    return Scene(puzzle.rows, puzzle.cols, placements, puzzle.hints, caption=caption, loose=True)


def partial_scene(puzzle: Puzzle, placements: Sequence[Placement]) -> Scene:
    cells = puzzle.rows * puzzle.cols
    caption = f"{len(placements):,} of {counted(cells, 'piece')} placed" if len(placements) < cells else ""
    return Scene(puzzle.rows, puzzle.cols, placements, puzzle.hints, caption=caption)


def answer_scene(puzzle: Puzzle, text: str) -> Scene:
    """An empty cell shows as what it is, and is not marked as a fault too."""
    if (examined := examine(puzzle, text)) is None:
        return loose_scene(puzzle, "The answer is `impossible`. These are the pieces, as given")
    placements, faults = examined
    filled = {each[:2] for each in placements}
    return partial_scene(puzzle, placements)._replace(faults=[each for each in faults if each[:2] in filled])
