PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint benchmark docs

# The demo is meant to have errors, which is exit status 1.
demo: $(VENV)/installed
	$(BIN)/skill-lsp check fixtures/demo; test $$? -eq 1

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_boundaries.py
	$(BIN)/python scripts/generate_docs.py --check

benchmark: $(VENV)/installed
	$(BIN)/python benchmarks/run.py $(WORKSPACE)

docs: $(VENV)/installed
	$(BIN)/python scripts/generate_docs.py

.PHONY: test-install

test-install: $(VENV)/installed-dev vsix
	$(BIN)/python -m pytest tests/install/check_install.py

.PHONY: vsix lint-vscode test-vscode

vsix: client-vscode/node_modules/.package-lock.json
	cd client-vscode && npm run --silent package

lint-vscode: client-vscode/node_modules/.package-lock.json
	cd client-vscode && npm run --silent lint

test-vscode: vsix
	cd client-vscode && npm run --silent test

client-vscode/node_modules/.package-lock.json: client-vscode/package-lock.json
	cd client-vscode && npm ci --ignore-scripts --no-audit --no-fund

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q server
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
