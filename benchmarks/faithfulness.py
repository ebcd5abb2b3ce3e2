"""Faithfulness metrics against people's labels: Spearman on QAGS, balanced accuracy on AggreFact's test rows.

Thresholds come from AggreFact's validation rows: one for each corpus, as is customary, and one for both.
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.faithfulness_fit import validation_sample
from benchmarks.jsonl import read_jsonl
from faithsum.scoring import metric_names
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.catalog import LOWER_IS_BETTER, TITLES, stand_ins
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.scorer import Scorer

CORPORA = ("cnndm", "xsum")


def scored(scorer: Scorer, rows: list[dict]) -> list[dict]:
    examples = (Example(row["id"], row["summary"], (), row["document"]) for row in rows)
    return [row | scores for row, (_, scores) in zip(rows, scorer.score(examples), strict=True)]


def values(rows: list[dict], corpus: str, column: str) -> np.ndarray:
    sign = -1 if column in LOWER_IS_BETTER else 1
    return np.array([sign * row[column] for row in rows if row["origin"] == corpus])


def accuracy(rows: list[dict], corpus: str, column: str, thresholds: np.ndarray) -> np.ndarray:
    """The balanced accuracy at each threshold."""
    faithful = values(rows, corpus, "label") == 1
    passed = values(rows, corpus, column) >= thresholds[:, None]
    return (passed[:, faithful].mean(1) + (~passed[:, ~faithful]).mean(1)) / 2


def agreement(column: str, qags: list[dict], validation: list[dict], test: list[dict]) -> list[float]:
    correlations = [spearmanr(values(qags, c, column), values(qags, c, "score"))[0] for c in CORPORA]
    candidates = np.unique(np.concatenate([values(validation, c, column) for c in CORPORA]))
    tried = np.array([accuracy(validation, c, column, candidates) for c in CORPORA])
    thresholds = [candidates[[per_corpus.argmax(), tried.sum(0).argmax()]] for per_corpus in tried]
    per_corpus, shared = np.array([accuracy(test, c, column, t) for c, t in zip(CORPORA, thresholds, strict=True)]).T
    return [*correlations, *per_corpus, per_corpus.mean(), shared.mean()]


def print_times(scorer: Scorer, rows: list[dict], count: int) -> None:
    scored(scorer, rows[:1])  # loads the models
    for corpus in CORPORA:
        sample = random.Random(0).sample([row for row in rows if row["origin"] == corpus], count)
        start = time.perf_counter()
        scored(scorer, sample)
        print(f"{corpus}: {(time.perf_counter() - start) / count:.2f} s a summary")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with QAGS and AggreFact")
    parser.add_argument("--metrics", default="nli,entities,copying")
    parser.add_argument("--precision", default="fast")
    parser.add_argument("--time", type=int, metavar="N", help="only time N of QAGS's summaries of each corpus")
    options = parser.parse_args()
    metrics = metric_names(options.metrics)
    scorer = Scorer(metrics, ScoringSettings(precision=options.precision))
    qags = read_jsonl(options.data / "qags.jsonl.gz")
    if options.time:
        return print_times(scorer, qags, options.time)
    test = [row for row in read_jsonl(options.data / "aggrefact_ftsota.jsonl.gz") if row["split"] == "test"]
    sets = [scored(scorer, rows) for rows in (qags, validation_sample(options.data), test)]
    labels = stand_ins(metrics, scorer.settings)
    print("metric | QAGS CNN/DM | QAGS XSum | AggreFact CNN/DM | AggreFact XSum | mean | mean, one threshold")
    for column in filter(TITLES.__contains__, scorer.columns):
        name = f"{column} (stand-in: {labels[column]})" if column in labels else column
        print(name, *(f"{value:.3f}" for value in agreement(column, *sets)), sep=" | ")


if __name__ == "__main__":
    main()
