"""Each metric over a system's repeats with other seeds: its mean, its spread, and its distance from the baseline's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, stdev

import numpy as np
import pyarrow as pa

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.statistics import Columns, bootstrap_intervals, paired_t_test
from pipeline_steps.tables import Row

SEEDS_SCHEMA = pa.schema(
    [
        ("system", pa.string()),
        ("upper_bound", pa.bool_()),
        ("metric", pa.string()),
        ("seeds", pa.int64()),
        ("mean", pa.float64()),
        ("deviation", pa.float64()),  # the sample standard deviation
        ("lowest", pa.float64()),
        ("highest", pa.float64()),
        ("baseline", pa.string()),
        ("difference", pa.float64()),
        ("difference_low", pa.float64()),
        ("difference_high", pa.float64()),
        ("p_value", pa.float64()),
    ]
)
Repeats = Mapping[str, Sequence[str]]  # each system's runs, its own included


def summarize_seeds(
    metrics: Iterable[Row], scores: Mapping[str, Columns], repeats: Repeats, settings: ScoringSettings, seed: int
) -> Iterator[Row]:
    """`metrics` are the rows of the metrics table, and `scores` are those behind them, by run."""
    owners = {name: system for system, names in repeats.items() for name in names}
    runs: dict[tuple[str, str], list[Row]] = {}
    for row in metrics:
        if row["system"] in owners:
            runs.setdefault((owners[row["system"]], row["metric"]), []).append(row)

    def averaged(system: str, metric: str) -> np.ndarray:
        """For each document. It is NaN where any run has no score."""
        return np.array([scores[name][metric] for name in repeats.get(system, [system])], dtype=float).mean(axis=0)

    for (system, metric), rows in runs.items():
        if len(rows) < 2:
            continue
        means, baseline = [row["mean"] for row in rows], rows[0]["baseline"]
        found = {"system": system, "metric": metric, "seeds": len(means), "mean": fmean(means), "baseline": baseline}
        found |= {"deviation": stdev(means), "lowest": min(means), "highest": max(means)}
        if system != baseline and metric in scores.get(baseline, ()):
            found |= _tested(averaged(system, metric) - averaged(baseline, metric), settings, seed)
        yield found


def _tested(differences: np.ndarray, settings: ScoringSettings, seed: int) -> Row:
    paired = differences[~np.isnan(differences)]
    if not len(paired):
        return {}
    [(low, high)] = bootstrap_intervals(paired[None], settings, seed)
    interval = {"difference_low": low, "difference_high": high}
    return {"difference": float(paired.mean()), **interval, "p_value": paired_t_test(paired)}
