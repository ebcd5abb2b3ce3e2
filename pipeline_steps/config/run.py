"""The whole config."""

import re
from typing import Any, Literal

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.data import DataSettings
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.guidance import EntitySettings, QaSettings, SuppliedSettings
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.config.model import FesSettings, ModelSettings
from pipeline_steps.config.ranking import RankingSettings
from pipeline_steps.config.systems import SweepRow, SystemRow
from pipeline_steps.config.training import ExtractorSettings, TrainingSettings
from pipeline_steps.config.unified import UnifiedSettings


@section
class RunConfig:
    name: str = setting("run", "The run writes `results/<name>/`. Unset: see [Names](#names).")
    preset: str | None = setting(None, "A named set of settings that yours are laid over.")
    seed: int = setting(1, "Seeds the split, the training order, new layers, dropout and the bootstrap.", ge=0)
    systems: tuple[str, ...] = setting(("lead3", "baseline", "fes"), "What to compare.", min_length=1)
    seeds: tuple[int, ...] = setting((), "Repeat each trained system with these seeds too.")
    metrics: tuple[str, ...] = setting(("rouge", "nli", "entities", "copying"), "What to measure.", min_length=1)
    evaluate: tuple[Literal["test", "validation"], ...] = setting(
        ("test",), "Splits to summarize and score. Use `validation` to make choices.", min_length=1
    )
    data: DataSettings = setting(DataSettings(), "The corpus.")
    model: ModelSettings = setting(ModelSettings(), "The pretrained backbone.")
    entities: EntitySettings = setting(EntitySettings(), "Sentences and candidate answers.")
    qa: QaSettings = setting(QaSettings(), "The QA pairs that guide FES.")
    supplied: SuppliedSettings = setting(SuppliedSettings(), "Your own guidance, in place of the generated one.")
    fes: FesSettings = setting(FesSettings(), "FES's parts and loss weights.")
    training: TrainingSettings = setting(TrainingSettings(), "How summarizers are trained.")
    extractor: ExtractorSettings = setting(ExtractorSettings(), "How the answer extractor is trained.")
    lm: TrainingSettings = setting(TrainingSettings(), "How the document-blind language model is trained.")
    unified: UnifiedSettings = setting(UnifiedSettings(), "Hsu et al.'s models and their training.")
    ranking: RankingSettings = setting(RankingSettings(), "The ranking stage of `baseline_ranked` and its like.")
    decoding: DecodingSettings = setting(DecodingSettings(), "Beam search.")
    scoring: ScoringSettings = setting(ScoringSettings(), "The metrics' models, intervals and tests.")
    compute: ComputeSettings = setting(ComputeSettings(), "Shards, GPUs and Slurm.")
    custom_systems: dict[str, SystemRow] | None = setting(None, "Your own systems, by name.")
    sweeps: tuple[SweepRow, ...] = setting((), "Run a system with several values of one setting.")
    extra: dict[str, Any] | None = setting(None, "Any keys that your own rules read.")

    def __post_init__(self) -> None:
        for name in (self.name, *(self.custom_systems or {})):
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise ValueError(f'"{name}" cannot name a folder. Use letters, digits, "_", "-" and ".".')
        if any(seed < 0 for seed in self.seeds):
            raise ValueError("seeds holds a negative number. Use 0 or more.")
        swept = [f"{sweep.setting} of {sweep.system}" for sweep in self.sweeps]
        if repeated := [name for name in swept if swept.count(name) > 1]:
            raise ValueError(f"sweeps lists {repeated[0]} twice. Put its values in one list.")
        for key in ("systems", "seeds", "metrics", "evaluate"):
            listed = getattr(self, key)
            if repeated := [name for name in listed if listed.count(name) > 1]:
                raise ValueError(f'{key} lists "{repeated[0]}" twice. Remove one.')
