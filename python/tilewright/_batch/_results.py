"""The results of `batch`: a line for each input or item as it finishes. `docs/stored.md` has the format."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable
from typing import Any, get_args

from .._base._values import Status
from .._base._version import VERSION as RELEASE
from .._io._records import Line, Record, RecordFile
from ._answering import Answered, Known

VERSION = 2
STATUSES: tuple[Status, ...] = get_args(Status)
WHOLE = 0  # in place of an item's number, for a file that is one input

# A million last lines would not fit in memory. Each is kept as its offset and a summary: the start of its digest, and
# below that these flags and its status. They are kept in pages, so that a missing line costs little.
_DIGEST_DIGITS = 14
_HOLDS, _HOLDS_IF_CHECKED, _HAS_NOTICES, _EXISTS = 4, 8, 16, 32
_PAGE = 64


class Results:
    def __init__(self, file: RecordFile, options: dict[str, Any], time_limit: float | None) -> None:
        self._file, self._options, self._time_limit = file, options, time_limit
        self._pages: dict[tuple[str, int], array[int]] = {}
        for line in file.lines():
            self._check(line)
            record = line.record
            self._keep(record["input"], record.get("item", WHOLE), line.offset, self._summary(record))

    def _check(self, line: Line) -> None:
        record = line.record
        if not self._pages and not {"input", "sha256", "status"} <= record.keys():
            raise self._file.refusal(line.number)
        self._file.check_version(line, VERSION)
        status, time_limit, notices = record.get("status"), record.get("time_limit"), record.get("notices", [])
        sound = {
            "input": isinstance(record.get("input"), str),
            "item": type(record.get("item", 1)) is int and record.get("item", 1) > 0,
            "status": status in STATUSES,
            "answer": isinstance(record.get("answer"), str) == (status in ("solved", "impossible")),
            "partial": isinstance(record.get("partial", ""), str),
            "time_limit": time_limit is None or type(time_limit) in (int, float),
            "notices": isinstance(notices, list) and all(isinstance(notice, str) for notice in notices),
        }
        for field, is_sound in sound.items():
            if not is_sound:
                raise self._file.damage(line.number, f"its {field} is not valid")

    def _summary(self, record: Record) -> int:
        status: Status = record["status"]
        digest = record.get("sha256")
        summary: int = _EXISTS | STATUSES.index(status) | _HAS_NOTICES * ("notices" in record)
        if status == "error" or record.get("options") != self._options or not _is_digest(digest):
            return summary
        summary |= int(str(digest)[:_DIGEST_DIGITS], 16) << 8
        if record.get("release") != RELEASE:  # it may have read the input in another way
            return summary | _HOLDS_IF_CHECKED * (status == "solved")
        has_more_time: bool = self._time_limit is None or self._time_limit > (record.get("time_limit") or 0)
        return summary | _HOLDS * (status != "timeout" or not has_more_time)

    def _keep(self, name: str, item: int, offset: int, summary: int) -> None:
        number, at = divmod(item, _PAGE)
        if (page := self._pages.get((name, number))) is None:
            page = self._pages[name, number] = array("Q")
        if len(page) <= 2 * at:
            page.frombytes(bytes(8 * (2 * at + 2 - len(page))))
        page[2 * at], page[2 * at + 1] = offset, summary

    def _kept(self, name: str, item: int) -> tuple[int, int]:
        page, at = self._pages.get((name, item // _PAGE), ()), 2 * (item % _PAGE)
        return (page[at], page[at + 1]) if at < len(page) else (0, 0)

    def last(self, name: str, item: int) -> Record:
        """The last line for it, or an empty one."""
        offset, summary = self._kept(name, item)
        return self._file.record_at(offset) if summary else {}

    def known(self, name: str, item: int) -> Known | None:
        """On what terms its last line holds still. None where it cannot."""
        summary = self._kept(name, item)[1]
        if not summary & (_HOLDS | _HOLDS_IF_CHECKED):
            return None
        digest = f"{summary >> 8:0{_DIGEST_DIGITS}x}"
        return Known(digest, None if summary & _HOLDS else self.last(name, item)["answer"])

    def reused(self, name: str, item: int) -> tuple[Status, list[str]]:
        """The status and the notices of its last line."""
        summary = self._kept(name, item)[1]
        return STATUSES[summary & 3], self.last(name, item)["notices"] if summary & _HAS_NOTICES else []

    def append(self, name: str, lines: Iterable[tuple[int, Answered]], seconds: float, *, keep: bool) -> None:
        """Each item's number and what became of it, in one write. With `keep`, `last` knows of them."""
        records = [self._record(name, item, answered, round(seconds, 6)) for item, answered in lines]
        offsets = self._file.extend(records)
        for record, offset in zip(records, offsets, strict=True) if keep else ():
            self._keep(name, record.get("item", WHOLE), offset, _EXISTS)

    def _record(self, name: str, item: int, answered: Answered, seconds: float) -> Record:
        status, sha256, text, error, notices, nodes, counts = answered
        record: Record = {"version": VERSION, "release": RELEASE, "input": name}
        if item != WHOLE:
            record["item"] = item
        record |= {"sha256": sha256, "options": self._options, "time_limit": self._time_limit}
        record |= {"status": status, "seconds": seconds, "nodes": nodes}
        if error is not None:
            record["error"] = error
        if text is not None:
            record["partial" if status == "timeout" else "answer"] = text
        if counts is not None:
            record["counts"] = counts
        if notices:
            record["notices"] = notices
        return record


def _is_digest(digest: object) -> bool:
    return isinstance(digest, str) and re.fullmatch("[0-9a-f]{64}", digest) is not None


def text_in(record: Record) -> str | None:
    """What `solve` printed: the answer, or the fullest board."""
    text: str | None = record.get("answer", record.get("partial"))
    return text
