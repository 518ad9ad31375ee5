"""Writing a file whole or not at all."""

import os
import stat
from collections.abc import Iterable


def write_whole(file: str, chunks: Iterable[bytes]) -> None:
    """Write beside the file and rename, keeping its permissions and any link to it."""
    mode = os.stat(file).st_mode if os.path.exists(file) else None
    target = os.path.realpath(file)
    draft = os.path.join(os.path.dirname(target), f".tilewright-{os.urandom(6).hex()}.part")
    try:
        if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe must not be replaced
            with open(file, "wb") as stream:
                stream.writelines(chunks)
            return
        with open(draft, "xb") as stream:
            stream.writelines(chunks)
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except OSError as error:
        if error.strerror and error.filename in (None, draft):
            error.filename = file
        raise
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
