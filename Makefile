PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: run test setup lint

run: $(VENV)/.core
	$(BIN)/scpg run

test: setup
	$(BIN)/pytest

setup: $(VENV)/.all

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# uv shares one download of torch among all environments.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "scpg needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'uv>=0.9,<1'

$(VENV)/.core: pyproject.toml | $(BIN)/uv
	@echo "Installing scpg into $(VENV); the first time, torch is a download of up to 3 GB."
	$(INSTALL) --editable '.[fast]'
	touch $@

$(VENV)/.all: $(VENV)/.core
	$(INSTALL) --editable '.[fast,demo,lora,stanza,meteor,peers,dev]'
	touch $@
