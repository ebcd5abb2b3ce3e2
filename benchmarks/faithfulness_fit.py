"""Fit the weights in pipeline_steps/checking/weighing.py, on validation rows alone, and never on TofuEval."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from benchmarks.faithfulness import read_split
from pipeline_steps.checking.nli import SupportJudge
from pipeline_steps.checking.weighing import GradeSignals, Hearing, VerdictSignals
from pipeline_steps.config.metrics import NliSettings

# Each group's data set and origin, and how many unfaithful and faithful rows are drawn. Each kind weighs the same.
GROUPS = {
    "ragtruth": ("ragtruth", None, (110, 200)),
    "summedits": ("summedits", None, (300, 200)),
    "xsum": ("aggrefact", "xsum", (300, 300)),
    "cnndm": ("aggrefact", "cnndm", (59, 100)),
}
MOST_FLAGGED = 0.22  # of RAGTruth's faithful summaries
SHRINKAGE = 0.01


def validation_sample(data: Path) -> list[dict]:
    sample = []
    for group, (name, origin, counts) in GROUPS.items():
        rows = [row for row in read_split(data, name, "val") if origin in (None, row["origin"])]
        for label, count in enumerate(counts):
            alike = [row for row in rows if row["label"] == label]
            random.Random(0).shuffle(alike)
            sample += [row | {"group": group, "weight": 1 / count} for row in alike[:count]]
    return sample


def fit(rows: Sequence[dict], field: str) -> tuple[np.ndarray, float]:
    """The weights of a hearing's signals, and a bias. A summary is faithful if every claim is."""
    signals = np.array([getattr(hearing, field) for row in rows for hearing in row["hearings"]], dtype=float)
    owners = np.repeat(range(len(rows)), [len(row["hearings"]) for row in rows])
    labels, shares, groups = (np.array([row[name] for row in rows]) for name in ("label", "weight", "group"))
    # Each group has a bias while fitting, so that the weights do not learn to tell the groups apart.
    members = groups[owners, None] == np.unique(groups)
    inputs, spread = np.column_stack([signals, members]), np.pad(signals.std(0), (0, members.shape[1]))

    def loss(weights: np.ndarray) -> float:
        faithful = np.exp(np.bincount(owners, log_expit(inputs @ weights))).clip(1e-9, 1 - 1e-9)
        likelihood = np.where(labels, faithful, 1 - faithful)
        return -shares @ np.log(likelihood) + SHRINKAGE * np.square(weights * spread).sum()

    weights, biases = np.split(minimize(loss, np.zeros(inputs.shape[1])).x, [signals.shape[1]])
    return weights.round(2), biases.mean()


def is_vetoed(row: dict) -> bool:
    return any(hearing.is_vetoed for hearing in row["hearings"])


def strictest_bias(rows: Sequence[dict], weights: np.ndarray) -> float:
    """That passes enough of RAGTruth's faithful summaries, whose many sentences each risk a false alarm."""
    weakest = [
        -np.inf if is_vetoed(row) else min(weights @ hearing.verdict_signals for hearing in row["hearings"])
        for row in rows
        if row["group"] == "ragtruth" and row["label"]
    ]
    return -np.quantile(weakest, MOST_FLAGGED, method="lower")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that benchmarks.faithfulness reads")
    sample = validation_sample(parser.parse_args().data)
    heard = SupportJudge(NliSettings(), "fp32").hear([(row["document"], row["summary"]) for row in sample])
    hearings = ([one for one in sentences if isinstance(one, Hearing)] for sentences in heard)
    rows = [row | {"hearings": own} for row, own in zip(sample, hearings, strict=True) if own]
    weights, _ = fit([row for row in rows if not is_vetoed(row)], "verdict_signals")
    print(f"VERDICT_WEIGHTS = {VerdictSignals(*weights.tolist())}\nVERDICT_BIAS = {strictest_bias(rows, weights):.2f}")
    weights, bias = fit([row for row in rows if GROUPS[row["group"]][0] == "aggrefact"], "grade_signals")
    print(f"GRADE_WEIGHTS = {GradeSignals(*weights.tolist())}\nGRADE_BIAS = {bias:.2f}")


if __name__ == "__main__":
    main()
