"""What tests in every folder share."""

import _thread
import contextlib
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TILEWRIGHT = [sys.executable, "-m", "tilewright"]


def run(*args, stdin="", timeout=120, **options):
    """Run the command line in a process of its own. `stdout` and `stderr` come back as text, line ends untouched."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*TILEWRIGHT, *map(str, args)], input=data, capture_output=True, timeout=timeout, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextlib.contextmanager
def interrupted_after(seconds):
    """Ctrl-C for this process, on any platform, even where it runs as a background job."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, _thread.interrupt_main)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def figures(count):
    return count.solutions, count.up_to_rotation, count.complete


def build_baseline(name, folder):
    program = folder / (f"{name}.exe" if sys.platform == "win32" else name)
    if not program.exists():
        if not shutil.which("cc"):
            pytest.skip("no C compiler named cc to build the baselines")
        subprocess.run(["cc", "-O3", "-o", program, ROOT / "benchmarks" / "baselines" / f"{name}.c"], check=True)
    return program
