"""What a picture shows, whether it becomes SVG or goes to a terminal."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._base._errors import counted
from ..._io._pictures import shown
from .._joints import Joint, Laid, joints
from .._labels import RIM
from ._palette import Look, looks

_FAULTS_LISTED = 8


class Scene(NamedTuple):
    rows: int
    cols: int
    placements: Sequence[Laid]
    partners: dict[str, str]  # of each label that does not touch itself
    rim: str
    hinted: Collection[int] = ()  # serials
    labels: Sequence[str] = ()  # the puzzle's, so that a label looks the same on every board
    faults: Sequence[tuple[int, int, str]] = ()  # a row, a column and a reason. A mismatched joint is not among them
    caption: str = ""
    loose: bool = False  # the pieces are laid out apart, not placed

    def looks(self) -> dict[str, Look]:
        return looks([*self.labels, *(label for each in self.placements for label in each[4])], self.partners, self.rim)

    def mismatches(self) -> list[Joint]:
        touching = () if self.loose else joints(self.placements)
        return [joint for joint in touching if self.partners.get(joint.label, joint.label) != joint.other]

    def captions(self) -> list[str]:
        cells, lines = self.rows * self.cols, [self.caption] if self.caption else []
        if len(self.placements) < cells:
            lines.append(f"{len(self.placements):,} of {counted(cells, 'piece')} placed")
        if mismatched := len(self.mismatches()):
            matched = sum(1 for _ in joints(self.placements)) - mismatched
            all_joints = counted(2 * cells - self.rows - self.cols, "joint")
            lines.append(f"{matched:,} of {all_joints} matched; \u00d7 marks the {mismatched:,} mismatched")
        listed = self.faults[:_FAULTS_LISTED]
        lines += [f"! row {row}, column {col}: {shown(reason, 100)}" for row, col, reason in listed]
        if len(self.faults) > _FAULTS_LISTED:
            lines.append(f"and {len(self.faults) - _FAULTS_LISTED:,} more")
        return lines


def solved_scene(rows: int, cols: int, placements: Sequence[Laid]) -> Scene:
    """A solution does not carry its puzzle, but shows the pairs by which labels touch, and the rim by lying in it."""
    partners: dict[str, str] = {}
    for joint in joints(placements):
        if joint.label not in partners and joint.other not in partners:
            partners |= {joint.label: joint.other, joint.other: joint.label}
    outer = {
        label
        for row, col, _, _, edges in placements
        for label, is_outer in zip(edges, (row == 0, col == cols - 1, row == rows - 1, col == 0), strict=True)
        if is_outer
    }
    return Scene(rows, cols, placements, partners, outer.pop() if len(outer) == 1 else RIM)
