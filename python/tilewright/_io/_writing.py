"""Writing a file whole or not at all: a hidden draft beside it is renamed over it."""

import io
import os
import re
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from ._locking import try_lock

_STARTED = time.time()


def write_whole(file: str, chunks: Iterable[bytes]) -> None:
    """It keeps the file's permissions, and any link to it."""
    mode = os.stat(file).st_mode if os.path.exists(file) else None
    target = os.path.realpath(file)
    draft = os.path.join(os.path.dirname(target), f".tilewright-{os.urandom(6).hex()}.part")
    try:
        if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe must not be replaced
            with open(file, "wb") as stream:
                stream.writelines(chunks)
            return
        clear_drafts(os.path.dirname(target))
        with io.BufferedWriter(raw := io.FileIO(draft, "x")) as stream:
            try_lock(raw)
            stream.writelines(chunks)
            stream.flush()
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            if sys.platform == "win32":  # which renames no open file
                stream.close()
            _replace(draft, target)
    except OSError as error:
        if error.strerror and error.filename in (None, draft):
            error.filename = file
        raise
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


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
