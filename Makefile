PYTHON ?= python3
BIN := .venv/bin
QUESTION := How did deliveries change by region over the last three months, and what do you recommend?

.PHONY: install demo test lint constraints

install: .venv/installed

demo: install
	$(BIN)/deskmate ask "$(QUESTION)" examples --yes

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict agent

constraints: $(BIN)/uv
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --compile-bytecode -p .venv -c constraints.txt -e ".[pdf]"
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --compile-bytecode -p .venv -c constraints.txt -e ".[dev]"
	touch $@
