"""Fit the weights in pipeline_steps/checking/nli.py, on AggreFact's validation rows alone."""

import argparse
import random
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from benchmarks.jsonl import read_jsonl
from pipeline_steps.checking.nli import Signals, SupportJudge
from pipeline_steps.config.metrics import NliSettings


def validation_sample(data: Path) -> list[dict]:
    """All of CNN/DM's few unfaithful summaries, 130 faithful ones, and 400 of XSum's."""
    rows = [row for row in read_jsonl(data / "aggrefact_ftsota.jsonl.gz") if row["split"] == "val"]
    random.Random(0).shuffle(rows)
    unfaithful, faithful = ([r for r in rows if r["origin"] == "cnndm" and r["label"] == n] for n in (0, 1))
    return [*unfaithful, *faithful[:130], *[row for row in rows if row["origin"] == "xsum"][:400]]


def fit(rows: list[dict], signals: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """A summary is faithful if every sentence is. Each corpus's two classes weigh the same."""
    labels = np.array([row["label"] for row in rows])
    is_cnndm = np.array([row["origin"] == "cnndm" for row in rows])
    groups = 2 * is_cnndm + labels
    shares = 1 / np.bincount(groups)[groups]
    # Each corpus has a bias while fitting, so that the weights do not learn to tell the corpora apart.
    inputs = np.column_stack([signals, is_cnndm[owners], ~is_cnndm[owners]])
    spread = np.append(signals.std(0), [0, 0])

    def loss(weights: np.ndarray) -> float:
        faithful = np.exp(np.bincount(owners, log_expit(inputs @ weights))).clip(1e-9, 1 - 1e-9)
        likelihood = np.where(labels, faithful, 1 - faithful)
        return -shares @ np.log(likelihood) + 0.02 * np.square(weights * spread).sum()

    return minimize(loss, np.zeros(inputs.shape[1])).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with aggrefact_ftsota.jsonl.gz")
    rows = validation_sample(parser.parse_args().data)
    judge = SupportJudge(NliSettings(), "fast")
    claims = judge.claims([(row["document"], row["summary"]) for row in rows])
    signals = np.array(judge.signals([claim for of_summary in claims for claim in of_summary]), dtype=float)
    *weights, cnndm, xsum = fit(rows, signals, np.repeat(range(len(rows)), list(map(len, claims))))
    print(f"WEIGHTS = {Signals(*np.round(weights, 2).tolist())}\nBIAS = {(cnndm + xsum) / 2:.2f}")


if __name__ == "__main__":
    main()
