"""The same seed gives the same results on every platform, and a journal begun on one resumes on another.

`make test-arm` and `make test-windows` name the other side's parcel in TILEWRIGHT_PARCEL. Without that, the other side
is a process of its own on the portable kernel.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import parcel
from tilewright import jigsaw

pytestmark = pytest.mark.xdist_group("parcel")


@pytest.fixture(scope="module")
def received(tmp_path_factory):
    if named := os.environ.get("TILEWRIGHT_PARCEL"):
        return Path(named)
    folder = tmp_path_factory.mktemp("other") / "parcel"
    portable = os.environ | {"TILEWRIGHT_KERNEL": "portable"}
    subprocess.run([sys.executable, parcel.__file__, folder], env=portable, check=True)
    return folder


@pytest.mark.parametrize("kind", parcel.ANSWERS)
def test_the_other_platform_got_the_same(received, kind):
    assert parcel.answers(kind) == (received / f"{kind}.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("name", parcel.counted_puzzles())
def test_the_other_platforms_journal_is_finished(received, tmp_path, name):
    puzzle = parcel.counted_puzzles()[name]
    journal = Path(shutil.copy(received / f"{name}.journal", tmp_path))
    begun = journal.read_bytes().splitlines(keepends=True)[:-1]
    assert len(begun) > 1, "no unit was finished there, so this puzzle shows nothing"
    assert parcel.figures(jigsaw.count(puzzle, journal=journal)) == parcel.figures(jigsaw.count(puzzle))
    finished = journal.read_bytes().splitlines(keepends=True)
    assert finished[: len(begun)] == begun and len(finished) > len(begun)
