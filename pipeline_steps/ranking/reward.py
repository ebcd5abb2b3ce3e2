"""What a summary is worth, from its scores."""

from collections.abc import Iterable

from pipeline_steps.config.ranking import RankingSettings
from pipeline_steps.config.validation import suggestion
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import METRICS, find_metric
from pipeline_steps.tables import Row
from pipeline_steps.text.words import words


def reward(scored: Row, reference: str, settings: RankingSettings) -> float:
    """Of a row with a `summary` and its scores.

    To say less is the easy way to say nothing false, so a summary pays for the share of its reference's length that
    it misses. One that the length limit cut off pays in full.
    """
    written = 0 if scored.get("cut_off") else len(words(scored["summary"]))
    missed = max(0.0, 1 - written / max(1, len(words(reference))))
    earned = sum(weight * (scored[column] or 0) for column, weight in settings.weights.items()) / 100
    return earned - settings.brevity * missed


def rewarded_metrics(settings: RankingSettings, run_metrics: Iterable[str]) -> list[str]:
    """Those that have the reward's columns: any built-in one, or a file that the run's `metrics` lists."""
    owners = {column: name for name in (*run_metrics, *METRICS) for column in find_metric(name).columns}
    for column in settings.weights:
        if column not in owners:
            raise UserError(f'ranking.reward: no metric has the column "{column}". {suggestion(column, list(owners))}')
    return sorted({owners[column] for column in settings.weights})
