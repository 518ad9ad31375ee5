"""What the notices about other readings add to a batch of impossible puzzles."""

import contextlib
import io
import json
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import workloads
from harness import Bench, agree, table
from tilewright._cli import main

_Pieces = list[list[str]]
_COLOURS = ["red", "blue", "green", "gold", "pink", "grey", "teal", "lime", "plum", "rose", "navy", "jade"]
_WORDS = {"0": "0", "z": "zinc", **dict(zip("abcdefghijkl", _COLOURS, strict=True))}


def _slip(pieces: _Pieces, rng: random.Random) -> _Pieces:
    rng.choice(pieces)[rng.randrange(4)] = "z"
    return pieces


def _swap(pieces: _Pieces, rng: random.Random) -> _Pieces:
    """Two labels of an inner piece change places, which no counting shows."""
    piece = next(each for each in pieces if "0" not in each and len(set(each)) == 4)
    piece[0], piece[1] = piece[1], piece[0]
    return pieces


def _halves(pieces: _Pieces, rng: random.Random) -> _Pieces:
    """Every other time that a letter appears, it is a capital."""
    seen = [label for piece in pieces for label in piece]
    labels = [label.upper() if seen[:at].count(label) % 2 else label for at, label in enumerate(seen)]
    return [labels[at : at + 4] for at in range(0, len(labels), 4)]


_FAULTS: dict[str, Callable[[_Pieces, random.Random], _Pieces]] = {
    "a typing slip": _slip,
    "two labels swapped": _swap,
    "a slip among words": lambda pieces, rng: [[_WORDS[label] for label in piece] for piece in _slip(pieces, rng)],
    "another edge order": lambda pieces, _: [[top, bottom, left, right] for top, right, bottom, left in pieces],
    "another rim": lambda pieces, _: [[label.replace("0", "z") for label in piece] for piece in pieces],
    "halves": _halves,
}


def run(bench: Bench) -> None:
    count, rounds = (40, 1) if bench.quick else (1000, 9)
    rows = []
    for number, (name, fault) in enumerate(_FAULTS.items()):
        folder = bench.scratch / f"fault-{number}"
        folder.mkdir()
        for seed in (f"{bench.seed}{each}" for each in range(count)):
            pieces = [line.split()[1:] for line in workloads.jigsaw(5, 5, 12, seed).splitlines()[1:]]
            lines = (
                " ".join([str(serial), *piece]) for serial, piece in enumerate(fault(pieces, random.Random(seed)), 1)
            )
            (folder / f"{seed}.txt").write_text("5 5\n" + "\n".join(lines) + "\n")
        rows.append([name, *_with_and_without(bench, folder, rounds)])
    print(f"Batches of {count:,} impossible 5x5 puzzles on one thread, in microseconds of processor time a file.")
    table(("Fault", "Without notices", "With", "Added, %", "Files with a notice, %"), rows)
    print("The first three are truly impossible. The others were misread, and their time includes writing the notice.")
    added = max(float(row[3]) for row in rows[:3])  # type: ignore[arg-type]
    bench.target("notices, % added to a batch of impossible puzzles", added, at_most=5)


def _with_and_without(bench: Bench, folder: Path, rounds: int) -> tuple[float, float, float, float]:
    """They take turns, so that a slow spell of the machine meets both."""
    times = []
    for _ in range(rounds):
        with mock.patch("tilewright.jigsaw._obstacles.other_readings", lambda *_: []):
            without, plain = _batch(bench, folder)
        with_them, lines = _batch(bench, folder)
        agree(folder.name, [line["answer"] for line in lines], [line["answer"] for line in plain])
        times.append((without, with_them))
    noticed = statistics.mean(any(" --" in notice for notice in line.get("notices", ())) for line in lines)
    without, with_them = (1e6 * min(each) / len(lines) for each in zip(*times, strict=True))
    return without, with_them, 100 * (with_them / without - 1), 100.0 * noticed


def _batch(bench: Bench, folder: Path) -> tuple[float, list[dict[str, str]]]:
    results = bench.scratch / "notices.jsonl"
    results.unlink(missing_ok=True)
    words = ["tilewright", "jigsaw", "batch", str(folder), "--results", str(results), "--threads", "1"]
    with mock.patch.object(sys, "argv", words), contextlib.redirect_stderr(io.StringIO()):
        started = time.process_time()
        main()
        seconds = max(time.process_time() - started, 1e-6)
    return seconds, sorted(map(json.loads, results.read_text().splitlines()), key=lambda line: line["input"])
