"""The results of `batch`: a line for each input as it finishes. `docs/batches.md` has the format."""

from __future__ import annotations

from typing import Any, NamedTuple, get_args

from .._base._values import Status
from .._io._records import Line, RecordFile
from ._answering import Answered

VERSION = 1
STATUSES: tuple[Status, ...] = get_args(Status)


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
            "status": status in STATUSES,
            "answer": isinstance(record.get("answer"), str) == (status in ("solved", "impossible")),
            "partial": isinstance(record.get("partial", ""), str),
            "time_limit": time_limit is None or type(time_limit) in (int, float),
        }
        for field, is_sound in sound.items():
            if not is_sound:
                raise self._file.damage(line.number, f"its {field} is not valid")
        same_options = record.get("options") == self._options
        return Earlier(line.offset, record["status"], record.get("sha256"), same_options, time_limit)

    def reusable_digest(self, name: str) -> str | None:
        """The digest that the input must have for its last line to hold still. None where that cannot hold."""
        earlier = self._earlier.get(name)
        if earlier is None or not earlier.same_options or earlier.status == "error":
            return None
        if earlier.status == "timeout" and (self._time_limit is None or self._time_limit > (earlier.time_limit or 0)):
            return None
        return earlier.sha256

    def earlier_status(self, name: str) -> Status:
        return self._earlier[name].status

    def earlier_text(self, name: str) -> str | None:
        """What an earlier run would have written to the input's answer file."""
        record = self._file.record_at(self._earlier[name].offset) if name in self._earlier else {}
        text: str | None = record.get("answer", record.get("partial"))
        return text

    def append(self, name: str, answered: Answered, seconds: float) -> None:
        status, sha256, text, error, notices, nodes = answered
        record = {
            "version": VERSION,
            "input": name,
            "sha256": sha256,
            "options": self._options,
            "time_limit": self._time_limit,
            "status": status,
            "seconds": round(seconds, 6),
            "nodes": nodes,
        }
        if error is not None:
            record["error"] = error
        if text is not None:
            record["partial" if status == "timeout" else "answer"] = text
        if notices:
            record["notices"] = notices
        self._file.append(record)
