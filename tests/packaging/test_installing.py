"""The three ways in: the wheel, the sdist and a git URL. Each is installed afresh, and used far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

import tilewright
from helpers import ROOT
from test_docs import assert_prints, blocks

pytestmark = [
    pytest.mark.xdist_group("packaging"),
    pytest.mark.skipif(sys.platform == "win32", reason="the Makefile is for Unix"),
]

PUZZLE = "2 3\n1 c d 0 0\n2 0 d b 0\n3 c 0 d a\n4 b a b 0\n5 d 0 0 e\n6 0 0 b e\n"
SOLUTION = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
SHEETS = "1\n3 4\n1\nA\n4\n"
CUTS = "Case #1: 2\n2 2\n1 4\n"


def call(*command, stdin="", **options):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    path = tmp_path_factory.mktemp("dist")
    call("make", "wheel", f"DIST={path}", cwd=ROOT)
    return path


@pytest.fixture(scope="module")
def building(tmp_path_factory):
    """The environment of pip's builds, which show that the sources are whole; the wheel has the optimised code.

    They share a target folder for the sake of the dependencies, but never one that an earlier run has used.
    """
    return os.environ | {
        "CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target")),
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    }


@pytest.fixture
def folder(tmp_path_factory):
    """Empty, but at one path for every test: PyO3 is compiled again whenever the interpreter's path changes."""
    path = tmp_path_factory.getbasetemp() / "installed"
    path.mkdir()
    yield path
    shutil.rmtree(path)


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


def install_and_solve(requirement, folder, environment):
    """Returns the options with which `call` finds only that installation."""
    tools = folder / "venv" / "bin"
    call(sys.executable, "-m", "venv", "--without-pip", tools.parent)
    pip = [sys.executable, "-m", "pip", "--python", tools / "python"]
    call(*pip, "install", "--no-cache-dir", "--no-compile", requirement, cwd=folder, env=environment)
    bare = {"cwd": folder, "env": {"PATH": str(tools)}}
    assert call("tilewright", "jigsaw", "solve", stdin=PUZZLE, **bare) == SOLUTION
    assert call("tilewright", "boards", "solve", stdin=SHEETS, **bare) == CUTS
    native = call("python", "-c", "from tilewright import _native; print(_native.__file__)", **bare)
    assert native.startswith(str(tools.parent))
    return bare


def test_the_wheel_is_abi3_and_portable(dist):
    platform = ".*manylinux2014" if sys.platform == "linux" else "macosx"
    name = only(dist, "*.whl").name
    assert re.fullmatch(rf"tilewright-{re.escape(tilewright.__version__)}-cp311-abi3-{platform}.+\.whl", name)


def test_the_wheel_holds_the_whole_typed_package_and_nothing_else(dist):
    with zipfile.ZipFile(only(dist, "*.whl")) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        assert any(name.endswith("licenses/LICENSE") for name in wheel.namelist())
    sources = {path.relative_to(ROOT / "python").as_posix() for path in (ROOT / "python").rglob("*.py")}
    assert names == sources | {"tilewright/_native.abi3.so", "tilewright/_native.pyi", "tilewright/py.typed"}


def test_the_sdist_holds_nothing_compiled(dist):
    with tarfile.open(only(dist, "*.tar.gz")) as sdist:
        names = sdist.getnames()
    assert f"tilewright-{tilewright.__version__}/Cargo.lock" in names
    assert not [name for name in names if name.endswith((".so", ".pyc")) or "/target/" in name]


@pytest.fixture(scope="module")
def installed(dist, tmp_path_factory):
    """The wheel and what it depends on, without the extras, put in place with no Rust on the path."""
    folder = tmp_path_factory.mktemp("wheel")
    return install_and_solve(only(dist, "*.whl"), folder, os.environ | {"PATH": str(folder)})


def test_the_readmes_examples_need_only_the_wheel_and_an_empty_folder(installed, tmp_path, monkeypatch):
    """A block of Python goes on from those before it, so each is run after them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([installed["env"]["PATH"], os.defpath]))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    examples, program = blocks(ROOT / "README.md"), ""
    assert {language for language, _ in examples} == {"python", "console"}
    for language, text in examples:
        if language == "python":
            call("python", "-c", program := program + text)
        else:
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                assert_prints(*step.split("\n", 1))


def test_the_wheel_brings_its_completion(installed):
    assert "--journal" in call("tilewright", "--completion", "bash", **installed)


def test_the_wheels_score_matrix_gives_the_contests_answers(installed, public_data):
    for name in ("small", "large"):
        given = public_data / f"codejam/{name}.in"
        cuts = call("tilewright", "boards", "solve", "--engine", "matrix", given, **installed)
        assert cuts == given.with_suffix(".ans").read_text()


def test_the_sdist_installs_and_solves(dist, building, folder):
    install_and_solve(only(dist, "*.tar.gz"), folder, building)


def test_a_git_url_installs_and_solves(building, folder, tmp_path):
    """From a repository of the files as they are now, committed or not. Being newer, they are all compiled again."""
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("it needs git and a checkout")
    repository = tmp_path / "repository"
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    plain = {"PATH": os.environ["PATH"]}  # no settings of the user's, and no GIT_DIR of a hook's
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        call(*git, *command, cwd=repository, env=plain)
    outside = {name: value for name, value in building.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    install_and_solve(f"git+{repository.as_uri()}", folder, outside)
