# Every target does its own set-up, in .venv. It needs Rust, Python 3.11 or later, make and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
DIST ?= dist
export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: demo test test-wheel lint bench wheel build clean

demo: build
	$(BIN)/tilewright jigsaw solve examples/jigsaw.txt
	$(BIN)/tilewright boards solve examples/boards.txt

test: build lint
	cargo test --workspace --exclude tilewright-bindings --locked
	$(BIN)/pytest -n auto

# The Python tests, against the wheel alone: make test-wheel ON=python3.15
ON ?= $(PYTHON)
test-wheel: wheel
	$(ON) -m venv --clear build/wheel-venv
	build/wheel-venv/bin/python -m pip install --quiet "pip>=25.1"
	build/wheel-venv/bin/python -m pip install --quiet --group test $(DIST)/tilewright-*.whl
	build/wheel-venv/bin/pytest -n auto --ignore tests/packaging $(ARGS)

lint: .venv/dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	cargo fmt --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	@if command -v actionlint; then actionlint .github/workflows/*.yml; else echo "no actionlint: workflows not linted"; fi

bench: build .venv/dev-tools
	$(BIN)/python benchmarks/bench.py $(ARGS)

# The wheel is built from the sdist, which shows that the sdist lacks nothing.
wheel: .venv/build-tools
	rm -f $(DIST)/tilewright-*.whl $(DIST)/tilewright-*.tar.gz
	$(BIN)/maturin build --release --locked --sdist --out $(DIST)

build: .venv/build-tools
	VIRTUAL_ENV="$(abspath .venv)" $(BIN)/maturin develop --release --locked --quiet

clean:
	rm -rf .venv target dist build python/tilewright/*.so

.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

.venv/dev-tools: .venv/build-tools pyproject.toml
	$(BIN)/python -m pip install --quiet --group dev
	touch $@
