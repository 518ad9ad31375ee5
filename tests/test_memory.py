"""What a control group's limit leaves for a search. The tests of `count` and `best` try a limit on address space."""

import sys

import pytest

from tilewright._base import _memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")

MIB = 1 << 20


@pytest.mark.parametrize(
    ("groups", "files", "budget"),
    [
        ("0::/job/step", {"job/step/memory.max": "max\n"}, 1024),
        ("0::/", {"memory.max": 500 * MIB, "memory.stat": f"anon {100 * MIB}\nfile {300 * MIB}\n"}, 300),
        ("0::/job/step", {"job/memory.max": 200 * MIB, "job/step/memory.max": 400 * MIB}, 150),
        ("1:cpu:/\n4:memory:/job", {"memory/job/memory.limit_in_bytes": 2**63 - 4096}, 1024),
        (
            "4:memory:/docker/unmounted",
            {"memory/memory.limit_in_bytes": 500 * MIB, "memory/memory.stat": f"rss 0\ntotal_rss {100 * MIB}\n"},
            300,
        ),
    ],
)
def test_a_search_gets_three_quarters_of_what_the_tightest_group_leaves(groups, files, budget, tmp_path, monkeypatch):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(content))
    read = _memory._text
    monkeypatch.setattr(_memory, "_text", lambda file: groups if file == "/proc/self/cgroup" else read(file))
    monkeypatch.setattr(_memory, "_CGROUP_MOUNT", str(tmp_path))
    monkeypatch.setattr(_memory, "_limited_cgroups", _memory._limited_cgroups.__wrapped__)
    assert (_memory.memory_budget(None), _memory.memory_budget(MIB)) == (budget * MIB, MIB)
