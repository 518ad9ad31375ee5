"""A count's journal: the puzzle and the whole plan, then a line for each unit as it ends.

`docs/stored.md` has the format.
"""

import hashlib
import json
from typing import Any

from ..._base._errors import InputError
from ..._base._version import VERSION as RELEASE
from ..._io._records import Line, Record, RecordFile
from .._model import Puzzle
from ._plan import Plan, Tally

VERSION = 3  # only for an outline, spare pieces or reuse: any other journal is of version 2, which older releases read
KIND = "a count's journal"
_FIGURES = ("solutions", "twelfths", "nodes")
_LONGEST_NUMBER = 2048  # bits. Python may refuse to read a longer one in decimal


class Journal:
    """`plan` is None until a plan has been stored. `tallies` has the units that earlier runs finished."""

    def __init__(self, file: RecordFile, puzzle: Puzzle) -> None:
        self._file, self._puzzle = file, _described(puzzle)
        self._version, self._header_checksum = VERSION, ""
        self.plan: Plan | None = None
        self.tallies: dict[int, Tally] = {}
        for line in file.lines():
            if self.plan is None:
                self.plan = self._read_header(line)
            else:
                self._read_unit(line, len(self.plan["units"]))

    def begin(self, plan: Plan) -> None:
        header = {
            "version": VERSION if "outline" in self._puzzle else 2,
            "tilewright": RELEASE,
            "puzzle": self._puzzle,
            "plan": plan,
        }
        self._header_checksum = self._append(header)

    def record(self, unit: int, tally: Tally) -> None:
        figures = [figure if figure.bit_length() <= _LONGEST_NUMBER else hex(figure) for figure in tally[:3]]
        self._append({"unit": unit, **dict(zip(_FIGURES, figures, strict=True))})

    def damaged_plan(self, cause: str) -> InputError:
        return InputError(f"its plan is damaged ({cause}): name another file to count afresh", self._file.path, 1)

    def _append(self, record: Record) -> str:
        checksum = self._checksum(record)
        self._file.append(record | {"checksum": checksum})
        return checksum

    def _checksum(self, record: Record) -> str:
        """A unit's covers the header's too, so that a line from another journal does not pass."""
        fields = {key: value for key, value in record.items() if key != "checksum"}
        text = self._header_checksum + json.dumps(fields, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _is_intact(self, record: Record) -> bool:
        """A journal of version 1 has checksums only on the lines that a later version added."""
        return record.get("checksum") == self._checksum(record) or (self._version == 1 and "checksum" not in record)

    def _read_header(self, line: Line) -> Plan:
        header = line.record
        if "tilewright" not in header:
            raise self._file.refusal(line.number)
        self._file.check_version(line, VERSION)
        self._version, puzzle = header["version"], header.get("puzzle")
        if not self._is_intact(header):
            raise self.damaged_plan("the line does not match its checksum")
        if _without_serials(puzzle) != _without_serials(self._puzzle):
            message = "this journal is of another puzzle, or of other hints or variants, so it is left untouched"
            raise InputError(message, self._file.path)
        plan: Plan = header.get("plan")  # type: ignore[assignment]
        if not _is_plan(plan):
            raise self.damaged_plan("it is not a list of parts and a list of their units")
        self._header_checksum = self._checksum(header)
        return plan

    def _read_unit(self, line: Line, units: int) -> None:
        if not self._is_intact(line.record):
            raise self._file.damage(line.number, "it does not match its checksum")
        try:
            unit, solutions, twelfths, nodes = [_number(line.record.get(name)) for name in ("unit", *_FIGURES)]
        except ValueError:
            unit = solutions = twelfths = nodes = -1
        if not 0 <= unit < units or min(solutions, nodes, twelfths if self._version == 1 else 0) < 0:
            raise self._file.damage(line.number, "it is not the tally of a unit of the plan")
        tally = Tally(solutions, twelfths, nodes, True)
        if self.tallies.setdefault(unit, tally)[:2] != tally[:2]:
            message = f"unit {unit} has two different tallies: remove both lines, and it is counted again"
            raise InputError(message, self._file.path, line.number)


def _described(puzzle: Puzzle) -> Record:
    """The puzzle as JSON gives it back. The order of hints and pairs means nothing, but that of the pieces does."""
    hints = sorted(set(puzzle.hints), key=lambda hint: (*hint[:3], -1 if hint.turns is None else hint.turns))
    outline = puzzle.outline and list(puzzle.outline)
    variants = {"outline": outline, "spare": puzzle.spare, "reuse": puzzle.reuse}
    return (variants if any(variants.values()) else {}) | {
        "rows": puzzle.rows,
        "cols": puzzle.cols,
        "pieces": [[piece.serial, *piece.edges] for piece in puzzle.pieces],
        "hints": [list(hint) for hint in hints],
        "turn": puzzle.turn,
        "border": puzzle.border,
        "match": puzzle.match,
        "pairs": sorted(sorted(pair) for pair in puzzle.pairs),
        "rim": puzzle.rim,
    }


def _without_serials(described: Any) -> Record | None:
    """A plan knows a piece by its place, and a file may be saved or read with other serials. None for no puzzle."""
    try:
        places = {serial: place for place, (serial, *_) in enumerate(described["pieces"])}
        hints = {(row, col, places[serial], turns) for row, col, serial, turns in described["hints"]}
        pieces = [edges for _, *edges in described["pieces"]]
    except (KeyError, TypeError, ValueError):
        return None
    return {"pairs": [], "rim": "0", **described, "pieces": pieces, "hints": hints}


def _number(value: object) -> int:
    if type(value) is int:
        return value
    if isinstance(value, str) and value.startswith(("0x", "-0x")):
        return int(value, 16)
    raise ValueError


def _is_plan(plan: Any) -> bool:
    """The top levels only: the engine checks each part and each prefix as it comes to them."""
    if not (isinstance(plan, dict) and isinstance(plan.get("parts"), list) and isinstance(plan.get("units"), list)):
        return False
    return all(isinstance(part, dict) and type(part.get("twelfths", 0)) is int for part in plan["parts"]) and all(
        isinstance(unit, dict)
        and type(unit.get("part")) is int
        and 0 <= unit["part"] < len(plan["parts"])
        and isinstance(unit.get("prefixes"), list)
        and type(unit.get("share")) in (int, float)
        and 0 <= unit["share"] <= 1
        for unit in plan["units"]
    )
