PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS ?= quantities pdf readers oils passages engine exporters sources cleaning cleaning_verbs \
	staged search search_vectors search_quality review interfaces

.PHONY: demo test coverage lint docs installs lab bench

demo: .venv/.core
	$(BIN)/python -m sciwidgets.demo

test: .venv/.dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile --nbval --nbval-current-env $(PYTEST_ARGS) tests notebooks

# The same tests, measured. Branches are reported; the floor is on lines.
coverage:
	$(MAKE) test PYTEST_ARGS="--cov --cov-report=term --cov-report=json"
	$(BIN)/python -m scripts.check_coverage

docs: .venv/.dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

installs: .venv/.dev
	bash scripts/check_installs.sh

lab: .venv/.lab
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab notebooks/01-first-table.ipynb

bench: .venv/.dev .venv-bench/.peers
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit 1; done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Python 3.14 or later is needed: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.lab .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ .venv/.core

.venv-bench/.peers:
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet "sci-etl-core[full]==0.7.0" quantulum3
	touch $@
