"""The results of `batch`: a line for each input as it finishes. `docs/batches.md` has the format."""

from __future__ import annotations

from typing import Any, NamedTuple, get_args

from .._values import Status
from ._records import Line, Record, RecordFile

VERSION = 1


class Earlier(NamedTuple):
    """An input's last line, without its answer: a hundred thousand answers would not fit in memory."""

    offset: int
    status: Status
    sha256: str | None
    same_options: bool
    time_limit: float | None


class Results:
    def __init__(self, file: RecordFile, options: dict[str, Any], time_limit: float | None) -> None:
        self._file, self._options, self._time_limit = file, options, time_limit
        self._earlier: dict[str, Earlier] = {}
        for line in file.lines():
            self._earlier[line.record.get("input", "")] = self._checked(line)

    def _checked(self, line: Line) -> Earlier:
        record = line.record
        if not self._earlier and not {"input", "sha256", "status"} <= record.keys():
            raise self._file.refusal(line.number)
        self._file.check_version(line, VERSION)
        status, time_limit = record.get("status"), record.get("time_limit")
        sound = {
            "input": isinstance(record.get("input"), str),
            "status": status in get_args(Status),
            "answer": isinstance(record.get("answer"), str) == (status in ("solved", "impossible")),
            "partial": isinstance(record.get("partial", ""), str),
            "time_limit": time_limit is None or type(time_limit) in (int, float),
        }
        for field, is_sound in sound.items():
            if not is_sound:
                raise self._file.damage(line.number, f"its {field} is not valid")
        same_options = record.get("options") == self._options
        return Earlier(line.offset, record["status"], record.get("sha256"), same_options, time_limit)

    def reusable(self, name: str, sha256: str) -> Status | None:
        """The status of the input's last line, if that still holds."""
        earlier = self._earlier.get(name)
        if earlier is None or earlier.sha256 != sha256 or not earlier.same_options or earlier.status == "error":
            return None
        if earlier.status == "timeout" and (self._time_limit is None or self._time_limit > (earlier.time_limit or 0)):
            return None
        return earlier.status

    def earlier_text(self, name: str) -> str | None:
        """What an earlier run would have written to the input's answer file."""
        earlier = self._earlier.get(name)
        return text_of(self._file.record_at(earlier.offset)) if earlier else None

    def append(self, name: str, sha256: str | None, status: Status, seconds: float, fields: Record) -> None:
        self._file.append(
            {
                "version": VERSION,
                "input": name,
                "sha256": sha256,
                "options": self._options,
                "time_limit": self._time_limit,
                "status": status,
                "seconds": round(seconds, 6),
                **fields,
            }
        )


def text_of(fields: Record) -> str | None:
    text: str | None = fields.get("answer", fields.get("partial"))
    return text
