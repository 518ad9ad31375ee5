import itertools

import pytest
from hypothesis import given, settings

from helpers import ROOT, run
from tilewright import InputError, TimeLimitExceeded, boards, jigsaw, testing
from tilewright.jigsaw._labels import turned

PUZZLE = (ROOT / "examples" / "jigsaw.txt").read_text()
ANSWER = "1 0 c d 0\n3 0 d a c\n5 0 0 e d\n2 d b 0 0\n4 a b 0 b\n6 e 0 0 b\n"
HALF_TURNED = "6 0 b e 0\n4 0 b a b\n2 0 0 d b\n5 e d 0 0\n3 a c 0 d\n1 d 0 0 c\n"
SHEETS = "2\n1 4\n0\n3 4\n1\nA\n4\n"
COUNTS = "Case #1: 1\n1 4\nCase #2: 2\n2 2\n1 4\n"


@pytest.mark.parametrize(
    "answer", [ANSWER, HALF_TURNED, ANSWER.replace("\n", " \r\n"), ANSWER.rstrip(), ANSWER.replace(" 0 ", " 00 ")]
)
def test_any_solution_is_right_under_any_spacing(answer):
    assert jigsaw.check(jigsaw.parse(PUZZLE), answer)


@pytest.mark.parametrize(
    ("answer", "reading", "reason"),
    [
        ("", {}, "the answer is empty"),
        ("impossible\n", {}, "the puzzle has a solution"),
        (None, {}, "the puzzle has a solution"),
        ("impossible 1", {}, "goes on after `impossible`"),
        (ANSWER + "7", {}, "goes on after its last cell"),
        (ANSWER[:-2], {}, "row 1, column 2: the answer ends too soon"),
        ("x" + ANSWER, {}, "row 0, column 0: expected a whole number"),
        ("9" * 5000 + ANSWER, {}, "expected a whole number"),
        ("7" + ANSWER[1:], {}, "no piece has the serial 7"),
        (ANSWER.replace("3 0", "1 0"), {}, "row 0, column 1: piece 1 is already at row 0, column 0"),
        (ANSWER.replace("0 c d 0", "0 d c 0"), {}, "piece 1 is flipped"),
        (ANSWER.replace("0 c d 0", "0 C d 0"), {}, "piece 1 is changed"),
        (ANSWER.replace("0 c d 0", "c d 0 0"), {}, "the top edge is on the rim, but is 'c', not 0"),
        (ANSWER.replace("4 a b 0 b", "4 0 b a b"), {}, "row 0, column 1: the bottom edge is 'a', but touches '0'"),
        (ANSWER.replace("5 0 0 e d", "-"), {}, "row 0, column 2: the cell is empty"),
        (ANSWER, {"turn": False}, "may not be"),
        (ANSWER, {"match": "opposite"}, "the right edge is 'c', but touches 'c'"),
        (ANSWER, {"hints": [jigsaw.Hint(0, 0, 6)]}, "a hint puts piece 6 here"),
        (ANSWER, {"hints": [jigsaw.Hint(0, 0, 1, 2)]}, "a hint has piece 1 lie as '0 0 c d'"),
    ],
)
def test_a_wrong_answer_gets_its_first_fault(answer, reading, reason):
    verdict = jigsaw.check(jigsaw.parse(PUZZLE, **reading), answer)
    assert not verdict
    assert reason in verdict.reason


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=150)
@given(testing.puzzles(max_rows=1, max_cols=2, solvable=None, max_hints=2, turn=None, border=None, match=None))
def test_the_boards_accepted_are_the_pictures_that_the_reference_counts(puzzle):
    accepted = set()
    for order in itertools.permutations(puzzle.pieces):
        for turns in itertools.product(range(4), repeat=len(order)):
            lying = [(serial, turned(edges, turn)) for (serial, edges), turn in zip(order, turns, strict=True)]
            if jigsaw.check(puzzle, "".join(f"{serial} {' '.join(edges)}\n" for serial, edges in lying)):
                accepted.add(tuple(edges for _, edges in lying))
    assert len(accepted) == jigsaw.reference.count(puzzle).solutions


