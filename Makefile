PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo

.PHONY: setup test lint demo

setup: .venv/.ready

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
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
