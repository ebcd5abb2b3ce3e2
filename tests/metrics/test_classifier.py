import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from faithsum.scoring import score
from pipeline_steps.checking.classifier import Reading, SupportClassifier
from pipeline_steps.checking.pretrained import StockClassifier
from pipeline_steps.errors import UserError
from pipeline_steps.models.deberta import UnpaddedDeberta, _buckets
from tests.tiny import demo_rows

TEXT = demo_rows("train")[0]["document"]


@pytest.mark.parametrize("family", ["bert", "deberta"])
def test_equals_transformers(classifier, family):
    folder = classifier(["neutral", "entailment", "contradiction"], family)
    model, tokenizer = (kind.from_pretrained(folder) for kind in (AutoModelForSequenceClassification, AutoTokenizer))
    pairs = [(TEXT[:length], TEXT[200:230]) for length in (5, 120, 40, 5)]
    expected = []
    for pair in pairs:
        with torch.no_grad():
            expected.append(model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, 1:].logit().tolist())
    own = SupportClassifier(folder, "fp32")
    assert isinstance(own.network, UnpaddedDeberta) == (family == "deberta")
    assert own.read(pairs) == [pytest.approx(odds, abs=1e-4) for odds in expected]
    own.network = StockClassifier(folder, "fp32")  # as on a GPU
    assert own.log_odds(pairs) == pytest.approx([support for support, _ in expected], abs=1e-4)


def test_both_paths_run_in_bf16(classifier):
    folder, pairs = classifier(["neutral", "entailment", "contradiction"], "deberta"), [(TEXT[:90], "a"), ("b", "c")]
    exact, rounded = (SupportClassifier(folder, precision) for precision in ("fp32", "bf16"))
    for network in (rounded.network, StockClassifier(folder, "bf16")):
        rounded.network = network
        assert rounded.log_odds(pairs) == pytest.approx(exact.log_odds(pairs), abs=0.3)


def test_far_positions_share_the_rows_that_transformers_gives_them():
    expected = make_log_bucket_position(torch.arange(-511, 512), 256, 512).long() + 256
    assert _buckets(512, 256).tolist() == expected.clamp(0, 511).tolist()


def test_a_control_token_in_a_text_stays_text(classifier):
    own = SupportClassifier(classifier(["neutral", "entailment"], "deberta"), "fp32")
    separator = own.tokenizer.token_to_id("[SEP]")
    assert own.tokenizer.encode("a [SEP] b").ids.count(separator) == 1


def test_the_check_command_starts_without_transformers(classifier, tmp_path):
    (text := tmp_path / "text.txt").write_text(TEXT)
    folder = classifier(["neutral", "entailment", "contradiction"], "deberta", always="entailment")
    command = [sys.executable, "-X", "importtime", "-m", "faithsum", "check", text, text, "--model", folder]
    finished = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert "supported" in finished.stdout
    assert " transformers" not in finished.stderr


def test_a_long_document_is_read_to_its_end(classifier, monkeypatch):
    own = SupportClassifier(classifier(["CORRECT", "INCORRECT"]), "fp32")
    mark = own.tokenizer.token_to_id("##?")
    sizes = []

    def judge(batch):
        sizes.extend(map(len, batch))
        return [Reading(1.0 if "?" in window.tokens or mark in window.ids else -1.0, 0) for window in batch]

    monkeypatch.setattr(own, "_judge", judge)
    plain = TEXT.replace("?", "") * 3
    assert own.log_odds([(plain + " ?", "the"), (plain, "the"), (plain, plain)]) == [1, -1, -1]
    assert max(sizes) == 128


@pytest.mark.parametrize("labels", [["CORRECT", "INCORRECT"], ["INCORRECT", "CORRECT"]])
@pytest.mark.parametrize(("always", "expected"), [("CORRECT", 100), ("INCORRECT", 0)])
def test_factcc_reads_the_label_order(classifier, labels, always, expected):
    settings = {"factcc": {"model": classifier(labels, always=always)}}
    scores = score(["One. Two."], documents=[TEXT], metrics="factcc", settings=settings)
    assert scores["factcc"] == expected
    assert scores.stand_ins == {"factcc": settings["factcc"]["model"]}


def test_factcc_is_the_share_of_sentences(classifier, monkeypatch):
    monkeypatch.setattr(SupportClassifier, "log_odds", lambda _, pairs: [len(c) - 5 for _, c in pairs])
    settings = {"factcc": {"model": classifier(["CORRECT", "INCORRECT"])}}
    scores = score(["Yes.\nNo.\nLong one.\nOh.", "Long one."], documents=["a"] * 2, metrics="factcc", settings=settings)
    assert [row["factcc"] for row in scores.rows] == [25, 100]


def test_unclear_labels_and_untrained_heads_are_refused(classifier, tiny_checkpoints):
    folder = classifier(["LABEL_0", "LABEL_1"], always="LABEL_1")
    with pytest.raises(UserError, match=r"LABEL_0, LABEL_1.*consistent_label"):
        SupportClassifier(folder, "fp32")
    assert SupportClassifier(folder, "fp32", "LABEL_1").log_odds([("a", "b")]) == pytest.approx([5])
    with pytest.raises(UserError, match="was not trained for this"):
        SupportClassifier(tiny_checkpoints["bert"], "fp32")


@pytest.mark.parametrize("lost", ["classifier.bias", "deberta.embeddings.word_embeddings.weight"])
def test_a_deberta_that_lacks_a_weight_is_refused(classifier, lost):
    folder = classifier(["neutral", "entailment"], "deberta")
    file = f"{folder}/model.safetensors"
    save_file({name: weight.clone() for name, weight in load_file(file).items() if name != lost}, file)
    with pytest.raises(UserError, match=f"no weights for {lost}"):
        SupportClassifier(folder, "fp32")


def test_score_loads_a_model_once_for_calls_with_the_same_settings(classifier, monkeypatch):
    loaded, load = [], SupportClassifier.__init__
    monkeypatch.setattr(SupportClassifier, "__init__", lambda own, *given: loaded.append(given[0]) or load(own, *given))
    first, second = (classifier(["CORRECT", "INCORRECT"]) for _ in range(2))
    for folder in (first, first, second):
        score(["One."], documents=[TEXT], metrics="factcc", settings={"factcc": {"model": folder}})
    assert loaded == [first, second]
