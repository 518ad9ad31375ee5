"""Writing a file whole or not at all: a hidden draft beside it is renamed over it."""

import errno
import io
import math
import os
import re
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial

from ._locking import try_lock

_STARTED = time.time()
_WORTH_A_SYNC = 10  # seconds of work


def check_writable(file: str) -> None:
    """A rename would replace even a read-only file. One that nobody may write is refused to root as well."""
    if os.path.isfile(file) and not (os.stat(file).st_mode & 0o222 and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only, so it is left as it is", file)


def differs(file: str, data: bytes) -> bool:
    """Whether writing `data` there would lose something."""
    if not os.path.isfile(file):
        return os.path.exists(file)
    if os.path.getsize(file) != len(data):
        return True
    with open(file, "rb") as stream:
        return stream.read() != data


def write_whole(file: str, chunks: Iterable[bytes], *, sync: bool = False, begun: float = math.inf) -> None:
    """It keeps the file's owner and permissions, and any symbolic link to it.

    It survives a power cut with `sync`, or if it is the end of long work, `begun` at that monotonic time.
    """
    check_writable(file)
    _write(file, chunks, _status(file), -math.inf if sync else begun + _WORTH_A_SYNC, executable=False)


def write_together(files: dict[str, bytes], *, executable: bool = False) -> None:
    """Files that belong together. A kill may leave some of them missing, but never an old one beside a new one."""
    olds = {file: _status(file) for file in files}
    stale = [file for file, data in files.items() if os.path.isfile(file) and differs(file, data)]
    others = [file for file in files if file not in stale and not os.access(file, os.X_OK if executable else os.F_OK)]
    for file in stale:
        check_writable(file)
    for file in stale[1:]:  # the first is replaced before anything else is written
        os.unlink(os.path.realpath(file))
    for file in stale + others:
        _write(file, [files[file]], olds[file], math.inf, executable=executable)


def _status(file: str) -> os.stat_result | None:
    return os.stat(file) if os.path.exists(file) else None


def _write(
    file: str, chunks: Iterable[bytes], old: os.stat_result | None, sync_due: float, *, executable: bool
) -> None:
    target = os.path.realpath(file)
    draft = os.path.join(os.path.dirname(target), f".tilewright-{os.urandom(6).hex()}.part")
    try:
        if old is not None and not stat.S_ISREG(old.st_mode):  # a device or a pipe must not be replaced
            with open(file, "wb") as stream:
                stream.writelines(chunks)
            return
        clear_drafts(os.path.dirname(target))
        private = partial(os.open, mode=0o666 if old is None else 0o600)
        with io.BufferedWriter(raw := io.FileIO(draft, "x", opener=private)) as stream:
            try_lock(raw)
            stream.writelines(chunks)
            stream.flush()
            _set_access(raw.fileno(), old, executable)
            if sync := time.monotonic() >= sync_due:
                os.fsync(raw.fileno())
            if sys.platform == "win32":  # which renames no open file
                stream.close()
            _replace(draft, target)
        if sync:
            sync_folder_of(target)
    except OSError as error:
        if error.strerror and error.filename in (None, draft):
            error.filename = file
        raise
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def _set_access(draft: int, old: os.stat_result | None, executable: bool) -> None:
    """Give the draft the old file's owner and permissions. New contents never inherit setuid or setgid."""
    if sys.platform != "win32" and (old is not None or executable):
        mode = (old or os.fstat(draft)).st_mode & 0o777
        if old is not None:
            for owner, group in (-1, old.st_gid), (old.st_uid, -1):  # a user may be allowed only the first
                with suppress(OSError):
                    os.fchown(draft, owner, group)
            if os.fstat(draft).st_gid != old.st_gid:  # another group gets no more than everyone had
                mode &= 0o707 | (mode & 0o007) << 3
        with suppress(PermissionError):  # FAT has no permissions
            os.fchmod(draft, mode | (mode & 0o444) >> 2 if executable else mode)


def sync_folder_of(file: str) -> None:
    """A new name is on the disk only once its folder is. Windows and some file systems cannot sync one."""
    with suppress(OSError):
        folder = os.open(os.path.dirname(os.path.realpath(file)), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _replace(draft: str, target: str) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, so it gets a second to let go."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(0.05)
    os.replace(draft, target)


@cache
def clear_drafts(folder: str) -> None:
    """Remove what killed runs left there. A live run keeps its draft locked."""
    with suppress(OSError):
        for name in filter(re.compile(r"\.tilewright-\w+\.part").fullmatch, os.listdir(folder)):
            with suppress(OSError):
                with io.FileIO(draft := os.path.join(folder, name), "r+") as file:
                    status = os.fstat(file.fileno())  # a new, empty draft may be just about to be locked
                    stale = (status.st_size > 0 or status.st_mtime < _STARTED) and try_lock(file)
                if stale:
                    os.unlink(draft)
