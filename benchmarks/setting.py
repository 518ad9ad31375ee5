"""The time that `suite` takes, and whether the exported checker's verdicts are those of `check --judge`."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from harness import TILEWRIGHT, Bench, Command, agree, table
from tilewright import boards, jigsaw
from tilewright.jigsaw._generator import Shape

PROBLEMS = {"jigsaw": "jigsaw_first", "boards": "boards"}  # and their baselines
JUDGES = ("kattis", "testlib", "cms")

_JUNK = [
    b"",
    b"-",
    b"0",
    b"-1",
    b"+0",
    b"007",
    b"1.0",
    b"9" * 5000,
    b"z",
    b"Case",
    b"#1:",
    b"impossible",
    b"<&>",
    b"%s",
]
_JUNK += [
    b"\0",
    b"\xff",
    b"\x80",
    b"\x1b[2J",
    b"\x1a",
    *(each.encode() for each in "\u00e9\u0663\u00a0\ufeff\U0001f9e9"),
]


def run(bench: Bench) -> None:
    rows = [_suite(bench, problem) for problem in PROBLEMS]
    table(("Problem", "suite, seconds", "The baseline's slowest test", "The exported checker's slowest test"), rows)
    for problem, making, solving, _ in rows:
        bench.target(f"{problem} suite, seconds", making, at_most=10)
        bench.target(f"{problem} baseline on its slowest test, seconds", solving, at_most=0.5)
    python, answers = old_python() or sys.executable, 20 if bench.quick else 1700
    kinds: Counter[str] = Counter()
    for problem in PROBLEMS:
        for judge in ("testlib",) if bench.quick else JUDGES:
            ours, exported = both_replies(bench.scratch / f"{problem}-{judge}", problem, judge, answers, python)
            for number, replies in enumerate(zip(ours, exported, strict=True)):
                agree(f"{problem} answer {number} under {judge}", *replies)
            kinds.update(kind_of(reply) for reply in ours)
    version = subprocess.check_output([python, "--version"], text=True).strip()
    table((f"Verdict of both checkers ({version} for the exported one)", "Answers"), kinds.most_common())
    bench.target("verdicts that agree", kinds.total(), at_least=40 if bench.quick else 10_000)


def old_python() -> str | None:
    """The oldest Python that an exported checker promises to run on. One on the path may be a shim that fails."""
    if named := os.environ.get("TILEWRIGHT_OLD_PYTHON"):
        return named
    found = shutil.which("python3.8")
    return found if found and subprocess.run([found, "-V"], capture_output=True).returncode == 0 else None


def _suite(bench: Bench, problem: str) -> tuple[str, float, float, float]:
    folder = bench.scratch / f"{problem}-suite"
    making, _ = bench.process(
        3, [*TILEWRIGHT, problem, "suite", "--out", folder, f"--tests={3 if bench.quick else 30}"]
    )
    subprocess.run([*TILEWRIGHT, problem, "checker", "--judge=cms", "--out", folder], check=True)
    solving, checking = [], []
    for given in sorted(folder.glob("*.in")):
        answer = given.with_suffix(".ans")
        seconds, output = bench.process(3, [bench.baseline(PROBLEMS[problem])], given)
        agree(f"{problem} test {given.name}", answer.read_text(), output)
        solving.append(seconds)
        command: Command = [sys.executable, folder / "checker", given, answer, answer]
        seconds, done = bench.best_of(3, lambda: subprocess.run(command, capture_output=True))  # noqa: B023
        agree(f"the score on {problem} test {given.name}", done.stdout.strip(), b"1.0")
        checking.append(seconds)
    return problem, making, max(solving), max(checking)


def both_replies(folder: Path, problem: str, judge: str, answers: int, python: str) -> list[list[list[str]]]:
    """For `check --judge`, then for the exported checker: each answer's exit code, two streams and report."""
    subprocess.run(
        [sys.executable, "-m", "tilewright", problem, "checker", "--judge", judge, "--out", folder], check=True
    )
    calls = []
    for number, files in zip(range(answers), _answers(problem, random.Random(f"{problem} {judge}")), strict=False):
        given, jury, output = names = [f"{number}.{suffix}" for suffix in ("in", "ans", "out")]
        for name, data in zip(names, files, strict=True):
            (folder / name).write_bytes(data)
        words = {"kattis": [given, jury, "."], "testlib": [given, output, jury, "report", "-appes"], "cms": names}[
            judge
        ]
        calls.append((words, output, "judgemessage.txt" if judge == "kattis" else "report"))
    (folder / "calls").write_text(json.dumps(calls))
    driver = [Path(__file__).with_name("judge_calls.py"), "calls", "results"]
    replies = []
    for command in (
        [sys.executable, *driver, problem, "check", "--judge", judge],
        [python, "-I", "-S", *driver, "run" if judge == "kattis" else "checker"],  # -S: no installed package is seen
    ):
        subprocess.run(list(map(str, command)), cwd=folder, check=True)
        replies.append(json.loads((folder / "results").read_text()))
    return replies


