"""The package as a whole: its names, its version, its help, its start, and the benchmark."""

import importlib.metadata
import subprocess
import sys

import pytest

import bench
import tilewright
from helpers import ROOT, run
from tilewright import _cli, boards, jigsaw, testing


@pytest.mark.parametrize("module", [tilewright, jigsaw, boards, testing, jigsaw.reference, boards.reference])
def test_every_public_name_is_documented(module):
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for name in module.__all__:
        assert getattr(module, name).__doc__ and name in dir(module) and name in manual


def test_the_version_names_the_kernel(kernel):
    assert tilewright.__version__ == importlib.metadata.version("tilewright")
    assert run("--version").stdout == f"tilewright {tilewright.__version__} (kernel: {kernel})\n"


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_KERNEL", "abacus")
    done = run("jigsaw", "solve", ROOT / "examples" / "jigsaw.txt")
    assert (done.returncode, done.stdout) == (2, "") and "portable" in done.stderr


@pytest.mark.parametrize(("problem", "command"), [(p, c) for p, commands in _cli._COMMANDS.items() for c in commands])
def test_help_shows_an_example(problem, command, capsys):
    with pytest.raises(SystemExit) as ended:
        _cli.main([problem, command, "--help"])
    assert ended.value.code == 0
    assert f"example:\n  tilewright {problem} {command} " in capsys.readouterr().out


@pytest.mark.parametrize("args", [[], ["jigsaw"], ["boards", "count"], ["jigsaw", "solve", "--time", "1"]])
def test_bad_usage_is_exit_2(args):
    done = run(*args)
    assert (done.returncode, done.stdout) == (2, "") and "usage:" in done.stderr


@pytest.mark.parametrize("problem", ["jigsaw", "boards"])
def test_solving_imports_nothing_heavy(problem):
    # From Python 3.14 on, argparse itself imports `dataclasses`.
    code = """if True:
        import argparse, sys
        argparse.ArgumentParser()
        before = set(sys.modules)
        from tilewright._cli import main
        main()
        print(*set(sys.modules) - before, file=sys.stderr)
    """
    command = [sys.executable, "-c", code, problem, "solve", ROOT / "examples" / f"{problem}.txt"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "tilewright._native" in loaded
    assert not loaded & {"numpy", "tqdm", "PIL", "distributed", "hypothesis", "dataclasses", "subprocess"}


benchmarks = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark is for Unix")


@benchmarks
@pytest.mark.parametrize("section", bench.SECTIONS)
def test_the_benchmark_runs_and_its_answers_agree(section, baseline, request):
    """It ends with an error if an answer differs from the baseline's. Its targets are not judged here."""
    other = ["--other", baseline("jigsaw_first")] if section == "ladder" else []
    if section == "counts":
        request.getfixturevalue("public_data")
    command = [sys.executable, ROOT / "benchmarks" / "bench.py", "--quick", section, *other]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "(target: " in done.stdout


@benchmarks
def test_the_benchmark_says_where_absent_data_comes_from(tmp_path):
    command = [sys.executable, ROOT / "benchmarks" / "bench.py", "--quick", "counts", "--data", tmp_path]
    assert "david3x3x3/eternity2" in subprocess.check_output(command, text=True)
