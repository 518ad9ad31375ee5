"""Counting in units: with a journal, on an executor, and under both limits."""

import json
import multiprocessing
import random
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import workloads
from batch_helpers import COUNTS, HOPELESS, IMPOSSIBLE, JOURNALS, SAMPLES, records
from helpers import figures, run
from puzzles import cells_of
from tilewright import InputError, jigsaw
from tilewright._io._records import RecordFile
from tilewright._runners import _scheduler, _tasks
from tilewright.jigsaw._counting import _units
from tilewright.jigsaw._counting._journal import Journal
from tilewright.jigsaw._counting._plan import Tally

PUZZLE, FIGURES = jigsaw.read(JOURNALS / "square.json"), COUNTS["square"]
SMALL = {
    "plain": jigsaw.parse(workloads.jigsaw(3, 4, 3)),
    "symmetric": jigsaw.parse(workloads.jigsaw(3, 3, 1)),
    "twins": jigsaw.parse(workloads.jigsaw(3, 3, 2)),
    "one piece": jigsaw.Puzzle(1, 1, ["0000"]),
    "impossible": jigsaw.parse(IMPOSSIBLE),
    "no border": jigsaw.parse(workloads.jigsaw(2, 2, 2), border=False),
    "hinted": jigsaw.parse(workloads.jigsaw(2, 3, 2), border=False, hints=[(0, 1, 2)]),
    "no turn": jigsaw.parse(workloads.jigsaw(2, 3, 1), border=False, turn=False),
    "outline": jigsaw.Puzzle(3, 3, ["a000", "ab00", "ba00"], outline=".../.#./...", reuse=True),
    "spare": jigsaw.Puzzle(2, 2, ["aa00"] * 5 + ["ab00", "ba00"], spare=True),
}


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The lines of a finished journal of PUZZLE. Its plan is a sample's, whatever the planner would choose today."""
    path = tmp_path_factory.mktemp("whole") / "journal"
    shutil.copy(JOURNALS / "square.journal", path)
    jigsaw.count(PUZZLE, journal=path)
    return path.read_bytes().splitlines(keepends=True)


@pytest.fixture
def no_planner(monkeypatch):
    monkeypatch.delattr(_units, "jigsaw_plan")


@pytest.mark.parametrize("name", SMALL)
def test_every_way_gives_the_references_count(journal, name):
    puzzle = SMALL[name]
    with ThreadPoolExecutor(2) as executor:
        ways = [{"journal": journal}, {"journal": str(journal)}, {"executor": executor}]
        assert {figures(jigsaw.count(puzzle, **way)) for way in ways} == {figures(jigsaw.reference.count(puzzle))}


def test_processes_count_into_a_journal(journal):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert figures(jigsaw.count(PUZZLE, journal=journal, executor=executor)) == FIGURES
    header, *units = records(journal)
    assert sorted(each["unit"] for each in units) == list(range(len(header["plan"]["units"])))


@pytest.mark.parametrize(("threads", "each"), [(None, 1), (3, 3)])
def test_on_an_executor_a_unit_has_one_thread_however_many_cores_the_caller_has(monkeypatch, threads, each):
    def watched(unit, time_limit, threads, progress):
        given.add(threads)
        return count_unit(unit, time_limit, threads, progress)

    given, count_unit = set(), _units._CountUnit.__call__
    monkeypatch.setattr(_units._CountUnit, "__call__", watched)
    monkeypatch.setattr("tilewright._base._run._within_quota", lambda _: 8)
    with ThreadPoolExecutor(2) as executor:
        jigsaw.count(SMALL["plain"], executor=executor, threads=threads)
    assert given == {each}


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(2)], ids=["threads", "executor"])
def test_a_unit_that_a_runner_cuts_short_is_counted_once(journal, monkeypatch, executor):
    monkeypatch.setattr(_scheduler, "_EASY_SECONDS", 1e-6)
    monkeypatch.setattr(_tasks, "CHUNK_SECONDS", 1e-4)
    shutil.copy(JOURNALS / "borderless.journal", journal)
    count = jigsaw.count(jigsaw.read(JOURNALS / "borderless.json"), journal=journal, executor=executor)
    assert figures(count) == COUNTS["borderless"]


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_resuming_counts_only_the_rest_and_never_plans(journal, whole, no_planner, share):
    kept = b"".join(whole[: 1 + int(share * (len(whole) - 1))])
    journal.write_bytes(kept + b'{"unit": 3, "solu')
    assert figures(jigsaw.count(PUZZLE, journal=journal, threads=3)) == FIGURES
    assert journal.read_bytes().startswith(kept)
    assert len(records(journal)) == len(whole) > 3


