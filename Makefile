# Each target sets up .venv when it needs it. Use another Python with `make PYTHON=python3.12`.
PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev,layers
BIN = $(VENV)/bin

.PHONY: check test test-all test-lowest lint report coq picture clean

check: $(VENV)/.installed
	@$(BIN)/verify

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

test-all: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

# The oldest version of each dependency that pyproject.toml allows, in an environment of its own.
test-lowest:
	$(MAKE) VENV=.venv-lowest EXTRAS=dev PIP_CONSTRAINT=$(CURDIR)/.venv-lowest/lowest.txt .venv-lowest/lowest.txt test

$(VENV)/lowest.txt: pyproject.toml | $(BIN)/python
	sed -n 's/^    "\([a-z0-9-]*\)[>~]=\([0-9.]*\)".*/\1==\2/p' pyproject.toml >$@

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# Renews the stored certificates that are stale, and the committed report.
report: $(VENV)/.installed
	$(BIN)/verify report --store --out reports

# Has Coq check the paper and the examples. Their random entries are not covered, which is status 1.
# The gallery is left out for time: make coq EXPORTED=docs/examples/gallery
EXPORTED ?= lemmas $(wildcard docs/examples/*.claims)
coq: $(VENV)/.installed
	@rm -f build/coq/Makefile
	$(BIN)/verify export $(EXPORTED) --coq build/coq || [ $$? = 1 ]
	$(MAKE) -s -C build/coq -j "$$(getconf _NPROCESSORS_ONLN)"

# Renews the README's picture from the committed report. It needs Chromium.
picture: $(VENV)/.installed-dev
	$(BIN)/python tests/report/picture.py reports/report.html docs/report.png

# The long runs of docs/soundness.md.
soundness: $(VENV)/.installed-dev
	VERIFY_LONG=1 $(BIN)/pytest -q -s tests/soundness tests/prove/test_notes.py tests/export/test_coverage.py
	$(BIN)/python -m tests.soundness.mutation proofs
	$(BIN)/python -m tests.soundness.mutation algorithms
	$(BIN)/python -m tests.soundness.mutation evaluation

# ROWS chooses among the rows of docs/performance.md.
benchmark: $(VENV)/.installed-benchmark
	@$(BIN)/python tests/benchmarks/benchmark.py $(ROWS)

clean:
	rm -rf $(VENV) .venv-lowest .hypothesis .mypy_cache .pytest_cache .ruff_cache build dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "verify needs Python 3.11 or newer")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$(EXTRAS)]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-benchmark: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[benchmark]'
	@touch $@ $(VENV)/.installed
