"""The results of `batch`: a line for each input as it finishes. `docs/batches.md` has the format."""

from __future__ import annotations

import json
from json.encoder import encode_basestring_ascii as _string
from typing import Any, NamedTuple, get_args

from .._base._values import Status
from .._io._records import Line, RecordFile
from ._answering import Answer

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
        self._terms = json.dumps({"options": options, "time_limit": time_limit})[1:-1]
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
        record = self._file.record_at(self._earlier[name].offset) if name in self._earlier else {}
        text: str | None = record.get("answer", record.get("partial"))
        return text

    def answer_line(self, name: str, sha256: str | None, seconds: float, answer: Answer) -> str:
        status, text, notices = answer
        more = f', "notices": {json.dumps(notices)}' if notices else ""
        return self._line(name, sha256, status, seconds, f'"answer": {_string(text)}{more}')

    def error_line(
        self, name: str, sha256: str | None, seconds: float, status: Status, message: str, partial: str | None
    ) -> str:
        more = "" if partial is None else f', "partial": {_string(partial)}'
        return self._line(name, sha256, status, seconds, f'"error": {_string(message)}{more}')

    def _line(self, name: str, sha256: str | None, status: Status, seconds: float, fields: str) -> str:
        """Spelt out, because `json.dumps` on the whole record takes nearly as long as solving an easy puzzle."""
        return (
            f'{{"version": {VERSION}, "input": {_string(name)}, "sha256": {_string(sha256) if sha256 else "null"}, '
            f'{self._terms}, "status": "{status}", "seconds": {seconds:.6f}, {fields}}}\n'
        )

    def append(self, lines: str) -> None:
        self._file.append_lines(lines)
