"""What the sections of the benchmark share: the baselines, the clock, the tables and the targets."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parent.parent
TILEWRIGHT: Command = [Path(sys.executable).with_name("tilewright")]


@dataclass
class Bench:
    scratch: Path  # a folder that is removed afterwards
    quick: bool = False  # small inputs and one repeat: it tests the benchmark, and its figures mean little
    seed: str = "public"  # for workloads.py
    other: Command | None = None  # another solver to time, which reads standard input
    data: Path = ROOT.parent / "shared" / "data"
    missed: list[str] = field(default_factory=list)

    def baseline(self, name: str) -> Path:
        program = self.scratch / name
        if not program.exists():
            source = ROOT / "benchmarks" / "baselines" / f"{name}.c"
            subprocess.run([os.environ.get("CC", "cc"), "-O3", "-o", program, source], check=True)
        return program

    def public(self, name: str) -> Path | None:
        """A file or folder of the public data; where it is absent, None and a word on where to find it."""
        if (self.data / name).exists():
            return self.data / name
        source = {"codejam": "google/coding-competitions-archive", "owen": "david3x3x3/eternity2"}[name.split("/")[0]]
        print(f"Skipped: no {self.data / name}. It comes from {source} on GitHub; see docs/benchmarks.md.\n")
        return None

    def best_of(self, repeats: int, work: Callable[[], T]) -> tuple[float, T]:
        """The shortest wall time of `work`, in seconds, and its result."""
        times = []
        for _ in range(1 if self.quick else repeats):
            started = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - started)
        return min(times), result

    def process(self, repeats: int, command: Command, stdin: Path | None = None) -> tuple[float, str]:
        """The shortest wall time of a whole process, and its standard output."""

        def once() -> str:
            with open(stdin or os.devnull, "rb") as stream:
                return subprocess.run(command, stdin=stream, stdout=subprocess.PIPE, check=True).stdout.decode()

        return self.best_of(repeats, once)

    def target(self, what: str, figure: float, *, at_least: float | None = None, at_most: float | None = None) -> None:
        met = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
        bounds = {"at least": at_least, "at most": at_most}
        goal = " and ".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
        print(f"- {what}: {figure:.3g} (target: {goal}; {'met' if met else 'MISSED'})", flush=True)
        if not met:
            self.missed.append(what)


def agree(what: str, ours: object, theirs: object) -> None:
    """A time for a wrong answer is worthless, so a difference ends the benchmark."""
    if ours != theirs:
        sys.exit(f"The answers differ on {what}: {ours!r:.200} against {theirs!r:.200}")


def peak_memory(code: str, *args: Path) -> int | None:
    """The peak bytes of an interpreter that runs `code`, with `sys` imported. Off Linux, None and a word."""
    if not Path("/proc/self/status").exists():
        print("Skipped: peak memory is measured on Linux only.")
        return None
    # A child starts with its parent's peak in `ru_maxrss`, so the figure comes from /proc.
    report = "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    return 1024 * int(subprocess.check_output([sys.executable, "-c", f"import sys\n{code}\n{report}", *args]))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)
    print()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if 100 <= value < 1e15 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


@contextlib.contextmanager
def kernel(name: str) -> Iterator[None]:
    """Force a kernel, in this process and in those it starts."""
    before = os.environ.get("TILEWRIGHT_KERNEL", "")
    os.environ["TILEWRIGHT_KERNEL"] = name
    try:
        yield
    finally:
        os.environ["TILEWRIGHT_KERNEL"] = before