def kind_of(reply: list[str]) -> str:
    """`right`, `wrong`, `unreadable` or `failure`."""
    return (reply[2] or reply[3]).rpartition("ADMIN_MESSAGE: ")[2].split(":")[0].strip()


def _answers(problem: str, chance: random.Random) -> Iterator[tuple[bytes, bytes, bytes]]:
    """An input, the jury's answer (now and then a bad one) and a contestant's."""
    while True:
        given, jury, *others = (text.encode() for text in (_puzzle if problem == "jigsaw" else _sheets)(chance))
        for _ in range(10):
            output = chance.choice([jury, jury, *others])
            for _ in range(chance.choice((0, 1, 1, 2))):
                output = _mangled(output, chance)
            yield given, _mangled(jury, chance) if chance.random() < 0.05 else jury, output


def _puzzle(chance: random.Random) -> list[str]:
    shapes: list[Shape] = ["planted", "identical", "mirror", "impossible"]
    shape, seed = chance.choice(shapes), chance.getrandbits(32)
    side = 4 if shape == "impossible" else chance.choice((3, 4, 10))
    rows, cols = chance.randint(2, side), chance.randint(2, side)
    puzzle = jigsaw.generate(rows, cols, shape=shape, labels=26 if side > 4 else 5, seed=seed)
    reordered = jigsaw.Puzzle(rows, cols, puzzle.pieces[::-1])
    answers = [jigsaw.format_answer(jigsaw.solve(each, threads=1)) for each in (puzzle, reordered)]
    return [jigsaw.format_input(puzzle), *answers, "impossible\n"]


def _sheets(chance: random.Random) -> list[str]:
    sizes = [(chance.randint(1, 40), 4 * chance.randint(1, 10)) for _ in range(chance.randint(1, 4))]
    shapes: Final = ("random", "ties", "defects", "patchwork")
    sheets = [boards.generate(*size, shape=chance.choice(shapes), seed=chance.getrandbits(32)) for size in sizes]
    answers = [boards.format_answer([boards.solve(each, pattern=p) for each in sheets]) for p in ("checker", "solid")]
    return [boards.format_input(sheets), *answers]


def _mangled(data: bytes, chance: random.Random) -> bytes:
    lines, words = data.split(b"\n"), data.split() or [b""]
    at, other, cut = chance.randrange(len(words)), chance.choice(words), chance.randint(0, len(data))
    return chance.choice(
        [
            b" ".join([*words[:at], other, *words[at + 1 :]]),
            b" ".join([*words[:at], chance.choice(_JUNK), *words[at + 1 :]]),
            b"\t".join([*words[:at], chance.choice((b"0", b"+", b"-")) + words[at], *words[at + 1 :]]),
            b"\n".join(chance.sample(lines, len(lines))),
            data[:cut],
            data[:cut] + chance.choice(_JUNK) + data[cut:],
            data + chance.choice(_JUNK),
            data.replace(b"\n", chance.choice((b"\r\n", b"\r", b" \n\n"))),
            data.decode("latin-1").encode(chance.choice(("utf-8-sig", "utf-16", "utf-16-be"))),
            data.swapcase(),
            chance.randbytes(cut),
        ]
    )
