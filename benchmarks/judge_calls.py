"""Makes many calls of one checker in one process, since starting one for each would take twenty times as long.

usage: judge_calls.py CALLS RESULTS CHECKER, where CHECKER is an exported script or the words after `tilewright`.
It runs on Python 3.8, and imports Tilewright only in the second case.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path


def main(calls: str, results: str, *checker: str) -> None:
    exported = len(checker) == 1
    source = (
        Path(checker[0]).read_bytes() if exported else "import runpy; runpy.run_module('tilewright', None, __name__)"
    )
    program = compile(source, checker[0], "exec")
    replies = []
    with open(f"{results}.out", "a+b", buffering=0) as stdout, open(f"{results}.err", "a+b", buffering=0) as stderr:
        os.dup2(stdout.fileno(), 1)
        os.dup2(stderr.fileno(), 2)
        for words, stdin, report in json.loads(Path(calls).read_text()):
            sys.argv = [*checker, *words] if exported else ["tilewright", *checker, *words]
            starts, code = (stdout.seek(0, os.SEEK_END), stderr.seek(0, os.SEEK_END)), None
            with open(stdin) as sys.stdin:
                try:
                    exec(program, {"__name__": "__main__"})
                except SystemExit as ended:
                    code = ended.code
            stdout.seek(starts[0])
            stderr.seek(starts[1])
            written = [stdout.read(), stderr.read(), Path(report).read_bytes() if os.path.exists(report) else b""]
            Path(report).unlink(missing_ok=True)
            replies.append([code, *(each.decode("ascii").replace("\r\n", "\n") for each in written)])
    Path(results).write_text(json.dumps(replies))


if __name__ == "__main__":
    main(*sys.argv[1:])
