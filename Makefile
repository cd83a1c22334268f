PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

# The data for `bench` and `experiments`.
CORPUS ?= ../shared/data/corpus/mixed-200k.txt.gz
PAIRS ?= ../shared/data/pairs/cnndm.jsonl
GOLD ?= ../shared/yardstick/gold-mixed-200k.tsv
PEERS ?= $(foreach script,$(wildcard ../shared/yardstick/peers.py),--peer "$(BIN)/python $(script) nltk")

.PHONY: setup demo test lint bench experiments

setup: $(VENV)/.base

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q mwe_align
	touch $@

$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(BIN)/python -m compileall -q mwe_align
	touch $@

demo: $(VENV)/.base
	bin/mwe extract data/sample.txt --min-count 3 --top 25

test: $(VENV)/.test
	$(BIN)/python -m pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.dev $(VENV)/.cluster
	$(BIN)/python bin/bench_extract.py $(CORPUS) $(PEERS)
	$(BIN)/python bin/bench_alignment.py $(CORPUS)
	$(if $(wildcard $(PAIRS)),$(BIN)/python bin/bench_bio_tag.py $(PAIRS),@echo "bio-tag is left out; set PAIRS")

experiments: $(VENV)/.dev
	$(BIN)/python bin/experiments.py $(CORPUS) $(GOLD) --plot docs/growth.png
