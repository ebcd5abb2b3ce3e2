"""Every metric's columns and needs. Importing this loads no model library."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.extensions import defined_in
from pipeline_steps.locations import ASSETS
from pipeline_steps.metrics.examples import Measure


@dataclass(frozen=True)
class Metric:
    # Or its "module:name" in this package, which is imported when it is needed, so that ROUGE runs without torch.
    measure: Measure | str
    needs: Literal["reference", "document", None]
    titles: Mapping[str, str]  # the main columns, and what a table calls each
    details: tuple[str, ...] = ()  # further columns
    arguments: Callable[[ScoringSettings], list[Any]] | None = None  # if `measure` is a class, what it is made with
    models: Callable[[ScoringSettings], list[str]] = lambda settings: []
    spacy: bool = False
    program: str | None = None  # another program does the work, on the CPU. Our script for it, or ""

    @property
    def columns(self) -> list[str]:
        return [*self.titles, *self.details]

    def load(self, settings: ScoringSettings) -> Measure:
        measure: Any = resolve_name(f"{__package__}.{self.measure}") if isinstance(self.measure, str) else self.measure
        return measure(*self.arguments(settings)) if self.arguments else measure


def _sides(*columns: str) -> tuple[str, ...]:
    return tuple(f"{column}_{side}" for column in columns for side in ("recall", "precision"))


def _rouge(measure: str, prefix: str, title: str, program: str | None = None) -> Metric:
    titles = {f"{prefix}{kind}": f"{title}-{kind}" for kind in "12L"}
    return Metric(measure, "reference", titles, _sides(*titles), lambda s: [s.sentences], program=program)


def _questeval(measure: str, column: str, title: str, models: Callable[[ScoringSettings], list[str]]) -> Metric:
    return Metric(f"questeval:{measure}", "document", {column: title}, _sides(column), lambda s: [s], models, True)


def _qa_models(settings: ScoringSettings) -> list[str]:
    questeval = settings.questeval
    return [questeval.question_model, questeval.answer_model, *filter(None, [questeval.weighter])]


def _package_models(settings: ScoringSettings) -> list[str]:
    return [*_qa_models(settings), settings.questeval.similarity.model]


METRICS = {
    "rouge": _rouge("rouge_columns:BuiltinRouge", "rouge", "ROUGE"),
    "pyrouge": _rouge("pyrouge_backend:OfficialRouge", "pyrouge", "pyrouge", program=""),
    "bertscore": Metric(
        "bertscore:BertScore",
        "reference",
        {"bertscore": "BERTScore"},
        (*_sides("bertscore"), "bertscore_cut", "bertscore_unread_tokens"),
        arguments=lambda s: [s.bertscore, s.precision],
        models=lambda s: [s.bertscore.model],
    ),
    "factcc": Metric("factcc:FactCC", "document", {"factcc": "FactCC"}, (), lambda s: [s], lambda s: [s.factcc.model]),
    "questeval": _questeval("QuestEval", "questeval", "QuestEval", _qa_models),
    "questeval_arithmetic": _questeval(
        "ArithmeticQuestEval", "questeval_arithmetic", "QuestEval (arithmetic)", _package_models
    ),
    "questeval_package": Metric(
        "questeval_package:PackageQuestEval",
        "document",
        {"questeval_package": "QuestEval (package)"},
        arguments=lambda s: [s.questeval],
        models=_package_models,
        program="envs/questeval_runner.py",
    ),
    "nli": Metric(
        "support:Entailment",
        "document",
        {"nli": "NLI"},
        ("nli_supported",),
        lambda s: [s],
        lambda s: [s.nli.model],
        True,
    ),
    "entities": Metric(
        "support:count_unsupported",
        "document",
        {"unsupported_entities": "Unsupported entities"},
        ("unsupported_names", "unsupported_numbers"),
        spacy=True,
    ),
    "copying": Metric(
        "copying:measure_copying", "document", {"copy_rate": "Copy rate"}, tuple(f"novel_{n}grams" for n in "123")
    ),
    "length": Metric("copying:measure_length", None, {"length": "Words"}),
}
# Columns that a system writes beside its summaries, and that belong with its scores.
SYSTEM_COLUMNS = {"inconsistency_rate": "Inconsistency rate"}
# Each is 100 for a summary that its scores would flatter or wrong, and the words that count such summaries.
MARKS = {
    "cut_off": "cut off by the length limit",
    "is_document": "the document itself",
    "bertscore_cut": "too long for BERTScore to read whole, or whose reference is",
}
TITLES = {column: title for metric in METRICS.values() for column, title in metric.titles.items()}
TITLES |= SYSTEM_COLUMNS
DETAILS = {*(column for metric in METRICS.values() for column in metric.details), *MARKS}
PERCENTAGES = {*METRICS["copying"].columns, "unsupported_entities", "nli_supported", *SYSTEM_COLUMNS, *MARKS}
LOWER_IS_BETTER = {*METRICS["entities"].columns, "inconsistency_rate", "bertscore_unread_tokens", *MARKS}


class Requirements(NamedTuple):
    models: list[str]  # Hugging Face names or folders
    spacy: bool  # spaCy's default English pipeline
    gpu: bool  # whether one helps
    code: list[Path]


def find_metric(name: str) -> Metric:
    """A built-in one, or the `METRIC` of a Python file."""
    if name.endswith(".py"):
        return defined_in(name, "METRIC")
    if name not in METRICS:
        from pipeline_steps.config.validation import suggestion  # pydantic is slow to import

        raise UserError(f'There is no metric "{name}". {suggestion(name, list(METRICS))}')
    return METRICS[name]


def requirements(metrics: Iterable[str], settings: ScoringSettings) -> Requirements:
    chosen = {name: find_metric(name) for name in metrics}
    code = {ASSETS / metric.program for metric in chosen.values() if metric.program}
    for name, metric in chosen.items():
        module = str(metric.measure).partition(":")[0]
        code.add(Path(__file__).with_name(f"{module}.py") if name in METRICS else Path(name))
    return Requirements(
        models=list(dict.fromkeys(model for metric in chosen.values() for model in metric.models(settings))),
        spacy=any(metric.spacy for metric in chosen.values()),
        gpu=any(metric.models(settings) for metric in chosen.values() if metric.program is None),
        code=sorted(code),
    )


def stand_ins(metrics: Iterable[str], settings: ScoringSettings) -> dict[str, str]:
    """For each column that was not made with the metric's own models, the models that took their place."""
    published = ScoringSettings()
    labels: dict[str, str] = {}
    for name in metrics:
        metric = find_metric(name)
        original = {_short(model) for model in [*metric.models(published), "t5-weighter_cnndm-en"]}
        others = dict.fromkeys(model for model in metric.models(settings) if _short(model) not in original)
        if name == "bertscore" and settings.bertscore.layer != published.bertscore.layer:
            others = {f"{settings.bertscore.model}, layer {settings.bertscore.layer}": None}
        if others:
            labels |= dict.fromkeys(metric.columns, ", ".join(others))
    return labels


def _short(model: str) -> str:
    """A checkpoint is the same under its old hub name, or copied to a folder of its name."""
    return model.rstrip("/").rpartition("/")[2]
