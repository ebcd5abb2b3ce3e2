"""A system's mean with its bootstrap interval, and the paired t-test against a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline_steps.config.metrics import ScoringSettings

# Each column's value for each document. None marks a document that the metric could not judge.
Columns = Mapping[str, Sequence[float | None] | np.ndarray]
_DRAWS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float
    documents: int
    difference: float | None = None  # from the baseline
    p_value: float | None = None


def estimate(columns: Columns, baseline: Columns | None, settings: ScoringSettings, seed: int) -> dict[str, Estimate]:
    """The baseline holds the same documents in the same order. Columns without any value are left out."""
    values = {name: np.asarray(column, dtype=float) for name, column in columns.items()}
    known = {name: scores[~np.isnan(scores)] for name, scores in values.items() if not np.isnan(scores).all()}
    intervals: dict[str, list[float]] = {}
    for size in {len(scores) for scores in known.values()}:
        alike = {name: scores for name, scores in known.items() if len(scores) == size}
        intervals.update(zip(alike, bootstrap_intervals(np.stack([*alike.values()]), settings, seed), strict=True))
    estimates = {}
    for name, scores in known.items():
        differences = values[name] - np.asarray((baseline or {}).get(name, np.nan), dtype=float)
        paired = differences[~np.isnan(differences)]
        low, high = intervals[name]
        difference = float(paired.mean()) if len(paired) else None
        estimates[name] = Estimate(float(scores.mean()), low, high, len(scores), difference, paired_t_test(paired))
    return estimates


def bootstrap_intervals(values: np.ndarray, settings: ScoringSettings, seed: int) -> list[list[float]]:
    """The percentile interval of each row's mean. The draws depend on the seed and the rows' length alone."""
    from scipy.stats import bootstrap  # takes half a second to import

    if values.shape[1] < 2:
        return np.repeat(values, 2, axis=1).tolist()
    found = bootstrap(
        (values,),
        np.mean,
        n_resamples=settings.resamples,
        batch=max(_DRAWS_AT_ONCE // values.shape[1], 1),
        axis=1,
        confidence_level=settings.confidence,
        method="percentile",
        rng=np.random.default_rng(seed % 2**64),
    )
    return np.transpose(found.confidence_interval).tolist()


def paired_t_test(differences: np.ndarray) -> float | None:
    """The two-tailed p-value, or None for fewer than two documents."""
    from scipy.stats import ttest_1samp

    if len(differences) < 2:
        return None
    if np.allclose(differences, differences[0], rtol=1e-12, atol=0):  # for which scipy warns, and may give NaN
        return float(differences[0] == 0)
    return float(ttest_1samp(differences, 0).pvalue)
