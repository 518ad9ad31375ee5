import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tilewright import _cli


@pytest.fixture(scope="session")
def zoo(tmp_path_factory):
    """`zoo("boards")` is the compiled solver whose argument chooses its fault."""
    if not shutil.which("cc"):
        pytest.skip("no C compiler named cc to build the wrong solvers")
    folder = tmp_path_factory.mktemp("zoo")

    @cache
    def built(problem):
        program = folder / f"{problem}.exe"
        subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_name(f"{problem}_zoo.c")], check=True)
        return program

    return built


@pytest.fixture(scope="session")
def suite(tmp_path_factory):
    """`suite("boards")` is the folder of the default test set."""

    @cache
    def written(problem):
        folder = tmp_path_factory.mktemp(problem)
        assert _cli.main([problem, "suite", "--out", str(folder)]) == 0
        return folder

    return written
