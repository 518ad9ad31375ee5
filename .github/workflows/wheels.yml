name: wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # One abi3 wheel a platform, built and tested on that platform's own processor.
  wheel:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86-64, runner: ubuntu-24.04 }
          - { platform: linux-arm, runner: ubuntu-24.04-arm }
          - { platform: macos-x86-64, runner: macos-15-intel }
          - { platform: macos-arm, runner: macos-15 }
          - { platform: windows-x86-64, runner: windows-2025 }
          - { platform: windows-arm, runner: windows-11-arm }
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        id: oldest
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2014"
          rust-toolchain: stable
      - uses: actions/setup-python@v6
        id: newest
        with:
          python-version: "3.x"
          check-latest: true
      - name: Test the wheel on the oldest and the newest CPython
        env:
          OLDEST: ${{ steps.oldest.outputs.python-path }}
          NEWEST: ${{ steps.newest.outputs.python-path }}
        run: |
          for python in "$OLDEST" "$NEWEST"; do
            "$python" -m pip install "pip>=25.1"
            "$python" -m pip install --group test dist/*.whl
            "$python" -m pytest -n auto --ignore tests/packaging
          done
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.platform }}
          path: dist/*.whl
          if-no-files-found: error

  # The linters, the Rust tests, and installing from the sdist and from a git URL.
  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make test
      - run: .venv/bin/maturin sdist --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error
