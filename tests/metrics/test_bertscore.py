import json
from pathlib import Path

import pytest
import torch
import transformers as hf

from faithsum.scoring import score
from pipeline_steps.errors import UserError
from tests.tiny import demo_rows


@pytest.fixture(scope="module")
def roberta(tiny_checkpoints, tmp_path_factory):
    tokenizer = hf.AutoTokenizer.from_pretrained(tiny_checkpoints["bart"], model_max_length=128)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 64}
    torch.manual_seed(0)
    model = hf.RobertaForMaskedLM(hf.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=130, **sizes))
    folder = tmp_path_factory.mktemp("roberta")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_equals_the_package_with_long_texts_and_several_references(roberta, monkeypatch):
    package = pytest.importorskip("bert_score")
    rows = demo_rows("train")[:6]
    summaries = [" " + row["document"][: 40 * 2**n] for n, row in enumerate(rows)]
    references = [[row["summary"], rows[0]["summary"][:50]] for row in rows]
    monkeypatch.chdir(roberta)  # the package takes any path that holds "t5" for a T5
    expected = package.score(summaries, references, model_type=".", num_layers=2)
    found = score(summaries, references, metrics="bertscore", settings={"bertscore": {"model": roberta, "layer": 2}})
    for column, values in zip(("bertscore_precision", "bertscore_recall", "bertscore"), expected, strict=True):
        assert [row[column] / 100 for row in found.rows] == pytest.approx(values.tolist(), abs=1e-5)


def test_a_leading_space_makes_the_first_word_like_any_other(roberta):
    from pipeline_steps.config.metrics import BertScoreSettings
    from pipeline_steps.metrics.bertscore import BertScore

    own, seen = BertScore(BertScoreSettings(model=roberta, layer=1, leading_space=True), "fp32"), []
    embed = own._embed
    own._embed = lambda batch: seen.extend(batch) or embed(batch)
    assert own.compare([("the the", "")]) == [(0, 0, 0)]
    assert seen[0][1] == seen[0][2]


def test_a_missing_layer_is_refused(roberta):
    with pytest.raises(UserError, match="at least 17 layers"):
        score(["a"], ["a"], metrics="bertscore", settings={"bertscore": {"model": roberta}})


def test_unread_text_is_counted(roberta, caplog):
    cases = map(json.loads, (Path(__file__).parent / "cases/score.jsonl").read_text("utf-8").splitlines())
    long = next(case for case in cases if case["kind"] == "bertscore-truncates-silently")
    summaries, references = ["A cat.", long["summary"], "A cat."], ["A dog.", *[long["reference"]] * 2]
    found = score(summaries, references, metrics="bertscore", settings={"bertscore": {"model": roberta, "layer": 1}})
    tokenizer = hf.AutoTokenizer.from_pretrained(roberta)
    of_summary, of_reference = (len(tokenizer(long[role]).input_ids) - 128 for role in ("summary", "reference"))
    assert [row["bertscore_unread_tokens"] for row in found.rows] == [0, of_summary + of_reference, of_reference]
    assert [row["bertscore_cut"] for row in found.rows] == [0, 100, 100]
    assert f"left {of_summary + 2 * of_reference:,} tokens unread in 2 of 3 rows, first at id '2'" in caplog.text
