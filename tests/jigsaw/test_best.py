"""`best`: its boards against the reference, its promises about time and memory, its file, and clusters."""

import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import workloads
from helpers import ROOT, TILEWRIGHT, interrupted_after, run
from puzzles import changed, mixed, planted, planted_in, random_outline, verify_placements
from tilewright import InputError, TilewrightError, _native, jigsaw
from tilewright._cli import best as command
from tilewright._cli import main
from tilewright.jigsaw import Hint, Puzzle, _best, reference

HARD_TEXT = workloads.jigsaw(16, 16, 17)
HARD = jigsaw.parse(HARD_TEXT)
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")


def spoilt(rng, puzzle, times):
    """With some labels changed at random, to the rim's or from it too."""
    labels = sorted({label for piece in puzzle.pieces for label in piece.edges})
    edges = [list(piece.edges) for piece in puzzle.pieces]
    for _ in range(times):
        row, side = rng.choice(edges), rng.randrange(4)
        if row[side] != puzzle.rim or rng.random() < 0.1:
            row[side] = rng.choice(labels)
    return changed(puzzle, pieces=[(piece.serial, new) for piece, new in zip(puzzle.pieces, edges, strict=True)])


def assert_full(puzzle, board):
    assert len(board.placements) == len(puzzle._places)
    assert verify_placements(puzzle, board.placements, perfect=False) == board.matched


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_small_puzzles_of_any_variants_get_the_best_board_there_is(monkeypatch):
    kinds = set()
    for seed in range(300):
        puzzle = spoilt(random.Random(seed), mixed(seed, most_cells=6), seed % 5)
        most = reference.best_score(puzzle)
        # Without `solve`, the beam must find the perfect boards too, and prove its own results.
        monkeypatch.setenv("TILEWRIGHT_WITHOUT", "solve" * (seed % 2))
        for kernel in _native.kernels():
            monkeypatch.setenv("TILEWRIGHT_KERNEL", kernel)
            if most is None:
                with pytest.raises(InputError, match="no full board"):
                    jigsaw.best(puzzle)
            else:
                board = jigsaw.best(puzzle, time_limit=None, seed=seed)
                assert board.matched == most, seed
                assert_full(puzzle, board)
        kinds.add(None if most is None else min(board.joints - most, 3))
    assert kinds == {None, 0, 1, 2, 3}


