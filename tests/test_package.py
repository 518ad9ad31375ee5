"""The package as a whole: its names, its version, its help, its start, and the benchmark."""

import importlib.metadata
import inspect
import re
import shutil
import subprocess
import sys

import pytest

import bench
import tilewright
from helpers import ROOT, run
from tilewright import _cli, boards, jigsaw, testing
from tilewright._cli._commands import COMMANDS, parser_of

MODULES = [tilewright, jigsaw, boards, testing, jigsaw.reference, boards.reference]
EVERY_COMMAND = [(problem, name) for problem, commands in COMMANDS.items() for name in commands]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
CODE = re.findall(r"```.*?```|`[^`]+`", MANUAL, re.DOTALL)


def is_in_the_manual(module, name):
    """As code: with its module's name; or else alone, if it is a class, or as a call that shows its first argument."""
    own = module.__name__.rpartition(".")[2]
    value = getattr(module, name)
    ways = [rf"\b{own}\.{name}\b"]
    if not inspect.isfunction(value):
        ways.append(rf"\b{name}\b" if name[0].isupper() else f"^`{name}`$")
    elif own == "reference" and name in sys.modules[module.__package__].__all__:  # a twin is documented by its original
        return is_in_the_manual(sys.modules[module.__package__], name)
    else:
        ways += [rf"(?<![\w.]){name}\({next(iter(inspect.signature(value).parameters))}\b"]
    return any(re.search("|".join(ways), code) for code in CODE)


def shortcomings(module, name):
    value = getattr(module, name)
    if name not in dir(module) or not is_in_the_manual(module, name):
        yield "the manual"
    if inspect.isfunction(value) or inspect.isclass(value):
        text = vars(value).get("__doc__") or "" if inspect.isclass(value) else value.__doc__ or ""
        prose, prompt, _ = text.partition(">>>")
        if not prompt:
            yield "an example"
        if not module.__name__.endswith("reference") and (inspect.isfunction(value) or "__init__" in vars(value)):
            arguments = (each for each in inspect.signature(value).parameters if not each.startswith("_"))
            yield from (each for each in arguments if not re.search(rf"\b{each}\b", prose))


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_every_public_name_is_documented(module):
    """The manual has it, and its own docstring names each argument and has an example."""
    assert {name: missing for name in module.__all__ if (missing := list(shortcomings(module, name)))} == {}


def test_a_name_that_is_only_a_word_of_the_manual_is_not_documented(monkeypatch):
    def time(sheet, *, limit):
        """It takes a sheet."""

    monkeypatch.setattr(boards, "time", time, raising=False)
    assert list(shortcomings(boards, "time")) == ["the manual", "an example", "limit"]


@pytest.mark.parametrize(("problem", "command"), EVERY_COMMAND)
def test_every_command_and_flag_is_documented(problem, command):
    assert re.search(rf"`({problem} )?{command}`", (ROOT / "docs" / "cli.md").read_text(encoding="utf-8"))
    flags = [action.option_strings[0] for action in parser_of(problem, command)._actions[1:] if action.option_strings]
    assert set(flags) - set(re.findall(r"-[-\w]+", " ".join(CODE))) == set()


def test_the_version_names_the_kernel(kernel):
    assert tilewright.__version__ == importlib.metadata.version("tilewright")
    assert run("--version").stdout == f"tilewright {tilewright.__version__} (kernel: {kernel})\n"


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_KERNEL", "abacus")
    done = run("jigsaw", "solve", ROOT / "examples" / "jigsaw.txt")
    assert (done.returncode, done.stdout) == (2, "") and "portable" in done.stderr


@pytest.mark.parametrize(("problem", "command"), EVERY_COMMAND)
def test_help_shows_an_example(problem, command, capsys):
    with pytest.raises(SystemExit) as ended:
        _cli.main([problem, command, "--help"])
    assert ended.value.code == 0
    assert f"example:\n  tilewright {problem} {command} " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name a problem"),
        ("jigsaw", "name a command for jigsaw: solve, count, "),
        ("jigsaw solve --time 1", "unrecognized arguments: --time"),
        ("jigsaw xyzzy", "invalid choice"),
        ("jigsaw slove puzzle.txt", "'jigsaw slove' is not a command: did you mean `tilewright jigsaw solve`?"),
        ("board rectangle", "did you mean `tilewright boards rectangles`?"),
        ("jigsav", "did you mean `tilewright jigsaw`?"),
        ("boards count", "did you mean `tilewright jigsaw count`?"),
        ("solve boards", "did you mean `tilewright boards solve`?"),
        ("solve puzzle.txt", "did you mean `tilewright jigsaw solve` or `tilewright boards solve`?"),
        ("solve boards.txt", "did you mean `tilewright boards solve`?"),
        ("jigsaw stress ./mine", "put -- between the options and your solver's command, as in: -- ./mine ..."),
        ("boards stress --runs 3 python3 -u mine.py --seed x", "as in: -- python3 ..."),
        ("boards stress python3 -- mine.py", "as in: -- python3 ..."),
        ("boards stress --runs 3 --", "no command follows --"),
        ("boards stress --rnus 3 -- ./mine", "unrecognized arguments: --rnus"),
    ],
)
def test_bad_usage_is_exit_2_with_advice(words, message, capsys):
    with pytest.raises(SystemExit) as ended:
        _cli.main(words.split())
    out, err = capsys.readouterr()
    assert (ended.value.code, out) == (2, "") and "usage:" in err and message in err


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("boards solve grid --pattern solid --zeros -1,3", "Case #1: 1\n1 1\n"),
        ("boards solve grid --pattern solid --threshold -1e-3", "Case #1: 1\n1 2\n"),
        ("boards check grid counts --pattern solid --zeros -1,3", "right\n"),
        ("jigsaw count pieces --size 1x2 --pair -a,b", "2 solutions, 1 up to rotation\n"),
    ],
)
def test_a_value_may_begin_with_a_minus(words, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"grid": "-1,3\n-1,4\n", "counts": "Case #1: 1 1 1", "pieces": "0 -a 0 0\n0 0 0 b\n"}.items():
        (tmp_path / name).write_text(text)
    assert (_cli.main(words.split()), capsys.readouterr().out) == (0, printed)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="it needs a recent bash")
def test_bash_completes_commands_flags_choices_and_files(tmp_path, capsys):
    expected = {
        "jig": "jigsaw",
        "boards rect": "rectangles",
        "jigsaw count --jou": "--journal",
        "boards solve --pattern so": "solid",
        "jigsaw solve pu": "puzzle.txt",
        "jigsaw check puzzle.txt pu": "puzzle.txt",
    }
    (tmp_path / "puzzle.txt").touch()
    assert _cli.main(["--completion", "bash"]) == 0
    script = capsys.readouterr().out + "read -ra spec < <(complete -p tilewright)\n"
    for line in expected:
        script += f"COMP_WORDS=(tilewright {line}) COMP_CWORD={len(line.split())}\n"
        script += "${spec[-2]}; echo ${COMPREPLY[*]}\n"
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == list(expected.values()), done.stderr


def test_zsh_gets_a_script_of_its_own(capsys):
    assert _cli.main(["--completion", "zsh"]) == 0
    script = capsys.readouterr().out
    assert script.startswith("#compdef tilewright") and "--journal" in script
    if shutil.which("zsh"):
        subprocess.run(["zsh", "-n"], input=script.encode(), check=True)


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
    assert not loaded & {"numpy", "tqdm", "PIL", "distributed", "hypothesis", "dataclasses", "subprocess", "shtab"}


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
