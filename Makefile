PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PACKAGES := $(patsubst %/__init__.py,%,$(filter-out esbench/% tests/%,$(wildcard */__init__.py)))

BENCHMARKS ?= search_quality ablation charts papers patent_quality evaluator weekly_file speed web_load sizing scale

.PHONY: install demo test lint types bench

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev,ocr,quality]"
	touch $@

demo: install
	$(BIN)/esbench demo

test: install
	$(BIN)/pytest

bench: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	set -e; for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py; done

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(MAKE) types

# mypy and import-linter need the folders laid out as they are installed: inside one package.
types:
	@set -e; tree=$$(mktemp -d); trap 'rm -r "$$tree"' EXIT; mkdir "$$tree/esbench"; \
	ln -s $(abspath $(wildcard esbench/*.py) $(PACKAGES)) "$$tree/esbench"; cd "$$tree"; \
	$(BIN)/mypy --strict --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache -p esbench; \
	$(BIN)/lint-imports --no-cache --config $(CURDIR)/pyproject.toml
