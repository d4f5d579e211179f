PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
DEMO := runs/demo

.PHONY: setup test lint demo

setup: .venv/.ready

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/.ready: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --no-warn-conflicts --editable '.[dev]'
	$(INSTALL) --no-deps ocatari hackatari
	touch $@

test: setup
	$(BIN)/pytest --numprocesses=logical --maxprocesses=4 --dist=worksteal --quiet

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

demo: setup
	rm -rf $(DEMO)
	$(BIN)/author generate --env kangaroo --omit punching --llm replay --out $(DEMO)/policy
	$(BIN)/author train $(DEMO)/policy --out $(DEMO)/run --variant paper --neural objects --minutes 2
	@echo "The rules alone:"
	@$(BIN)/author eval $(DEMO)/policy --variant paper
	@echo "The trained agent:"
	@$(BIN)/author eval $(DEMO)/run --variant paper
