"""Each family can be every model that a run trains, and any other is refused before a job starts."""

import json

import pytest

from pipeline_steps.config.model import FesSettings
from pipeline_steps.models.answer_extractor import AnswerExtractor
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import load_new_layers, save_model
from pipeline_steps.models.language_model import LanguageModel
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import FAMILIES, mixed_examples
from tests.workflow.runs import Run

BUILDERS = {
    "encoder": LanguageModel,
    "decoder": lambda backbone: AnswerExtractor(backbone, 2),
    None: lambda backbone: SummarizerModel(backbone, FesSettings()),
}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("without", BUILDERS)
def test_a_model_learns_and_comes_back_from_its_folder(family, without, tiny_checkpoints, tmp_path):
    pretrained = load_pretrained(tiny_checkpoints[family], without)
    model = BUILDERS[without](adopt(pretrained)).eval()
    assert without is None or not getattr(model.backbone, without).layers
    examples = [one | {"labels": [n % 2 for n in range(len(one["entities"]))]} for one in mixed_examples()]
    before = model(examples)["loss"]
    before.backward()
    for weight in model.parameters():
        weight.data -= 0 if weight.grad is None else 1e-5 * weight.grad
    after = model(examples)["loss"].item()
    assert after < before
    save_model(tmp_path, model, pretrained, tiny_checkpoints[family], None)
    again = BUILDERS[without](adopt(load_pretrained(tmp_path))).eval()
    if without != "encoder":
        load_new_layers(again, tmp_path)
    assert again(examples)["loss"].item() == pytest.approx(after, rel=1e-6)


def test_a_backbone_that_cannot_be_trained_is_refused_before_any_job(tiny_checkpoints, tmp_path):
    run = Run.tiny(tmp_path / "run", tiny_checkpoints["bart"])
    (run.folder / "backbone" / "config.json").write_text(json.dumps({"model_type": "llama"}))
    assert 'model.backbone: "backbone" is a llama model' in run.snakemake(succeeds=False)
    assert not run.results.exists()


def test_t5_is_the_backbone_of_a_whole_run(tiny_checkpoints, tmp_path):
    run = Run.tiny(tmp_path / "run", tiny_checkpoints["t5"])
    run.configure(metrics=["rouge"], training={"steps": 2})
    run.snakemake("metrics")
    assert {row["system"] for row in run.rows("metrics.parquet")} == {"lead3", "baseline", "fes"}
    trained = [row for row in run.rows("models/fes/history.parquet") if row["split"] == "train"]
    assert all(max(row[term] for row in trained) > 0 for term in ("summary_loss", "answer_loss", "margin_loss"))
