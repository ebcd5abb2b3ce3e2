"""Where a system's tables and helper models are in the run's folder."""

from dataclasses import dataclass
from operator import attrgetter

from pydantic_core import to_jsonable_python

from pipeline_steps.cache.digests import digest_of
from pipeline_steps.config.run import RunConfig

_WINDOW = ("model.backbone", "model.max_source_tokens")
_LABELS = (*_WINDOW, "qa.pairs")
_EXTRACTOR = (*_LABELS, "extractor", "seed")
_LM = ("model.backbone", "model.max_target_tokens", "lm", "seed")
# The settings that each depends on, through its inputs too, of those in which systems may differ.
VARIES_WITH = {
    "oracle_labels": _LABELS,
    "models/extractor": _EXTRACTOR,
    "answer_ranks": _EXTRACTOR,
    "answer_ranks_random": (*_WINDOW, "seed"),
    "qa_pairs": (*_EXTRACTOR, "qa"),
    "qa_pairs_oracle": (*_WINDOW, "qa"),
    "qa_pairs_random": (*_WINDOW, "seed", "qa"),
    "models/lm": _LM,
    "lm_probs": _LM,
    "models/vocabulary": ("unified.vocabulary",),
}


@dataclass(frozen=True)
class Paths:
    """Systems share all that they can. What a system's own settings change gets a folder beside the run's."""

    config: RunConfig
    run_config: RunConfig

    def variant(self, name: str) -> str:
        keys = VARIES_WITH.get(name, ())
        wanted, main = ({key: attrgetter(key)(config) for key in keys} for config in (self.config, self.run_config))
        return "" if wanted == main else f"-{digest_of(to_jsonable_python(wanted))[:8]}"

    def model(self, name: str) -> str:
        return f"models/{name}{self.variant(f'models/{name}')}"

    def table(self, name: str, split: str) -> str:
        """Training sees the oracle's pairs, so for that split they are the plain `qa_pairs`."""
        if split == "train" and name in ("qa_pairs", "qa_pairs_oracle"):
            return f"qa_pairs{self.variant('qa_pairs_oracle')}/{split}"
        return f"{name}{self.variant(name)}/{split}"
