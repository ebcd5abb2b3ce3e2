"""What `score` makes sure of before it loads any model."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from faithsum.texts import require_english_claims
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.metrics.catalog import METRICS, find_metric
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.scorer import has_input
from pipeline_steps.text.language import require_english

# For the published checkpoints that are hard to come by: the key of `scoring` that names another, and one that works.
_STAND_INS = {
    ScoringSettings().factcc.model: ("factcc.model", ScoringSettings().nli.model),
    ScoringSettings().questeval.question_model: ("questeval.question_model", "google/flan-t5-base"),
    ScoringSettings().questeval.answer_model: ("questeval.answer_model", "google/flan-t5-base"),
}


def require_texts(
    examples: Iterable[Example], metrics: Sequence[str], any_language: bool, source: Path | None = None
) -> None:
    """Each summary has what the metrics need, and what a built-in metric's model will read is in English."""
    built_in = [METRICS[name] for name in metrics if name in METRICS]
    read = {metric.needs for metric in built_in if metric.spacy or metric.models(ScoringSettings())}
    for example in map(Example.without_sentence_marks, examples):
        where = f"{source}, id {example.id!r}" if source else f"Summary {example.id}"
        for name in metrics:
            if not has_input(example, name):
                needs = find_metric(name).needs
                option = f"--{needs}s" if source else f"`{needs}s`"
                raise UserError(f"{name} needs a {needs}, and summary {example.id} has none. Give it in {option}.")
        if read and not any_language:
            _require_english(example, read, where)


def _require_english(example: Example, read: Iterable[str | None], where: str) -> None:
    for reference in example.references if "reference" in read else ():
        require_english(reference, f"{where}: the reference")
    if "document" in read:
        require_english(example.document, f"{where}: the document")
        require_english_claims(example.summary, [example.document], f"{where}: the summary")
    else:
        require_english(example.summary, f"{where}: the summary")


def require_models(metrics: Iterable[str], settings: ScoringSettings) -> None:
    """No other model takes the place of one that cannot be had, unless the settings name it."""
    for name in metrics:
        for model in find_metric(name).models(settings):
            try:
                locate(model)
            except UserError as error:
                if model not in _STAND_INS:
                    raise
                key, stand_in = _STAND_INS[model]
                raise UserError(
                    f"{error} To score {name} with a stand-in, which is not comparable with published scores, set "
                    f"scoring.{key} to a model such as {stand_in}, in --config (`settings` in Python)."
                ) from error
