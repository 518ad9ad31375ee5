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
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  # Pinned, since each new clippy finds fault with code that passed. pyproject.toml pins Python's linters.
  RUST: "1.95.0"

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
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        id: oldest
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2014"
          rust-toolchain: ${{ env.RUST }}
      - uses: actions/setup-python@v7
        id: newest
        with:
          python-version: "3.x"
          check-latest: true
      - name: Test the wheel on the oldest and the newest CPython
        env:
          OLDEST: ${{ steps.oldest.outputs.python-path }}
          NEWEST: ${{ steps.newest.outputs.python-path }}
        run: |
          sh platforms/test-wheel.sh "$OLDEST" dist
          sh platforms/test-wheel.sh "$NEWEST" dist
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.platform }}
          path: dist/*.whl
          if-no-files-found: error

  # For Alpine and others whose C library is musl. No runner has it, so the tests run in a container.
  musllinux:
    name: musllinux-${{ matrix.processor }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { processor: x86_64, runner: ubuntu-24.04 }
          - { processor: aarch64, runner: ubuntu-24.04-arm }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.processor }}-unknown-linux-musl
          args: --release --locked --out dist
          manylinux: musllinux_1_2
          rust-toolchain: ${{ env.RUST }}
      - name: Test the wheel on Alpine
        run: >
          docker run --rm --init --volume "$PWD:/source" --workdir /source python:3-alpine
          sh -c "apk add build-base linux-headers && sh platforms/test-wheel.sh python dist"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-musllinux-${{ matrix.processor }}
          path: dist/*.whl
          if-no-files-found: error

  # CPython without the GIL cannot load an abi3 wheel. This one is for a single version of it.
  free-threaded:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        id: python
        with:
          python-version: "3.14t"
          update-environment: false
      - run: rustup toolchain install "$RUST" --profile minimal && rustup override set "$RUST"
      - env:
          FREE_THREADED: ${{ steps.python.outputs.python-path }}
        run: make test-wheel FOR="$FREE_THREADED" ON="$FREE_THREADED"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-free-threaded
          path: dist/*.whl
          if-no-files-found: error

  # The linters, the Rust tests, and installing from the sdist and from a git URL.
  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        id: judge
        with:
          python-version: "3.8"
          update-environment: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUST" --profile minimal --component clippy,rustfmt && rustup override set "$RUST"
      - run: make test
        env:
          TILEWRIGHT_OLD_PYTHON: ${{ steps.judge.outputs.python-path }}
      - run: .venv/bin/maturin sdist --out dist
      - name: The tag names the version that was built
        if: github.ref_type == 'tag'
        run: test -f "dist/tilewright-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-source
          path: dist/*.tar.gz
          if-no-files-found: error

  # The oldest Rust that Cargo.toml names, the oldest CPython, and the oldest version of each dependency.
  oldest:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: |
          oldest=$(sed -En 's/^rust-version = "([0-9.]+)".*/\1/p' Cargo.toml)
          rustup toolchain install "$oldest" --profile minimal
          rustup override set "$oldest"
      - run: make test-oldest

  # Trusted publishing stores no token. Only this job may prove its identity, and it runs none of the project's code.
  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [wheel, musllinux, free-threaded, source, oldest]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
