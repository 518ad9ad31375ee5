"""The flags of `solve`, which `batch` and `draw` take too."""

import argparse
from typing import TYPE_CHECKING, Any

from ._options import add_engine, add_running
from ._streams import say

if TYPE_CHECKING:
    from .._base._run import OnProgress
    from ..jigsaw import Puzzle, Solution


def add_solving(parser: argparse.ArgumentParser, problem: str = "jigsaw") -> None:
    add_engine(parser)
    if problem == "jigsaw":
        parser.add_argument(
            "--strategy", choices=("auto", "canonical"), help="canonical is the textbook's answer (default: auto)"
        )
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="varies the search of auto (default: 0)")
    else:
        parser.add_argument(
            "--pattern", choices=("checker", "solid"), default="checker", help="solid cuts squares of 1s only"
        )
    add_running(parser)


def solving_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options that decide the answer."""
    if args.problem == "boards":
        return {"engine": args.engine, "pattern": args.pattern}
    strategy = "canonical" if args.engine == "python" else args.strategy or "auto"
    return {"engine": args.engine, "strategy": strategy, "seed": args.seed}


def solve_puzzle(
    puzzle: "Puzzle",
    options: dict[str, Any],
    time_limit: float | None,
    threads: int | None,
    progress: "OnProgress | None",
) -> "Solution | None":
    """On the engine that `solving_options` names."""
    from .. import jigsaw

    if options["engine"] == "python":
        return jigsaw.reference.solve(puzzle, time_limit=time_limit)
    strategy, seed = options["strategy"], options["seed"]
    return jigsaw.solve(puzzle, strategy=strategy, seed=seed, time_limit=time_limit, threads=threads, progress=progress)


def why_impossible(puzzle: "Puzzle") -> str | None:
    from ..jigsaw._obstacles import explain

    return explain(puzzle)


def say_why_impossible(puzzle: "Puzzle") -> None:
    if reason := why_impossible(puzzle):
        say(f"impossible: {reason}")
