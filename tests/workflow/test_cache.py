import os
import shutil

import pytest

from tests.tiny import save_tiny_checkpoint
from tests.workflow.runs import SYSTEMS, stages_in

SPLITS = ("train", "validation", "test")
# Each stage's tables, in an order in which they can be built.
TABLES = {
    "ingest": {f"documents/{split}" for split in SPLITS},
    "entities": {f"entities/{split}" for split in SPLITS},
    "oracle_labels": {f"oracle_labels/{split}" for split in SPLITS},
    "train_extractor": {"models/extractor"},
    "rank_answers": {"answer_ranks/validation", "answer_ranks/test"},
    "qa_pairs": {f"qa_pairs/{split}" for split in SPLITS},
    "train_lm": {"models/lm"},
    "lm_probs": {"lm_probs/train", "lm_probs/validation"},
    "train_summarizer": {"models/baseline", "models/fes"},
    "generate": {f"summaries/{system}" for system in SYSTEMS},
    "score": {f"scores/{system}" for system in SYSTEMS},
    "metrics": {"metrics.parquet"},
}
EVERYTHING = set().union(*TABLES.values())


def outputs_of(*systems):
    return {f"{kind}/{system}" for kind in ("summaries", "scores") for system in systems} | {"metrics.parquet"}


FES = {"models/fes"} | outputs_of("fes")


def append(path, text):
    path.write_text(path.read_text() + text)


def replace_with_an_older_file(run):
    path = run.folder / "test.jsonl"
    path.write_text(path.read_text().replace("Monday", "Friday"))
    os.utime(path, (1e9, 1e9))


def forget_and_change_beams(run):
    shutil.rmtree(run.folder / ".snakemake")
    run.configure(decoding={"beams": 3})


def rename_the_corpus_and_the_backbone(run):
    for old, new in {"train.jsonl": "corpus.jsonl", "backbone": "bart"}.items():
        (run.folder / old).rename(run.folder / new)
    run.configure(data={"train": "corpus.jsonl"}, model={"backbone": "./bart/"})


def reword_a_docstring(run):
    path = run.folder / "pipeline_steps/training/loop.py"
    path.write_text(path.read_text().replace("The one training loop.", "Our loop."))


CHANGES = {
    "another way to write a path": (lambda run: run.configure(data={"train": "./train.jsonl"}), set()),
    "renamed files": (rename_the_corpus_and_the_backbone, set()),
    "a README in the backbone": (lambda run: (run.folder / "backbone/README.md").write_text("Mine."), set()),
    "a docstring": (reword_a_docstring, set()),
    "nothing": (lambda run: None, set()),
    "a touched file": (lambda run: (run.folder / "train.jsonl").touch(), set()),
    "a comment": (lambda run: append(run.folder / "pipeline_steps/models/transformer.py", "# why\n"), set()),
    "where it runs": (
        lambda run: run.configure(compute={"tokens_per_batch": 64, "gpu_partition": "a"}),
        set(),
    ),
    "beams": (lambda run: run.configure(decoding={"beams": 3}), outputs_of("baseline", "fes")),
    "beams, without Snakemake's records": (forget_and_change_beams, outputs_of("baseline", "fes")),
    "a new metric": (
        lambda run: run.configure(metrics=["rouge", "length"]),
        TABLES["score"] | TABLES["metrics"],
    ),
    "a new system": (lambda run: run.configure(systems=[*SYSTEMS, "fes_random_pairs"]), TABLES["metrics"]),
    "a loss weight": (lambda run: run.configure(fes={"answer_weight": 10}), FES),
    "the graph layer": (
        lambda run: append(run.folder / "pipeline_steps/models/fes/graph.py", "EDIT = 1\n"),
        FES,
    ),
    "the question prompt": (
        lambda run: run.configure(qa={"generator": {"prompt": "{answer} {context}"}}),
        TABLES["qa_pairs"] | FES,
    ),
    "the LM's rate": (
        lambda run: run.configure(lm={"learning_rate": 1e-4}),
        {"models/lm"} | TABLES["lm_probs"] | FES,
    ),
    "an older test file": (
        replace_with_an_older_file,
        {table for table in EVERYTHING if table.endswith("/test")} | outputs_of(*SYSTEMS),
    ),
    "the backbone's weights": (
        lambda run: save_tiny_checkpoint("bart", run.folder / "backbone", seed=5),
        EVERYTHING - TABLES["ingest"] - TABLES["entities"] - {"summaries/lead3", "scores/lead3"},
    ),
}
NAMED_IN_THE_REPORT = ("another way to write a path", "renamed files")


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_redoes_what_depends_on_it_and_nothing_else(change, run):
    apply, expected = CHANGES[change]
    apply(run)
    planned = run.planned()
    assert planned & EVERYTHING == expected
    assert expected or planned <= ({"report.html"} if change in NAMED_IN_THE_REPORT else set())


@pytest.mark.parametrize("stage", TABLES)
def test_forcing_a_stage_rewrites_its_tables_and_nothing_upstream(stage, finished):
    assert finished.planned(stage, "-R", stage) & EVERYTHING == TABLES[stage]


def test_forcing_recomputes_the_stage_and_what_follows_is_kept_if_the_rows_are_the_same(run):
    output = run.snakemake("-R", "oracle_labels")
    assert output.count("[oracle_labels/") == 3 == output.count("were truncated to")
    assert "[models/fes] Reused" in output and "Training for" not in output


def test_forcing_one_stage_alone_leaves_the_rest_in_place(run):
    assert stages_in(run.snakemake("lm_probs", "-R", "lm_probs")) == TABLES["lm_probs"] | {"lm_probs/test"}
    assert (run.results / "report.html").exists() and not run.planned()


def test_a_stage_that_no_listed_system_needs_can_be_named(fresh):
    fresh.configure(systems=["lead3"])
    assert fresh.planned("qa_pairs") >= TABLES["qa_pairs"]
    assert fresh.planned("entities") & TABLES["entities"] == {"entities/test"}
