PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test quick lint messages bench

run: .venv/run-ready
	$(BIN)/pbem serve $(ARGS)

setup: .venv/run-ready
	$(BIN)/pbem setup $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest -n auto $(ARGS)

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

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[chess]'
	touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/run-ready
