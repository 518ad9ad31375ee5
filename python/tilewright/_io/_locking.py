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

    # Not a `WeakSet`: it forgets a file in Python code, where a Ctrl-C that arrived just then would be discarded.
    _locked: set[weakref.ref[io.FileIO]] = set()

    def try_lock(file: io.FileIO) -> bool:
        """False where another holds the file. Some network file systems have no locks: there the run goes on."""
        _locked.add(weakref.ref(file, _locked.discard))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in (errno.EWOULDBLOCK, errno.EACCES)
        return True

    def _close_inherited() -> None:
        """A forked worker shares its parent's lock, and would keep it after the parent was killed."""
        for reference in list(_locked):
            if (file := reference()) is not None:
                file.close()

    os.register_at_fork(after_in_child=_close_inherited)
