PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint reference bench bench-spark test-spark test-dbt test-superset

demo: $(VENV)/installed
	$(BIN)/sqlminer mine fixtures/orders.csv --basket order_id --item sku --label product

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: $(VENV)/installed
	$(BIN)/python docs/make_reference.py

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

test-spark: java $(VENV)/installed-dev $(VENV)/installed-spark
	$(BIN)/python -m pytest -q tests/spark

bench-spark: java $(VENV)/installed-spark
	$(BIN)/python -m benchmarks.spark

.PHONY: java
java:
	@java -version 2>&1 | grep -Eq 'version "(1[7-9]|2[0-9])' || \
	  { apt-get update -qq && apt-get install -y -qq --no-install-recommends default-jre-headless; } || \
	  { echo "Spark needs Java 17 or later on the PATH."; exit 1; }

test-dbt: .venv-dbt/installed
	cd examples/dbt && ../../.venv-dbt/bin/dbt build --threads 4

test-superset: $(VENV)/installed .venv-superset/installed
	mkdir -p build
	$(BIN)/sqlminer mine fixtures/orders.csv --basket order_id --item product --min-support 0.01 \
	  --time ordered_at --period month --out build/shop.duckdb --limit 3
	$(BIN)/python -c "import duckdb; duckdb.connect('build/shop.duckdb').sql( \
	  \"CREATE OR REPLACE TABLE order_lines AS FROM 'fixtures/orders.csv'\")"
	$(BIN)/sqlminer install --db build/shop.duckdb
	.venv-superset/bin/python examples/superset/check.py build/shop.duckdb --slices $(ARGS)

.venv-dbt/installed: examples/dbt/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-dbt
	.venv-dbt/bin/pip install -q -r $< -e .
	touch $@

.venv-superset/installed: examples/superset/requirements.txt
	$(PYTHON) -m venv .venv-superset
	.venv-superset/bin/pip install -q -r $<
	touch $@

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

.PRECIOUS: $(VENV)/installed-%
$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
