"""A count's journal: the puzzle and the whole plan, then a line for each unit as it ends.

`docs/batches.md` has the format.
"""

from __future__ import annotations

from typing import Any

from ... import __version__
from ..._base._errors import InputError
from ..._io._records import Line, Record, RecordFile
from .._model import Puzzle
from ._plan import Plan, Tally

VERSION = 1
KIND = "a count's journal"
_FIGURES = ("solutions", "twelfths", "nodes")


class Journal:
    """`plan` is None until a plan has been stored. `tallies` has the units that earlier runs finished."""

    def __init__(self, file: RecordFile, puzzle: Puzzle) -> None:
        self._file, self._puzzle = file, _described(puzzle)
        self.plan: Plan | None = None
        self.tallies: dict[int, Tally] = {}
        for line in file.lines():
            if self.plan is None:
                self.plan = self._read_header(line)
            else:
                self._read_unit(line, len(self.plan["units"]))

    def begin(self, plan: Plan) -> None:
        self._file.append({"version": VERSION, "tilewright": __version__, "puzzle": self._puzzle, "plan": plan})

    def record(self, unit: int, tally: Tally) -> None:
        self._file.append({"unit": unit, **{name: getattr(tally, name) for name in _FIGURES}})

    def damaged_plan(self, cause: str) -> InputError:
        return InputError(f"its plan is damaged ({cause}): name another file to count afresh", self._file.path, 1)

    def _read_header(self, line: Line) -> Plan:
        header = line.record
        if "tilewright" not in header:
            raise self._file.refusal(line.number)
        self._file.check_version(line, VERSION)
        if header.get("puzzle") != self._puzzle:
            message = "this journal is of another puzzle, or of other hints or variants, so it is left untouched"
            raise InputError(message, self._file.path)
        plan: Plan = header.get("plan")  # type: ignore[assignment]
        if not _is_plan(plan):
            raise self.damaged_plan("it is not a list of parts and a list of their units")
        return plan

    def _read_unit(self, line: Line, units: int) -> None:
        unit, solutions, twelfths, nodes = numbers = [line.record.get(name, -1) for name in ("unit", *_FIGURES)]
        if not all(map(_is_count, numbers)) or unit >= units:
            raise self._file.damage(line.number, "it is not the tally of a unit of the plan")
        tally = Tally(solutions, twelfths, nodes, True)
        earlier = self.tallies.setdefault(unit, tally)
        if (earlier.solutions, earlier.twelfths) != (tally.solutions, tally.twelfths):
            message = f"unit {unit} has two different tallies: remove both lines, and it is counted again"
            raise InputError(message, self._file.path, line.number)


def _described(puzzle: Puzzle) -> Record:
    """The puzzle as JSON gives it back. The order of the hints means nothing, but that of the pieces does."""
    hints = sorted(set(puzzle.hints), key=lambda hint: (*hint[:3], -1 if hint.turns is None else hint.turns))
    return {
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "pieces": [[piece.serial, *piece.edges] for piece in puzzle.pieces],
        "hints": [list(hint) for hint in hints],
        "turn": puzzle.turn,
        "border": puzzle.border,
        "match": puzzle.match,
    }


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_plan(plan: Any) -> bool:
    """The outline only: the engine checks each part and each prefix as it comes to them."""
    if not (isinstance(plan, dict) and isinstance(plan.get("parts"), list) and isinstance(plan.get("units"), list)):
        return False
    return all(
        isinstance(unit, dict)
        and _is_count(unit.get("part"))
        and unit["part"] < len(plan["parts"])
        and isinstance(unit.get("prefixes"), list)
        and type(unit.get("share")) in (int, float)
        and 0 <= unit["share"] <= 1
        for unit in plan["units"]
    )
