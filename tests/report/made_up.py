"""A run's tables, made up without any model."""

import random

import pyarrow as pa

from pipeline_steps.cache.store import Result
from pipeline_steps.metrics.results import scores_schema
from pipeline_steps.report.analyses.answers import judge_answer
from pipeline_steps.tables import Provenance, write_table

ATTACK = "</script><script>window.attacked = 1</script><img src=x onerror='window.attacked = 1'> <!--"
DOCUMENTS = 12
ROUGE = {"lead3": 30, "baseline": 35, "fes": 40, "fes_oracle": 50, "unified": 9}
ROUGE |= {"fes-seed-2": 44, "fes-qa.pairs-12": 38}
LISTED = tuple(ROUGE)[:5]


def write(path, rows, schema=None, step="test"):
    rows = list(rows)
    write_table(path, rows, schema or pa.Table.from_pylist(rows).schema, Provenance(step))
    return path.parent


def document(number):
    odd = {3: f" {ATTACK}", 5: " A zebra (striped) looked on."}.get(number, "")
    return f"The mayor 🙂 Ana Ruiz opened bridge {number}. It cost $40 million.{odd}"


def summary(system, number):
    if system == "baseline" and number == 4:
        return "🙂 The mayor Carl Novak opened a bridge.\nIt cost $90 million."
    return document(number) if system == "lead3" else f"A new bridge was opened by Ana Ruiz.\nIt is bridge {number}."


def write_run(folder):
    draws, ids = random.Random(0), [f"doc-{number}" for number in range(DOCUMENTS)]
    rows = [{"id": f"doc-{n}", "document": document(n), "summary": f"Bridge {n} is open."} for n in range(DOCUMENTS)]
    write(folder / "documents/test/part-00000.parquet", rows[:7])
    write(folder / "documents/test/part-00001.parquet", rows[7:])
    sentences = [{"start": 0, "end": 37}, {"start": 38, "end": 58}]
    write(folder / "entities/test/part-00000.parquet", ({"id": key, "sentences": sentences} for key in ids))
    attention = {
        "sentence_probabilities": [0.9, 0.1],
        "word_attention": [{"start": 12, "end": 15, "weight": 0.7}],
    }
    for system, level in ROUGE.items():
        extra = attention if system == "unified" else {}
        texts = ({"id": key, "summary": summary(system, n), **extra} for n, key in enumerate(ids))
        write(folder / f"summaries/{system}/part-00000.parquet", texts)
        scores = ({"id": key, "rouge1": level + n - 5.5, "factcc": draws.uniform(0, 99)} for n, key in enumerate(ids))
        schema = scores_schema(["rouge1", "factcc"], {"factcc": "some/nli_model"})
        write(folder / f"scores/{system}/part-00000.parquet", scores, schema)
    pairs = [("Who opened the bridge?", "Ana Ruiz", True), ("What was refused?", "mayor", False)]
    pair_rows = ({"id": "doc-0", "question": q, "answer": a, "selected": chosen} for q, a, chosen in pairs)
    write(folder / "qa_pairs/test/part-00000.parquet", pair_rows)
    for system in ("fes", "fes_oracle"):
        answers = [judge_answer("Who?", "Ana Ruiz", 0, ["Ana Ruiz", "bridge"])]
        margins = {"margins": [-0.1, 0.5, 0.2], "in_entity": [False, True, False]}
        write(
            folder / f"probes/{system}/part-00000.parquet",
            ({"id": k, "answers": answers, **margins} for k in ids),
        )
    history = [
        {
            "step": step,
            "split": split,
            "kept": step == 200,
            "summary_loss": 900 / (step + 9),
            "answer_loss": 1.0,
        }
        for split, steps in (("train", range(1, 301)), ("validation", (0, 100, 200, 300)))
        for step in steps
    ]
    write(folder / "models/fes/history.parquet", history)
    Result.in_run(folder, {"output": folder / "models/fes"}).write_record("train_summarizer", "key")
    (folder / "benchmarks/models").mkdir(parents=True)
    (folder / "benchmarks/models/fes.tsv").write_text("s\th:m:s\tmax_rss\n90.0\t0:01:30\t3480.2\n")
