"""What a summary is worth, from its scores."""

from collections.abc import Iterable, Mapping

from pipeline_steps.config.ranking import RankingSettings
from pipeline_steps.config.validation import suggestion
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import METRICS, find_metric
from pipeline_steps.text.words import words


def reward(scores: Mapping[str, float | None], summary: str, reference: str, settings: RankingSettings) -> float:
    """To say less is the easy way to say nothing false, so a summary shorter than its reference pays for that."""
    missed = max(0.0, 1 - len(words(summary)) / max(1, len(words(reference))))
    earned = sum(weight * (scores[column] or 0) for column, weight in settings.weights.items()) / 100
    return earned - settings.brevity * missed


def rewarded_metrics(settings: RankingSettings, run_metrics: Iterable[str]) -> list[str]:
    """Those that have the reward's columns: any built-in one, or a file that the run's `metrics` lists."""
    owners = {column: name for name in (*run_metrics, *METRICS) for column in find_metric(name).columns}
    for column in settings.weights:
        if column not in owners:
            raise UserError(f'ranking.reward: no metric has the column "{column}". {suggestion(column, list(owners))}')
    return sorted({owners[column] for column in settings.weights})
