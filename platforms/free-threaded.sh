#!/usr/bin/env bash
# The Python tests on a wheel for CPython without the GIL. `make test-free-threaded` runs this; its arguments go to pytest.
platform=free-threaded
source "$(dirname "$0")/common.sh"

python="$cache/$platform/bin/python"
conda_packages "$cache/$platform" python-freethreading=3.14
old_python

# In a folder of its own, since PyO3 is compiled again for each interpreter.
CARGO_TARGET_DIR="target/$platform" \
    make test-wheel FOR="$python" ON="$python" DIST="$work" ARGS="${*@Q}"
