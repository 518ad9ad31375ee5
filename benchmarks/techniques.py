"""What each technique of `solve` is worth: the ladder and the rules with that one switched off.

A puzzle is tried again without a technique only if that technique did some work on it.
"""

import json
import os
import subprocess
from collections import defaultdict
from typing import Any

import workloads
from harness import TILEWRIGHT, Bench, table


def run(bench: Bench) -> None:
    limit, step = (0.1, 20) if bench.quick else (2.0, 1)
    texts = [workloads.jigsaw(*rung, bench.seed) for rung in workloads.LADDER[::step]]
    texts += [workloads.ruled(*rung, bench.seed) for rung in workloads.RULES[::step]]
    usual = {text: _solve(text, limit, "") for text in texts}
    solved = [text for text in texts if usual[text]["status"] == "solved"]
    print(f"Of {len(texts)} puzzles, {len(solved)} are solved in {limit:g} s on two threads.")
    worked: dict[str, list[str]] = defaultdict(list)
    for text in solved:
        for name in usual[text]["techniques"].keys() - {"textbook"}:  # a promise to users, which has no switch
            worked[name].append(text)

    def row(name: str) -> list[object]:
        without = [_solve(text, limit, name) for text in worked[name]]
        wins = sum(usual[text]["techniques"][name]["wins"] for text in worked[name])
        seconds = sum(usual[text]["seconds"] for text in worked[name]), sum(each["seconds"] for each in without)
        return [name, len(without), wins, sum(each["status"] != "solved" for each in without), *seconds]

    table(
        ["Technique", "Works on", "Wins", "Lost without it", "Seconds on those", "Without it"], map(row, sorted(worked))
    )
    unsolved = [text for text in texts if text not in solved]
    for name in "", "repair":
        boards = [_solve(text, limit / 4, name) for text in unsolved]
        gaps = sum(each["rows"] * each["cols"] - len(each["placements"]) for each in boards)
        print(
            f"- gaps in the {len(unsolved)} unsolved boards after {limit / 4:g} s, without {name or 'nothing'}: {gaps}"
        )


def _solve(text: str, limit: float, without: str) -> Any:
    command = [*TILEWRIGHT, "jigsaw", "solve", "--json", "--threads", "2", "--time-limit", str(limit)]
    env = os.environ | {"TILEWRIGHT_WITHOUT": without}
    return json.loads(subprocess.run(command, input=text, capture_output=True, text=True, env=env).stdout)
