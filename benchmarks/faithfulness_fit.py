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
from pipeline_steps.checking.weighing import Hearing, Signals
from pipeline_steps.config.metrics import NliSettings

# Each group's data set and origin, and how many unfaithful and faithful rows are drawn. Each kind weighs the same.
GROUPS = {
    "ragtruth": ("ragtruth", None, (110, 200)),
    "summedits": ("summedits", None, (300, 200)),
    "xsum": ("aggrefact", "xsum", (300, 300)),
    "cnndm": ("aggrefact", "cnndm", (59, 100)),
}
MOST_FLAGGED = 0.21  # of RAGTruth's faithful summaries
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


def fit_weights(rows: Sequence[dict]) -> np.ndarray:
    """A summary is faithful if every claim is."""
    signals = np.concatenate([row["signals"] for row in rows])
    owners = np.repeat(range(len(rows)), [len(row["signals"]) for row in rows])
    labels, shares = (np.array([row[field] for row in rows]) for field in ("label", "weight"))
    # Each group has a bias while fitting, so that the weights do not learn to tell the groups apart.
    groups = np.array([[row["group"] == group for group in GROUPS] for row in rows])
    inputs, spread = np.column_stack([signals, groups[owners]]), np.pad(signals.std(0), (0, len(GROUPS)))

    def loss(weights: np.ndarray) -> float:
        faithful = np.exp(np.bincount(owners, log_expit(inputs @ weights))).clip(1e-9, 1 - 1e-9)
        likelihood = np.where(labels, faithful, 1 - faithful)
        return -shares @ np.log(likelihood) + SHRINKAGE * np.square(weights * spread).sum()

    return minimize(loss, np.zeros(inputs.shape[1])).x[: signals.shape[1]].round(2)


def fit_bias(rows: Sequence[dict], weights: np.ndarray) -> float:
    """The strictest that passes enough of RAGTruth. The other data sets would all prefer a stricter one."""
    faithful = [row for row in rows if row["group"] == "ragtruth" and row["label"]]
    weakest = [min(row["signals"] @ weights) if row["is_open"] else -np.inf for row in faithful]
    return -np.quantile(weakest, MOST_FLAGGED, method="lower")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that benchmarks.faithfulness reads")
    rows = validation_sample(parser.parse_args().data)
    heard = SupportJudge(NliSettings(), "fp32").hear([(row["document"], row["summary"]) for row in rows])
    for row, sentences in zip(rows, heard, strict=True):
        hearings = [one for one in sentences if isinstance(one, Hearing)]
        row["signals"] = np.array([one.signals for one in hearings])
        row["is_open"] = bool(hearings) and not any(one.is_vetoed for one in hearings)
    weights = fit_weights([row for row in rows if row["is_open"]])
    print(f"WEIGHTS = {Signals(*weights.tolist())}\nBIAS = {fit_bias(rows, weights):.2f}")


if __name__ == "__main__":
    main()
