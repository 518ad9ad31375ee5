# What the scripts here share: fetching tools, cross-building a wheel, and running the tests on an emulated Python.
# Each sets $platform first. The emulators assume Debian on x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."

# Downloads outlive the checkout. What is built from the sources stays in it.
cache="${XDG_CACHE_HOME:-$HOME/.cache}/tilewright"
work="$PWD/build/$platform"
host="$PWD/.venv/bin"
rust_version=1.94 # a compiler takes only the standard library of its own version, and conda-forge has both for this one

rm -rf "$work"
mkdir -p "$cache" "$work"
unset PYTHONDONTWRITEBYTECODE # without bytecode, each emulated process would compile all that it imports

debian_packages() {
    if dpkg --status "$@" >/dev/null 2>&1; then return; fi
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$EUID" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@"
}

# once STAMP COMMAND...: run the command, unless the stamp says that the same one has already run to its end.
once() {
    local stamp="$1"
    shift
    if [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$*" ]; then return; fi
    "$@"
    echo "$*" >"$stamp"
}

# conda_packages FOLDER ARGUMENT...
conda_packages() {
    once "$1/.created" conda_create "$@"
}

conda_create() {
    command -v micromamba >/dev/null || { echo "micromamba is needed: see docs/platforms.md" >&2 && exit 1; }
    rm -rf "$1"
    micromamba create --quiet --yes --no-pyc --channel conda-forge --prefix "$@"
}

# test_tools SITE_PACKAGES PIP_ARGUMENT...: the host's pip fetches them, being many times quicker than an emulated one.
test_tools() {
    local wanted
    wanted="$("$host/python" -c 'import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))
print(*project["project"]["dependencies"], *project["dependency-groups"]["test"], sep="\n")')"
    mapfile -t wanted <<<"$wanted"
    once "$1/.test-tools" pip_install --target "$@" "${wanted[@]}"
}

pip_install() {
    "$host/python" -m pip install --quiet --upgrade --no-compile --no-warn-conflicts --only-binary :all: "$@"
}

# An exported checker must run on Python 3.8. This one is the host's, which a program under QEMU can start too.
old_python() {
    conda_packages "$cache/python-3.8" python=3.8
    export TILEWRIGHT_OLD_PYTHON="$cache/python-3.8/bin/python"
}

cross_rust() {
    conda_packages "$cache/rust" "rust=$rust_version" \
        "rust-std-aarch64-unknown-linux-gnu=$rust_version" "rust-std-x86_64-pc-windows-msvc=$rust_version"
}

# cross_build TARGET MATURIN_ARGUMENT...: leaves the wheel in $work.
cross_build() {
    # That Rust would link its build scripts with a C compiler of its own.
    PATH="$host:$cache/rust/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        maturin build --release --locked --target-dir target/cross --out "$work" --target "$@"
}

# run_tests PYTHON PYTEST_ARGUMENT...: each side also writes a parcel of answers and journals for the other to check.
run_tests() {
    local python="$1" parcels="build/$platform"
    shift
    "$python" -m pip install --quiet --no-index --no-deps --force-reinstall --no-warn-script-location \
        --root-user-action ignore "$parcels"/tilewright-*.whl
    "$host/python" tests/parcel.py "$parcels/from-host"
    "$python" tests/parcel.py "$parcels/to-host"
    echo "The host, on what $platform wrote:"
    TILEWRIGHT_PARCEL="$parcels/to-host" "$host/pytest" --quiet tests/platforms/test_parcel.py
    echo "The tests on $platform:"
    TILEWRIGHT_PARCEL="$parcels/from-host" "$python" -m pytest -n auto --ignore tests/packaging \
        -p emulator_faults -o "cache_dir=.pytest_cache/$platform" "$@"
}
