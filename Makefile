PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check

run: .venv/installed ## Serve on http://127.0.0.1:8000
	$(BIN)/collarette serve $(ARGS)

test: .venv/installed-dev ## Run the tests
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

check: .venv/installed-dev ## Lint, and check types and imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/installed
