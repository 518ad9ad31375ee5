"""The `--memory` flag of `count`, `estimate` and `best`."""

import argparse
import re

from .._base._errors import quoted


def add_memory(parser: argparse.ArgumentParser, what: str = "the count's tables") -> None:
    about = f"the most that {what} may take, such as 500M or 2G (default: 1G, or what the process's limits leave)"
    parser.add_argument("--memory", type=_bytes, metavar="SIZE", help=about)


def _bytes(text: str) -> int:
    if found := re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?) ?(?:([KMGT])I?)?B?", text.upper()):
        size = int(float(found[1]) * (1 << 10 * " KMGT".index(found[2] or " ")))
        if size > 0:
            return size
    raise argparse.ArgumentTypeError(f"expected a size, such as 500M or 2G, not {quoted(text)}")
