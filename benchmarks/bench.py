"""Time Tilewright beside the baselines, answers compared. Run it as `make bench ARGS="..."`."""

import argparse
import importlib
import shlex
import subprocess
import tempfile
from pathlib import Path

from harness import TILEWRIGHT, Bench

SECTIONS = (
    "start",
    "ladder",
    "rules",
    "wang",
    "counts",
    "few_labels",
    "variant_counts",
    "scores",
    "sheets",
    "matrix",
    "masks",
    "reading",
    "small",
    "stacks",
    "stopping",
    "batches",
    "notices",
    "stress_rate",
    "setting",
)
LONG_SECTIONS = ("owen_7x7", "scores_long", "techniques")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = f"{', '.join(SECTIONS)} (the default is all of those), {', '.join(LONG_SECTIONS)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=names)
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs")
    parser.add_argument("--seed", default="public", help="for the generated inputs")
    parser.add_argument("--data", type=Path, default=Bench.data, help="the folder with codejam/ and owen/")
    parser.add_argument("--other", type=shlex.split, metavar="COMMAND", help="also time this solver, in one section")
    args = parser.parse_args()
    if unknown := set(args.sections) - {*SECTIONS, *LONG_SECTIONS}:
        parser.error(f"no section {min(unknown)}: there are {names}")
    if args.other and args.sections not in (["counts"], ["ladder"], ["sheets"]):
        parser.error("--other needs the one section that it solves: counts, ladder or sheets")

    subprocess.run([*TILEWRIGHT, "--version"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), args.quick, args.seed, args.other, args.data)
        for name in args.sections or SECTIONS:
            print(f"\n## {name}\n", flush=True)
            importlib.import_module(name).run(bench)
    print(f"\nTargets missed: {'; '.join(bench.missed) or 'none'}")


if __name__ == "__main__":
    main()