@pytest.mark.parametrize("sample", [name for name in COUNTS if name != "long"])
def test_a_half_finished_journal_of_version_1_is_finished(journal, no_planner, kernel, sample):
    """The samples are never rewritten: every later version must finish them."""
    shutil.copy(JOURNALS / f"{sample}.journal", journal)
    puzzle = jigsaw.read(JOURNALS / f"{sample}.json")
    assert figures(jigsaw.count(puzzle, journal=journal)) == COUNTS[sample]
    before, (header, *units) = records(JOURNALS / f"{sample}.journal"), records(journal)
    assert [header, *units][: len(before)] == before and 1 < len(before) <= len(units) == len(header["plan"]["units"])


@pytest.mark.parametrize("name", SMALL)
def test_a_plan_that_our_planner_would_never_make_is_carried_out(journal, monkeypatch, name):
    """Written from the documented format: any fill order, no pin, and a unit with the empty prefix."""
    puzzle = SMALL[name]
    order = random.Random(name).sample(range(cells := len(cells_of(puzzle))), cells)
    units = [{"part": 0, "prefixes": [[]], "share": 1}, {"part": 0, "prefixes": [], "share": 0}]
    plan = {"parts": [{"order": order, "pin": None, "weight": None}], "units": units}
    monkeypatch.setattr(_units, "jigsaw_plan", lambda *_, **__: plan)
    assert figures(jigsaw.count(puzzle, journal=journal)) == figures(jigsaw.reference.count(puzzle))
    assert records(journal)[0]["plan"] == plan


def test_a_limit_is_reached_by_part_of_a_class(journal, no_planner):
    header = (JOURNALS / "symmetric.journal").read_bytes().splitlines(keepends=True)[0]
    journal.write_bytes(content := header + b'{"unit": 2, "solutions": 1, "twelfths": 3, "nodes": 9}\n')
    count = jigsaw.count(jigsaw.read(JOURNALS / "symmetric.json"), journal=journal, limit=1)
    assert (count, journal.read_bytes()) == (jigsaw.Count(1, 1, False, 9), content)


