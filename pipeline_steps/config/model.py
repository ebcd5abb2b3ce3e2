"""The config's `model` and `fes` sections."""

from pipeline_steps.config.fields import section, setting

# The architectures that we train, steer and decode ourselves.
OWN_FAMILIES = ("bart", "pegasus", "t5")


@section
class ModelSettings:
    backbone: str = setting("facebook/bart-base", "A BART, PEGASUS or T5 checkpoint: a hub name or a folder.")
    max_source_tokens: int = setting(1024, "The window; never more than the backbone's own limit.", ge=8)
    max_target_tokens: int = setting(160, "Training summaries are cut to this length.", ge=4)


@section
class FesSettings:
    questions: bool = setting(True, "Question nodes in the graph, and the QA task.")
    steering: bool = setting(True, "With those: the pairs bias the decoder's cross-attention towards their answers.")
    entity_attention: bool = setting(False, "Cross-attention over entities in each decoder layer, as in `fes_paper`.")
    graph_rounds: int = setting(2, "Graph attention and feed-forward layers.", ge=1)
    guided_heads: int = setting(4, "How many of each layer's entity-attention heads the QA task guides.", ge=1)
    summary_weight: float = setting(1.0, "Weight of `Ls`, the summary's likelihood.", ge=0)
    answer_weight: float = setting(1.0, "Weight of `Lc`, the QA loss.", ge=0)
    alignment_weight: float = setting(1.0, "Weight of `L_KL`, the attention alignment.", ge=0)
    margin_weight: float = setting(1.0, "Weight of `Lm`, the margin over the language model.", ge=0)
    sentence_attention: bool = setting(
        False, "Hsu et al.'s sentence probabilities modulate the cross-attention, as in `fes_unified`."
    )
    sentence_weight: float = setting(5.0, "With that: weight of `L_ext`, the sentences' loss.", ge=0)
    inconsistency_weight: float = setting(1.0, "With that: weight of `L_inc`, the inconsistency loss.", ge=0)

    @property
    def has_graph(self) -> bool:
        return self.questions or self.entity_attention or self.sentence_attention

    @property
    def steers(self) -> bool:
        return self.questions and self.steering

    @property
    def summarizes(self) -> bool:
        """False where no loss reaches the decoder, as in the model that learns the QA task alone."""
        aligned = self.questions and self.entity_attention and self.alignment_weight
        return bool(self.summary_weight or self.margin_weight or aligned)

    def __post_init__(self) -> None:
        if not self.summarizes and not (self.questions and self.answer_weight):
            raise ValueError("every loss is switched off. Give summary_weight or answer_weight a value.")


PLAIN = FesSettings(questions=False, steering=False, entity_attention=False, margin_weight=0)
PAPER_PARTS = {"steering": False, "entity_attention": True}
PAPER = FesSettings(**PAPER_PARTS)
