"""The analyses and the report. They read the other stages, and none of those reads them."""

import hashlib
from dataclasses import asdict, replace
from typing import Any

from pydantic_core import to_jsonable_python

from pipeline_steps.config.loading import System, resolve_system
from pipeline_steps.config.variants import compared_systems, lineup_of
from pipeline_steps.corpus.spacy_models import DEFAULT_MODEL
from pipeline_steps.locations import REPORT_ASSETS
from pipeline_steps.planning.stage import Stage, for_split, with_all_needs
from pipeline_steps.planning.stages import Stages, fetched


def report_stage(main: Stages, split: str) -> Stage:
    config, metrics = main.config, main.metrics(split)
    systems = {name: resolve_system(config, name) for name in compared_systems(config)}
    probes = _probes(main, systems, split)
    analyses = _analyses(main, systems, probes, metrics, split)
    listed = {name: systems[name] for name in config.systems}
    scores = [main.scores(name, split) for name, system in listed.items() if system.summarizes(split)]
    guided = {name: system for name, system in listed.items() if system.guided}
    pairs = _distinct({n: Stages(s.config, main).qa_pairs(split, s.pairs) for n, s in guided.items()})
    shown = with_all_needs([*scores, *(probes[name] for name in listed if name in probes)])
    inputs: dict[str, Any] = {
        "documents": main.documents(split),
        "summaries": [stage.inputs["summaries"] for stage in scores],
        "scores": scores,
        "qa_pairs": list(pairs.values()),
        "trained": [stage for stage in shown.values() if stage.step.startswith("train_")],
    }
    inputs |= {name: stage for name, stage in (("metrics", metrics), ("analyses", analyses)) if stage}
    if any(stage.step == "generate_unified" for stage in inputs["summaries"]):
        inputs["entities"] = main.entities(split)
    # `compute` changes no result, so it is no reason to build the report again.
    resolved = {key: value for key, value in to_jsonable_python(asdict(config)).items() if key != "compute"}
    stage = Stage(
        "report",
        f"{for_split('report', split)}.html",
        {"config": resolved, "lineup": lineup_of(config), "guided": list(pairs)},
        inputs,
        [fetched(DEFAULT_MODEL, "spacy")],
        data_digest=_digest_of_assets(),
    )
    earlier = _in_order_of_work(list(with_all_needs(stage.needs).values()))
    return replace(
        stage,
        settings=stage.settings | {"stages": {one.path: one.step for one in earlier}},
        models=[one for one in earlier if one.step == "fetch"],
    )


def _probes(main: Stages, systems: dict[str, System], split: str) -> dict[str, Stage]:
    """Of each distinct model and guidance. A run of plain backbones has no use for a language model."""
    trained = {name: system for name, system in systems.items() if system.trains_backbone}
    if not any(one.config.fes.has_graph or one.config.fes.margin_weight for one in trained.values()):
        return {}
    return _distinct({name: _probe(main, system, split) for name, system in trained.items()})


def _probe(main: Stages, system: System, split: str) -> Stage:
    own, fes = Stages(system.config, main), system.config.fes
    inputs: dict[str, Any] = {"documents": main.documents(split), "model": main.trained_model(system)}
    if fes.has_graph:
        inputs["entities"] = main.entities(split)
    if fes.questions:
        inputs["qa_pairs"] = own.qa_pairs(split, system.pairs)
    if fes.summarizes:
        inputs["lm_probs"] = own.lm_probs(split)
    entities = main.config.entities
    path, tagger = (
        f"{for_split('probes', split)}/{system.lineage[-1]}",
        fetched(entities.spacy_model, "spacy"),
    )
    return Stage("probe", path, {"entity_settings": entities}, inputs, [tagger], split)


def _analyses(
    main: Stages, systems: dict[str, System], probes: dict[str, Stage], metrics: Stage | None, split: str
) -> Stage | None:
    config, lineup = main.config, lineup_of(main.config)
    if not probes and not (lineup.repeats and metrics):
        return None
    # The oracle's pairs guide the `fes` model, which has an extractor too.
    builders = {n: Stages(s.config, main) for n, s in systems.items() if s.guided and s.pairs != "random"}
    ranks = _distinct({name: own.ranks(split, "extractor") for name, own in builders.items()})
    inputs: dict[str, Any] = {
        "documents": main.documents(split),
        "probes": list(probes.values()),
        "ranks": list(ranks.values()),
        "oracle_labels": [builders[name].oracle_labels(split) for name in ranks],
    }
    if ranks:
        inputs["entities"] = main.entities(split)
    if lineup.repeats and metrics:
        inputs["metrics"] = metrics
    settings = {
        "lineup": lineup,
        "probed": list(probes),
        "ranked": {name: builders[name].config.qa.pairs for name in ranks},
        "settings": config.scoring,
        "seed": config.seed,
    }
    return Stage("analyses", for_split("analyses", split), settings, inputs)


def _digest_of_assets() -> str:
    """Of their contents alone, so that a moved checkout builds nothing again."""
    files = sorted(REPORT_ASSETS.glob("[!.]*.*"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _distinct(stages: dict[str, Stage]) -> dict[str, Stage]:
    """Of the stages that do the same work, the first."""
    first: dict[str, str] = {}
    return {name: stage for name, stage in stages.items() if first.setdefault(stage.identity, name) == name}


def _in_order_of_work(stages: list[Stage]) -> list[Stage]:
    """Takes stages that each follow their needs. A rule stands where its last stage does."""
    depths: dict[str, int] = {}
    for stage in stages:
        depths[stage.path] = 1 + max((depths[need.path] for need in stage.needs), default=0)
    deepest = {stage.step: depths[stage.path] for stage in sorted(stages, key=lambda one: depths[one.path])}
    return sorted(stages, key=lambda stage: (deepest[stage.step], stage.step))
