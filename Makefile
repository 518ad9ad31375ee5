# Every target does its own set-up, in .venv. It needs Rust, Python 3.11 or later, make and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
DIST ?= dist
IN_VENV := PATH="$(CURDIR)/$(BIN):$$PATH"
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python
# The tools are installed without bytecode. What is imported of them is compiled once, if Python may keep it.
unexport PYTHONDONTWRITEBYTECODE

# Zig links against glibc 2.17, which manylinux2014 asks for, however new this machine's own is.
# It must be made to use the system's unwinder. Python ends a daemon thread through that one, and with Zig's own in the
# wheel, a thread that was in the engine would crash the process as it exits.
ifeq ($(shell uname -s),Linux)
PORTABLE := --zig --compatibility manylinux2014
LIBGCC := $(realpath $(shell $(CC) -print-file-name=libgcc_s.so.1))
UNWINDER := RUSTFLAGS="$$RUSTFLAGS $(addprefix -Clink-arg=,$(LIBGCC))"
endif

.PHONY: demo test test-rust test-wheel test-oldest test-arm test-windows test-free-threaded
.PHONY: lint lint-python lint-rust lint-workflow bench wheel build clean

demo: build
	$(BIN)/tilewright jigsaw solve examples/jigsaw.txt
	$(BIN)/tilewright boards solve examples/boards.txt

# Installing, building and linting leave a core idle for much of the time, which Rust's checks put to use.
test: .venv/build-tools
	nice $(MAKE) lint-rust test-rust & trap wait EXIT; $(MAKE) .venv/wheel-tools lint-python lint-workflow && wait $$!
	$(BIN)/pytest -n auto

test-rust:
	cargo test --tests --workspace --exclude tilewright-bindings --locked

# The Python tests, against the wheel alone: make test-wheel ON=python3.15
ON ?= $(PYTHON)
test-wheel: wheel
	platforms/test-wheel.sh "$(ON)" $(DIST) $(ARGS)

# The same, with each dependency at the oldest version that pyproject.toml allows.
test-oldest: wheel
	mkdir -p build
	sed -En '/^(dependencies|cluster|image|testing) = /p' pyproject.toml | grep -Eo '[][a-z]+>=[0-9.]+' | \
		sed -E 's/(\[.*\])?>=/==/' >build/oldest.txt
	PIP_CONSTRAINT=build/oldest.txt platforms/test-wheel.sh "$(ON)" $(DIST) $(ARGS)

# The same on other platforms. docs/platforms.md says what each installs.
test-arm: .venv/wheel-tools
test-arm test-windows: build .venv/dev-tools
	platforms/$(@:test-%=%).sh $(ARGS)

test-free-threaded:
	platforms/free-threaded.sh $(ARGS)

# Run a linter that a machine may lack (a minimal Rust has no rustfmt or clippy), or say that it was not run.
if_installed = @if $(1) --version >/dev/null 2>&1; then echo "$(1) $(2)"; $(1) $(2); else echo "NOT RUN: $(1) is not installed"; fi

lint: lint-python lint-rust lint-workflow

lint-python: build .venv/dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest tilewright._native
	$(BIN)/lint-imports

lint-rust: .venv/build-tools
	$(call if_installed,cargo fmt,--check)
	$(call if_installed,cargo clippy,--workspace --all-targets --locked -- -D warnings)

lint-workflow:
	$(call if_installed,actionlint,.github/workflows/*.yml)

bench: build .venv/dev-tools
	$(BIN)/python benchmarks/bench.py $(ARGS)

# The wheel reuses what `build` compiled. That the sdist lacks nothing is shown by the test that installs it.
# Only a free-threaded Python needs a wheel of its own: make wheel FOR=python3.14t
FOR ?= $(PYO3_PYTHON)
wheel: .venv/wheel-tools
	rm -f $(DIST)/tilewright-*.whl $(DIST)/tilewright-*.tar.gz
	$(IN_VENV) $(UNWINDER) maturin build --release --locked $(PORTABLE) --interpreter "$(FOR)" --out $(DIST)
ifdef PORTABLE
	$(BIN)/auditwheel show $(DIST)/tilewright-*.whl | tr '\n' ' ' | grep -Eo 'following +platform +tag: +"manylinux_2_17_\w+"'
endif
	$(BIN)/maturin sdist --out $(DIST)

# Not `maturin develop`, which would install every development tool for a mere demo. An editable install
# compiles no bytecode, and without it the command starts slowly wherever Python may not write any.
# Once Zig is there it links this build too, so that the tests and the wheel share one compilation.
build: .venv/build-tools
	@echo "Compiling: the first time takes a minute or so."
	$(IN_VENV) $(UNWINDER) MATURIN_PEP517_ARGS="--locked $$(test ! -e .venv/wheel-tools || echo $(PORTABLE))" \
		$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	$(BIN)/python -m compileall -q python

clean:
	rm -rf .venv target dist build python/tilewright/*.so

.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

.venv/dev-tools: .venv/build-tools pyproject.toml
	$(BIN)/python -m pip install --quiet --no-compile --group dev
	touch $@

.venv/wheel-tools: .venv/build-tools
ifdef PORTABLE
	$(BIN)/python -m pip install --quiet --no-compile auditwheel ziglang
endif
	touch $@
