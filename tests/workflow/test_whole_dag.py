import math
import subprocess
import sys

import pandas as pd
import pytest
import transformers
import yaml

from pipeline_steps.tables import read_provenance
from tests.tiny import demo_rows
from tests.workflow.runs import ROOT, SYSTEMS, awkward_rows, stages_in, write_jsonl


def test_no_document_is_dropped_on_the_way(finished):
    tables = {
        "train": ["entities/train", "oracle_labels/train", "lm_probs/train"],
        "validation": ["entities/validation", "answer_ranks/validation", "lm_probs/validation"],
        "test": [
            "answer_ranks/test",
            *(f"{kind}/{name}" for kind in ("summaries", "scores") for name in SYSTEMS),
        ],
    }
    for split, names in tables.items():
        ids = [row["id"] for row in finished.rows(f"documents/{split}")]
        assert ids[-3:] == ["no-entity", "one-sentence", "long"]
        for name in names:
            assert pd.read_parquet(finished.results / name)["id"].tolist() == ids, name
        pairs = finished.rows(f"qa_pairs/{split}")
        assert "no-entity" not in {pair["id"] for pair in pairs}
        assert sum(pair["selected"] for pair in pairs if pair["id"] == ids[0]) == 2


def test_every_loss_is_finite_and_fes_has_its_three(finished):
    for model in ("extractor", "lm", "baseline", "fes"):
        history = finished.rows(f"models/{model}/history.parquet")
        assert all(math.isfinite(value) for row in history for value in row.values() if isinstance(value, float))
    trained = [row for row in history if row["split"] == "train"]
    for term in ("summary_loss", "answer_loss", "margin_loss"):
        assert max(row[term] for row in trained) > 0


def test_the_logs_count_truncation_and_give_the_baselines(finished):
    logs = finished.results / "logs"
    assert "4 of 6 documents were truncated to 128 tokens" in (logs / "models/fes.log").read_text()
    assert "3 of 5 documents were truncated" in (logs / "summaries/fes/part-00000.log").read_text()
    assert "the most frequent 2" in (logs / "models/extractor.log").read_text()
    assert "Validation perplexity" in (logs / "models/lm.log").read_text()


def test_the_run_prints_its_scores_and_stores_its_config_and_provenance(finished):
    assert "preset none" in finished.output
    assert "cut off by the length limit: baseline" in " ".join(finished.output.split())
    rouge1 = pd.read_parquet(finished.results / "scores/lead3")["rouge1"].mean()
    assert f"{rouge1:.2f}" in finished.output.rpartition("ROUGE-1")[2]
    assert yaml.safe_load((finished.results / "config.yaml").read_text())["fes"]["graph_rounds"] == 2
    made = read_provenance(finished.results / "qa_pairs/test/part-00000.parquet")
    assert (made.step, made.format_version, made.settings["settings"]["pairs"]) == ("qa_pairs", 1, 2)
    assert len(made.models["google/flan-t5-base"]) == 40


def test_transformers_opens_the_baseline_and_writes_the_same_summary(finished):
    folder = finished.results / "models/baseline"
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(demo_rows("test")[0]["document"], truncation=True, max_length=128, return_tensors="pt")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    written = model.generate(**inputs, num_beams=2, min_length=8, max_length=16, no_repeat_ngram_size=1)
    expected = tokenizer.decode(written[0], True)
    assert finished.rows("summaries/baseline")[0]["summary"].split() == expected.split()


def test_new_test_references_retrain_nothing_and_change_no_pair_or_summary(finished, run):
    rows = demo_rows("test")[:2] + awkward_rows("test")
    write_jsonl(run.folder / "test.jsonl", [row | {"summary": row["document"][-80:]} for row in rows])
    redone = stages_in(run.snakemake())
    assert {"qa_pairs/test", "summaries/fes"} <= redone
    assert not [stage for stage in redone if "models/" in stage or stage.endswith(("/train", "/validation"))]
    for table in ("qa_pairs/test", "summaries/fes"):
        assert run.rows(table) == finished.rows(table)
    for table in ("oracle_labels/test", "scores/lead3"):
        assert run.rows(table) != finished.rows(table)


def test_a_smaller_test_set_without_references_leaves_no_old_shard(run):
    run.configure(systems=["lead3"], metrics=["rouge", "length"], compute={"shard_size": 2})
    run.snakemake("generate")
    assert len(list((run.results / "summaries/lead3").glob("*.parquet"))) == 3
    write_jsonl(run.folder / "test.jsonl", [{"id": "only", "text": demo_rows("test")[5]["document"]}])
    run.snakemake()
    for table in ("entities/test", "summaries/lead3", "scores/lead3"):
        assert [row["id"] for row in run.rows(table)] == ["only"]


@pytest.mark.parametrize(
    ("keys", "test_file", "message"),
    [
        ({"decoding": {"beam": 2}}, None, 'unknown key "decoding.beam". Did you mean "beams"?'),
        ({"data": {"test": "tset.jsonl"}}, None, "data.test: tset.jsonl does not exist"),
        ({}, [{"id": 1, "words": "Some text."}], "document"),
        ({}, [*demo_rows("test"), {"id": "big", "document": "word " * 200_000}], "row 13"),
        ({"qa": {"answerer": {"model": "./no/such/folder"}}}, None, "./no/such/folder"),
    ],
    ids=["key", "file", "column", "row", "model"],
)
def test_a_fault_stops_the_run_before_training_and_its_message_comes_last(fresh, keys, test_file, message):
    fresh.configure(**keys)
    if test_file:
        write_jsonl(fresh.folder / "test.jsonl", test_file)
    output = fresh.snakemake(succeeds=False)
    last = output.strip().splitlines()[-1]
    assert last.startswith("Error: ")
    assert message in last
    assert "Traceback" not in output
    assert not [stage for stage in stages_in(output) if stage.startswith("models/")]


def test_a_step_runs_alone_on_whole_tables(finished, tmp_path):
    step = [sys.executable, "-m", "pipeline_steps.steps.generate", "--kind", "lead3"]
    assert "--entities" in subprocess.check_output([*step, "--help"], text=True, cwd=ROOT)
    tables = [
        "--documents",
        finished.results / "documents/test",
        "--entities",
        finished.results / "entities/test",
    ]
    subprocess.run([*step, *tables, "--output", tmp_path / "out.parquet"], check=True, cwd=ROOT)
    assert pd.read_parquet(tmp_path / "out.parquet").to_dict("records") == finished.rows("summaries/lead3")
