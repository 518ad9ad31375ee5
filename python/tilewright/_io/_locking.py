"""One run at a time on a file. The system drops the lock when its holder ends, however it ends."""

import errno
import io
import os
import sys
import weakref

if sys.platform == "win32":
    import msvcrt

    def try_lock(file: io.FileIO) -> bool:
        """Windows keeps readers from locked bytes, so the one that is locked lies far beyond any file's end."""
        file.seek(1 << 42)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except OSError as error:
            return error.errno != errno.EACCES
        finally:
            file.seek(0)
        return True

else:
    import fcntl

    _locked: weakref.WeakSet[io.FileIO] = weakref.WeakSet()

    def try_lock(file: io.FileIO) -> bool:
        """False where another holds the file. Some network file systems have no locks: there the run goes on."""
        _locked.add(file)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in (errno.EWOULDBLOCK, errno.EACCES)
        return True

    def _close_inherited() -> None:
        """A forked worker shares its parent's lock, and would keep it after the parent was killed."""
        for file in list(_locked):
            file.close()

    os.register_at_fork(after_in_child=_close_inherited)
