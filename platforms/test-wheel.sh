#!/bin/sh
# test-wheel.sh PYTHON FOLDER [PYTEST_ARGUMENT...]: the Python tests, on the wheel in FOLDER and in a fresh environment.
# `make test-wheel` and the workflow share this, since neither Windows nor Alpine has make.
set -eu
base="$1" folder="$2" venv=build/wheel-venv
shift 2

"$base" -m venv --clear "$venv"
python="$venv/bin/python"
[ -e "$python" ] || python="$venv/Scripts/python"
"$python" -m pip install --quiet "pip>=25.1"
"$python" -m pip install --quiet --no-compile --group test "$folder"/tilewright-*.whl
unset PYTHONDONTWRITEBYTECODE # so only what the tests import is compiled, and only once
"$python" -m pytest -n auto --ignore tests/packaging "$@"
