import pytest

from helpers import ROOT, run
from tilewright import InputError
from tilewright.boards._validator import validate as validate_sheets
from tilewright.jigsaw._validator import validate as validate_puzzle

PUZZLE = (ROOT / "examples" / "jigsaw.txt").read_text()
SHEETS = (ROOT / "examples" / "boards.txt").read_text()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("2 3\n", "\ufeff2 3\n", 1, "byte-order mark"),
        ("\n", "\r\n", 1, "carriage return"),
        ("2 3\n", "2\t3\n", 1, "tab"),
        ("2 3\n", "2  3\n", 1, "space too many"),
        ("2 3\n", "2 3 \n", 1, "space too many"),
        ("2 3\n", "2 3\n\n", 2, "blank"),
        ("2 3\n", "02 3\n", 1, "leading 0"),
        ("2 3\n", "2 11\n", 1, "at most 10"),
        ("2 3\n", f"{'9' * 5000} 3\n", 1, "at most 10"),
        ("2 3\n", "2 4\n", 8, "piece 7 of 8.*the file ends"),
        ("2 3\n", "2 2\n", 6, "goes on after"),
        ("1 c", "0 c", 2, "serial must be a positive"),
        ("4 b", "2 b", 5, "already on line 3"),
        ("1 c", "1 C", 2, "letter from a to z"),
        ("1 c", "1 cc", 2, "letter from a to z"),
        ("1 c", "1 é", 2, "0xC3"),
        ("1 c d", "1 c", 2, "a serial and four labels"),
        ("1 c", "1 0", None, "10 edges, but 11 labels are 0"),
        ("b e\n", "b e", 7, "does not end with a line feed"),
        ("b e\n", "b e\n\n", 8, "goes on after"),
    ],
)
def test_a_loose_puzzle_is_refused(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        validate_puzzle(PUZZLE.replace(old, new).encode())
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (SHEETS, "", 1, "the file ends"),
        ("1\n3", "101\n3", 1, "at most 100"),
        ("1\n3", "2\n3", 6, "case 2 of 2"),
        ("3 4", "513 4", 2, "at most 512"),
        ("3 4", "3 3", 2, "multiple of 4"),
        ("3 4", "2 4", 5, "goes on after"),
        ("A", "a", 4, "upper-case"),
        ("A", "AA", 4, "has 1 digits, not 2"),
    ],
)
def test_loose_sheets_are_refused(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        validate_sheets(SHEETS.replace(old, new).encode())
    assert caught.value.line == line


def test_the_command_and_its_exit_codes(tmp_path):
    unsolvable = run("jigsaw", "validate", stdin=PUZZLE.replace("1 c", "1 z"))
    assert (unsolvable.returncode, unsolvable.stdout) == (0, "valid\n")
    other = run("boards", "validate", stdin=PUZZLE)
    assert (other.returncode, other.stdout[:32]) == (1, "invalid: standard input, line 1:")
    long = run("boards", "validate", stdin="4\n" + ("512 512\n" + ("0" * 128 + "\n") * 512) * 4)
    assert (long.returncode, "200,000 bytes" in long.stdout) == (1, True)
    assert run("boards", "validate", tmp_path / "absent").returncode == 2


def test_the_contests_own_files_are_valid(public_data):
    for name in ("small", "large"):
        assert run("boards", "validate", public_data / "codejam" / f"{name}.in").returncode == 0


@pytest.mark.parametrize(("problem", "code"), [("jigsaw", 42), ("boards", 43)])
def test_kattis_has_its_own_exit_codes_and_may_pass_flags(problem, code):
    assert run(problem, "validate", "--judge", "kattis", "--max_n", "10", "strict", stdin=PUZZLE).returncode == code
    assert run(problem, "validate", "--max_n", stdin=PUZZLE).returncode == 2