def test_hints_that_no_board_can_keep_are_not_kept_by_a_symmetric_piece():
    for options in ({"hints": [(0, 0, 1, 1)], "turn": False}, {"hints": [(0, 0, 1, 0), (0, 0, 1, 2)]}):
        puzzle = jigsaw.Puzzle(1, 1, ["0000"], **options)
        assert jigsaw.reference.solve(puzzle) is None
        assert not jigsaw.check(puzzle, "1 0 0 0 0")


def test_a_solution_must_also_have_the_right_size_and_turns():
    puzzle = jigsaw.parse(PUZZLE)
    first, *rest = jigsaw.reference.solve(puzzle).placements
    assert jigsaw.check(puzzle, jigsaw.Solution(2, 3, [first, *rest]))
    assert "2 turns of piece 1" in jigsaw.check(puzzle, jigsaw.Solution(2, 3, [first._replace(turns=2), *rest])).reason
    assert jigsaw.check(puzzle, jigsaw.Solution(1, 1, [first])).reason == "the answer is 1x1, not 2x3"
    with pytest.raises(InputError, match="is text"):
        jigsaw.check(puzzle, 7)


def test_a_board_is_read_in_every_form_but_a_judge_takes_only_the_contests(tmp_path):
    given = ROOT / "examples" / "jigsaw.txt"
    puzzle = jigsaw.read(given)
    scored = jigsaw.score(puzzle, ANSWER)
    as_json, link = (run("jigsaw", "solve", given, *flags).stdout for flags in (["--json"], ["--to", "url"]))
    assert all(jigsaw.check(puzzle, board) for board in (scored, scored.placements, as_json, link, link.encode()))
    assert jigsaw.check(puzzle, scored.placements[:-1]).reason == "row 1, column 2: the cell is empty"
    assert "not valid JSON" in jigsaw.check(puzzle, as_json[:-5]).reason
    (tmp_path / "jury").write_text(ANSWER)
    assert run("jigsaw", "check", given, "-", stdin=link).stdout == "right\n"
    assert run("jigsaw", "check", "--judge", "kattis", given, "jury", ".", stdin=link, cwd=tmp_path).returncode == 43


def test_out_of_time_is_no_verdict(tmp_path):
    hard = jigsaw.generate(16, 16, labels=17)
    with pytest.raises(TimeLimitExceeded):
        jigsaw.check(hard, None, time_limit=0.05)
    (tmp_path / "hard").write_text(jigsaw.format_input(hard))
    done = run("jigsaw", "check", tmp_path / "hard", "--time-limit", 0.05, "-", stdin="impossible")
    assert (done.returncode, done.stdout) == (3, "")
    (tmp_path / "jury").write_text("impossible")
    assert run("jigsaw", "check", "--judge", "testlib", "hard", "jury", "jury", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (COUNTS.replace("\n", " \r\n"), ""),
        ([{1: 4}, {1: 4, 2: 2}], ""),
        ([{1: 4}], "the answer has 1 cases, not 2"),
        ([{1: 4}, {2: 1, 1: 8}], "case 2: size 2 has the count 1, but the right count is 2"),
        ([{1: 4}, {1: 12}], "case 2: size 2 is missing"),
        (COUNTS.replace("2\n2 2", "3\n3 0\n2 2"), "case 2: size 3 is listed, but no board"),
        (COUNTS.replace("2\n2 2", "3\n2 2\n2 2"), "case 2: size 2 is listed twice"),
        (COUNTS.replace("2 2\n1 4", "1 4\n2 2"), "case 2: the sizes are not listed largest first"),
        (COUNTS.replace("#1: 1", "#1: 2"), "case 1: it announces 2 sizes"),
        (COUNTS.replace("#2", "#1"), "case 2: expected 'Case #2:'"),
        (COUNTS[:15], "case 2: expected 'Case #2:', not the end"),
        (COUNTS + "done", "case 2: expected a whole number"),
        (COUNTS + "Case #3: 0", "the answer goes on after its last case"),
    ],
)
def test_a_boards_fault_names_the_case_and_the_size(answer, reason):
    verdict = boards.check(boards.parse(SHEETS), answer)
    assert verdict.ok == (not reason)
    assert verdict.reason.startswith(reason)


