"""The config's `decoding` section."""

from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.precision import PRECISION_HELP, Precision

DEFAULT_CHECKPOINT = "facebook/bart-large-cnn"


@section
class DecodingSettings:
    beams: int | None = setting(None, "Beam width. Unset: the model's own, or 4; 1 for a chat model.", ge=1, le=64)
    min_length: int | None = setting(None, "Fewest tokens, the start token included. Unset: the model's own.", ge=0)
    max_length: int | None = setting(None, "Most tokens, the start token included. Unset: the model's own.", ge=3)
    length_penalty: float | None = setting(None, "Scores are divided by length to this power. Unset: the model's own.")
    no_repeat_ngram: int | None = setting(
        None, "No n-gram of this size repeats; 0 is off. Unset: the model's own.", ge=0
    )
    pair_strength: float = setting(
        2.0, "How strongly QA pairs draw the search to their answers' sentences, in a system that they steer.", ge=0
    )
    faithful: bool = setting(False, "Write no sentence that `faithsum check` would reject.")
    precision: Precision = setting("auto", PRECISION_HELP)

    def __post_init__(self) -> None:
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise ValueError(f"min_length ({self.min_length}) is above max_length ({self.max_length}). Lower it.")
