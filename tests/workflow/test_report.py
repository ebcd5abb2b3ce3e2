"""The analyses and the report of the one whole run."""

import numpy as np
import pytest
import torch
import transformers
from scipy.stats import ttest_rel


def test_the_baseline_s_margins_are_those_that_transformers_gives(finished):
    folder = finished.results / "models/baseline"
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tables = (finished.rows(name) for name in ("documents/test", "lm_probs/test", "probes/baseline"))
    everything = []
    for document, lm, probe in zip(*tables, strict=True):
        inputs = tokenizer(document["document"], truncation=True, max_length=128, return_tensors="pt")
        target = torch.tensor([lm["token_ids"]])
        own = model(**inputs, labels=target).logits[0].softmax(-1).gather(1, target.T)[:, 0]
        expected = (own - torch.tensor(lm["probabilities"]))[1:-1].tolist()
        assert probe["margins"] == pytest.approx(expected, abs=1e-5)
        everything += expected
    first = finished.rows("probes/baseline")[0]
    named = "".join(token for token, inside in zip(first["tokens"], first["in_entity"], strict=True) if inside)
    assert "Raghavan" in named and "winner" not in named
    rows = {(row["system"], row["tokens"]): row for row in finished.rows("analyses/margins.parquet")}
    assert rows["baseline", "all"]["mean"] == pytest.approx(sum(everything) / len(everything), abs=1e-5)
    assert rows["baseline", "entity"]["count"] == rows["fes", "entity"]["count"]


def test_every_selected_question_is_judged_and_the_report_is_announced(finished):
    asked = [(pair["question"], pair["answer"]) for pair in finished.rows("qa_pairs/test") if pair["selected"]]
    judged = [answer for row in finished.rows("probes/fes") for answer in row["answers"]]
    assert sorted((answer["question"], answer["answer"]) for answer in judged) == sorted(asked)
    assert finished.rows("analyses/qa.parquet")[0]["questions"] == len(asked)
    assert len(finished.rows("analyses/extractor.parquet")) == 3
    assert "/report.html" in finished.output.rpartition("The report is")[2]
    assert len(list(finished.results.glob("report/loss-*.svg"))) == 5
    assert "| train_summarizer |" in (finished.results / "report/costs.md").read_text()


def test_a_repeated_system_is_tested_over_its_seeds(run):
    run.configure(systems=["lead3", "baseline"], seeds=[2], scoring={"baseline": "lead3"})
    run.snakemake()
    lead3, first, second = (
        np.array([row["rouge1"] for row in run.rows(f"scores/{name}")])
        for name in ("lead3", "baseline", "baseline-seed-2")
    )
    [found] = (row for row in run.rows("analyses/seeds.parquet") if row["metric"] == "rouge1")
    assert found["difference"] == pytest.approx(((first + second) / 2 - lead3).mean())
    assert found["p_value"] == pytest.approx(ttest_rel((first + second) / 2, lead3).pvalue)
    assert "against lead3" in (run.results / "report/seeds.md").read_text()
