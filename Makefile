PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test test-extras lint benchmarks docs

demo: $(VENV)/.installed
	$(BIN)/twinmine demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --dist loadfile

test-extras: $(VENV)/.installed-extras
	$(BIN)/pytest -m extras

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is the folder of measuring data that docs/benchmarks.md describes.
benchmarks: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

docs: $(VENV)/.installed-dev
	$(BIN)/python -m tests.twinmine.reference > docs/commands.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@
