"""Why a puzzle is impossible, where a counting argument shows it. That is nearly always a typing slip."""

from ._engine import label_names, to_engine
from ._model import Puzzle

_SIDES = ("top", "right", "bottom", "left")
_RIM_PIECES = {1: "side", 2: "corner", 3: "end", 4: "all-0"}


def explain(puzzle: Puzzle) -> str | None:
    """The reason in words, or None where only a search can tell."""
    names = label_names(puzzle)

    def appears(label: int, times: int, place: str = "") -> str:
        return f"label {names[label]} appears {_times(times)}{place}"

    def other(label: int) -> str:
        return puzzle._partner(names[label])

    def hint(place: int) -> str:
        row, col, serial, turns = puzzle.hints[place]
        return f"{row},{col}={serial}" + ("" if turns is None else f"@{turns}")

    match to_engine(puzzle).obstacle():
        case ("hints_clash", one, another):
            return f"the hints {hint(one)} and {hint(another)} cannot both hold"
        case ("hint_misfits", place) if not puzzle.turn and puzzle.hints[place].turns:
            return f"the hint {hint(place)} turns its piece, but pieces do not turn"
        case ("hint_misfits", place):
            return f"the hint {hint(place)} does not agree with the rim: every 0 is needed there, and nothing else fits"
        case ("zeros", found, needed):
            spare = ", and the rest must pair up" if found > needed else ""
            return f"label 0 appears {_times(found)}, but the rim has {needed} edges{spare}"
        case ("rim_pieces", outer_sides, found, needed):
            sort = "middle" if outer_sides == 2 and min(puzzle.rows, puzzle.cols) == 1 else _RIM_PIECES[outer_sides]
            pieces = f"there is 1 {sort} piece" if found == 1 else f"there are {found} {sort} pieces"
            return f"{pieces}{'' if puzzle.turn else ' facing one way'}, but the board needs {needed}"
        case ("unpaired", label, times, _) if other(label) == names[label]:
            return f"{appears(label, times)}, so one has no partner"
        case ("unpaired", label, times, others):
            return f"{appears(label, times)}, but {other(label)} {_times(others)}"
        case ("unpaired_on_side", label, side, times, others):
            here, there = f" at the {_SIDES[side]}", f" at the {_SIDES[side ^ 2]}"
            return f"{appears(label, times, here)}, but {other(label)} {_times(others)}{there}"
        case ("too_many_unpaired", unpaired, outer_edges):
            return f"{unpaired} edges have no partner, but only {outer_edges} can lie outside"
        case ("unpaired_in_frame", label, times, others):
            after = appears(label, times, " just after a 0")
            return f"the frame cannot close: {after}, but {other(label)} {_times(others)} just before one"
        case ("unmet", piece, label):
            return f"too few other pieces have label {other(label)} to touch piece {puzzle._serials[piece]}"
        case ("apart", one, another):
            return f"no chain of matching labels joins piece {puzzle._serials[one]} to piece {puzzle._serials[another]}"
    return None


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"
