import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from faithsum.scoring import score
from pipeline_steps.checking.classifier import Reading, SupportClassifier
from pipeline_steps.errors import UserError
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
    assert (own.unpadded is not None) == (family == "deberta")
    assert own.read(pairs) == [pytest.approx(odds, abs=1e-4) for odds in expected]
    own.unpadded = None  # as on a GPU
    assert own.log_odds(pairs) == pytest.approx([support for support, _ in expected], abs=1e-4)


def test_the_padded_path_runs_in_bf16(classifier):
    folder, pairs = classifier(["neutral", "entailment", "contradiction"], "deberta"), [(TEXT[:90], "a"), ("b", "c")]
    exact, rounded = (SupportClassifier(folder, precision) for precision in ("fp32", "bf16"))
    rounded.unpadded = None
    assert rounded.log_odds(pairs) == pytest.approx(exact.log_odds(pairs), abs=0.3)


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
