"""Why a puzzle is impossible, where a counting argument shows it: nearly always a typing slip or a misread file."""

from typing import NamedTuple

from .._base._errors import counted
from .._native import JigsawObstacle
from ._flat import label_names, to_engine
from ._misreadings import other_readings
from ._model import Puzzle

_SIDES = ("top", "right", "bottom", "left")


class Diagnosis(NamedTuple):
    reason: str | None  # None where only a search can tell
    notices: list[str]  # each names the flags of another reading that the pieces suggest


def diagnose(puzzle: Puzzle) -> Diagnosis:
    """What can be said, with no search, of a puzzle that has been found impossible."""
    names = label_names(puzzle)
    engine = to_engine(puzzle, names)
    obstacle = engine.obstacle()
    reason = None if obstacle is None else _in_words(obstacle, puzzle, names[obstacle.label])
    return Diagnosis(reason, other_readings(puzzle, names, engine, obstacle.kind if obstacle else None))


def _in_words(obstacle: JigsawObstacle, puzzle: Puzzle, label: str) -> str:
    found, needed, partner = obstacle.found, obstacle.needed, puzzle._partner(label)
    other = "" if partner == label else f"its partner {partner} appears "
    match obstacle.kind:
        case "hints_clash":
            return f"the hints {_hint(puzzle, obstacle.first)} and {_hint(puzzle, obstacle.second)} cannot both hold"
        case "hint_misfits" if not puzzle.turn and puzzle.hints[obstacle.first].turns:
            return f"the hint {_hint(puzzle, obstacle.first)} turns its piece, but pieces do not turn"
        case "hint_misfits" | "rim_edges" | "rim_pieces":
            return _about_the_rim(obstacle, puzzle)
        case "unpaired" if partner == label:
            return f"label {label} appears {_times(found)}, so one has no partner"
        case "unpaired":
            return f"label {label} appears {_times(found)}, but {other}{_times(needed)}"
        case "unpaired_on_side":
            here = f"{_times(found)} at the {_SIDES[obstacle.side]} of a piece"
            there = f"{_times(needed)} at the {_SIDES[obstacle.side ^ 2]}"
            return f"pieces do not turn, and label {label} appears {here}, but {other}{there}"
        case "too_many_unpaired":
            which = "" if puzzle.turn else f" {_SIDES[obstacle.side]} or {_SIDES[obstacle.side ^ 2]}"
            where = "lie outside" + " or face a ?" * _has_blanks(puzzle)
            return f"{found}{which} edges have no partner, but only {needed} can {where}"
        case "unpaired_in_frame":
            return (
                f"the frame cannot close: going clockwise round it, label {label} appears {_times(found)} "
                f"on a piece's leading edge, but {other}{_times(needed)} on a trailing one"
            )
        case "unmet":
            return f"too few other pieces have label {partner} to touch piece {puzzle._serials[obstacle.first]}"
    apart = f"piece {puzzle._serials[obstacle.first]} to piece {puzzle._serials[obstacle.second]}"
    return f"no chain of matching labels joins {apart}{' along the frame' * (obstacle.kind == 'apart_in_frame')}"


def _about_the_rim(obstacle: JigsawObstacle, puzzle: Puzzle) -> str:
    rim, edges = puzzle.rim, puzzle._labels.count(puzzle.rim)
    outer = _outer_edges(puzzle)
    is_strict = edges == outer and not puzzle.reuse
    if not edges:
        return f"no edge has the rim's label {rim}"
    if obstacle.kind == "hint_misfits":
        but = ", and on no other edge" if is_strict else ", and on none that faces a ?" * _has_blanks(puzzle)
        where = f"every outer edge of that cell{but}"
        return f"the hint {_hint(puzzle, obstacle.first)} does not agree with the rim: label {rim} must be on {where}"
    if obstacle.kind == "rim_edges":
        spare = f", and the other {edges - outer} cannot pair up" if edges > outer + 1 else ", so one has no partner"
        return f"label {rim} appears {_times(edges)}, but the rim has {outer} edges{spare * (edges > outer)}"
    if not obstacle.outer_sides:
        few = f"only {obstacle.found}" if obstacle.found else "none"
        suit = f"going by label {rim}, {counted(obstacle.needed, 'cell')} can take {few}"
        return f"{suit} of the pieces{' that have no hint' * bool(puzzle.hints)}"
    sides = [name for side, name in enumerate(_SIDES) if obstacle.outer_sides >> side & 1]
    if not puzzle.turn:
        place = f"at the {', '.join(sides[:-1])}{' and ' * (len(sides) > 1)}{sides[-1]}"
    elif len(sides) == 2:
        place = "on opposite edges" if obstacle.outer_sides in (0b0101, 0b1010) else "round a corner"
    else:
        place = f"on {counted(len(sides), 'edge')}"
    only = " and nowhere else" if is_strict and len(sides) < 4 else ""
    needs = f"the board needs {counted(obstacle.needed, 'piece')} with label {rim} {place}{only}"
    return f"{needs}, but the puzzle has {obstacle.found or 'none'}"


def _has_blanks(puzzle: Puzzle) -> bool:
    return "?" in "".join(puzzle.outline or ())


def _outer_edges(puzzle: Puzzle) -> int:
    """Those that face `#` or the outside."""
    rows = puzzle.outline or ("." * puzzle.cols,) * puzzle.rows
    lines = [f"#{line}#" for line in (*rows, *map("".join, zip(*rows, strict=True)))]
    return sum(line.count("#.") + line.count(".#") for line in lines)


def _hint(puzzle: Puzzle, place: int) -> str:
    row, col, serial, turns = puzzle.hints[place]
    return f"{row},{col}={serial}" + ("" if turns is None else f"@{turns}")


def _times(count: int) -> str:
    return {0: "nowhere", 1: "once", 2: "twice"}.get(count) or f"{count} times"
