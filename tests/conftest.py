import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from helpers import ROOT, build_baseline
from tilewright import _native

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts a background job with Ctrl-C ignored


KERNELS = ["avx512", "avx2", "portable"]


def pytest_terminal_summary(terminalreporter):
    for name in KERNELS:
        if name not in _native.kernels():
            terminalreporter.write_line(f"NOT TESTED: this processor lacks the {name} kernel")


@pytest.fixture(params=KERNELS)
def kernel(request, monkeypatch):
    """Run the test on each kernel, in this process and in those it starts."""
    if request.param not in _native.kernels():
        pytest.skip(f"this processor lacks {request.param}")
    monkeypatch.setenv("TILEWRIGHT_KERNEL", request.param)
    return request.param


@pytest.fixture(scope="session")
def public_data() -> Path:
    """The folder with `codejam/` and `owen/`."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        absent = pytest.fail if os.environ.get("TILEWRIGHT_REQUIRE_DATA") else pytest.skip
        absent("the public data is not in ../shared/data: docs/benchmarks.md says where it comes from")
    return folder


@pytest.fixture(scope="session")
def baseline(tmp_path_factory):
    """`baseline("boards")` is the path of that compiled C program."""
    folder = tmp_path_factory.mktemp("baselines")
    return lambda name: build_baseline(name, folder)
