# Every target does its own set-up, in .venv. It needs Rust, Python 3.11 or later, make and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
DIST ?= dist
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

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

# Run a linter that a machine may lack (a minimal Rust has no rustfmt or clippy), or say that it was not run.
if_installed = @if $(1) --version >/dev/null 2>&1; then echo "$(1) $(2)"; $(1) $(2); else echo "NOT RUN: $(1) is not installed"; fi

lint: .venv/dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(call if_installed,cargo fmt,--check)
	$(call if_installed,cargo clippy,--workspace --all-targets --locked -- -D warnings)
	$(call if_installed,actionlint,.github/workflows/*.yml)

bench: build .venv/dev-tools
	$(BIN)/python benchmarks/bench.py $(ARGS)

# The wheel reuses what `build` compiled. That the sdist lacks nothing is shown by the test that installs it.
wheel: .venv/build-tools
	rm -f $(DIST)/tilewright-*.whl $(DIST)/tilewright-*.tar.gz
	$(BIN)/maturin build --release --locked --interpreter "$(PYO3_PYTHON)" --out $(DIST)
	$(BIN)/maturin sdist --out $(DIST)

# Not `maturin develop`, which would install every development tool for a mere demo. An editable install
# compiles no bytecode, and without it the command starts slowly wherever Python may not write any.
build: .venv/build-tools
	@echo "Compiling: the first time takes a minute or so."
	PATH="$(CURDIR)/$(BIN):$$PATH" MATURIN_PEP517_ARGS=--locked \
		$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	$(BIN)/python -m compileall -q python

clean:
	rm -rf .venv target dist build python/tilewright/*.so

.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

.venv/dev-tools: .venv/build-tools pyproject.toml
	$(BIN)/python -m pip install --quiet --group dev
	touch $@