@pytest.mark.parametrize("seed", range(18))
def test_outlines_spare_pieces_and_reuse_keep_their_rules_from_any_start(seed, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_WITHOUT", "solve")
    rng, usage = random.Random(seed), [{}, {"spare": True}, {"reuse": True}][seed % 3]
    variants = {"turn": seed % 4 > 0, "border": seed % 5 > 0, "extra": 9 * bool(usage), "zero_inside": seed % 2 == 1}
    outline = ["".join(mark * 3 for mark in row) for row in random_outline(rng, 16) for _ in range(3)]
    puzzle, seen = planted_in(rng, outline, 14, hints=seed % 4, **variants, **usage), []
    board = jigsaw.best(puzzle, time_limit=0.02, on_best=seen.append)
    assert jigsaw.best(puzzle, time_limit=0, start=board) == board
    for each in [*seen, jigsaw.best(puzzle, time_limit=0, start=board.placements[::2])]:
        assert_full(puzzle, each)


@pytest.mark.parametrize("seed", range(24))
def test_every_variant_keeps_its_hints_and_rim(seed):
    rng = random.Random(seed)
    variants = {"turn": seed % 2 == 0, "border": seed % 3 > 0, "match": rng.choice(["same", "opposite"])}
    rows, cols = rng.choice([(1, 40), (2, 20), (25, 3), (9, 9), (7, 12)])
    puzzle = planted(rng, rows, cols, rng.choice([2, 8, 60]), hints=seed % 7, zero_inside=seed % 4 == 1, **variants)
    free = [piece for piece in puzzle.pieces if "0" not in piece.edges][:12]
    pieces = [(serial, rng.sample(edges, 4) if (serial, edges) in free else edges) for serial, edges in puzzle.pieces]
    puzzle, seen = changed(puzzle, pieces=pieces), []
    board = jigsaw.best(puzzle, time_limit=0.03, on_best=seen.append)
    for each in seen:
        assert_full(puzzle, each)
    assert seen[-1] == board and [each.matched for each in seen] == sorted({each.matched for each in seen})


def test_no_time_still_gives_a_full_board_at_the_largest_size():
    puzzle = planted(random.Random(1), 64, 64, 40)
    assert_full(puzzle, jigsaw.best(puzzle, time_limit=0))


def test_more_time_or_more_threads_only_show_more_of_one_sequence():
    def boards(**terms):
        seen = []
        jigsaw.best(HARD, on_best=seen.append, seed=3, **terms)
        return seen

    longest = boards(time_limit=None, target=450, threads=1)
    assert longest[-2].matched < 450 <= longest[-1].matched
    assert boards(time_limit=None, target=450, threads=3) == longest
    assert boards(time_limit=0) == longest[:1]


def test_no_task_of_solve_holds_up_the_beams():
    """This puzzle's walk has slices far larger than their forecast."""

    def watch(progress):
        assert progress.nodes < 2e8

    puzzle = jigsaw.generate(16, 16, labels=17)
    assert jigsaw.best(puzzle, time_limit=None, target=459, threads=1, progress=watch).matched >= 459


def test_it_stops_at_a_perfect_board():
    puzzle = jigsaw.parse(workloads.jigsaw(10, 10, 5))
    board = jigsaw.best(puzzle, time_limit=None)
    assert board.matched == board.joints == 180
    assert jigsaw.check(puzzle, jigsaw.Solution(10, 10, board.placements))


def test_a_start_is_kept_finished_and_improved():
    good = jigsaw.best(HARD, time_limit=None, target=445)
    assert jigsaw.best(HARD, time_limit=0, start=good) == good
    assert jigsaw.best(HARD, time_limit=None, start=good, target=good.matched + 1).matched > good.matched
    finished = jigsaw.best(HARD, time_limit=0, start=good.placements[:200])
    assert finished.placements[:200] == good.placements[:200]
    assert_full(HARD, finished)
    with pytest.raises(InputError, match="no piece has the serial 999"):
        jigsaw.best(HARD, start=[good.placements[0]._replace(serial=999)])


def test_a_run_from_a_start_does_not_repeat_the_work_that_made_it():
    first, again = [], []
    jigsaw.best(HARD, time_limit=None, target=445, on_best=first.append)
    jigsaw.best(HARD, time_limit=None, target=445, on_best=again.append, start=first[0])
    assert set(first) & set(again) == {first[0]}


def test_a_start_that_has_spent_the_rims_pieces_is_still_finished():
    corner = next(piece for piece in HARD.pieces if piece.edges.count("0") == 2)
    assert_full(HARD, jigsaw.best(HARD, time_limit=0, start=[jigsaw.Placement(5, 5, corner.serial, 0, corner.edges)]))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"hints": [Hint(0, 0, 1), Hint(0, 1, 1)]}, "the hints 0,0=1 and 0,1=1 cannot both hold"),
        ({"hints": [Hint(0, 0, 1, 1)]}, "the hint 0,0=1@1 does not agree with the rim"),
        ({"hints": [Hint(0, 1, 1, 2)], "turn": False}, "pieces do not turn"),
        ({"outline": [".?"], "pieces": ["0000"]}, "and on none that faces a `\\?`"),
        ({"pieces": ["0a00", "0a0a"]}, r"leaves 1 piece for 2 cells \(0,0 0,1\)"),
    ],
)
def test_it_says_why_there_is_no_full_board(changes, reason):
    with pytest.raises(InputError, match=reason):
        jigsaw.best(changed(Puzzle(1, 2, ["0a00", "000b"]), **changes))


def test_hints_that_do_not_match_each_other_only_cost_a_joint():
    assert jigsaw.best(Puzzle(1, 2, ["0a00", "000b"], hints=[Hint(0, 0, 1, 0), Hint(0, 1, 2, 0)])).matched == 0


