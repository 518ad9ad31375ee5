from pathlib import Path
from types import SimpleNamespace

import pytest

from batch_helpers import records
from tilewright._cli import main


@pytest.fixture
def batch(tmp_path, monkeypatch, capsys):
    """Run `batch` in this process, in an empty folder. `new` has the lines that it appended to `r.jsonl`."""
    monkeypatch.chdir(tmp_path)

    def run(*args, problem="jigsaw"):
        results = Path("r.jsonl")
        before = results.read_bytes().count(b"\n") if results.exists() else 0
        code = main([problem, "batch", "--results", str(results), *map(str, args)])
        out, err = capsys.readouterr()
        new = {each["input"]: each for each in records(results)[before:]} if results.exists() else {}
        return SimpleNamespace(code=code, out=out, err=err, new=new)

    return run
