"""Systems: each is a row of settings laid over the run's own."""

import re
from dataclasses import asdict, replace
from typing import Any, Literal

from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.model import PAPER_PARTS, PLAIN

# The sections in which systems may differ. Data and scoring are shared, so that scores compare.
OWN_SECTIONS = ("seed", "model", "qa", "extractor", "lm", "training", "fes", "unified", "ranking", "decoding")


@section
class SystemRow:
    base: str = setting("fes", "The system that this one starts from.")
    settings: dict[str, Any] | None = setting(None, "Sections to change, such as `{qa: {pairs: 12}}`.")
    pairs: Literal["extractor", "oracle", "random"] | None = setting(
        None,
        "Who picks the pairs: the `extractor`; the `oracle`, from the test reference; or `random`, in training too.",
    )
    checkpoint: str | None = setting(None, "Summarize with this sequence-to-sequence or chat model, not retrained.")
    ranked: bool | None = setting(None, "Train its model further in the ranking stage. Unset: as its base.")
    outputs: str | None = setting(None, "A file with another system's summaries of the test documents.")
    validation_outputs: str | None = setting(None, "Likewise, of the validation documents.")
    outputs_column: str | None = setting(None, "The column of summaries, if it has no usual name.")
    kind: str | None = setting(None, "In place of a base: a kind of system, by its name or its Python file.")
    options: dict[str, Any] | None = setting(None, "What that kind takes. A `checkpoint` takes a `prompt`.")

    def __post_init__(self) -> None:
        _require_own(list(self.settings or {}))
        if self.files and (self.base != "fes" or self.settings or self.pairs or self.checkpoint or self.ranked):
            raise ValueError("a system with outputs runs nothing. Remove its base, settings, pairs and checkpoint.")
        if self.outputs_column and not self.files:
            raise ValueError("outputs_column names a column of outputs. Set that too.")

    @property
    def stands_alone(self) -> bool:
        return bool(self.kind or self.files)

    @property
    def kind_name(self) -> str:
        return "file" if self.files else self.kind or "pretrained"

    def over(self, base: "SystemRow") -> "SystemRow":
        """With what it leaves unsaid taken from its base. A checkpoint takes the place of the base's model."""
        return replace(
            self,
            kind=None if self.checkpoint else base.kind,
            pairs=self.pairs or base.pairs,
            checkpoint=self.checkpoint or base.checkpoint,
            ranked=base.ranked if self.ranked is None else self.ranked,
            options=(base.options or {}) | (self.options or {}),
        )

    @property
    def files(self) -> dict[str, str]:
        """By split."""
        named = {"test": self.outputs, "validation": self.validation_outputs}
        return {split: path for split, path in named.items() if path}


@section
class SweepRow:
    system: str = setting("fes", "The system to vary.")
    values: tuple[Any, ...] = setting((), "The values to try.")
    setting: str = setting("qa.pairs", "The setting's key, with dots between its parts.")

    def __post_init__(self) -> None:
        _require_own([self.setting.partition(".")[0]])
        if not self.values or any(isinstance(value, dict | list | tuple) for value in self.values):
            raise ValueError("values should list numbers or words, as in `values: [6, 8, 10]`.")


def variant_suffix(key: str, value: Any) -> str:
    """`fes` with 6 pairs is `fes-qa.pairs-6`."""
    return f"-{key}-" + re.sub(r"[^\w.-]+", "_", str(value))[-80:]


def _require_own(sections: list[str]) -> None:
    if shared := [key for key in sections if key not in OWN_SECTIONS]:
        raise ValueError(f'a system cannot change "{shared[0]}". Choose from: {", ".join(OWN_SECTIONS)}.')


# Folders under models/ that no system is named after.
PARTS = (
    *("lm", "vocabulary", "sentence_extractor"),
    *("abstracter", "abstracter_before_coverage", "pointer_generator_before_coverage"),
)
_NO_INCONSISTENCY = {"unified": {"weights": {"inconsistency": 0}}}
BUILT_IN = {
    "lead3": SystemRow(kind="lead3"),
    "fes": SystemRow(kind="seq2seq"),
    "baseline": SystemRow(settings={"fes": asdict(PLAIN)}),
    "baseline_ranked": SystemRow(base="baseline", ranked=True),
    "fes_ranked": SystemRow(ranked=True),
    "fes_oracle": SystemRow(pairs="oracle"),
    "fes_paper": SystemRow(settings={"fes": PAPER_PARTS}),
    "fes_no_multitask": SystemRow(base="fes_paper", settings={"fes": {"questions": False}}),
    "fes_no_qa_attention": SystemRow(base="fes_paper", settings={"fes": {"entity_attention": False}}),
    "fes_no_margin": SystemRow(settings={"fes": {"margin_weight": 0}}),
    "fes_random_pairs": SystemRow(pairs="random"),
    "fes_qa_only": SystemRow(base="fes_no_qa_attention", settings={"fes": {"summary_weight": 0, "margin_weight": 0}}),
    "fes_unified": SystemRow(settings={"fes": {"sentence_attention": True}}),
    "oracle_sentences": SystemRow(kind="oracle_sentences"),
    "extractor": SystemRow(kind="unified", options={"regime": "sentence_extractor", "extract": True}),
    "extractor_end_to_end": SystemRow(kind="unified", options={"regime": "unified", "extract": True}),
    "abstracter_oracle": SystemRow(kind="unified", options={"regime": "abstracter"}),
    "pointer_generator": SystemRow(kind="unified", options={"regime": "pointer_generator"}),
    "unified_two_stage": SystemRow(kind="unified", options={"regime": "unified_two_stage"}),
    "unified": SystemRow(kind="unified", options={"regime": "unified"}),
    "unified_no_inconsistency": SystemRow(base="unified", settings=_NO_INCONSISTENCY),
    "extractor_no_inconsistency": SystemRow(base="extractor_end_to_end", settings=_NO_INCONSISTENCY),
}
