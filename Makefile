PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test quick lint messages bench

run:
	$(PYTHON) start.py $(ARGS)

setup:
	$(PYTHON) start.py setup $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

quick: lint
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/dev-ready
	$(BIN)/python -m tests.support.catalogues

bench: .venv/dev-ready
	$(BIN)/python -m benchmarks.speed $(ARGS)

.venv/dev-ready: pyproject.toml
	$(PYTHON) start.py --version
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
