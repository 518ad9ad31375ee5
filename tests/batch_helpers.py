"""What the tests of batches and long counts share. Workers import it too."""

import contextlib
import json
import shutil
import subprocess
import threading
import time
from typing import NamedTuple

import workloads
from helpers import ROOT, TILEWRIGHT
from tilewright import Progress, TimeLimitExceeded

SAMPLES = ROOT / "tests" / "batch" / "samples"
JOURNALS = SAMPLES / "journal-1"
COUNTS = {name: (*pair, True) for name, pair in json.loads((JOURNALS / "counts.json").read_text()).items()}
HOPELESS = workloads.jigsaw(16, 16, 17)  # as hard as Eternity II
IMPOSSIBLE = "1 2\n1 a 0 0 0\n2 b 0 0 0\n"


def easy(seed):
    return workloads.jigsaw(3, 4, 8, str(seed))


def planned_long_count(folder):
    """Put there a `puzzle` that takes a second or so, and its journal `r` with only a plan. Returns its units."""
    shutil.copy(JOURNALS / "long.json", folder / "puzzle")
    shutil.copy(JOURNALS / "long.journal", folder / "r")
    return len(records(folder / "r")[0]["plan"]["units"])


def write_files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


@contextlib.contextmanager
def started(*args, program=TILEWRIGHT, **options):
    """A process that is killed, with SIGKILL, when the block ends."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*program, *map(str, args)], **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()


class Napped(NamedTuple):
    thread: int
    threads: int
    began: float
    ended: float


class Nap:
    """A task that keeps the terms as an engine does. It takes `seconds`, or no time on `or_with_threads` threads."""

    running: list = []  # noqa: RUF012

    def __init__(self, seconds, *, or_with_threads=None, weight=0):
        self.seconds, self.or_with_threads, self.weight = seconds, or_with_threads, weight

    def __call__(self, time_limit, threads, progress):
        began = time.perf_counter()
        self.running.append(self)
        wanted = 0 if threads == self.or_with_threads else self.seconds
        granted = wanted if time_limit is None else min(wanted, time_limit)
        try:
            while (elapsed := time.perf_counter() - began) < granted:
                time.sleep(0.001)
                if progress:
                    progress(Progress(elapsed, None, 0))
        finally:
            self.running.remove(self)
        if granted < wanted:
            raise TimeLimitExceeded
        return Napped(threading.get_ident(), threads, began, time.perf_counter())