@pytest.mark.parametrize(
    "terms",
    [{"target": -1}, {"target": 1.5}, {"on_best": 3}, {"seed": "a"}, {"start": 7}, {"memory": 0}, {"executor": 3}],
)
def test_bad_arguments(terms):
    with pytest.raises(InputError):
        jigsaw.best(HARD, **terms)


def test_callbacks_and_ctrl_c_end_it():
    for name in "on_best", "progress":
        with pytest.raises(ZeroDivisionError):
            jigsaw.best(HARD, time_limit=None, **{name: lambda _: 1 / 0})
    with pytest.raises(KeyboardInterrupt), interrupted_after(0.1):
        jigsaw.best(HARD, time_limit=None)


def test_a_scored_board_is_a_value():
    board = jigsaw.best(HARD, time_limit=0)
    assert (board.rows, board.cols, board.joints) == (16, 16, 480)
    assert pickle.loads(pickle.dumps(board)) == board and len({board, jigsaw.best(HARD, time_limit=0)}) == 1
    with pytest.raises(AttributeError):
        board.matched = 480


@pytest.mark.parametrize("style", [(), ("--json",), ("--to", "url")])
def test_the_command_prints_a_board_that_scores_what_it_says(style):
    done = run("jigsaw", "best", "--time-limit", 0, *style, stdin=HARD_TEXT)
    assert (done.returncode, done.stderr) == (0, f"{jigsaw.score(HARD, done.stdout).matched} of 480\n")


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Runs `best puzzle.txt` with more words, in a folder that has that file, and gives the exit code."""
    monkeypatch.chdir(tmp_path)
    Path("puzzle.txt").write_text(HARD_TEXT)
    return lambda words: main(["jigsaw", "best", "puzzle.txt", *words.split()])


def matched_in(file, puzzle=HARD):
    return jigsaw.score(puzzle, Path(file).read_bytes()).matched


def test_the_commands_target_and_statistics(call):
    assert call("--time-limit inf --target 456 -o board.json") == 0
    fields = json.loads(Path("board.json").read_text())
    assert (fields["status"], fields["joints"], fields["matched"] >= 456) == ("scored", 480, True)
    assert all(fields["techniques"][name]["nodes"] > 0 for name in ("beam", "tearing", "solve"))
    assert fields["techniques"]["beam"]["wins"] > 1 and fields["techniques"]["solve"]["wins"] == 0
    assert call("--time-limit 0 --target 479 --start board.json -o board.json") == 3
    assert matched_in("board.json") == fields["matched"]


@pytest.mark.parametrize("style", ["", "--json", "--to url"])
def test_the_file_is_carried_on_from_and_never_gets_worse(call, style, monkeypatch):
    assert call(f"--time-limit inf --target 445 -o good {style}") == call("--time-limit 0 -o poor") == 0
    good, written, write = matched_in("good"), [], command.write

    def watched(file, chunks, sync):
        written.append((jigsaw.score(HARD, chunks[0]).matched, sync))
        write(file, chunks, sync=sync)

    monkeypatch.setattr(command, "write", watched)
    assert call("--time-limit 0 -o good") == call("--time-limit 0 -o good --start poor") == 0
    assert call("--time-limit 0 -o poor --start good") == 0
    assert set(written) == {(good, True)} and matched_in("poor") == good


def test_a_night_that_gained_nothing_is_not_repeated(call, monkeypatch):
    seeds, checked = [], _best.Goal.checked
    monkeypatch.setattr(_best.Goal, "checked", lambda *terms: seeds.append(terms[1]) or checked(*terms))
    for night, words in enumerate(["", "", "", "--seed 5"]):
        assert call(f"--time-limit 0 -o board {words}") == 0
        os.utime("board", (1e9 + 86400 * night,) * 2)
    assert len(set(seeds)) == 4 and seeds[::3] == [0, 5]


def test_a_better_board_from_another_search_is_left_in_the_file(call, monkeypatch, capsys):
    assert call("--time-limit inf --target 445 -o good") == 0
    run_search = _best.Climb.run
    monkeypatch.setattr(_best.Climb, "run", lambda *terms: shutil.copy("good", "board") and run_search(*terms))
    assert call("--time-limit 0 -o board") == 0
    assert matched_in("board") == matched_in("good") and "holds a better board" in capsys.readouterr().err


def test_if_the_file_becomes_unfit_the_board_is_printed(call, monkeypatch, capsys):
    run_search = _best.Climb.run
    monkeypatch.setattr(_best.Climb, "run", lambda *terms: Path("board").write_text("notes") and run_search(*terms))
    assert call("--time-limit 0 -o board") == 2
    assert Path("board").read_text() == "notes" and jigsaw.score(HARD, capsys.readouterr().out).matched > 0


def test_it_advises_on_halves_that_were_read_as_plain_labels(call, capsys):
    puzzle = changed(planted(random.Random(1), 3, 3, 4, match="opposite"), match="same")
    with pytest.warns(UserWarning, match="opposite"):
        jigsaw.best(puzzle, time_limit=0)
    Path("puzzle.txt").write_text(jigsaw.format_input(puzzle))
    assert call("--time-limit 0") == 0 and "--match opposite" in capsys.readouterr().err


def test_a_map_of_wang_tiles_is_filled_perfectly():
    board = jigsaw.best(jigsaw.parse(workloads.terrain(40, 6, 10)), time_limit=None)
    assert board.matched == board.joints


@pytest.mark.parametrize("contents", [b"my notes\n", b"impossible\n", b"\x89PNG\0\0", b"{}", b"1 0 a b 0\n" * 256])
def test_a_file_with_no_board_of_this_puzzle_is_left_alone(call, contents, capsys):
    Path("board").write_bytes(contents)
    assert call("--time-limit 0 -o board") == 2
    assert Path("board").read_bytes() == contents and "no board of this puzzle" in capsys.readouterr().err
    Path("board").write_bytes(b"")
    assert call("--time-limit 0 -o board") == 0 and matched_in("board") > 0


@pytest.mark.parametrize("name", ["board.txt", "link.txt", "board.json"])
def test_a_board_that_the_last_release_saved_is_carried_on_from(call, name):
    shutil.copytree(ROOT / "tests" / "samples" / "best-0.2", ".", dirs_exist_ok=True)
    puzzle = jigsaw.read("puzzle.txt")
    saved = jigsaw.score(puzzle, Path(name).read_bytes())
    assert call(f"--time-limit 0 -o {name}") == 0
    assert jigsaw.score(puzzle, Path(name).read_bytes()) == saved and saved.matched == 129


@pytest.mark.parametrize("name", ["board.txt", "link.txt", "board.json"])
def test_so_is_its_board_of_a_link_that_numbers_the_pieces_from_zero(call, capsys, name):
    shutil.copytree(ROOT / "tests" / "samples" / "best-0.2" / "from-zero", ".", dirs_exist_ok=True)
    assert main(["jigsaw", "score", "puzzle.txt", name]) == 0 and "17 of 17" in capsys.readouterr().out
    assert main(["jigsaw", "check", "puzzle.txt", name]) == 0
    assert main(["jigsaw", "draw", "puzzle.txt", "--answer", name, "-o", "old.svg"]) == 0
    assert call(f"--time-limit 0 --start {name} -o new.txt") == call(f"--time-limit 0 -o {name}") == 0
    assert main(["jigsaw", "draw", "puzzle.txt", "--answer", "new.txt", "-o", "new.svg"]) == 0
    assert Path("old.svg").read_text() == Path("new.svg").read_text()
    puzzle = jigsaw.read("puzzle.txt")
    assert matched_in(name, puzzle) == matched_in("new.txt", puzzle) == 17


def test_no_other_puzzle_takes_places_for_serials():
    folder = ROOT / "tests" / "samples" / "best-0.2" / "from-zero"
    link, board = jigsaw.read(folder / "puzzle.txt"), (folder / "board.txt").read_text()
    assert not jigsaw.check(jigsaw.parse(jigsaw.format_input(link)), board).ok
    assert not jigsaw.check(link, board.replace("1 0 3 4 0", "2 0 3 4 0")).ok


def test_little_memory_only_narrows_the_beams():
    assert_full(HARD, jigsaw.best(HARD, time_limit=0.05, memory=1))
    assert jigsaw.best(HARD, time_limit=None, target=450, memory=1 << 20).matched >= 450


LIMITED = """
import resource, sys
from tilewright._cli import best, main
from tilewright.jigsaw import _best
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (10 << 20),) * 2)
if sys.argv[1] == "unaware":
    _best.memory_budget = lambda *_: 1 << 30
