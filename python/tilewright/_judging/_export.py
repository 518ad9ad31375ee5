"""A checker that runs without Tilewright: the very files that `check --judge` imports, joined into one script.

It is one file because CMS copies nothing else into its sandbox. The joined files share one namespace, so they import
from each other only plain names, at the top, and no two of them define the same name.
"""

import ast
import importlib
import importlib.util
import inspect

from . import _judges

_HEAD = """{start}
# Written by `{command}`. It needs only Python 3.8 or later.
# usage: {entry} {usage}

from __future__ import annotations
"""
_PYTHON = "#!/usr/bin/env python3", ""
# The Kattis format wants `run` to be a shell script. To the shell, the Python is a here-document; to Python, the
# shell's lines are a docstring. So the checker stays one file, wherever a judge copies it.
_SHELL = '''#!/bin/sh\n""":"\nexec python3 "$0" "$@"\n: <<'# The end'\n"""''', "# The end\n"
_TAIL = """
if __name__ == "__main__":
    sys.exit(run_checker({judge!r}, contest_referee))
"""
# Without an executable `build`, problemtools would take the folder for source code in a language that it must guess.
_BUILD = "#!/bin/sh\n# There is nothing to compile. An archive may have dropped the permission.\nchmod +x run\n"


def checker_files(judge: str, rules: str, command: str) -> dict[str, str]:
    """The programs that `judge` wants, by name. The module named `rules` defines `contest_referee`."""
    sources: dict[str, str] = {}
    for module in (_judges.__name__, rules):
        _gather(module, sources)
    entry, (start, end) = ("run", _SHELL) if judge == "kattis" else ("checker", _PYTHON)
    head = _HEAD.format(start=start, command=command, entry=entry, usage=_judges.USAGE[judge])
    script = "\n".join([head, *sources.values(), _TAIL.format(judge=judge) + end])
    return {entry: script, "build": _BUILD} if judge == "kattis" else {entry: script}


def _gather(module: str, sources: dict[str, str]) -> None:
    """Add the module's text after that of the modules that it imports, without those imports."""
    if module in sources:
        return
    source = inspect.getsource(importlib.import_module(module))
    lines = source.split("\n")
    dropped: set[int] = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and (node.level or node.module == "__future__"):
            dropped.update(range(node.lineno - 1, node.end_lineno or node.lineno))
            if node.level:
                name = "." * node.level + (node.module or "")
                _gather(importlib.util.resolve_name(name, module.rpartition(".")[0]), sources)
    sources[module] = "\n".join([f"\n# ---- {module}", *(line for at, line in enumerate(lines) if at not in dropped)])
