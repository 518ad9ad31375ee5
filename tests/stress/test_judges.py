"""`check --judge` and the exported checker, called as each judge's own source calls a checker."""

import ast
import os
import re
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

import setting
from helpers import ROOT, TILEWRIGHT, run
from tilewright import _cli
from tilewright._judging import _export
from tilewright.jigsaw import _rules

PUZZLE = (ROOT / "examples" / "jigsaw.txt").read_text()
ANSWER = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
HOSTILE = ANSWER.replace("c", "\u00e9<&]]>%s\x1b\x7f", 1)


@pytest.fixture(scope="module")
def old_python():
    python = setting.old_python()
    if not python or subprocess.run([python, "-V"], capture_output=True).stdout[:11] != b"Python 3.8.":
        absent = pytest.fail if os.environ.get("TILEWRIGHT_REQUIRE_DATA") else pytest.skip
        absent("no Python 3.8: name one in TILEWRIGHT_OLD_PYTHON, or put python3.8 on the path")
    return python


@pytest.fixture(params=["installed", "exported"])
def call(request, tmp_path):
    """`call(judge, *words, output=...)` runs a checker beside the files `in`, `jury` and `out`."""
    (tmp_path / "in").write_text(PUZZLE)
    (tmp_path / "jury").write_text(ANSWER)

    def call(judge, *words, output=ANSWER):
        data = output.encode()
        (tmp_path / "out").write_bytes(data)
        command = [*TILEWRIGHT, "jigsaw", "check", "--judge", judge]
        if request.param == "exported":
            assert _cli.main(["jigsaw", "checker", "--judge", judge, "--out", str(tmp_path / judge)]) == 0
            command = [sys.executable, "-IS", tmp_path / judge / ("run" if judge == "kattis" else "checker")]
        done = subprocess.run([*command, *words], input=data, capture_output=True, cwd=tmp_path)
        return done.returncode, done.stdout.decode("ascii").splitlines(), done.stderr.decode("ascii").splitlines()

    return call


@pytest.mark.parametrize("judge", setting.JUDGES)
@pytest.mark.parametrize("problem", setting.PROBLEMS)
def test_on_python_3_8_the_exported_checker_replies_as_check_does(tmp_path, old_python, problem, judge):
    ours, exported = setting.both_replies(tmp_path, problem, judge, 100, old_python)
    assert exported == ours
    assert {"right", "wrong", "unreadable"} <= set(map(setting.kind_of, ours))


@pytest.mark.parametrize("problem", setting.PROBLEMS)
def test_the_joined_files_define_no_name_twice(problem):
    [script] = _export.checker_files("cms", f"tilewright.{problem}._rules", "").values()
    names = Counter()
    for node in ast.parse(script, feature_version=(3, 8)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] += 1
        elif isinstance(node, ast.Assign):
            names.update(each.id for each in ast.walk(node.targets[0]) if isinstance(each, ast.Name))
    assert set(names.values()) == {1}
    assert not re.search(r"^\s*from \.", script, re.MULTILINE)


@pytest.mark.skipif(sys.platform == "win32", reason="Kattis runs on Unix")
def test_kattis_builds_the_folder_and_runs_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    assert run("jigsaw", "checker", "--judge", "kattis", "--out", tmp_path / "new" / "folder").returncode == 0
    folder = tmp_path / "new" / "folder"
    assert {file.name: os.access(file, os.X_OK) for file in folder.iterdir()} == {"build": True, "run": True}
    subprocess.run(["./build"], cwd=folder, check=True)
    (tmp_path / "in").write_text(PUZZLE)
    (tmp_path / "jury").write_text(ANSWER)
    subprocess.run(["sh", "-n", folder / "run"], check=True)
    for command in ([folder / "run"], ["sh", folder / "run"]):
        assert subprocess.run([*command, "in", "jury", "./"], input=ANSWER.encode(), cwd=tmp_path).returncode == 42