sys.exit(main(["jigsaw", "best", "--json", "--threads", "1", "--time-limit", sys.argv[2]]))
"""


@linux
@pytest.mark.parametrize(("mode", "seconds", "code"), [("aware", "1.5", 0), ("unaware", "100", 2)])
def test_it_fits_the_process_limit_or_else_gives_the_board_so_far(mode, seconds, code):
    done = subprocess.run(
        [sys.executable, "-c", LIMITED, mode, seconds], input=HARD_TEXT, capture_output=True, text=True
    )
    assert (done.returncode, "refused memory" in done.stderr) == (code, code == 2), done.stderr
    assert jigsaw.score(HARD, done.stdout).matched > 440


@pytest.fixture
def turns(monkeypatch):
    """The turns that workers have begun, which are short. Those whose number is in `turns.lost` kill their worker."""

    class Turns(list):
        lost = ()

    def watched(turn, *terms):
        with lock:
            begun.append(turn)
            if len(begun) in begun.lost:
                raise OSError("the worker is gone")
        return take(turn, *terms)

    begun, lock, take = Turns(), threading.Lock(), _best._Turn.__call__
    monkeypatch.setattr(_best._Turn, "__call__", watched)
    monkeypatch.setattr(_best, "_SHORTEST_TURN", 0.02)
    return begun


def test_workers_search_from_different_seeds_share_the_best_and_may_be_lost(turns):
    seen, turns.lost = [], (1, 2, 5)
    with ThreadPoolExecutor(2) as pool:
        board = jigsaw.best(HARD, time_limit=None, target=455, executor=pool, on_best=seen.append)
    assert_full(HARD, board)
    assert board == seen[-1] and [each.matched for each in seen] == sorted({each.matched for each in seen})
    assert board.matched >= 455 and len({turn.goal.seed for turn in turns}) == len(turns) > 2
    assert all(turn.start in seen for turn in turns) and turns[-1].start != seen[0]


def test_a_cluster_ends_at_the_time_limit_at_a_proof_or_when_every_turn_fails(turns):
    with ThreadPoolExecutor(2) as pool:
        assert_full(HARD, jigsaw.best(HARD, time_limit=0.05, executor=pool))
        small = Puzzle(1, 4, ["0a00", "0b0c", "0c0b", "000d"])
        assert jigsaw.best(small, time_limit=None, executor=pool).matched == 1
        turns.lost = range(1000)
        with pytest.raises(OSError, match="the worker is gone"):
            jigsaw.best(HARD, time_limit=None, executor=pool)
    with pytest.raises(TilewrightError, match="takes no more work"):
        jigsaw.best(HARD, executor=pool)


def test_the_command_runs_on_a_dask_cluster(call):
    distributed = pytest.importorskip("distributed")
    terms = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **terms) as cluster:
        words = ["--time-limit", "inf", "--target", 450, "--scheduler", cluster.scheduler_address, "-o", "board.json"]
        assert run("jigsaw", "best", "puzzle.txt", *words).returncode == 0
    assert matched_in("board.json") >= 450


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_a_run_that_is_ended_leaves_its_best_board(tmp_path, ending):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows sends Ctrl-C only to a whole console")
    puzzle, file = tmp_path / "puzzle.txt", tmp_path / "board.txt"
    puzzle.write_text(HARD_TEXT)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's children would ignore it
    command = [*TILEWRIGHT, "jigsaw", "best", puzzle, "--time-limit", "100", "--threads", "1", "-o", file]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        while not file.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill() if ending == "kill" else process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    board = jigsaw.score(HARD, file.read_bytes())
    assert len(board.placements) == 256
    assert ending == "kill" or (process.returncode, said) == (130, f"{board.matched} of 480\n")
