"""A real Dask scheduler and real workers, on loopback."""

import json
import socket
import subprocess
import sys

import pytest

import workloads
from batch_helpers import (
    COUNTS,
    HOPELESS,
    easy,
    line_count,
    planned_long_count,
    records,
    started,
    wait_for,
    write_files,
)
from helpers import run
from tilewright import TilewrightError, __version__, jigsaw

pytestmark = pytest.mark.xdist_group("cluster")

NO_PACKAGE = """
import sys
class Absent:
    def find_spec(name, *_):
        if name == "tilewright":
            raise ModuleNotFoundError("No module named 'tilewright'", name=name)
sys.meta_path.insert(0, Absent)
"""
ANOTHER_VERSION = "from tilewright._runners import _parcels; _parcels.VERSION = '0.0.7'"
BATCH = ("jigsaw", "batch", "in", "--results", "r")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The scheduler lacks the package, and no process can find an input by its relative path."""
    from loopback_cluster import LoopbackCluster

    with LoopbackCluster(tmp_path_factory.mktemp("cluster"), preload=NO_PACKAGE) as cluster:
        yield cluster


@pytest.fixture
def cluster(running):
    running.add_workers(*{"stays", "dies"} - set(running.workers()))
    return running


def busy(cluster):
    """How many workers are running a task. A cancelled task that runs on counts."""
    return sum(cluster.client.run(lambda dask_worker: dask_worker.state.executing_count > 0).values())


def test_batch_loses_nothing_with_a_worker_killed_midway(cluster, tmp_path):
    texts = {f"in/{n:03}": HOPELESS if n % 30 == 29 else easy(n) for n in range(300)} | {"in/bad": "?"}
    write_files(tmp_path, texts)
    with started(*BATCH, "--time-limit", 0.25, "--scheduler", cluster.address, cwd=tmp_path) as process:
        wait_for(lambda: line_count(tmp_path / "r") >= 40 and busy(cluster) == 2)
        cluster.kill_worker("dies")
        assert (process.communicate(timeout=120)[1].count("\n"), process.returncode) == (2, 2)
    lines = sorted(records(tmp_path / "r"), key=lambda line: line["input"])
    assert [line["input"] for line in lines] == list(texts)
    assert lines.pop()["error"].startswith("in/bad")
    for line in lines:
        if (text := texts[line["input"]]) == HOPELESS:
            assert line["status"] == "timeout"
        else:
            assert line["answer"] == jigsaw.format_answer(jigsaw.solve(jigsaw.parse(text)))


def test_a_count_is_exact_with_a_worker_killed_midway(cluster, tmp_path):
    units = planned_long_count(tmp_path)
    command = ("jigsaw", "count", "puzzle", "--json", "--journal", "r", "--scheduler", cluster.address)
    with started(*command, cwd=tmp_path) as process:
        wait_for(lambda: line_count(tmp_path / "r") >= 3)
        cluster.kill_worker("dies")
        out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    count = json.loads(out)
    assert (count["solutions"], count["up_to_rotation"], count["complete"]) == COUNTS["long"]
    assert sorted(line["unit"] for line in records(tmp_path / "r")[1:]) == list(range(units))


def test_a_file_of_many_is_solved_and_counted_there(cluster, tmp_path):
    texts = [*map(easy, range(10)), workloads.jigsaw(6, 6, 5)]  # the last is beyond the light count
    write_files(tmp_path, {"in/many": "".join(texts[:-1] * 40 + texts[-1:]), "in/bad": easy(1) + "2 2\n1 a b c d\n"})
    puzzles = list(map(jigsaw.parse, texts))
    assert run(*BATCH, "--scheduler", cluster.address, cwd=tmp_path).returncode == 2
    lines = sorted(records(tmp_path / "r"), key=lambda line: (line["input"], line["item"]))
    answers = [jigsaw.format_answer(jigsaw.solve(puzzle)) for puzzle in puzzles]
    assert [line.get("answer") for line in lines] == [answers[1], None, *answers[:-1] * 40, answers[-1]]
    done = run("jigsaw", "count", "in/many", "--json", "--scheduler", cluster.address, cwd=tmp_path)
    counts = [jigsaw.count(puzzle).solutions for puzzle in puzzles]
    assert [json.loads(line)["solutions"] for line in done.stdout.splitlines()] == counts[:-1] * 40 + counts[-1:]


def test_python_takes_a_client_or_its_executor_and_frees_the_workers_on_closing(cluster):
    puzzles = [jigsaw.parse(text) for text in (easy(1), easy(1), HOPELESS, HOPELESS)]
    for executor in (cluster.client, cluster.client.get_executor()):
        outcomes = jigsaw.solve_many(puzzles, executor=executor)
        assert [next(outcomes).value for _ in range(2)] == [jigsaw.solve(puzzles[0])] * 2
        wait_for(lambda: busy(cluster))
        outcomes.close()
        wait_for(lambda: not busy(cluster))


def test_the_workers_are_freed_when_the_command_is_killed(cluster, tmp_path):
    write_files(tmp_path, {"in/a": HOPELESS, "in/b": HOPELESS})
    with started(*BATCH, "--scheduler", cluster.address, cwd=tmp_path):
        wait_for(lambda: busy(cluster) == 2)
    wait_for(lambda: not busy(cluster))


@pytest.mark.parametrize(
    ("preload", "cause"),
    [(NO_PACKAGE, "it is not installed there"), (ANOTHER_VERSION, "it has version 0.0.7")],
    ids=["no package", "another version"],
)
def test_an_unfit_worker_gets_a_clear_message(running, tmp_path, preload, cause):
    write_files(tmp_path, {"in/a": easy(1)})
    running.add_workers("unfit", preload=preload)
    try:
        done = run(*BATCH, "--scheduler", running.address, cwd=tmp_path)
        assert (done.returncode, done.stderr.count("\n"), records(tmp_path / "r")) == (2, 1, [])
        assert "the worker at tcp://127.0.0.1:" in done.stderr and f"tilewright {__version__}: {cause}" in done.stderr
        with pytest.raises(TilewrightError, match=cause):  # as when it joins after the start
            list(jigsaw.solve_many([jigsaw.parse(easy(1))], executor=running.client.get_executor(workers=["unfit"])))
    finally:
        running.kill_worker("unfit")


def test_a_large_input_travels_without_dasks_warning(cluster, tmp_path):
    write_files(tmp_path, {"in/a": easy(1) + " " * 12_000_000})
    done = run(*BATCH, "--scheduler", cluster.address, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1) and "1 solved" in done.stderr


def test_another_version_of_dask_is_named_in_one_line(cluster, tmp_path):
    write_files(tmp_path, {"in/a": easy(1)})
    older = "import importlib.metadata as it; it.version = lambda name: '2023.9.9'"
    script = f"{older}; from tilewright._cli import main; main()"
    command = [sys.executable, "-c", script, *BATCH, "--scheduler", cluster.address]
    notice, summary = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()
    assert "the scheduler has distributed 20" in notice and "this machine has 2023.9.9" in notice
    assert "1 solved" in summary


def test_a_run_waits_for_workers_and_ends_clearly_when_its_scheduler_dies(tmp_path):
    from loopback_cluster import LoopbackCluster

    write_files(tmp_path, {"in/a": easy(1)})
    with LoopbackCluster(tmp_path) as empty, started(*BATCH, "--scheduler", empty.address, cwd=tmp_path) as process:
        assert "has no workers yet" in process.stderr.readline()
        wait_for(lambda: empty.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        empty.client.close()
        empty.scheduler.kill()
        err = process.communicate(timeout=120)[1]
    assert (process.returncode, err.count("\n"), records(tmp_path / "r")) == (2, 1, []) and "scheduler was lost" in err


def test_a_closed_port_gets_a_clear_message(tmp_path):
    write_files(tmp_path, {"in/a": easy(1)})
    with socket.socket() as closed:  # ours, so that nothing else can be listening there
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = run(*BATCH, "--scheduler", address, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"cannot reach the Dask scheduler at {address}" in done.stderr


@pytest.mark.parametrize(("address", "message"), [("tcp://127.0.0.1:0", "needs Dask: pip install"), ("", "an address")])
def test_without_dask_or_an_address_the_message_says_what_is_needed(tmp_path, address, message):
    write_files(tmp_path, {"in/a": easy(1)})
    script = "import sys; sys.modules['distributed'] = None; from tilewright._cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *BATCH, "--scheduler", address]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and message in done.stderr
