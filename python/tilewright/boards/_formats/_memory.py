"""Room for a large `bytes` that is filled once.

On Linux, the faults that bring in fresh memory 4 KiB at a time cost several times as much as writing to it. Like NumPy,
we ask for huge pages. The standard library can only do that for an `mmap`, which is not `bytes`, hence `ctypes`.
"""

import io
import sys

_HUGE = 32 << 20  # from here malloc never reuses memory, so every sheet pays for the faults


def room_for(size: int) -> io.BytesIO:
    """To write about that many bytes to, and then truncate. Its `getvalue` gives them up without a copy."""
    if size < _HUGE:
        return io.BytesIO()
    room = io.BytesIO(bytes(size))
    _ask_for_huge_pages(room, size)
    return room


def _ask_for_huge_pages(room: io.BytesIO, size: int) -> None:
    """It is only advice, so no failure matters."""
    if sys.platform == "linux":
        try:
            import ctypes
            from mmap import MADV_HUGEPAGE, PAGESIZE

            advise = ctypes.CDLL(None).madvise
        except (ImportError, OSError, AttributeError):
            return
        start = ctypes.addressof(ctypes.c_char.from_buffer(room.getbuffer()))
        first, last = start + -start % PAGESIZE, (start + size) // PAGESIZE * PAGESIZE
        advise(ctypes.c_void_p(first), ctypes.c_size_t(last - first), MADV_HUGEPAGE)
