# Each target sets up .venv when it needs it. Use another Python with `make PYTHON=python3.12`.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: check test lint report picture clean

check: $(VENV)/.installed
	@$(BIN)/verify

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Renews the stored certificates that are stale, and the committed report.
report: $(VENV)/.installed
	$(BIN)/verify report --store --out reports

# Renews the README's picture from the committed report. It needs Chromium.
picture: $(VENV)/.installed-dev
	$(BIN)/python tests/report/picture.py reports/report.html docs/report.png

# The long runs of docs/soundness.md.
soundness: $(VENV)/.installed-dev
	VERIFY_LONG=1 $(BIN)/pytest -q -s tests/soundness
	$(BIN)/python -m tests.soundness.mutation proofs
	$(BIN)/python -m tests.soundness.mutation evaluation

# ROWS chooses among the rows of docs/performance.md.
benchmark: $(VENV)/.installed-benchmark
	@$(BIN)/python tests/benchmarks/benchmark.py $(ROWS)

clean:
	rm -rf $(VENV) .hypothesis .mypy_cache .pytest_cache .ruff_cache build dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "verify needs Python 3.11 or newer")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-benchmark: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[benchmark]'
	@touch $@ $(VENV)/.installed
