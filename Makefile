PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

# The folder of real corpora and gold lists, for tests, benchmarks and experiments; see data/README.md.
MWE_SHARED ?= ../shared
export MWE_SHARED
CORPUS ?= $(MWE_SHARED)/data/corpus/mixed-200k.txt.gz
MORE_TEXT ?= $(wildcard $(MWE_SHARED)/data/corpus/oanc-144k.txt.gz)
PAIRS ?= $(MWE_SHARED)/data/pairs/cnndm.jsonl
GOLD ?= $(MWE_SHARED)/yardstick/gold-mixed-200k.tsv
PHRASES ?= $(MWE_SHARED)/yardstick/gold-phrases-mixed-200k.tsv
ALSO ?= $(foreach lang,de fr es ru,--also $(lang) $(MWE_SHARED)/data/corpus/$(lang)-mixed.txt.gz \
	$(MWE_SHARED)/yardstick/gold-$(lang)-mixed.tsv)
PEERS ?= $(foreach script,$(wildcard $(MWE_SHARED)/yardstick/peers.py),--peer "$(BIN)/python $(script) nltk")
FIT := $(BIN)/python bin/fit_ranking.py $(CORPUS) $(GOLD) --phrases $(PHRASES) $(ALSO)
MODELS := mwe_align/extraction/ranking/models

.PHONY: setup demo test lint reference bench experiments models judge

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
	bin/mwe extract data/sample.txt

test: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: $(VENV)/.base
	$(BIN)/python bin/write_reference.py > docs/reference/commands.md

bench: $(VENV)/.dev $(VENV)/.cluster
	$(BIN)/python bin/bench/extract.py $(CORPUS) $(PEERS) --more-text $(MORE_TEXT)
	$(BIN)/python bin/bench/alignment.py $(CORPUS)
	$(BIN)/python bin/bench/annotator.py $(CORPUS)
	$(BIN)/python bin/bench/find.py $(CORPUS)
	$(BIN)/python bin/bench/queries.py $(CORPUS)
	$(if $(wildcard $(MWE_SHARED)/data/bitext),$(BIN)/python bin/bench/equivalents.py $(MWE_SHARED))
	$(if $(wildcard $(MWE_SHARED)/data/reuse),$(BIN)/python bin/bench/reuse.py $(MWE_SHARED))
	$(if $(wildcard $(PAIRS)),$(BIN)/python bin/bench/bio_tag.py $(PAIRS),@echo "bio-tag is left out; set PAIRS")

experiments: $(VENV)/.dev
	$(BIN)/python bin/experiments/extraction.py $(CORPUS) $(GOLD) $(PHRASES) $(ALSO) --plot docs/explanation/growth.png

# Refits all that ships, but for the English tagger and the judge.
models: $(VENV)/.dev
	$(BIN)/python bin/bench/languages.py $(MWE_SHARED) taggers --refit
	$(FIT) -o $(MODELS)/tagged.json
	$(FIT) --untagged -o $(MODELS)/untagged.json

# Set NLTK_CORPORA as bin/build_lexicons.py says.
judge: $(VENV)/.base
	$(BIN)/python bin/fit_judge.py $(MWE_SHARED) $(NLTK_CORPORA)