def test_a_repeated_line_counts_once(journal, whole):
    journal.write_bytes(b"".join(whole + whole[1:]))
    assert figures(jigsaw.count(PUZZLE, journal=journal)) == FIGURES


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(2)], ids=["threads", "executor"])
def test_a_limit_ends_it_and_spoils_no_later_run(journal, executor):
    full = jigsaw.count(PUZZLE)
    for limit in (2, 1, full.up_to_rotation // 2):
        count = jigsaw.count(PUZZLE, limit=limit, journal=journal, executor=executor)
        assert (count.up_to_rotation, count.complete) == (limit, False) and count.solutions <= full.solutions
    assert figures(jigsaw.count(PUZZLE, limit=full.up_to_rotation + 1, journal=journal)) == figures(full)


def test_a_time_limit_gives_a_lower_bound_and_records_no_unfinished_unit(journal, monkeypatch):
    monkeypatch.setattr(_units, "_GRACE", 60)
    puzzle = jigsaw.Puzzle(1, 60, [("x", "a", "y", "a")] * 60, border=False)
    with pytest.warns(UserWarning, match="before the count was planned, so no work was recorded"):
        assert figures(jigsaw.count(puzzle, journal=journal, time_limit=0)) == (0, 0, False)
    parts = [{"order": list(range(60)), "pin": None, "weight": None}]  # 2**60 pictures, each to be examined
    plan = {"parts": parts, "units": [{"part": 0, "prefixes": [[]], "share": 1}]}
    monkeypatch.setattr(_units, "jigsaw_plan", lambda *_: plan)
    with pytest.warns(UserWarning, match="cannot be divided"):
        count = jigsaw.count(puzzle, journal=journal, time_limit=0.7, threads=1)
    assert (count.complete, count.solutions > 0, len(records(journal))) == (False, True, 1)


def test_a_run_is_told_to_resume_only_if_it_made_headway(journal):
    """Boards merge only within a unit, so each unit of this count would take nearly as long as the whole."""
    text = jigsaw.format_input(jigsaw.generate(20, 3, labels=2))
    done = run("jigsaw", "count", "--journal", journal, "--time-limit=0.7", "--threads=1", stdin=text)
    has_gained = journal.exists() and len(records(journal)) > 1
    assert done.returncode == 3
    assert ("run it again to resume" in done.stderr, "no work was recorded" in done.stderr) == (
        has_gained,
        not has_gained,
    )


def test_a_stored_part_is_counted_though_the_planner_finds_it_too_large_for_levels(journal, monkeypatch):
    """The folded part can only be counted by levels. Its 300 cells have 1,200 tiles each."""
    puzzle = jigsaw.Puzzle(1, 300, [(f"t{at}", f"j{at + 1}", f"b{at}", f"j{at}") for at in range(300)], border=False)
    part = {"order": list(range(300)), "pin": None, "twelfths": 6}
    parts = [part | {"weight": 1}, part | {"weight": 0, "fixed_by": 2}]
    plan = {"parts": parts, "units": [{"part": at, "prefixes": [[]], "share": 0.5} for at in range(2)]}
    monkeypatch.setattr(_units, "jigsaw_plan", lambda *_: plan)
    assert figures(jigsaw.count(puzzle, journal=journal)) == (2, 1, True)


def test_only_a_puzzle_that_needs_version_3_gets_it(tmp_path):
    for name, version in ("plain", 2), ("outline", 3), ("spare", 3):
        jigsaw.count(SMALL[name], journal=tmp_path / name)
        assert records(tmp_path / name)[0]["version"] == version


def test_progress_starts_from_the_journals_share(journal):
    def stop(progress):
        if progress.done is not None:
            raise LookupError(progress)

    puzzle = jigsaw.parse(HOPELESS)
    with pytest.raises(LookupError):
        jigsaw.count(puzzle, journal=journal, progress=stop)
    with RecordFile(str(journal), "a journal") as file:
        stored = Journal(file, puzzle)
        stored.record(0, Tally(0, 0, 77, True))
    share = stored.plan["units"][0]["share"]
    with pytest.raises(LookupError) as stopped:
        jigsaw.count(puzzle, journal=journal, progress=stop)
    assert stopped.value.args[0].done >= share > 0 and stopped.value.args[0].nodes >= 77


@pytest.mark.parametrize(
    "other",
    [
        jigsaw.parse(workloads.jigsaw(4, 4, 2, "another")),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces[::-1]),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, hints=[(1, 1, 1)]),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, turn=False),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, border=False),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, match="opposite"),
        jigsaw.Puzzle(2, 8, PUZZLE.pieces),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, pairs=[("a", "b")]),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, rim="a"),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, reuse=True),
        jigsaw.Puzzle(4, 4, PUZZLE.pieces, outline="..../..../..../...#", spare=True),
    ],
    ids=range(11),
)
def test_a_journal_of_another_puzzle_is_refused_and_left_untouched(journal, whole, other):
    journal.write_bytes(content := b"".join(whole)[:-9])
    with pytest.raises(InputError, match="another puzzle") as refused:
        jigsaw.count(other, journal=journal)
    assert (refused.value.path, journal.read_bytes()) == (str(journal), content)


