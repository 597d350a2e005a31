# `make PYTHON=/path/to/python3.14` picks the CPython to embed. Otherwise one is found or installed.
PYTHON ?= $(PYO3_PYTHON)
unexport PYO3_PYTHON

FRAMEDIFF := target/release/framediff
VENV := .tools/venv
PINS := maturin==1.17.3 mypy==1.20.0 playwright==1.66.1 ruff==0.16.9
EMBEDDED = $$(sed -n 's/^PYO3_PYTHON = "\(.*\)"$$/\1/p' .cargo/config.toml)
MATURIN = $(VENV)/bin/maturin build --interpreter "$(EMBEDDED)"

.PHONY: bench build conformance fuzz mutants reports test lint python clean wheel wheel-test

build: python
	cargo build --release --locked --package framediff

conformance: build
	$(FRAMEDIFF) check
	$(FRAMEDIFF) fuzz --seed 1 --time 20s

wheel: python $(VENV)/bin/maturin
	$(MATURIN) --release --out dist

# Unoptimised, since the tests have built most of that already.
wheel-test: python $(VENV)/bin/maturin
	rm -rf target/test-wheel
	$(MATURIN) --out target/test-wheel
	scripts/test-wheel $(VENV)/bin/python target/test-wheel/*.whl

reports: build
	scripts/reports $(FRAMEDIFF)

bench: build
	cargo build --release --locked --package framediff --examples
	"$(EMBEDDED)" bench/main.py $(PARTS)

TIME ?= 10m
fuzz: build .tools/bin/cargo-fuzz
	scripts/fuzz $(TIME) $(TARGETS)

COUNT ?= 80
SEED ?= 1
mutants: python .tools/bin/cargo-mutants
	PYO3_PYTHON="$(EMBEDDED)" scripts/mutants $(COUNT) $(SEED) $(OPTIONS)

.tools/bin/cargo-%:
	cargo install --locked --debug --root .tools cargo-$*

# The tests judge two other releases, and would install them on first need.
test: lint $(VENV)/bin/playwright
	@scripts/install-python 3.14.0 >/dev/null
	@scripts/install-python 3.13.16 >/dev/null
	cargo test --locked --workspace
	CHROMIUM="$$(scripts/find-chromium)" && export CHROMIUM && \
	FRAMEDIFF=target/debug/framediff $(VENV)/bin/python harness/tests/page/test_page.py

lint: python $(VENV)/bin/mypy $(VENV)/bin/ruff
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/build.rs fuzz/fuzz_targets/*.rs
	cargo clippy --locked --workspace --all-targets -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

python:
	@scripts/setup-python "$(PYTHON)"

$(VENV)/bin/pip: | python
	"$(EMBEDDED)" -m venv --clear $(VENV)

$(VENV)/bin/%: | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check $(filter $*==%,$(PINS))

clean:
	cargo clean
	rm -rf .tools dist .cargo/config.toml
