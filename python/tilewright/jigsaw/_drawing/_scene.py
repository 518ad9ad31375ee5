"""What a picture shows, whether it becomes SVG or goes to a terminal."""

from collections.abc import Collection, Sequence
from math import isqrt
from typing import NamedTuple

from ..._base._errors import counted
from ..._io._pictures import shown
from .._joints import Joint, Laid, joints
from .._labels import RIM, Edges
from .._outline import OUTSIDE, STEPS, TAKES, Outline, Place, joined, mark_at, places
from ._palette import Look, looks

_FAULTS_LISTED = 8


class Scene(NamedTuple):
    rows: int
    cols: int
    outline: Outline | None
    placements: Sequence[Laid]
    partners: dict[str, str]  # of each label that does not touch itself
    rim: str
    hinted: Collection[Place] = ()  # the cells that hold a hinted piece
    labels: Sequence[str] = ()  # the puzzle's, so that a label looks the same on every board
    faults: Sequence[tuple[int, int, str]] = ()  # a row, a column and a reason. A mismatched joint is not among them
    caption: str = ""
    loose: bool = False  # the pieces are laid out apart, not placed

    def mark(self, row: int, col: int) -> str:
        return mark_at(self.rows, self.cols, self.outline, row, col)

    def looks(self) -> dict[str, Look]:
        laid = [label for each in self.placements for label in each[4]]
        return looks(self.labels or laid, laid, self.partners, self.rim)

    def mismatches(self) -> list[Joint]:
        return [
            joint for joint in joints(self._on_board()) if self.partners.get(joint.label, joint.label) != joint.other
        ]

    def _on_board(self) -> list[Laid]:
        """A wrong answer may also have pieces where the outline takes none."""
        return [] if self.loose else [each for each in self.placements if self.mark(*each[:2]) == TAKES]

    def captions(self) -> list[str]:
        shape, placed = (self.rows, self.cols, self.outline), self._on_board()
        cells, lines = len(places(*shape)), [self.caption] if self.caption else []
        if len(placed) < cells and not self.loose:
            lines.append(f"{len(placed):,} of {counted(cells, 'piece')} placed")
        if mismatched := len(self.mismatches()):
            matched = sum(1 for _ in joints(placed)) - mismatched
            all_joints = counted(len(joined(*shape)), "joint")
            lines.append(f"{matched:,} of {all_joints} matched; \u00d7 marks the {mismatched:,} mismatched")
        listed = self.faults[:_FAULTS_LISTED]
        lines += [f"! row {row}, column {col}: {shown(reason, 100)}" for row, col, reason in listed]
        if len(self.faults) > _FAULTS_LISTED:
            lines.append(f"and {len(self.faults) - _FAULTS_LISTED:,} more")
        return lines


def laid_apart(board: Scene, pieces: Sequence[tuple[int, Edges]]) -> Scene:
    """The pieces in input order: in the board's rows if they fill those, or else in a block that is about square."""
    count = len(pieces)
    cols = board.cols if count == board.rows * board.cols else isqrt(count - 1) + 1
    outline = tuple((TAKES * min(cols, count - first)).ljust(cols, OUTSIDE) for first in range(0, count, cols))
    laid = [(*divmod(at, cols), serial, 0, edges) for at, (serial, edges) in enumerate(pieces)]
    caption = f"The pieces of a {board.rows}x{board.cols} puzzle, as given"
    return board._replace(rows=len(outline), cols=cols, outline=outline, placements=laid, caption=caption, loose=True)


def solved_scene(rows: int, cols: int, outline: Outline | None, placements: Sequence[Laid]) -> Scene:
    """A solution does not carry its puzzle, but shows the pairs by which labels touch, and the rim by lying in it."""
    partners: dict[str, str] = {}
    for joint in joints(placements):
        if joint.label not in partners and joint.other not in partners:
            partners |= {joint.label: joint.other, joint.other: joint.label}
    outer = {
        label
        for row, col, _, _, edges in placements
        for label, (down, across) in zip(edges, STEPS, strict=True)
        if mark_at(rows, cols, outline, row + down, col + across) == OUTSIDE
    }
    return Scene(rows, cols, outline, placements, partners, outer.pop() if len(outer) == 1 else RIM)
