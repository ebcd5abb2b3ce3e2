"""Every metric's columns and needs. Importing this loads no model library."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pipeline_steps.config.metrics import MetricName, ScoringSettings


@dataclass(frozen=True)
class Metric:
    needs: Literal["reference", "document", None]
    titles: Mapping[str, str]  # the main columns, and what a table calls each
    details: tuple[str, ...] = ()  # further columns
    models: Callable[[ScoringSettings], list[str]] = lambda settings: []
    spacy: bool = False

    @property
    def columns(self) -> list[str]:
        return [*self.titles, *self.details]


def _sides(*columns: str) -> tuple[str, ...]:
    return tuple(f"{column}_{side}" for column in columns for side in ("recall", "precision"))


def _rouge(prefix: str, title: str) -> Metric:
    titles = {f"{prefix}{kind}": f"{title}-{kind}" for kind in "12L"}
    return Metric("reference", titles, _sides(*titles))


def _qa_models(settings: ScoringSettings) -> list[str]:
    own = settings.questeval
    return [own.question_model, own.answer_model, *filter(None, [own.weighter])]


def _package_models(settings: ScoringSettings) -> list[str]:
    return [*_qa_models(settings), settings.questeval.similarity.model]


METRICS: dict[MetricName, Metric] = {
    "rouge": _rouge("rouge", "ROUGE"),
    "pyrouge": _rouge("pyrouge", "pyrouge"),
    "bertscore": Metric("reference", {"bertscore": "BERTScore"}, _sides("bertscore"), lambda s: [s.bertscore.model]),
    "factcc": Metric("document", {"factcc": "FactCC"}, (), lambda s: [s.factcc.model]),
    "questeval": Metric("document", {"questeval": "QuestEval"}, _sides("questeval"), _qa_models, spacy=True),
    "questeval_arithmetic": Metric(
        "document",
        {"questeval_arithmetic": "QuestEval (arithmetic)"},
        _sides("questeval_arithmetic"),
        _package_models,
        spacy=True,
    ),
    "questeval_package": Metric("document", {"questeval_package": "QuestEval (package)"}, (), _package_models),
    "nli": Metric("document", {"nli": "NLI"}, ("nli_supported",), lambda s: [s.nli.model], spacy=True),
    "entities": Metric(
        "document",
        {"unsupported_entities": "Unsupported entities"},
        ("unsupported_names", "unsupported_numbers"),
        spacy=True,
    ),
    "copying": Metric("document", {"copy_rate": "Copy rate"}, ("novel_1grams", "novel_2grams", "novel_3grams")),
    "length": Metric(None, {"length": "Words"}),
}
# Columns that a system writes beside its summaries, and that belong with its scores.
SYSTEM_COLUMNS = {"inconsistency_rate": "Inconsistency rate"}
# Each is 100 for a summary that its scores would flatter or wrong, and the words that count such summaries.
MARKS = {"cut_off": "cut off by the length limit", "is_document": "the document itself"}
TITLES = {column: title for metric in METRICS.values() for column, title in metric.titles.items()}
TITLES |= SYSTEM_COLUMNS
LOWER_IS_BETTER = {*METRICS["entities"].columns, "inconsistency_rate", *MARKS}


class Requirements(NamedTuple):
    models: list[str]  # Hugging Face names or folders
    spacy: bool  # spaCy's default English pipeline
    gpu: bool  # whether one helps


def requirements(metrics: Iterable[MetricName], settings: ScoringSettings) -> Requirements:
    chosen = {name: METRICS[name] for name in metrics}
    return Requirements(
        models=list(dict.fromkeys(model for metric in chosen.values() for model in metric.models(settings))),
        spacy=any(metric.spacy for metric in chosen.values()),
        # The package's environment is built for the CPU.
        gpu=any(metric.models(settings) for name, metric in chosen.items() if name != "questeval_package"),
    )


def stand_ins(metrics: Iterable[MetricName], settings: ScoringSettings) -> dict[str, str]:
    """For each column that was not made with the metric's own models, the models that took their place."""
    published = ScoringSettings()
    labels: dict[str, str] = {}
    for name in metrics:
        metric = METRICS[name]
        own = {_short(model) for model in [*metric.models(published), "t5-weighter_cnndm-en"]}
        others = dict.fromkeys(model for model in metric.models(settings) if _short(model) not in own)
        if name == "bertscore" and settings.bertscore.layer != published.bertscore.layer:
            others = {f"{settings.bertscore.model}, layer {settings.bertscore.layer}": None}
        if others:
            labels |= dict.fromkeys(metric.columns, ", ".join(others))
    return labels


def _short(model: str) -> str:
    """A checkpoint is the same under its old hub name, or copied to a folder of its name."""
    return model.rstrip("/").rpartition("/")[2]
