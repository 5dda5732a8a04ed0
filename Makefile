PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run quick floors test lint benchmarks

run: .venv/run-ready
	$(BIN)/gbdt-lab

quick: .venv/dev-ready
	$(PYTEST) -m 'not slow'

floors: .venv/dev-ready .venv/floors
	PYTHONPATH=.venv/floors $(PYTEST) -m 'not slow'

test: .venv/dev-ready node_modules
	$(PYTEST)

lint: .venv/dev-ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

benchmarks: .venv/dev-ready
	$(BIN)/python -m benchmarks.fit_speed
	$(BIN)/python -m benchmarks.explain_speed
	$(BIN)/python -m benchmarks.class_set_speed
	$(BIN)/python -m benchmarks.click_to_paint
	$(BIN)/python -m benchmarks.classroom_load

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

# The oldest numpy, pandas and Plotly that requirements.txt allows, laid over the others.
# Later releases of pyarrow need numpy 2.
.venv/floors: requirements.txt | $(BIN)/pip
	rm -rf $@
	$(BIN)/pip install --quiet --no-warn-conflicts --target $@ $$(sed -nE 's/^(numpy|pandas|plotly)>=([0-9.]+).*/\1==\2.*/p' $<) 'pyarrow==18.*'

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-ready: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/run-ready
