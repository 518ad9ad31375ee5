"""A file of JSON Lines that one run at a time appends to, and that survives being cut off anywhere.

A record goes to the system in one write as soon as it is made, so a killed run leaves whole lines and at most one torn
one. The file is changed only after all of it has been read and accepted: a file of another kind is left as it was.
Against a power cut, it is synced after each record, unless that would take more than a hundredth of the run.
"""

from __future__ import annotations

import contextlib
import io
import json
import os
import stat
import time
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple, Self

from .._base._errors import InputError, TilewrightError, quoted
from ._locking import try_lock
from ._writing import check_writable, sync_folder_of

Record = dict[str, Any]

_OPENING = b'{"version":'  # of every file's first line
_LONGEST_OPENING = 256
_WORK_PER_SYNC = 100  # seconds of the run for each second of syncing
_FIRST_SYNC = 0.1  # seconds into the run
_to_json = json.JSONEncoder(check_circular=False).encode


class Line(NamedTuple):
    number: int
    offset: int
    record: Record


class RecordFile:
    """`kind` names the file in messages: "a count's journal". Read it to its end before appending."""

    def __init__(self, path: str, kind: str) -> None:
        self.path, self._kind = path, kind
        if os.path.exists(path) and not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(f"{kind} is read back to resume, so it must be an ordinary file", path)
        check_writable(path)
        self._is_new = not os.path.exists(path)
        self._sync_due = time.monotonic() + _FIRST_SYNC
        self._file = io.FileIO(path, "a+")
        self._end = 0  # of the last whole line
        if not try_lock(self._file):
            self._file.close()
            raise TilewrightError(f"{path}: another run is using this file: let it end, or name another file")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._file:
            try:
                self._sync()
            except OSError as error:
                if kind is None:
                    raise self._unwritable(error) from error

    def lines(self) -> Iterator[Line]:
        """Every record. When the caller has taken them all without complaint, a torn last line is cut off."""
        seen, text = False, b"\n"
        with self._reader(0) as reader:
            if not _may_open(reader.peek(_LONGEST_OPENING)[:_LONGEST_OPENING]):
                raise self.refusal(1)
            for number, text in enumerate(reader, 1):
                if record := _parse(text):
                    seen = True
                    yield Line(number, self._end, record)
                elif text.strip():
                    torn = _is_torn_first(text) or (seen and (text[:1] == b"{" or not text.endswith(b"\n")))
                    if not torn or any(map(bytes.strip, reader)):
                        raise self.damage(number, "it is not a JSON object") if seen else self.refusal(number)
                    self._file.truncate(self._end)
                    return
                self._end += len(text)
        if not text.endswith(b"\n"):
            self._write(b"\n")

    def record_at(self, offset: int) -> Record:
        with self._reader(offset) as reader:
            return _parse(reader.readline()) or {}

    def append(self, record: Record) -> None:
        self.extend([record])

    def extend(self, records: Iterable[Record]) -> list[int]:
        """Append them in one write, and give the offset of each."""
        lines = [f"{_to_json(record)}\n" for record in records]  # ASCII, so a character is a byte
        offsets = list(accumulate(map(len, lines), initial=self._end))[:-1]
        self._write("".join(lines).encode())
        if (started := time.monotonic()) >= self._sync_due:
            try:
                self._sync()
            except OSError as error:
                raise self._unwritable(error) from error
            self._sync_due += _WORK_PER_SYNC * (time.monotonic() - started)
        return offsets

    def check_version(self, line: Line, known: int) -> None:
        version = line.record.get("version")
        if type(version) is not int or version < 1:
            raise self.refusal(line.number)
        if version > known:
            message = f"this is version {quoted(version)} of its format, which needs a later Tilewright"
            raise InputError(message, self.path, line.number)

    def refusal(self, number: int) -> InputError:
        return InputError(f"this is not {self._kind}, so it is left untouched: name another file", self.path, number)

    def damage(self, number: int, cause: str) -> InputError:
        return InputError(f"this line is damaged ({cause}): remove it, and its work is done again", self.path, number)

    def _reader(self, offset: int) -> io.BufferedReader[io.FileIO]:
        reader = io.BufferedReader(io.FileIO(self._file.fileno(), closefd=False))
        reader.seek(offset)
        return reader

    def _write(self, data: bytes) -> None:
        try:
            written = self._file.write(data)
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._end)
            raise self._unwritable(error) from error
        self._end += written

    def _sync(self) -> None:
        os.fsync(self._file.fileno())
        if self._is_new:
            sync_folder_of(self.path)
            self._is_new = False

    def _unwritable(self, error: OSError) -> OSError:
        advice = "what it holds is kept, and the same command resumes from there"
        return OSError(error.errno, f"cannot be written ({error.strerror}); {advice}", self.path)


def _parse(text: bytes) -> Record | None:
    try:
        record = json.loads(text.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _may_open(start: bytes) -> bool:
    """Refuses most foreign files before their first line, which may be huge, is read."""
    return start.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in (b"{", b"")


def _is_torn_first(text: bytes) -> bool:
    """With no whole record before it, only our own opening shows that a line is ours to cut."""
    return not text.endswith(b"\n") and _OPENING.startswith(text[: len(_OPENING)])
