"""Every unified system, through the commands that the workflow plans. One process runs them all."""

from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.loading import load_config
from pipeline_steps.errors import UserError
from pipeline_steps.report.score_table import print_scores
from pipeline_steps.summarizing.unified import UnifiedWriter
from pipeline_steps.tables import read_rows
from tests.tiny import DEMO, demo_rows
from tests.unified.toy import row
from tests.workflow.planning import commands, run_in_this_process
from tests.workflow.test_versions import check_against_golden

SYSTEMS = load_config({"preset": "unified"}).systems
# fes_unified's switch on the plain backbone, which needs no QA models.
SWITCHED = {"base": "baseline", "settings": {"fes": {"sentence_attention": True}}}


@pytest.fixture(scope="module")
def results(tmp_path_factory, tiny_checkpoints):
    data = {split: str(DEMO / f"{split}.jsonl") for split in ("train", "validation", "test")}
    keys = {
        "preset": "smoke",
        "data": data,
        "metrics": ["rouge"],
        "systems": [*SYSTEMS, "switched"],
        "custom_systems": {"switched": SWITCHED},
        "model": {"backbone": tiny_checkpoints["bart"]},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("unified"))
        Path("config.yaml").write_text(yaml.safe_dump(keys))
        for command in commands(Path.cwd(), "metrics"):
            run_in_this_process(command)
        return Path("results/run").resolve()


def test_results_are_those_of_the_listed_versions(results):
    check_against_golden("unified", results)


def test_every_system_is_scored_and_upper_bounds_are_marked(results, capsys):
    rows = list(read_rows(results / "metrics.parquet"))
    assert {row["system"] for row in rows if row["metric"] == "rouge1_recall"} == {*SYSTEMS, "switched"}
    rated = {row["system"] for row in rows if row["metric"] == "inconsistency_rate"}
    assert rated == {"unified", "unified_no_inconsistency", "unified_two_stage", "switched"}
    assert {row["system"] for row in rows if row["upper_bound"]} == {"oracle_sentences", "abstracter_oracle"}
    print_scores(results / "metrics.parquet")
    printed = capsys.readouterr().out
    assert "oracle_sentences‡" in printed and "unified‡" not in printed and "upper bound" in printed


def test_regimes_go_on_from_the_pretrained_models(results):
    def first_validation(name):
        return next(read_rows(results / "models" / name / "history.parquet"))

    def kept(name):
        history = read_rows(results / "models" / name / "history.parquet")
        return next(row for row in history if row["kept"] and row["split"] == "validation")

    for name, start, term in [
        ("abstracter", "abstracter_before_coverage", "abstracter_loss"),
        ("unified", "sentence_extractor", "extractor_loss"),
    ]:
        assert first_validation(name)[term] == pytest.approx(kept(start)[term], rel=1e-5)
    weights = {
        name: load_file(results / "models" / name / "model.safetensors")["extractor.content.weight"]
        for name in ("sentence_extractor", "unified_two_stage", "unified", "unified_no_inconsistency")
    }
    assert torch.equal(weights["sentence_extractor"], weights["unified_two_stage"])
    assert not torch.equal(weights["unified"], weights["unified_no_inconsistency"])


def test_the_two_stage_abstracter_reads_only_the_extracted_sentences(results):
    tables = (
        read_rows(results / name) for name in ("summaries/unified_two_stage", "summaries/extractor", "entities/test")
    )
    for own, extractor, entities in zip(*tables, strict=True):
        assert own["extracted"] == extractor["extracted"]
        spans = [entities["sentences"][n] for n in own["extracted"]]
        assert all(any(s["start"] <= w["start"] < s["end"] for s in spans) for w in own["word_attention"])


def test_a_model_folder_alone_summarizes_as_the_workflow_does(results):
    summarizer = UnifiedWriter.load(results / "models/unified", DecodingSettings(beams=2, min_length=8, max_length=40))
    document, stored = demo_rows("test")[0]["document"], next(read_rows(results / "summaries/unified"))
    [found] = summarizer.write([{"document": document} | next(read_rows(results / "entities/test"))])
    assert found["summary"] == stored["summary"]
    assert (
        found["extracted_sentences"]
        == next(read_rows(results / "summaries/extractor_end_to_end"))["summary"].splitlines()
    )


def test_a_model_without_an_extractor_cannot_extract(results):
    folder = results / "models/pointer_generator"
    assert set(UnifiedWriter.load(folder, DecodingSettings()).best([row("A cat.")], 1)[0][0]) == {
        "summary",
        "cut_off",
        "word_attention",
    }
    with pytest.raises(UserError, match="no extractor"):
        UnifiedWriter.load(folder, DecodingSettings(), extract=True)
