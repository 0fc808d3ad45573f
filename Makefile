PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TORCH := torch==2.13.0
# The usual Linux build of torch brings several GB of CUDA. Empty keeps pip on its own index.
TORCH_INDEX_URL ?= https://download.pytorch.org/whl/cpu
PIP := $(BIN)/python -m pip install --quiet

.PHONY: demo test sweep lint generate

demo: $(VENV)/.kit
	$(BIN)/bellmark demo -o demo

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadgroup

sweep: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadgroup -m sweep

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: $(VENV)/.kit
	$(BIN)/python -m autograder.routes.handout.committed

$(VENV)/.torch:
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade pip
	$(PIP) --no-deps "$(TORCH)+cpu" 2>/dev/null \
	  $(if $(TORCH_INDEX_URL),|| $(PIP) --no-deps --index-url $(TORCH_INDEX_URL) $(TORCH)) \
	  || $(PIP) $(TORCH)
	touch $@

$(VENV)/.kit: $(VENV)/.torch pyproject.toml
	$(PIP) --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.torch pyproject.toml
	$(PIP) --editable ".[dev]"
	touch $@ $(VENV)/.kit
