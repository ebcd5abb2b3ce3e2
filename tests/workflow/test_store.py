"""No finished model is lost, and no stale result is served."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file

from faithsum import Summarizer
from tests.tiny import demo_rows
from tests.workflow.runs import DECODING, Run, stages_in, write_jsonl

STORED = Path(__file__).with_name("stored")


def faithsum(run, *arguments, status=0):
    command = [sys.executable, "-m", "faithsum", *arguments]
    result = subprocess.run(command, cwd=run.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == status, result.stdout
    return result.stdout


def weights(run, model="baseline"):
    return (run.results / "models" / model / "model.safetensors").read_bytes()


def mean(run, system, metric="rouge1"):
    [row] = (row for row in run.rows("metrics.parquet") if (row["system"], row["metric"]) == (system, metric))
    return row["mean"]


@pytest.fixture
def files(fresh):
    """A run that needs no model: one system that wrote the references, and one that wrote nonsense."""
    rows = demo_rows("test")[:4]
    write_jsonl(fresh.folder / "test.jsonl", rows)
    write_jsonl(fresh.folder / "right.jsonl", [{"id": row["id"], "summary": row["summary"]} for row in rows])
    write_jsonl(fresh.folder / "wrong.jsonl", [{"id": row["id"], "summary": "Xyzzy."} for row in rows])
    custom = {"a": {"outputs": "right.jsonl"}, "b": {"outputs": "wrong.jsonl"}}
    fresh.configure(systems=["a", "b"], custom_systems=custom, metrics=["rouge"], compute={"shard_size": 2})
    fresh.configure(data={"train": None, "validation": None})
    fresh.snakemake("metrics")
    assert (mean(fresh, "a"), mean(fresh, "b")) == (100, 0)
    return fresh


def test_a_mistyped_rate_or_a_kill_loses_no_model_even_if_the_store_is_cleaned(run):
    run.configure(systems=["baseline"])
    before, summaries = weights(run), run.rows("summaries/baseline")
    run.configure(training={"learning_rate": 3e30})
    assert "not finite" in run.snakemake("generate", succeeds=False).splitlines()[-1]
    assert not (run.results / "summaries/baseline").exists()
    run.configure(training={"learning_rate": 1e-4, "steps": 10_000, "patience": 10_000})
    checkpoints = run.results / "models/.checkpoints/baseline"
    run.kill_when(lambda: len(list(checkpoints.glob("*/checkpoint.pt"))) == 2, "generate")
    faithsum(run, "clean")

    run.configure(training={"learning_rate": 1e-5, "steps": 16, "patience": 5})
    output = run.snakemake("generate")
    assert stages_in(output) == {"summaries/baseline"}
    assert "came from the store: results/run/models/baseline." in output
    assert (weights(run), run.rows("summaries/baseline")) == (before, summaries)


def test_a_model_of_the_run_is_refused_as_its_backbone(run):
    before = weights(run)
    run.configure(model={"backbone": "results/run/models/baseline"})
    assert "is a result of this same run" in run.snakemake(succeeds=False).splitlines()[-1]
    assert weights(run) == before


def test_a_second_run_on_the_same_corpus_makes_only_its_own_report(run):
    run.configure(name="again")
    assert run.planned() == {"report.html"}
    assert not (run.folder / "results/again").exists()
    assert stages_in(run.snakemake()) == {"report.html"}
    again = Run(run.folder, "again")
    assert (weights(again, "fes"), again.rows("metrics.parquet")) == (weights(run, "fes"), run.rows("metrics.parquet"))
    assert "Kept step" in (again.results / "logs/models/fes.log").read_text()


def test_a_split_that_is_found_in_the_store_after_an_earlier_one_was_read_is_scored_whole(files):
    write_jsonl(files.folder / "train.jsonl", demo_rows("train")[:2])
    files.configure(data={"train": "train.jsonl"})
    files.snakemake("ingest")
    shutil.rmtree(files.folder / "results")
    shutil.rmtree(files.folder / "results-store/score")
    with (files.folder / "train.jsonl").open("a") as saved_again:
        saved_again.write("\n")
    files.snakemake("metrics")
    assert [row["id"] for row in files.rows("scores/a")] == [row["id"] for row in demo_rows("test")[:4]]


def test_a_run_s_folder_needs_neither_the_store_nor_snakemake_s_records(run):
    for name in ("results-store", ".snakemake"):
        shutil.rmtree(run.folder / name)
    assert "Nothing to be done" in run.snakemake()
    shutil.rmtree(run.folder / "results")
    assert "Nothing to be done" in run.snakemake()
    assert mean(run, "lead3") > 0


@pytest.mark.parametrize("renamed", [False, True])
def test_a_system_that_stops_reading_the_oracle_loses_its_summaries_and_its_mark(run, renamed):
    run.configure(systems=["mine"], custom_systems={"mine": {"pairs": "oracle"}}, metrics=["rouge"])
    shutil.copytree(run.results / "summaries/lead3", run.results / "summaries/mine")
    if renamed:
        run = Run(run.folder, run.results.rename(run.folder / "results/other").name)
        run.configure(name="other")
    else:
        run.snakemake("metrics")
        assert all(row["upper_bound"] for row in run.rows("metrics.parquet"))
        shutil.rmtree(run.folder / ".snakemake")
    run.configure(custom_systems={"mine": {"pairs": "extractor"}})
    run.snakemake("metrics")
    assert run.rows("summaries/mine") == run.rows("summaries/fes")
    assert {(row["system"], row["upper_bound"]) for row in run.rows("metrics.parquet")} == {("mine", False)}


def test_a_removed_system_leaves_the_metrics_and_its_old_summary_is_not_shown_beside_a_new_document(files):
    shutil.rmtree(files.folder / ".snakemake")
    files.configure(systems=["a"])
    files.snakemake("metrics")
    assert {row["system"] for row in files.rows("metrics.parquet")} == {"a"}
    assert "Xyzzy" in faithsum(files, "inspect", "results/run", "--id", "test-01")
    write_jsonl(files.folder / "test.jsonl", [demo_rows("test")[0] | {"document": "Something new happened."}])
    files.snakemake("ingest")
    shown = faithsum(files, "inspect", "results/run", "--id", "test-01")
    assert "Something new" in shown and "Summary by" not in shown


@pytest.mark.parametrize("restored", ["", "summaries", "scores/a/part-00001.parquet", "metrics.parquet"])
def test_a_backup_made_under_other_settings_is_not_served(files, restored):
    backup = shutil.copytree(files.results, files.folder / "backup")
    files.configure(custom_systems={"a": {"outputs": "wrong.jsonl"}})
    files.snakemake("metrics")
    subprocess.run(["cp", "-rT", backup / restored, files.results / restored], check=True)
    assert "Nothing to be done" in files.snakemake("metrics")
    assert mean(files, "a") == 0
    assert pd.read_parquet(files.results / "scores/a")["rouge1"].tolist() == [0] * 4


def test_a_stray_shard_is_not_averaged_in(files):
    for system in "ab":
        shutil.copy(
            files.results / "scores/a/part-00000.parquet", files.results / f"scores/{system}/part-00002.parquet"
        )
    files.snakemake("metrics", "-R", "metrics")
    assert (mean(files, "b"), files.rows("metrics.parquet")[0]["documents"]) == (0, 4)


def test_an_input_that_is_edited_during_a_run_and_then_restored_is_read_again(files):
    (files.folder / "Snakefile").write_text(
        (files.folder / "Snakefile").read_text() + '\nonstart:\n    shell("test ! -e edit || mv edit right.jsonl")\n'
    )
    right = (files.folder / "right.jsonl").read_text() + "\n"
    (files.folder / "right.jsonl").write_text(right)
    shutil.copy(files.folder / "wrong.jsonl", files.folder / "edit")
    files.snakemake("metrics")
    assert mean(files, "a") == 0
    (files.folder / "right.jsonl").write_text(right)
    files.snakemake("metrics")
    assert mean(files, "a") == 100


def test_a_result_that_was_edited_or_cut_short_is_replaced_and_kept(run):
    settings = run.results / "models/baseline/generation_config.json"
    before = settings.read_text()
    settings.write_text(json.dumps(json.loads(before) | {"num_beams": 9}))
    (run.results / "models/fes/README.md").write_text("My notes.")
    (run.results / "scores/fes/part-00000.parquet").write_bytes(b"PAR1")
    output = run.snakemake()
    assert "Nothing to be done" in output and "models/baseline was changed after it was made" in output
    assert settings.read_text() == before and (run.results / "models/fes/README.md").exists()
    assert '"num_beams": 9' in next(run.folder.glob("results-store/displaced/*/baseline/generation*")).read_text()
    assert len(run.rows("scores/fes")) == 5


def test_clean_deletes_just_what_no_run_uses(files):
    def stored():
        return set(files.folder.glob("results-store/[!.]*/[!.]*"))

    assert "Every stored result is in use" in faithsum(files, "clean")
    before = stored()
    files.configure(metrics=["length"])
    files.snakemake("metrics")
    added, listed = stored() - before, faithsum(files, "clean", "--dry-run")
    assert "1 of metrics, 4 of score" in listed and stored() == before | added
    faithsum(files, "clean")
    assert {path.parent.name for path in before - stored()} == {"metrics", "score"} and added < stored()
    assert not files.planned("metrics")


def test_other_shards_train_no_baseline_again(run):
    run.configure(systems=["baseline"], compute={"shard_size": 4})
    assert stages_in(run.snakemake("train_summarizer")) == {"documents/train", "documents/validation"}


@pytest.fixture
def earlier(fresh):
    """A whole run that release 0.2.0 made, on its own tiny backbone."""
    shutil.rmtree(fresh.folder / "backbone")
    with tarfile.open(STORED / "run-0.2.0.tar.xz") as archive:
        archive.extractall(fresh.folder, filter="data")
    fresh.configure(metrics=["rouge"])
    return fresh


def test_a_run_of_release_0_2_opens_whole_and_its_baseline_is_not_trained_again(earlier):
    before, summaries = weights(earlier), [row["summary"] for row in earlier.rows("summaries/baseline")]
    for table in earlier.results.rglob("*.parquet"):
        pd.read_parquet(table)
    assert "Summary by fes" in faithsum(earlier, "inspect", "results/run", "--id", "test-01")
    earlier.snakemake("ingest")
    assert {path for path in earlier.planned() if path.startswith("models/")} == {"models/extractor", "models/fes"}
    earlier.configure(systems=["baseline"])
    assert stages_in(earlier.snakemake("generate")) == {"summaries/baseline"}
    assert (weights(earlier), [row["summary"] for row in earlier.rows("summaries/baseline")]) == (before, summaries)

    stored = load_file(earlier.results / "models/baseline/model.safetensors")
    earlier.snakemake("train_summarizer", "-R", "train_summarizer")
    trained = load_file(earlier.results / "models/baseline/model.safetensors")
    torch.testing.assert_close(trained, stored, atol=2e-5, rtol=0)


def test_a_model_of_release_0_2_is_not_taken_for_one_of_another_corpus_or_backbone(earlier):
    earlier.configure(systems=["baseline"])
    other = earlier.copy(earlier.folder.with_name("other"))
    write_jsonl(earlier.folder / "train.jsonl", demo_rows("train")[10:14])
    assert "Training for 16 steps" in earlier.snakemake("train_summarizer")
    (other.folder / "backbone/config.json").write_text((other.folder / "backbone/config.json").read_text() + " ")
    other.snakemake("ingest")
    assert "models/baseline" in other.planned()


def test_a_fes_folder_of_release_0_2_writes_what_it_wrote(earlier):
    writer = Summarizer(earlier.results / "models/fes", faithful=False, **DECODING)._writer
    rows = writer.guide(earlier.rows("documents/test"))
    selected = [pair["question"] for pair in earlier.rows("qa_pairs/test") if pair["selected"]]
    assert [pair["question"] for row in rows for pair in row["pairs"]] == selected
    assert [row["summary"] for row in writer.write(rows)] == [row["summary"] for row in earlier.rows("summaries/fes")]
