"""The best score on Eternity II with its five clues, in half an hour on two threads."""

from harness import Bench, table
from scores import climb, score_at, with_clues


def run(bench: Bench) -> None:
    if puzzle := with_clues(bench, 5):
        limit = 0.3 if bench.quick else 1800.0
        boards, times = climb(puzzle, 0, limit, threads=2), [limit / 180, limit / 30, limit / 6, limit]
        print("Matched joints of 480, on two threads:")
        table([f"In {at:.4g} s" for at in times], [[score_at(boards, at) for at in times]])
        bench.target(f"five clues, joints in {limit:g} s on two threads", score_at(boards, limit), at_least=464)
