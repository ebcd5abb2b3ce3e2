import shutil

import pytest

from faithsum import Summarizer
from pipeline_steps.config.loading import read_preset
from tests.workflow.runs import DECODING, stages_in


def test_a_moved_fes_folder_writes_the_summaries_of_the_generate_rule(finished, tmp_path):
    moved = shutil.copytree(finished.results / "models/fes", tmp_path / "moved")
    # The writer reads a window as the rule does; `Summarizer` would go on past it.
    writer = Summarizer(moved, faithful=False, **DECODING)._writer
    rows = writer.guide(finished.rows("documents/test"))
    expected = [row["summary"] for row in finished.rows("summaries/fes")]
    assert [row["summary"] for row in writer.write(rows)] == expected
    selected = [pytest.approx(pair, abs=1e-5) for pair in finished.rows("qa_pairs/test") if pair["selected"]]
    assert [pair for row in rows for pair in row["pairs"]] == selected
    assert len(set(expected)) > 2  # the model does read its input


def test_the_workflow_compares_a_system_with_and_without_faithful_decoding(run):
    faithful = {"base": "baseline", "settings": {"decoding": {"faithful": True}}}
    run.configure(systems=["baseline", "careful"], custom_systems={"careful": faithful})
    assert not [stage for stage in run.planned() if stage.startswith("models/")]
    run.snakemake("generate")
    documents = [row["document"] for row in run.rows("documents/test")]
    summarizer = Summarizer(run.results / "models/baseline", **DECODING)
    assert summarizer(documents[3]) == run.rows("summaries/careful")[3]["summary"]
    assert run.rows("summaries/careful") != run.rows("summaries/baseline")


def test_unified_systems_run_through_the_workflow_and_their_folder_summarizes_new_text(run):
    systems = ["unified", "fes_unified"]
    settings = read_preset("smoke")["unified"]
    run.configure(systems=systems, unified=settings, fes={"entity_attention": True})
    run.snakemake()
    trained = [row for row in run.rows("models/fes_unified/history.parquet") if row["split"] == "train"]
    assert max(row["alignment_loss"] for row in trained) > 0
    rates = [row for row in run.rows("metrics.parquet") if row["metric"] == "inconsistency_rate"]
    assert [row["system"] for row in rates] == systems
    document = run.rows("documents/test")[0]["document"]
    summarizer = Summarizer(run.results / "models/unified", faithful=False, **DECODING)
    summary, short = summarizer.summarize_all([document, "The shop opens at nine."])
    assert short.text == "The shop opens at nine."
    assert summary.text == run.rows("summaries/unified")[0]["summary"]
    assert summary.extracted
    assert all(sentence in document for sentence in summary.extracted)


def test_a_public_checkpoint_is_steered_by_the_run_s_pairs_and_nothing_is_trained(run):
    plain = {"checkpoint": "backbone"}
    custom = {"plain": plain, "steered": plain | {"pairs": "extractor"}}
    custom["idle"] = {"base": "steered", "settings": {"decoding": {"pair_strength": 0}}}
    run.configure(systems=list(custom), custom_systems=custom, decoding={"pair_strength": 10})
    assert stages_in(run.snakemake("generate")) == {f"summaries/{name}" for name in custom}
    assert run.rows("summaries/idle") == run.rows("summaries/plain") != run.rows("summaries/steered")