def test_a_journal_knows_pieces_by_their_places_and_not_their_serials(journal):
    def numbered(first, hinted):
        pieces = [jigsaw.Piece(serial, piece.edges) for serial, piece in enumerate(SMALL["hinted"].pieces, first)]
        return jigsaw.Puzzle(2, 3, pieces, border=False, hints=[(0, 1, hinted)])

    counted, content = jigsaw.count(numbered(1, 2), journal=journal), journal.read_bytes()
    assert (jigsaw.count(numbered(0, 1), journal=journal), journal.read_bytes()) == (counted, content)
    with pytest.raises(InputError, match="another puzzle"):
        jigsaw.count(numbered(0, 2), journal=journal)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[0].update(version=4), "needs a later Tilewright"),
        (lambda lines: lines.pop(0), "line 1: this is not a count's journal"),
        (lambda lines: lines[0].pop("plan"), "its plan is damaged"),
        (lambda lines: lines[0]["plan"]["units"][-1].update(part=99999), "its plan is damaged"),
        (lambda lines: lines[0]["plan"]["units"][1].update(prefixes=[["x"]]), "its plan is damaged"),
        (lambda lines: lines[0]["plan"].update(parts=[0] * len(lines[0]["plan"]["parts"])), "its plan is damaged"),
        (lambda lines: lines[0]["plan"]["units"][0].update(share=float("nan")), "its plan is damaged"),
        (lambda lines: lines[1].update(unit=99999), "line 2: this line is damaged"),
        (lambda lines: lines[1].update(solutions=-1), "line 2: this line is damaged"),
        (lambda lines: lines.append(lines[0]), "line 3: this line is damaged"),
        (lambda lines: lines.append(lines[1] | {"solutions": 10**9}), "line 3: unit .* two different tallies"),
    ],
    ids=range(11),
)
def test_damage_is_named(journal, whole, damage, message):
    lines = [json.loads(line) for line in whole[:2]]
    damage(lines)
    journal.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    with pytest.raises(InputError, match=message):
        jigsaw.count(PUZZLE, journal=journal)


JOURNALS_2 = SAMPLES / "journal-2"
COUNTS_2 = json.loads((JOURNALS_2 / "counts.json").read_text())
LATER_SAMPLES = sorted(SAMPLES.glob("journal-[23]/*.journal"))


@pytest.mark.parametrize("sample", LATER_SAMPLES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_half_finished_journal_of_a_later_version_is_finished(journal, no_planner, kernel, sample):
    shutil.copy(sample, journal)
    for _ in range(2):  # the second run reads what the first wrote
        count = jigsaw.count(jigsaw.read(sample.with_suffix(".json")), journal=journal)
        assert figures(count) == (*json.loads(sample.with_name("counts.json").read_text())[sample.stem], True)
    before, after = records(sample), records(journal)
    assert after[: len(before)] == before and 1 < len(before) < len(after)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[1].update(solutions=lines[1]["solutions"] + 4), "line 2: .* its checksum"),
        (lambda lines: lines[2].update(twelfths=lines[2]["twelfths"] + 12), "line 3: .* its checksum"),
        (lambda lines: lines[1].update(unit=len(lines) + 1), "line 2: .* its checksum"),
        (lambda lines: lines[1].pop("checksum"), "line 2: .* its checksum"),
        (lambda lines: lines.append(records(JOURNALS_2 / "hinted.journal")[1]), "its checksum"),
        (lambda lines: lines[0]["plan"]["units"].pop(), "line 1: .* its checksum"),
        (lambda lines: lines[0]["plan"]["parts"][0].update(weight=1), "line 1: .* its checksum"),
        (lambda lines: lines[0].update(version=1), "line 1: .* its checksum"),
        (lambda lines: lines[0].pop("checksum"), "line 1: .* its checksum"),
    ],
    ids=range(9),
)
def test_an_edited_journal_is_refused_and_left_untouched(journal, damage, message):
    lines = records(JOURNALS_2 / "oblong.journal")
    damage(lines)
    journal.write_bytes(content := "".join(f"{json.dumps(line)}\n" for line in lines).encode())
    with pytest.raises(InputError, match=message):
        jigsaw.count(jigsaw.read(JOURNALS_2 / "oblong.json"), journal=journal)
    assert journal.read_bytes() == content


def test_a_line_added_to_a_journal_of_version_1_cannot_be_edited_either(journal, whole):
    last = json.loads(whole[-1])
    journal.write_bytes(b"".join(whole[:-1]) + json.dumps(last | {"solutions": last["solutions"] + 4}).encode())
    with pytest.raises(InputError, match="its checksum"):
        jigsaw.count(PUZZLE, journal=journal)


def test_no_lower_bound_is_too_high_while_units_may_take_twelfths_away(journal):
    puzzle, (_, classes) = jigsaw.read(JOURNALS_2 / "hinted.json"), COUNTS_2["hinted"]
    for limit, expected in ((classes + 1, (classes, True)), (classes, (classes, False)), (2, (2, False))):
        shutil.copy(JOURNALS_2 / "hinted.journal", journal)
        assert figures(jigsaw.count(puzzle, journal=journal, limit=limit))[1:] == expected
