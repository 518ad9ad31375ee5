"""The tests that an emulator cannot run, and why. `make test-arm` and `make test-windows` load this plugin."""

import sys

import pytest

# Each reason, with the names of the tests that it excuses.
QEMU = {}
WINE = {}


def pytest_collection_modifyitems(items):
    for reason, names in (WINE if sys.platform == "win32" else QEMU).items():
        for item in items:
            if item.originalname in names:
                item.add_marker(pytest.mark.skip(reason))
