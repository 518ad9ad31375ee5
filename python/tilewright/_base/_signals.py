"""Signals that would end the process at once, made to unwind it as Ctrl-C does."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_GRACE = 2.0  # seconds. `timeout` and a closing terminal signal twice, and the second must not cut the saving short


@contextmanager
def as_interrupts(*names: str) -> Iterator[list[int]]:
    """Raise `KeyboardInterrupt` on these signals, and list those that came. One that `nohup` ignores stays ignored."""
    received: list[int] = []
    owner, last = os.getpid(), -_GRACE

    def interrupt(number: int, _: object) -> None:
        nonlocal last
        if os.getpid() != owner:  # a forked worker has nothing to save
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        elif time.monotonic() - last >= _GRACE:
            last = time.monotonic()
            received.append(number)
            raise KeyboardInterrupt

    taken = []
    try:
        with suppress(ValueError):  # only the main thread may set a handler
            for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, interrupt)
                    taken.append(number)
        yield received
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
