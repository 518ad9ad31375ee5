"""Reading sheets: long grids in each spelling, and files of many small sheets. Every figure is a whole process's."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy

import workloads
from harness import TILEWRIGHT, Bench, Command, agree, peak_memory, table
from tilewright import boards

_SOLVE: Command = [*TILEWRIGHT, "boards", "solve", "--threads", "1", "--pattern", "checker"]
_MAIN = "import os; from tilewright._cli import main; assert main([*{words}, *sys.argv[1:], '-o', os.devnull]) == 0"
_BLOCK = 1000  # different rows or sheets, which are then repeated
_SPELLINGS: dict[str, Callable[[list[list[int]], int], str]] = {
    "contest": lambda rows, times: f"1\n{len(rows) * times} 4\n" + _lines(rows, _hexadecimal) * times,
    "bits": lambda rows, times: _lines(rows, lambda row: "".join(map(str, row))) * times,
    "CSV": lambda rows, times: _lines(rows, lambda row: ",".join(map(str, row))) * times,
    "JSON": lambda rows, times: "[" + ", ".join([json.dumps(rows)[1:-1]] * times) + "]",
    "map": lambda rows, times: _lines(rows, lambda row: "".join("#."[cell] for cell in row)) * times,
}


def run(bench: Bench) -> None:
    _long_grids(bench, 10 if bench.quick else 2000)
    _many_sheets(bench, 1 if bench.quick else 100)


def _lines(rows: list[list[int]], line: Callable[[list[int]], str]) -> str:
    return "".join(line(row) + "\n" for row in rows)


def _hexadecimal(row: list[int]) -> str:
    return f"{int(''.join(map(str, row)), 2):X}"


def _megabytes(command: str, *files: Path) -> float:
    return (peak_memory(_MAIN.format(words=command.split()), *files) or 0) / 1e6


def _long_grids(bench: Bench, times: int) -> None:
    rng = random.Random(bench.seed)
    rows = [[rng.getrandbits(1) for _ in range(4)] for _ in range(_BLOCK)]
    expected = boards.format_answer([boards.solve(numpy.tile(rows, (times, 1)))])
    peaks = []

    def measured() -> Iterator[list[object]]:
        for name, spelt in _SPELLINGS.items():
            (file := bench.scratch / "grid.txt").write_bytes(spelt(rows, times).encode())
            flags = ["--ones", "."] * (name == "map")
            seconds, answer = bench.process(2, [*_SOLVE, *flags, file])
            agree(name, answer, expected)
            peaks.append(_megabytes(" ".join(["boards solve --pattern checker", *flags]), file))
            yield [name, file.stat().st_size / 1e6, seconds, peaks[-1]]

    print(f"`boards solve` on a sheet of {_BLOCK * times:,} rows of 4.")
    table(["Spelling", "File, MB", "Seconds", "Peak memory, MB"], measured())
    bench.target("a long grid, the most memory in MB", max(peaks), at_most=120)
    size = f"{5 * _BLOCK * times}x4"
    bench.target(
        f"`boards generate --size {size}`, memory in MB", _megabytes(f"boards generate --size {size}"), at_most=120
    )


def _many_sheets(bench: Bench, times: int) -> None:
    rng, flipped = random.Random(bench.seed), workloads.defects(0.03)
    cases = "".join(workloads.sheet(flipped(rng, 8, 8), 8).removeprefix("1\n") for _ in range(_BLOCK))
    stack = numpy.array(boards.parse(f"{_BLOCK}\n{cases}"))
    texts, arrays = ([bench.scratch / f"many-{each}.{kind}" for each in (1, 10)] for kind in ("in", "npy"))
    for text, array, each in zip(texts, arrays, (times, 10 * times), strict=True):
        text.write_bytes(f"{_BLOCK * each}\n{cases * each}".encode())
        numpy.save(array, numpy.tile(stack, (each, 1, 1)))
    theirs, expected = bench.process(5, [bench.baseline("boards")], texts[0])
    print(f"\n`boards solve` on {_BLOCK * times:,} sheets of 8 x 8. The baseline takes {theirs:.3g} s on the text.")
    for name, (file, longer) in ("a contest file", texts), ("a 3-D .npy", arrays):
        seconds, answer = bench.process(5, [*_SOLVE, file])
        agree(name, answer, expected)
        if file is texts[0]:
            bench.target(f"{name}, against the baseline", theirs / seconds, at_least=1)
        else:
            print(f"- {name}, against the baseline: {theirs / seconds:.3g}")
        bench.target(f"{name} ten times as long, time", bench.process(2, [*_SOLVE, longer])[0] / seconds, at_most=11)
        if peak := _megabytes("boards solve --pattern checker", file):
            growth = _megabytes("boards solve --pattern checker", longer) - peak
            bench.target(f"{name} ten times as long, more MB (4 MiB are read ahead)", growth, at_most=6)
