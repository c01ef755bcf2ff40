PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin

.PHONY: run test lint bench screenshot

run: .venv/installed
	@$(BIN)/ticketlab $(ARGS)

# The tests fill every core, so torch's idle threads should sleep, and not spin.
test: .venv/installed-dev
	OMP_WAIT_POLICY=passive $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.venv/source $(BIN)/lint-imports --no-cache

bench: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m bench $(ARGS)

screenshot: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m support.screenshot docs/lab.svg

# torch goes in first, or pip would take the 5 GB CUDA build for it.
.venv/torch:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "ticketlab needs Python 3.11 or later. Name one: make run PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install -q --no-index --no-deps $(TORCH) 2>/dev/null || \
		$(BIN)/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH)
	touch $@

.venv/installed: .venv/torch pyproject.toml
	$(BIN)/pip install -q -e .
	touch $@

# mypy and editors find the three folders under their installed names in .venv/source.
.venv/installed-dev: .venv/torch pyproject.toml
	$(BIN)/pip install -q -e '.[dev,cluster]'
	mkdir -p .venv/source/ticketlab
	ln -sf ../../../core ../../../data ../../../tui .venv/source/ticketlab/
	touch $@ .venv/installed