@settings(max_examples=150)
@given(testing.sheets(max_rows=20, max_cols=20, any_width=True))
def test_the_checkers_cutter_agrees_with_the_reference(sheet):
    for pattern in ("checker", "solid"):
        assert boards.check([sheet], [boards.reference.solve(sheet, pattern=pattern)], pattern=pattern)


@pytest.mark.parametrize("name", ["sample", "small", "large"])
def test_the_jurys_answers_are_right(public_data, name):
    assert boards.check(
        boards.read(public_data / f"codejam/{name}.in"), (public_data / f"codejam/{name}.ans").read_text()
    )


@pytest.mark.parametrize(
    ("problem", "given", "jury", "output", "codes"),
    [
        ("jigsaw", PUZZLE, ANSWER, HALF_TURNED, (0, 42, 0, "1.0\n")),
        ("jigsaw", PUZZLE, ANSWER, "impossible", (1, 43, 1, "0.0\n")),
        ("jigsaw", PUZZLE, ANSWER, "\0", (1, 43, 2, "0.0\n")),
        ("jigsaw", PUZZLE.replace("1 c", "1 z"), "impossible", "impossible", (0, 42, 0, "1.0\n")),
        ("jigsaw", PUZZLE, "impossible", ANSWER, (0, 2, 3, "")),
        ("jigsaw", "2 3\n", ANSWER, ANSWER, (2, 2, 3, "")),
        ("boards", SHEETS, COUNTS, COUNTS, (0, 42, 0, "1.0\n")),
        ("boards", SHEETS, COUNTS, COUNTS.replace("2 2", "2 1"), (1, 43, 1, "0.0\n")),
        ("boards", SHEETS, COUNTS.replace("2 2", "2 1"), COUNTS, (0, 2, 3, "")),
    ],
    ids=range(9),
)
def test_each_judge_has_its_own_files_and_exit_codes(tmp_path, problem, given, jury, output, codes):
    for name, text in (("in", given), ("jury", jury), ("out", output)):
        (tmp_path / name).write_text(text)

    def check(*args, **options):
        return run(problem, "check", *args, cwd=tmp_path, **options)

    plain = check("in", "out")
    kattis = check("--judge", "kattis", "in", "jury", ".", stdin=output)
    testlib = check("--judge", "testlib", "in", "out", "jury", "report")
    cms = check("--judge", "cms", "in", "jury", "out")
    assert (plain.returncode, kattis.returncode, testlib.returncode, cms.stdout) == codes
    assert cms.returncode == (0 if cms.stdout else 2)
    assert (tmp_path / "report").read_text() == testlib.stderr
    if cms.stdout:
        assert cms.stderr.partition("ADMIN_MESSAGE: ")[2] == testlib.stderr == plain.stdout
        assert (tmp_path / "judgemessage.txt").read_text()[:5] == plain.stdout[:5]


def test_pairs_and_the_rim_are_honoured():
    puzzle = jigsaw.Puzzle(1, 3, ["xAxx", "x0xa", "xxx0"], pairs=[("A", "a")], rim="x")
    answer = "1 x A x x  2 x 0 x a  3 x x x 0"
    assert jigsaw.check(puzzle, answer)
    assert "is 'A', but touches 'a'" in jigsaw.check(jigsaw.Puzzle(1, 3, puzzle.pieces, rim="x"), answer).reason
    assert "is 'x', not 0" in jigsaw.check(jigsaw.Puzzle(1, 3, puzzle.pieces, pairs=[("A", "a")]), answer).reason


def test_sheets_may_be_arrays_and_images():
    numpy, image = pytest.importorskip("numpy"), pytest.importorskip("PIL.Image")
    cells = numpy.array([[0, 255, 0], [255, 0, 0]], "uint8")
    assert boards.check([cells, cells.tolist(), image.fromarray(cells)], [{2: 1, 1: 2}] * 3)
    with pytest.raises(InputError, match="list of sheets"):
        boards.check(cells, [{2: 1, 1: 2}])
