PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-live lint check-script check-install requirements

demo: .venv/installed
	$(BIN)/som-sheets demo

test: .venv/dev-installed
	$(BIN)/pytest -n auto

# On a real spreadsheet. --confcutdir leaves out the guard that keeps other runs on loopback.
test-live: .venv/dev-installed
	$(BIN)/pytest --confcutdir=tests/live tests/live -v --sheet="$${SHEET:?Give SHEET=ADDRESS}"

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/shellcheck deploy.sh .ci/run tools/script-types/check.sh

check-script:
	tools/script-types/check.sh

check-install: .venv/dev-installed
	$(BIN)/python tools/check_install.py

# The service's pins. The excluded packages serve local runs only.
requirements: .venv/dev-installed
	$(BIN)/pip install --quiet uv
	printf '%s\n' chardet clevercsv narwhals openpyxl python-calamine quickjs-ng rich xlsxwriter > .venv/local-only.txt
	$(BIN)/uv pip compile pyproject.toml --excludes .venv/local-only.txt --python-version 3.11 \
		--universal --no-annotate --custom-compile-command 'make requirements' -q -o requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
