PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint benchmarks clean

demo: .venv/installed
	$(BIN)/dendrograph ties examples/iris.csv
	$(BIN)/dendrograph frequency "setosa1,setosa18"
	$(BIN)/dendrograph cypher "MATCH (c:Collection)-[:HAS_DENDROGRAM]->(d) RETURN c.name, count(d)"

# Kernels are tested with bounds checks on, so they need a cache of their own.
test: .venv/installed-dev
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/.numba_cache $(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-benchmarks
	$(BIN)/python -m benchmarks

clean:
	rm -rf .numba_cache build
	find engine loaders -name '*.nb[ic]' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
