"""The ranking stage of a system whose row says `ranked`. It begins where its kind's own training ends."""

from dataclasses import replace
from typing import Any

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.errors import UserError
from pipeline_steps.ranking.reward import rewarded_metrics
from pipeline_steps.systems.system import TRAINING_SPLITS, System, Training

RULE = "train_ranked"


def final_training(system: System) -> Training | None:
    """Of the model that writes the system's summaries."""
    if not system.row.ranked:
        return system.training
    if not (system.can_be_ranked and system.decoding and system.summarizes("train")):
        raise UserError(f'"{system.name}" has no model that writes summaries, so it cannot be ranked. Remove `ranked`.')
    wanted = _ranking(system)
    return next(found for found in map(_ranking, _ranked_kin(system)) if found.identity == wanted.identity)


def candidate_metrics(system: System) -> list[str]:
    return rewarded_metrics(system.config.ranking, system.config.metrics)


def candidate_scoring(system: System) -> ScoringSettings:
    """Without the settings of tests and of other metrics, whose change must retrain nothing."""
    scoring, metrics = system.config.scoring, candidate_metrics(system)
    is_used = lambda part: any(name.startswith(part) or name.endswith(".py") for name in metrics)  # noqa: E731
    kept = ["sentences", "precision", *filter(is_used, ("bertscore", "factcc", "questeval", "nli"))]
    return replace(ScoringSettings(), **{name: getattr(scoring, name) for name in kept})


def guidance_of(system: System) -> dict[str, str]:
    """Its tables, by the steps' options. Validation's references must not pick the pairs that judge a checkpoint."""
    tables = (table.removesuffix("_oracle") for table in system.reads)
    return {"qa_pairs" if table.startswith("qa_pairs") else table: table for table in tables}


def _ranked_kin(system: System) -> list[System]:
    """The earliest of these to need a table or a model gives it its name."""
    return [kin for kin in (*system.ancestors, system) if kin.row.ranked]


def _ranking(system: System) -> Training:
    config, recipe = system.config, _candidates_recipe(system)
    owner = next(kin for kin in _ranked_kin(system) if _candidates_recipe(kin) == recipe)
    tables = {"documents": "documents"} | guidance_of(system)
    inputs = {name: [system.paths.table(table, split) for split in TRAINING_SPLITS] for name, table in tables.items()}
    inputs["candidates"] = [f"candidates/{owner.name}"]
    settings = {"settings": config.ranking, "seed": config.seed}
    return Training(RULE, system.name, settings, inputs, [system.training] if system.training else [])


def _candidates_recipe(system: System) -> list[Any]:
    config = system.config
    start = system.training.identity if system.training else system.row.checkpoint
    tables = [system.paths.table(table, "train") for table in guidance_of(system).values()]
    return [start, tables, config.ranking.candidates, config.ranking.decoding, config.seed, candidate_metrics(system)]
