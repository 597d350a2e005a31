# `make PYTHON=/path/to/python3.14` picks the CPython to embed. Otherwise one is found or installed.
PYTHON ?= $(PYO3_PYTHON)
unexport PYO3_PYTHON

FRAMEDIFF := target/release/framediff
LINTERS := .tools/linters
EMBEDDED = $$(sed -n 's/^PYO3_PYTHON = "\(.*\)"$$/\1/p' .cargo/config.toml)

.PHONY: bench build conformance fuzz mutants test lint python clean

build: python
	cargo build --release --locked --package framediff

conformance: build
	$(FRAMEDIFF) check
	$(FRAMEDIFF) fuzz --seed 1 --time 20s

bench: build
	"$(EMBEDDED)" bench/engine_speed.py $(FRAMEDIFF)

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
test: lint
	@scripts/install-python 3.14.0 >/dev/null
	@scripts/install-python 3.13.16 >/dev/null
	cargo test --locked --workspace

lint: python $(LINTERS)/bin/mypy
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/build.rs fuzz/fuzz_targets/*.rs
	cargo clippy --locked --workspace --all-targets -- -D warnings
	$(LINTERS)/bin/ruff check
	$(LINTERS)/bin/ruff format --check
	$(LINTERS)/bin/mypy

python:
	@scripts/setup-python "$(PYTHON)"

$(LINTERS)/bin/mypy: | python
	"$(EMBEDDED)" -m venv --clear $(LINTERS)
	$(LINTERS)/bin/python -m pip install --quiet --disable-pip-version-check ruff==0.16.9 mypy==1.20.0

clean:
	cargo clean
	rm -rf .tools .cargo/config.toml
