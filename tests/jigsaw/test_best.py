"""`best`: its boards against a plain exhaustive search, its promises about time, and its command."""

import json
import pickle
import random
import signal
import subprocess
import sys
import time

import pytest

import workloads
from helpers import TILEWRIGHT, interrupted_after, run
from puzzles import assorted, changed, planted, spin, touching
from tilewright import InputError, jigsaw
from tilewright.jigsaw import Hint, Puzzle

HARD_TEXT = workloads.jigsaw(16, 16, 17)
HARD = jigsaw.parse(HARD_TEXT)


def most_matched(puzzle):
    """By trying every board. None if none keeps the hints and the rim."""
    rows, cols, top = puzzle.rows, puzzle.cols, [-1]

    def ways(row, col, serial, edges):
        for turns in range(4 if puzzle.turn else 1):
            lying, outer = spin(edges, turns), (row == 0, col == cols - 1, row == rows - 1, col == 0)
            hinted = all(
                (hint[:2] == (row, col)) == (hint.serial == serial)
                and (hint.serial != serial or hint[3] in (None, turns))
                for hint in puzzle.hints
            )
            if hinted and not (puzzle.border and any(o and e != puzzle.rim for o, e in zip(outer, lying, strict=True))):
                yield lying

    options = [
        {piece: set(ways(*divmod(cell, cols), *piece)) for piece in puzzle.pieces} for cell in range(rows * cols)
    ]

    def extend(board, left, score):
        if not left:
            top[0] = max(top[0], score)
        for piece in left if score > top[0] else ():
            for lying in options[len(board)][piece]:
                lost = len(board) >= cols and board[-cols][2] != touching(puzzle, lying[0])
                lost += len(board) % cols > 0 and board[-1][1] != touching(puzzle, lying[3])
                extend([*board, lying], left - {piece}, score - lost)

    extend([], frozenset(puzzle.pieces), 2 * rows * cols - rows - cols)
    return None if top[0] < 0 else top[0]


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
    assert len(board.placements) == len(puzzle.pieces)
    assert jigsaw.score(puzzle, board.placements) == board


def test_small_puzzles_get_the_best_board_there_is(kernel):
    kinds = set()
    for seed in range(250):
        puzzle = spoilt(random.Random(seed), assorted(seed, pairs=True), seed % 5)
        if (most := most_matched(puzzle)) is None:
            with pytest.raises(InputError, match="no full board"):
                jigsaw.best(puzzle)
        else:
            board = jigsaw.best(puzzle, time_limit=None, seed=seed)
            assert board.matched == most, seed
            assert_full(puzzle, board)
        kinds.add(most and min(board.joints - most, 3))
    assert kinds == {None, 0, 1, 2, 3}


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


def test_a_start_that_has_spent_the_rims_pieces_is_still_finished():
    corner = next(piece for piece in HARD.pieces if piece.edges.count("0") == 2)
    assert_full(HARD, jigsaw.best(HARD, time_limit=0, start=[jigsaw.Placement(5, 5, corner.serial, 0, corner.edges)]))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"hints": [Hint(0, 0, 1), Hint(0, 1, 1)]}, "the hints 0,0=1 and 0,1=1 cannot both hold"),
        ({"hints": [Hint(0, 0, 1, 1)]}, "the hint 0,0=1@1 does not agree with the rim"),
        ({"hints": [Hint(0, 1, 1, 2)], "turn": False}, "pieces do not turn"),
        ({"pieces": ["0a00", "0a0a"]}, r"leaves 1 piece for 2 cells \(0,0 0,1\)"),
    ],
)
def test_it_says_why_there_is_no_full_board(changes, reason):
    with pytest.raises(InputError, match=reason):
        jigsaw.best(changed(Puzzle(1, 2, ["0a00", "000b"]), **changes))


def test_hints_that_do_not_match_each_other_only_cost_a_joint():
    assert jigsaw.best(Puzzle(1, 2, ["0a00", "000b"], hints=[Hint(0, 0, 1, 0), Hint(0, 1, 2, 0)])).matched == 0


@pytest.mark.parametrize("terms", [{"target": -1}, {"target": 1.5}, {"on_best": 3}, {"seed": "a"}, {"start": 7}])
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


def test_the_commands_target_and_start(tmp_path):
    file = tmp_path / "board.json"
    done = run("jigsaw", "best", "--time-limit", "inf", "--target", 440, "--json", "-o", file, stdin=HARD_TEXT)
    fields = json.loads(file.read_text())
    assert (done.returncode, done.stdout, fields["status"], fields["joints"]) == (0, "", "scored", 480)
    done = run("jigsaw", "best", "--time-limit", 0, "--target", 479, "--start", file, "-o", file, stdin=HARD_TEXT)
    assert done.returncode == 3 and jigsaw.score(HARD, file.read_bytes()).matched == fields["matched"] >= 440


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
