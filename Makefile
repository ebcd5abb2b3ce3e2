PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALLED := .venv/installed
# The speed benchmarks' documents: any file that `ingest` reads.
CORPUS ?= data/demo/train.jsonl

.PHONY: install demo test lint bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml envs/constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/constraints.txt --editable '.[dev]'
	$(BIN)/python -c 'from pipeline_steps.text.spacy_models import *; locate_spacy_model(DEFAULT_MODEL)'
	touch $@

demo: install
	$(BIN)/snakemake --cores $(CORES) --quiet rules --replace-workflow-config --config preset=demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder

bench: install
	$(BIN)/python -m pip install --quiet --constraint envs/constraints.txt --editable '.[dev,bench]'
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.beam_search $(CORPUS)
	$(BIN)/python -m benchmarks.fes_decoding $(CORPUS)
	$(BIN)/python -m benchmarks.qa_speed $(CORPUS)
	$(BIN)/python -m benchmarks.training_speed $(CORPUS)
