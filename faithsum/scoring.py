"""Scoring summaries from Python."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any, TypeVar

from faithsum.score_checks import require_models, require_texts
from faithsum.texts import as_text
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import METRICS, find_metric, requirements, stand_ins
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.progress import progress_bar
from pipeline_steps.text.words import counted

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class Scores:
    """`scores["rouge1"]` is a mean. All but lengths and counts are on a 0-100 scale."""

    means: dict[str, float]
    rows: list[dict[str, Any]]  # `id` and every column, in the summaries' order
    stand_ins: dict[str, str]  # the columns that were not made with the metric's own models
    settings: ScoringSettings

    def __getitem__(self, column: str) -> float:
        return self.means[column]

    def __repr__(self) -> str:
        labels = f", stand_ins={self.stand_ins}" if self.stand_ins else ""
        return f"Scores({', '.join(f'{name}={mean:.2f}' for name, mean in self.means.items())}{labels})"


def score(
    summaries: Iterable[str] | Mapping[Any, str],
    references: Iterable[str | Sequence[str]] | Mapping[Any, str | Sequence[str]] | None = None,
    documents: Iterable[str] | Mapping[Any, str] | None = None,
    *,
    metrics: str | Iterable[str] = "rouge",
    settings: ScoringSettings | Mapping[str, Any] | None = None,
    any_language: bool = False,
) -> Scores:
    """Score summaries against their references, their documents or both, as the metrics need.

    Give lists of one length, or mappings with the same ids. A summary may have a list of references.
    `settings` holds the keys of the config's `scoring` section. Bad input raises `UserError`, and so does text that
    is not in English if a metric has a model, unless `any_language` is set.
    """
    names = metric_names(metrics)
    for other in (references, documents):
        if other is not None and isinstance(other, Mapping) != isinstance(summaries, Mapping):
            raise UserError("Some texts have ids and others do not. Give all as lists, or all as mappings.")
    ids, texts = _keyed(summaries)
    if not ids:
        raise UserError("There are no summaries. Give at least one.")
    golds, sources = (
        [None] * len(ids) if given is None else matched(ids, *_keyed(given), "the summaries", f"the {what}")
        for given, what in ((references, "references"), (documents, "documents"))
    )
    examples = list(map(_example, ids, texts, golds, sources))
    if not isinstance(settings, ScoringSettings):
        settings = parse_settings(settings, "settings")
    require_texts(examples, names, any_language)
    require_models(names, settings)
    # A metric of your own is read anew, since you may have edited it.
    is_kept = all(name in METRICS for name in names) and requirements(names, settings).gpu
    return score_examples(examples, (_kept_scorer if is_kept else Scorer)(tuple(names), settings))


_kept_scorer = lru_cache(maxsize=1)(Scorer)  # with its models


def score_examples(examples: Sequence[Example], scorer: Scorer, shows_progress: bool = False) -> Scores:
    rows: list[dict[str, Any]] = []
    with ExitStack() as stack:
        if requirements(scorer.metrics, scorer.settings).gpu:  # else torch is not even imported
            from faithsum.guest import as_guest

            stack.enter_context(as_guest())
        advance = stack.enter_context(progress_bar("documents", len(examples), shown=shows_progress))
        for example, scores in scorer.score(examples):
            rows.append({"id": example.id, **scores})
            advance(1)
    _warn_of_unread_text(rows)
    means = {column: fmean([row[column] for row in rows]) for column in scorer.columns}
    return Scores(means, rows, stand_ins(scorer.metrics, scorer.settings), scorer.settings)


def _warn_of_unread_text(rows: list[dict[str, Any]]) -> None:
    if cut := [row for row in rows if row.get("bertscore_cut")]:
        log.warning(
            "Warning: BERTScore reads a text only as far as its model's window, 512 tokens by default. It left %s "
            "unread in %s of %s, first at id %r. The column bertscore_unread_tokens has each row's count.",
            counted(int(sum(row["bertscore_unread_tokens"] for row in cut)), "token"),
            f"{len(cut):,}",
            counted(len(rows), "row"),
            cut[0]["id"],
        )


def metric_names(given: str | Iterable[str]) -> list[str]:
    typed = [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]
    names = list(dict.fromkeys(name if name.endswith(".py") else name.lower() for name in typed if name)) or [""]
    for name in names:
        find_metric(name)
    return names


def parse_settings(given: Any, source: str) -> ScoringSettings:
    if not given:
        return ScoringSettings()
    from pipeline_steps.config.validation import validate

    return validate(ScoringSettings, given, source)


def matched(ids: Sequence[str], other_ids: Sequence[str], items: Sequence[T], where: str, other: str) -> list[T]:
    """The items in the order of `ids`. Nothing is paired unless everything is."""
    if len(ids) != len(other_ids):
        raise UserError(
            f"There are {len(ids):,} rows in {where} but {len(other_ids):,} in {other}. Give as many of each."
        )
    if list(ids) == list(other_ids):
        return list(items)
    by_id = dict(zip(other_ids, items, strict=True))
    if (unmatched := next((key for key in ids if key not in by_id), None)) is not None:
        raise UserError(f"The id {unmatched!r} is in {where} but not in {other}. Give both the same ids, or none.")
    if len(set(ids)) < len(ids):
        raise UserError(f"Ids repeat in {where}, and {other} has another order. Make the ids unique.")
    return [by_id[key] for key in ids]


def _keyed(texts: Any) -> tuple[list[str], list[Any]]:
    if isinstance(texts, Mapping):
        return list(map(str, texts)), list(texts.values())
    listed = [texts] if isinstance(texts, str) else list(texts)
    return [str(place) for place in range(1, len(listed) + 1)], listed


def _example(key: str, summary: Any, references: Any, document: Any) -> Example:
    several = isinstance(references, Iterable) and not isinstance(references, str)
    texts = [summary, document, *(references if several else [references])]
    summary, document, *golds = (as_text(text, f"A text of summary {key}") for text in texts)
    return Example(key, summary, [gold for gold in golds if gold.strip()], document)
