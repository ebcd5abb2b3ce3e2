"""Scoring one answer of the QA head."""

from collections.abc import Sequence
from statistics import fmean

import pyarrow as pa

from pipeline_steps.metrics.squad import answer_f1, answer_words
from pipeline_steps.tables import Row

SCORES = ("exact_match", "f1", "chance_exact_match", "chance_f1")
ANSWER = pa.struct(
    [(name, pa.string()) for name in ("question", "answer", "predicted")] + [(name, pa.float64()) for name in SCORES]
)


def judge_answer(question: str, answer: str, choice: int, entities: Sequence[str]) -> Row:
    """`entities` are all that the model could have chosen. Scores run from 0 to 100."""
    gold = answer_words(answer)
    exact = [(100.0 if answer_words(entity) == gold else 0.0) for entity in entities]
    f1 = [100 * answer_f1(entity, answer) for entity in entities]
    scores = exact[choice], f1[choice], fmean(exact), fmean(f1)
    texts = {"question": question, "answer": answer, "predicted": entities[choice]}
    return texts | dict(zip(SCORES, scores, strict=True))