@pytest.mark.skipif(sys.platform == "win32", reason="Kattis runs on Unix")
def test_the_manuals_kattis_package_has_the_2025_09_layout_and_its_programs_accept_its_sample(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    [recipe] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "setting.md").read_text(), re.DOTALL)
    subprocess.run(["sh", "-ec", recipe.replace(" suite ", " suite --tests 2 ")], cwd=tmp_path, check=True)
    package = tmp_path / "jigsaw"
    parts = "data input_validators output_validator problem.yaml statement submissions"
    assert sorted(os.listdir(package)) == parts.split()
    metadata = r"problem_format_version: 2025-09\nname: jigsaw\nuuid: [-0-9a-f]{36}\nlimits: \{time_limit: 5\}\n"
    assert re.fullmatch(metadata, (package / "problem.yaml").read_text())
    given, answer = package / "data/sample/1.in", package / "data/sample/1.ans"
    assert subprocess.run([package / "input_validators/strict/run"], input=given.read_bytes()).returncode == 42
    checker = [package / "output_validator/run", given, answer, tmp_path]
    assert subprocess.run(checker, input=answer.read_bytes()).returncode == 42


def test_kattis_may_pass_any_flags_after_the_folder(call, tmp_path):
    flags = "case_sensitive", "--tolerance", "1e-6", "-x"
    assert call("kattis", "in", "jury", ".", *flags)[0] == 42
    assert call("kattis", "in", "jury", ".", *flags, output=HOSTILE)[0] == 43
    assert (tmp_path / "judgemessage.txt").read_text().startswith("wrong: row 0, column 0: piece 1 is changed")
    assert call("kattis", "in", "jury", "absent")[0] == 2


def test_cms_shows_the_contestant_a_stock_message_and_keeps_the_reason_for_admins(call):
    assert call("cms", "in", "jury", "out", "batch") == (0, ["1.0"], ["translate:success", "ADMIN_MESSAGE: right"])
    code, score, (shown, reason) = call("cms", "in", "jury", "out", output=HOSTILE)
    assert (code, score, shown) == (0, ["0.0"], "translate:wrong")
    assert re.fullmatch(r"ADMIN_MESSAGE: wrong: row 0, column 0: [ -~]*\\xe9[ -~]*", reason)


def test_cms_is_not_shown_a_notice_in_place_of_the_verdict(tmp_path):
    (tmp_path / "in").write_text("A title\n" + PUZZLE)
    (tmp_path / "jury").write_text(ANSWER)
    lines = run("jigsaw", "check", "--judge", "cms", "in", "jury", "jury", cwd=tmp_path).stderr.splitlines()
    assert lines[0] == "translate:success"
    assert lines[2].startswith("ADMIN_MESSAGE: ") and "title" in lines[2]


@pytest.mark.parametrize(
    ("words", "output", "code", "outcome"),
    [
        ("--testset tests --group 1 in out jury report -appes", ANSWER, 0, "accepted"),
        ("in out --group 1 jury report -APPES --testset tests", HOSTILE, 1, "wrong-answer"),
        ("in absent jury report -appes", ANSWER, 2, "presentation-error"),
        ("in jury out report -appes", "junk", 3, "fail"),
    ],
    ids=range(4),
)
def test_testlib_may_ask_for_xml_and_name_a_group(call, tmp_path, words, output, code, outcome):
    exited, _, [message] = call("testlib", *words.split(), output=output)
    report = ElementTree.parse(tmp_path / "report").getroot()
    assert (exited, report.tag, report.attrib, report.text) == (code, "result", {"outcome": outcome}, message)


@pytest.mark.parametrize(
    "words", ["in out", "in out jury report extra", "in out jury --group", "in out jury no/report"]
)
def test_bad_usage_is_testlibs_failure_and_not_the_contestants(call, words):
    code, _, [message] = call("testlib", *words.split())
    assert (code, message[:9]) == (3, "failure: ")


@pytest.mark.parametrize("repeats", [5_000_000, 17_000_000])
def test_an_endless_output_is_only_unreadable(call, repeats):
    code, _, [message] = call("testlib", "in", "out", "jury", output="1 " * repeats)
    assert code == 2 and len(message) < 200


@pytest.mark.parametrize(("judge", "code"), [("kattis", 70), ("testlib", 3), ("cms", 70)])
def test_an_internal_fault_is_no_verdict(tmp_path, monkeypatch, capsys, judge, code):
    class Panic(BaseException):
        pass

    def panic(*_):
        raise Panic

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_rules, "judge_text", panic)
    (tmp_path / "in").write_text(PUZZLE)
    (tmp_path / "jury").write_text(ANSWER)
    assert _cli.main(["jigsaw", "check", "--judge", judge, "in", "jury", "jury"]) == code
    out, err = capsys.readouterr()
    assert not out and err.startswith("failure: internal fault")
